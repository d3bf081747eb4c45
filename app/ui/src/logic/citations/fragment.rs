//! Addresses that open a page at a passage, by a text fragment.
//!
//! The browser finds a term only if it lies within one block of the page and begins and ends between words. So a
//! passage is named by its first and last few words, and Chinese or Japanese is cut only at punctuation.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use url::Url;

/// Enough to tell a passage from the rest of its page: about five words, or ten Chinese characters.
const TERM_BYTES: usize = 28;
const LONG_BYTES: usize = 300;

pub fn at_passage(mut url: Url, passage: &str) -> String {
    let terms = terms(passage);
    if terms.is_empty() {
        return url.into();
    }
    let anchor = url.fragment().and_then(|fragment| fragment.split(":~:").next()).unwrap_or_default().to_string();
    url.set_fragment(None);
    let terms: Vec<_> = terms.iter().map(|term| utf8_percent_encode(term, NON_ALPHANUMERIC).to_string()).collect();
    format!("{url}#{anchor}:~:text={}", terms.join(","))
}

fn terms(passage: &str) -> Vec<String> {
    let runs = runs(whole_words(passage));
    let (Some(first), Some(last)) = (runs.first(), runs.last()) else { return Vec::new() };
    let start_ends = breaks(first).find(|at| *at >= TERM_BYTES).unwrap_or(first.len());
    let end_starts = breaks(last).rfind(|at| last.len() - at >= TERM_BYTES).unwrap_or(0);
    if runs.len() == 1 && end_starts < start_ends {
        return runs;
    }
    vec![trim(&first[..start_ends]).into(), trim(&last[end_starts..]).into()]
}

/// A long passage may have been cut short inside a word.
fn whole_words(passage: &str) -> &str {
    let is_whole = passage.len() < LONG_BYTES || passage.ends_with(['.', '。']);
    breaks(passage).next_back().filter(|_| !is_whole).map_or(passage, |at| &passage[..at])
}

fn is_break(character: char) -> bool {
    character.is_whitespace() || "，。、；：！？".contains(character)
}

fn breaks(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    text.match_indices(is_break).map(|(at, _)| at)
}

fn trim(text: &str) -> &str {
    text.trim_matches(|character| is_break(character) || character == '.')
}

/// The stretches of `passage` that the page shows unbroken, without Markdown.
fn runs(passage: &str) -> Vec<String> {
    let mut plain = String::new();
    for event in Parser::new_ext(passage, Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Text(text) | Event::Code(text) => plain += &text,
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. })
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link) => {}
            _ => plain.push('\n'),
        }
    }
    // A bar parts the cells of a row, and an ellipsis stands for words that were left out.
    let runs = plain.split(['\n', '|', '…']).filter(|run| run.contains(char::is_alphanumeric));
    runs.map(|run| trim(run).split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_passage_is_named_by_its_ends() {
        let passage = "## **Exports** of [green tea](https://a.example) rose sharply in the year to March, to `48,300` tonnes in all.";
        assert_eq!(terms(passage), ["Exports of green tea rose sharply", "March, to 48,300 tonnes in all"]);
        assert_eq!(terms("…exports rose by 4%."), ["exports rose by 4%"]);
    }

    #[test]
    fn a_word_that_was_cut_is_left_out() {
        assert!(terms(&("Tea and more tea. ".repeat(30) + "Exports ro"))[1].ends_with("tea. Exports"));
    }

    #[test]
    fn no_term_crosses_a_cell_or_a_line() {
        assert_eq!(terms("| Kenya | 2025 | 48,300 |\n|---|---|---|"), ["Kenya", "48,300"]);
        assert_eq!(terms("- One\n  - Two\n- Three"), ["One", "Three"]);
    }

    #[test]
    fn chinese_is_cut_only_at_punctuation() {
        let passage = "据统计，去年全国茶叶出口继续增长，其中绿茶最多，全年出口总量达到4.83万吨。";
        assert_eq!(terms(passage), ["据统计，去年全国茶叶出口继续增长", "全年出口总量达到4.83万吨"]);
    }

    #[test]
    fn the_signs_of_the_syntax_are_escaped_and_an_anchor_is_kept() {
        let at = |address: &str, passage| at_passage(address.parse().unwrap(), passage);
        assert_eq!(
            at("https://a.example/#top:~:text=old", "a-b, c&d"),
            "https://a.example/#top:~:text=a%2Db%2C%20c%26d"
        );
        assert_eq!(at("https://a.example/#top", "---"), "https://a.example/#top");
    }
}
