//! The title and the date at the top of a document that has no tags to state them.

use deskhand_bridge::Article;

const TOP_LINES: usize = 12;
const MAX_TITLE_LETTERS: usize = 150;
const MONTHS: &str = "january february march april may june july august september october november december";

/// Fills in what `article` lacks from its text, as `office read` prints it.
pub fn fill(article: &mut Article) {
    let is_page_mark = |line: &str| line.strip_prefix("## Page ").is_some_and(|rest| rest.parse::<u32>().is_ok());
    let lines = article.text.lines().map(str::trim).filter(|line| !line.is_empty());
    let top: Vec<_> =
        lines.skip_while(|line| *line == "## Page 1").take_while(|line| !is_page_mark(line)).take(TOP_LINES).collect();
    let plain = |line: &&str| line.trim_start_matches('#').replace(['*', '\\'], "").trim().to_string();
    let is_title = |line: &String| {
        line.contains(char::is_alphabetic) && line.chars().count() <= MAX_TITLE_LETTERS && date(line).is_none()
    };
    let heading = top.iter().filter(|line| line.starts_with('#')).map(plain).find(is_title);
    // Not a table, a picture, a remark of the reader's in italics, or a sentence.
    let is_text = |line: &&&str| line.starts_with("**") || line.starts_with(char::is_alphanumeric);
    let first = top.first().filter(is_text).map(plain).filter(|line| is_title(line) && !line.ends_with(['.', '。']));
    if article.title.trim().is_empty() {
        article.title = heading.or(first).unwrap_or_default();
    }
    article.date = article.date.take().or_else(|| top.iter().find_map(|line| date(&plain(line))));
}

/// Only of a line that is nothing but a date, since any other may name the day of an event.
fn date(line: &str) -> Option<String> {
    let line = line.to_lowercase();
    let words: Vec<_> = line.split([' ', ',', '.', '-', '/', '年', '月', '日']).filter(|it| !it.is_empty()).collect();
    let named = |word: &str| {
        MONTHS.split(' ').zip(1..).find(|(name, _)| word.len() >= 3 && name.starts_with(word)).map(|(_, month)| month)
    };
    let number = |word: &str| {
        ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(word).parse::<u32>().ok()
    };
    let (year, month, day) = match words[..] {
        // "2024-05" could be a span of years.
        [year, month] if line.contains('月') => (year, number(month)?, None),
        [month, year] => (year, named(month)?, None),
        [year, month, day] if year.len() == 4 && number(year) > Some(999) => (year, number(month)?, Some(number(day)?)),
        [day, month, year] if named(month).is_some() => (year, named(month)?, Some(number(day)?)),
        [month, day, year] => (year, named(month)?, Some(number(day)?)),
        _ => return None,
    };
    match (number(year)?, month, day) {
        (year @ 1500..=2199, 1..=12, None) => Some(format!("{year}-{month:02}")),
        (year @ 1500..=2199, 1..=12, Some(day @ 1..=31)) => Some(format!("{year}-{month:02}-{day:02}")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Article {
        let mut article =
            Article { text: format!("## Page 1\n\n{text}\n\n## Page 2\n\n# Annex\n\nJune 2020"), ..Article::default() };
        fill(&mut article);
        article
    }

    #[test]
    fn the_title_is_the_first_heading_or_else_the_first_line() {
        assert_eq!(read("We use cookies\n\n### Battery safety\n\nFires rose.").title, "Battery safety");
        assert_eq!(read("**Battery safety**\n\nFires rose.").title, "Battery safety");
        for text in ["Fires rose.", "| A | B |", "*No text*", "May 2025", ""] {
            assert_eq!(read(text).title, "", "{text}");
        }
    }

    #[test]
    fn only_a_line_that_is_a_date_dates_the_document() {
        let dated = |line: &str| read(&format!("# Safety\n\n{line}")).date;
        for line in ["May 2025", "2025年5月"] {
            assert_eq!(dated(line).as_deref(), Some("2025-05"));
        }
        for line in ["4 May 2025", "*May 4th, 2025*", "2025-05-04", "2025年5月4日"] {
            assert_eq!(dated(line).as_deref(), Some("2025-05-04"));
        }
        for line in ["Due in May 2025", "2025", "2011-12", "04/05/2025", "40 May 2025", "Market 2025"] {
            assert_eq!(dated(line), None, "{line}");
        }
    }
}
