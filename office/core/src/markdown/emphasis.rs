//! Makes `**结论：**正文` bold.
//!
//! CommonMark only lets `**` close after punctuation if a space follows, and East Asian text has no spaces.
//! So a character that counts as a letter is slipped in beside the marks, and taken out after parsing.

use crate::text::is_east_asian;

/// A noncharacter: Unicode reserves it for use inside programs.
const FILLER: char = '\u{fdd0}';

pub fn pad(markdown: &str) -> String {
    let is_punctuation = |letter: char| !letter.is_alphanumeric() && !letter.is_whitespace() && letter != '\\';
    let mut padded = String::with_capacity(markdown.len());
    let mut rest = markdown;
    // A single star is left alone: in 单价*(1+税率)*数量 it multiplies.
    while let Some(start) = rest.as_bytes().windows(2).position(|pair| pair == b"**" || pair == b"~~") {
        let after = rest[start..].trim_start_matches(char::from(rest.as_bytes()[start]));
        let marks = &rest[start..rest.len() - after.len()];
        padded.push_str(&rest[..start]);
        let (left, right) = (padded.chars().next_back().unwrap_or(' '), after.chars().next().unwrap_or(' '));
        let east_asian = is_east_asian(left) || is_east_asian(right);
        padded.extend((east_asian && is_punctuation(left) && right.is_alphanumeric()).then_some(FILLER));
        padded.push_str(marks);
        padded.extend((east_asian && left.is_alphanumeric() && is_punctuation(right)).then_some(FILLER));
        rest = after;
    }
    padded + rest
}

pub fn unpad(text: &str) -> String {
    text.replace(FILLER, "")
}
