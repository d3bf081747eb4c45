//! Turning bytes into text, and small helpers for wording messages.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

/// Decodes by the byte-order mark, else as `chosen`, else by a guess that is reported in `notes`.
pub fn decode<'a>(bytes: &'a [u8], chosen: Option<&'static Encoding>, notes: &mut Vec<String>) -> Cow<'a, str> {
    let known = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(chosen).or_else(|| unmarked_utf16(bytes));
    let encoding = known.unwrap_or_else(|| {
        if str::from_utf8(bytes).is_ok() {
            return UTF_8;
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        let mut guess = detector.guess(None, Utf8Detection::Deny);
        // The detector knows prose, and takes the £ of a price list for the Polish Ł.
        if guess.is_single_byte() && bytes.windows(2).any(|pair| pair[0] == 0xa3 && pair[1].is_ascii_digit()) {
            guess = WINDOWS_1252;
        }
        notes.push(format!("not UTF-8, so read as {}; if letters look wrong, pass --encoding", guess.name()));
        guess
    });
    let (text, _, had_errors) = encoding.decode(bytes);
    if had_errors {
        notes.push(format!("some bytes are not valid {} and became \u{fffd}", encoding.name()));
    }
    text
}

/// In UTF-16, separators, digits and line ends all have a zero byte on the same side.
pub fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(4096)];
    let zeros = |side: usize| sample.iter().skip(side).step_by(2).filter(|&&byte| byte == 0).count();
    let dominates = |side: usize| zeros(side) * 8 > sample.len() && zeros(side) > zeros(1 - side) * 8;
    [UTF_16BE, UTF_16LE].into_iter().enumerate().find(|&(side, _)| dominates(side)).map(|(_, encoding)| encoding)
}

/// Chinese, Japanese and Korean letters and their punctuation.
pub fn is_east_asian(letter: char) -> bool {
    matches!(letter, '\u{1100}'..='\u{11ff}' | '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}' | '\u{fe30}'..='\u{fe4f}' | '\u{ff00}'..='\u{ffef}' | '\u{20000}'..='\u{3ffff}')
}

/// Orders text without regard to case or accents.
pub fn sort_key(text: &str) -> String {
    text.nfkd().filter(|letter| !matches!(letter, '\u{300}'..='\u{36f}')).flat_map(char::to_lowercase).collect()
}

/// "1 row", "2 rows".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A value in quotes, short enough for a one-line message.
pub fn quoted(value: &str) -> String {
    let start: String = value.chars().take(60).map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
    format!("\"{start}{}\"", if value.chars().nth(60).is_some() { "…" } else { "" })
}

/// The first items of a list, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = impl ToString>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(most).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// A word as it must be typed in the shell.
pub fn shell_word(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}
