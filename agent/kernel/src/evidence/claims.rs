//! What an answer says about files. Verbs are known in English and Chinese; in other languages a named file must exist.

use super::prose::sentences;

const EXTENSIONS: &str = "xlsx xlsm xls ods docx doc pptx pdf csv tsv json jsonl md txt xml yaml yml toml ini html css svg png jpg jpeg \
    gif webp zip gz tar js mjs cjs ts tsx jsx py rs go java rb php sh sql log ics vcf";
const MADE: &str =
    "created wrote written saved made generated produced built exported prepared drafted 创建 生成 写入 保存 导出";
const CHANGED: &str = "updated edited changed modified fixed corrected rewrote rewritten revised 更新 修改 修复";
const DELETED: &str = "deleted removed 删除";
/// After these a file is no longer where it was.
const MOVED: &str = "renamed moved was formerly 重命名 移动";
/// Just before a verb, these take its claim back.
const NOT_DONE: &str = "not never cannot be would could should if unless 没有 无法 未 如果 可以";
/// With no verb, these leave open whether a file is there.
const DOUBT: &str = "no not cannot never without unable failed missing if unless would could should can might will shall \
    want e.g such try please 没有 无法 未 不存在 如果 可以";
/// "You can open it" is no doubt.
const POINTING: &str = "see find open review download view check 查看 打开";
const FILLERS: &str = "a an the your new both two also one-page file files workbook spreadsheet document report summary word excel \
    called named and successfully out";
const EARLIER: &str = "earlier previously already before 之前";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Said {
    Made,
    /// Changed in this turn.
    Changed,
    Deleted,
    /// Spoken of as a file that is there.
    Exists,
    /// Doubted, denied or only proposed, so it need not exist.
    Nothing,
}

#[derive(Debug, PartialEq)]
pub struct Claim {
    pub name: String,
    pub said: Said,
}

/// `is_known` says whether a name is that of a real file, which settles where a name with spaces begins.
pub fn claims(answer: &str, is_known: &dyn Fn(&str) -> bool) -> Vec<Claim> {
    let mut claims = Vec::new();
    // What a line such as "I created:" says of the list below it.
    let mut lead = None;
    for sentence in sentences(answer) {
        let is_item = sentence.starts_with(['-', '+']) || sentence.starts_with("* ");
        let mut carried = lead.filter(|_| is_item);
        let mut from = 0;
        for end in extension_ends(&sentence) {
            let Some(start) = name_start(&sentence[from..end], is_known).map(|start| from + start) else { continue };
            let said = said(&sentence, start, end, &sentence[from..start], carried);
            claims.push(Claim { name: sentence[start..end].replace("%20", " "), said });
            (carried, from) = (Some(said), end);
        }
        if !is_item {
            let is_lead = sentence.trim_end_matches(['*', ' ']).ends_with([':', '：']) && !has_word(&sentence, DOUBT);
            lead = verb_before(&sentence).filter(|_| is_lead);
        }
    }
    claims
}

fn extension_ends(sentence: &str) -> impl Iterator<Item = usize> {
    sentence.match_indices('.').filter_map(|(dot, _)| {
        let rest = sentence[dot + 1..].trim_start_matches(|letter: char| letter.is_ascii_alphanumeric());
        let end = sentence.len() - rest.len();
        let goes_on = rest.starts_with('(')
            || rest
                .strip_prefix(['.', '/', '_'])
                .is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_alphanumeric()));
        (!goes_on && is_in(&sentence[dot + 1..end].to_ascii_lowercase(), EXTENSIONS)).then_some(end)
    })
}

/// Where the name that ends `text` starts. `None` if it is no file: `.csv`, `*.csv`, `Node.js`.
fn name_start(text: &str, is_known: &dyn Fn(&str) -> bool) -> Option<usize> {
    let is_boundary =
        |at: &usize| !text[..*at].ends_with(|letter: char| letter.is_ascii_alphanumeric() || "_-./".contains(letter));
    let nearby = text.char_indices().map(|(at, _)| at).filter(|at| text.len() - at < 300);
    if let Some(start) = nearby.filter(is_boundary).find(|at| is_known(&text[*at..].replace("%20", " "))) {
        return Some(start);
    }
    let dot = text.rfind('.')?;
    let is_latin = text[..dot].ends_with(|letter: char| letter.is_ascii());
    let is_part =
        |letter: char| (letter.is_alphanumeric() && (!is_latin || letter < '\u{2E80}')) || "_-./%".contains(letter);
    let mut start = text.trim_end_matches(is_part).len();
    // Chinese has no spaces, so the verb runs into the name.
    start += text[start..dot].rfind(['了', '到', '为']).map_or(0, |at| at + '了'.len_utf8());
    let name = &text[start..];
    let is_product = name.ends_with(".js") && name.starts_with(|letter: char| letter.is_ascii_uppercase());
    let is_pattern =
        text[..start].ends_with(['>', '}', '?']) || (text[..start].ends_with('*') && !text[..start].ends_with("**"));
    (start < dot && !is_product && !is_pattern).then_some(start)
}

/// `gap` is the text since the last file's name, of which `carried` was said.
fn said(sentence: &str, start: usize, end: usize, gap: &str, carried: Option<Said>) -> Said {
    let gap = &without_asides(gap);
    let clause = last_part(&sentence[..start], &[" but ", " so ", "但"]);
    let after: Vec<_> = words(&sentence[end..]).take(4).collect();
    let predicate =
        after.iter().position(|word| !is_in(word, "was has is were have does did could been now successfully"));
    let predicate_word = predicate.map(|at| after[at].as_str()).unwrap_or_default();
    let has_auxiliary = predicate.is_some_and(|at| at > 0);
    if predicate_word.ends_with("n't")
        || (has_auxiliary && is_in(predicate_word, "not missing no"))
        || sentence[end..].contains("不存在")
    {
        return Said::Nothing;
    }
    let is_destination =
        words(gap).filter(|word| !is_in(word, FILLERS)).last().is_some_and(|word| is_in(&word, "to into as"));
    let to_destination =
        || words(clause).filter_map(|word| verb(&word)).last().filter(|said| is_destination && *said != Said::Deleted);
    let listed = carried.filter(|_| words(gap).all(|word| is_in(&word, FILLERS)));
    let is_pointed_at = has_word(clause, POINTING) && !is_taken_back(clause);
    match verb(predicate_word).filter(|_| has_auxiliary).or_else(|| verb_before(gap)).or_else(to_destination) {
        Some(_) if is_taken_back(up_to_verb(last_part(clause, &[", ", "，"]))) => Said::Nothing,
        Some(Said::Changed) if has_word(sentence, EARLIER) => Said::Made,
        Some(said) => said,
        None => listed.unwrap_or(match has_word(clause, DOUBT) && !is_pointed_at {
            false if !has_word(clause, MOVED) || is_destination => Said::Exists,
            _ => Said::Nothing,
        }),
    }
}

/// A verb in brackets, as in "a.js (a variable removed) and b.js", is not about the next file.
fn without_asides(text: &str) -> String {
    text.split(['(', '（']).enumerate().fold(String::new(), |kept, (number, part)| {
        kept + " " + part.split_once([')', '）']).filter(|_| number > 0).map_or(part, |(_, after)| after)
    })
}

fn last_part<'a>(text: &'a str, breaks: &[&str]) -> &'a str {
    breaks.iter().fold(text, |text, mark| text.rsplit(mark).next().unwrap_or(text))
}

/// What follows the verb, as in "saved the rows that did not match to", takes nothing back.
fn up_to_verb(clause: &str) -> &str {
    let starts = clause.match_indices(' ').map(|(at, _)| at);
    starts
        .rev()
        .find(|at| words(&clause[*at..]).next().and_then(|word| verb(&word)).is_some())
        .map_or(clause, |at| &clause[..at])
}

fn is_taken_back(text: &str) -> bool {
    has_word(text, NOT_DONE)
}

/// The verb whose object comes right after `text`.
fn verb_before(text: &str) -> Option<Said> {
    let word = words(text).filter(|word| !is_in(word, FILLERS) && !is_in(word, "these following")).last()?;
    let chinese = word.trim_end_matches("文件").trim_end_matches(['了', '到', '为']);
    verb(if word.is_ascii() { &word } else { &chinese[chinese.char_indices().rev().nth(1)?.0..] })
}

fn verb(word: &str) -> Option<Said> {
    [(MADE, Said::Made), (CHANGED, Said::Changed), (DELETED, Said::Deleted)]
        .into_iter()
        .find(|(verbs, _)| is_in(word, verbs))
        .map(|(_, said)| said)
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let parts = text.split(|letter: char| !letter.is_alphanumeric() && !"'’-.".contains(letter));
    parts
        .map(|word| word.trim_matches(['-', '.', '\'']).replace('’', "'").to_lowercase())
        .filter(|word| !word.is_empty())
}

fn is_in(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

fn has_word(text: &str, list: &str) -> bool {
    let has_chinese = list.split_whitespace().any(|listed| !listed.is_ascii() && text.contains(listed));
    has_chinese || words(text).any(|word| is_in(&word, list) || (is_in("not", list) && word.ends_with("n't")))
}

#[cfg(test)]
mod tests {
    use super::Said::*;
    use super::{Said, claims};

    fn check(answer: &str, expected: &[(&str, Said)]) {
        let found = claims(answer, &|name| ["Sales by region.xlsx", "报告.docx", "sales.csv"].contains(&name));
        let found: Vec<_> = found.iter().map(|claim| (claim.name.as_str(), claim.said)).collect();
        assert_eq!(found, expected, "{answer}");
    }

    #[test]
    fn sources_are_told_from_results() {
        check("I created out.xlsx from sales.csv.", &[("out.xlsx", Made), ("sales.csv", Exists)]);
        check(
            "I wrote the totals of sales.csv to `out/a.csv` and **b.csv**.",
            &[("sales.csv", Exists), ("out/a.csv", Made), ("b.csv", Made)],
        );
        check(
            "I updated the workbook Sales by region.xlsx; old.csv has been deleted.",
            &[("Sales by region.xlsx", Changed), ("old.csv", Deleted)],
        );
        check(
            "I made these files:\n- a.xlsx: totals of sales.csv\n- b.docx",
            &[("a.xlsx", Made), ("sales.csv", Exists), ("b.docx", Made)],
        );
        check("Fixed a.ts (unused variable removed) and b.tsx.", &[("a.ts", Changed), ("b.tsx", Changed)]);
        check("I renamed a.txt to b.txt.", &[("a.txt", Nothing), ("b.txt", Exists)]);
        check("I removed the duplicates from sales.csv.", &[("sales.csv", Exists)]);
        check(
            "我根据sales.csv生成了报告.docx，并创建了汇总.xlsx。",
            &[("sales.csv", Exists), ("报告.docx", Made), ("汇总.xlsx", Made)],
        );
    }

    #[test]
    fn a_polite_or_negative_word_nearby_hides_no_claim() {
        for answer in [
            "No problem, I created a.xlsx with no errors.",
            "As you can see I saved the rows that did not match to a.xlsx.",
        ] {
            check(answer, &[("a.xlsx", Made)]);
        }
        for answer in ["You can find the May totals in a.xlsx.", "Please open a.xlsx.", "a.xlsx is ready."] {
            check(answer, &[("a.xlsx", Exists)]);
        }
    }

    #[test]
    fn doubts_and_offers_claim_nothing() {
        check("I couldn't find may.csv, but I created a.xlsx.", &[("may.csv", Nothing), ("a.xlsx", Made)]);
        check(
            "I haven't created a.xlsx. It could be saved as b.csv. You can add c.json.",
            &[("a.xlsx", Nothing), ("b.csv", Nothing), ("c.json", Nothing)],
        );
        check("june.csv does not exist. I can make b.pdf if you like.", &[("june.csv", Nothing), ("b.pdf", Nothing)]);
    }

    #[test]
    fn other_dotted_words_are_not_files() {
        check(
            "Node.js reads *.csv and .xlsx files with response.json() from https://a.example/b.json.\n```\ncat x.txt\n```",
            &[],
        );
    }
}
