//! Tells the people in a byline from the body that they write for. The word lists are model-written.

use crate::text::words::is_among;

const BODIES: &str = "agency analytics associates association bank board bureau business center centre chronicle college \
    commission company consulting corp council daily department digest forecasts foundation gazette gmbh group herald inc \
    industry insider insights institut institute intelligence journal lab labs llc ltd magazin magazine media ministry \
    monthly network news observer online partners post press quarterly radio report research retailer review service \
    society the times today tribune university weekly wire zeitung";
const JOBS: &str = "analyst columnist contributor correspondent director editor reporter staff writer phd jr sr";
const CHINESE_BODIES: [&str; 9] = ["报", "网", "社", "杂志", "周刊", "观察", "研究院", "公司", "大学"];
const CHINESE_CUES: [&str; 4] = ["作者", "记者", "撰文", "文/"];
const CHINESE_ENDS: [&str; 6] = ["报道", "摄", "编辑", "责编", "通讯员", "实习"];

fn has_word(name: &str, list: &str) -> bool {
    name.split([' ', '.']).any(|word| is_among(&word.to_lowercase(), list))
}

/// `site` is what the page's tags call its publisher.
pub fn is_body(name: &str, site: Option<&str>) -> bool {
    site.is_some_and(|site| site.eq_ignore_ascii_case(name))
        || has_word(name, BODIES)
        || CHINESE_BODIES.iter().any(|end| name.ends_with(end))
}

/// The authors and the publisher in a list such as "Ann Lee and Bo Chen, Coast News".
pub fn split(list: &str, site: Option<&str>, page_title: &str) -> (Vec<String>, Option<String>) {
    let is_name = |name: &&str| {
        name.starts_with(|it: char| it.is_alphabetic() && !it.is_lowercase())
            && name.split(' ').count() <= 5
            && !name.contains(|it: char| it.is_ascii_digit())
    };
    let is_in_title = |name: &str| {
        page_title.strip_suffix(name).is_some_and(|rest| rest.trim_end().ends_with(['|', '-', '–', '—', '·', '_']))
    };
    let list = list.replace(", and ", "&").replace(" and ", "&");
    let mut authors = Vec::<String>::new();
    for (index, part) in list.split([',', '，']).map(str::trim).enumerate() {
        if index > 0 && has_word(part, JOBS) {
            continue;
        }
        // "Reuters" after a full name.
        let is_one_word =
            part.chars().all(|it| it.is_ascii_alphabetic()) && authors.first().is_some_and(|it| it.contains(' '));
        let first = part.split('&').next().unwrap_or(part).trim();
        if index > 0 && is_name(&part) && (is_one_word || is_body(first, site) || is_in_title(part)) {
            return (authors, Some(part.into()));
        }
        for name in part.split(['&', '、']).map(str::trim) {
            if !is_name(&name) {
                return (authors, None);
            }
            authors.push(name.into());
        }
    }
    (authors, None)
}

/// What follows a word such as 记者, which may itself follow a paper's name or a date.
pub fn after_chinese_cue(text: &str) -> Option<&str> {
    CHINESE_CUES.iter().find_map(|cue| {
        let rest = text.split_once(cue)?.1;
        let names = rest.trim_start_matches([' ', '\u{3000}', '：', ':', '/']);
        let names = CHINESE_ENDS.iter().fold(names, |names, end| names.split(end).next().unwrap_or(names));
        (cue.ends_with('/') || !rest.starts_with(char::is_alphanumeric)).then(|| names.trim_end_matches([')', '）']))
    })
}

/// Chinese names have only spaces between them.
pub fn with_commas(list: &str) -> String {
    let is_chinese = |word: &str| word.chars().count() > 1 && !word.contains(|it: char| it.is_ascii());
    let words: Vec<_> = list.split_whitespace().collect();
    if words.iter().all(|word| is_chinese(word)) { words.join(",") } else { list.into() }
}
