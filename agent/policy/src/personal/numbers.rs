//! Numbers that belong to a person, known by their shape and check digits.

use super::PersonalData;
use crate::text::{Tags, field_tags, fold};

/// How far before a number the word that explains it may be.
const CAPTION_BYTES: usize = 40;
/// No number that is looked for has more groups of digits.
const MAX_GROUPS: usize = 7;
/// `9` is a digit and `A` a letter: the United States, Brazil, Korea, Thailand and Russia.
const ID_SHAPES: [&str; 5] = ["999-99-9999", "999.999.999-99", "999999-9999999", "9-9999-99999-99-9", "999-999-999 99"];
/// India, Italy, the United Kingdom and Mexico.
const LETTERED_ID_SHAPES: [&str; 4] = ["AAAAA9999A", "AAAAAA99A99A999A", "AA999999A", "AAAA999999AAAAAA99"];
const PHONE_SHAPES: [&str; 9] = [
    "999-999-9999",
    "999.999.9999",
    "999 999 9999",
    "999-9999-9999",
    "999 9999 9999",
    "9-999-999-9999",
    "9 999 999-99-99",
    "99 99999-9999",
    "999 99 99 99",
];

pub fn find(text: &str) -> Vec<PersonalData> {
    let mut found = Vec::new();
    let mut add = |kind: PersonalData| {
        if !found.contains(&kind) {
            found.push(kind);
        }
    };
    let mut free = 0;
    for (at, letter) in text.char_indices() {
        let is_start = !text[..at].ends_with(|last: char| last.is_ascii_alphanumeric());
        if at < free || !is_start || !(letter.is_ascii_alphanumeric() || "+(".contains(letter)) {
            continue;
        }
        let rest = &text[at..];
        let caption = || &text[text.floor_char_boundary(at.saturating_sub(CAPTION_BYTES))..at];
        if let Some((kind, length)) = iban(rest).or_else(|| lettered_id(rest)).or_else(|| number(rest, caption())) {
            add(kind);
            free = at + length;
        } else if letter.is_ascii_digit() {
            // The tail of an order number or a decimal is no number of its own.
            free = at + rest.find(|it: char| !(it.is_ascii_digit() || "-.".contains(it))).unwrap_or(rest.len());
        }
    }
    found
}

fn shape(text: &str) -> String {
    let class = |letter: char| match letter {
        '0'..='9' => '9',
        'a'..='z' | 'A'..='Z' => 'A',
        other => other,
    };
    text.chars().map(class).collect()
}

fn iban(text: &str) -> Option<(PersonalData, usize)> {
    let head = text.get(..4).filter(|head| shape(head) == "AA99")?;
    let add = |sum: u32, byte: u8| {
        let value = char::from(byte).to_digit(36).unwrap_or_default();
        (sum * if value > 9 { 100 } else { 10 } + value) % 97
    };
    let (mut sum, mut count) = (0, 4);
    let bytes = text.bytes().enumerate().skip(4).take(40);
    for (at, byte) in bytes.take_while(|(_, byte)| byte.is_ascii_alphanumeric() || *byte == b' ') {
        if byte != b' ' {
            (sum, count) = (add(sum, byte), count + 1);
            let is_end = !text.as_bytes().get(at + 1).is_some_and(u8::is_ascii_alphanumeric);
            if is_end && (15..=34).contains(&count) && head.bytes().fold(sum, add) == 1 {
                return Some((PersonalData::Iban, at + 1));
            }
        }
    }
    None
}

fn lettered_id(text: &str) -> Option<(PersonalData, usize)> {
    let word = &text[..text.bytes().take_while(u8::is_ascii_alphanumeric).count()];
    let (form, upper) = (shape(word), word.to_ascii_uppercase());
    let is_id = match form.as_str() {
        "99999999A" => {
            let remainder = upper[..8].parse::<usize>().ok()? % 23;
            upper.as_bytes()[8] == b"TRWAGMYFPDXBNJZSQVHLCKE"[remainder]
        }
        "A999999999" => is_taiwanese_id(&upper),
        "99999999999999999A" | "999999999999999999" => is_chinese_id(&upper),
        form => LETTERED_ID_SHAPES.contains(&form),
    };
    is_id.then_some((PersonalData::NationalId, word.len()))
}

fn digits(text: &str) -> Vec<usize> {
    text.bytes().filter(u8::is_ascii_digit).map(|byte| usize::from(byte - b'0')).collect()
}

fn weighted(digits: &[usize], weights: impl IntoIterator<Item = usize>) -> usize {
    digits.iter().zip(weights).map(|(digit, weight)| digit * weight).sum()
}

fn is_taiwanese_id(id: &str) -> bool {
    "ABCDEFGHJKLMNPQRSTUVXYWZIO".find(&id[..1]).is_some_and(|place| {
        let sum = (place + 10) / 10 + (place + 10) % 10 * 9 + weighted(&digits(id), [8, 7, 6, 5, 4, 3, 2, 1, 1]);
        ["1", "2"].contains(&&id[1..2]) && sum.is_multiple_of(10)
    })
}

fn is_chinese_id(id: &str) -> bool {
    let sum = weighted(&digits(id), [7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2]);
    ["19", "20"].contains(&&id[6..8]) && id.as_bytes()[17] == b"10X98765432"[sum % 11]
}

/// Brazil's and Turkey's, written without marks.
fn is_eleven_digit_id(digits: &[usize]) -> bool {
    let brazilian = |length: usize| weighted(digits, (2..=length + 1).rev()) * 10 % 11 % 10 == digits[length];
    let is_turkish = || {
        weighted(digits, [7, 9, 7, 9, 7, 9, 7, 9, 7]) % 10 == digits[9] && weighted(digits, [1; 10]) % 10 == digits[10]
    };
    digits.len() == 11 && ((brazilian(9) && brazilian(10)) || is_turkish())
}

fn is_card(written: &str, digits: &[usize]) -> bool {
    let doubled = |(at, digit): (usize, &usize)| if at % 2 == 1 { digit * 2 % 10 + digit / 5 } else { *digit };
    let is_issued = matches!((digits, digits.len()), ([3, ..], 14..=16) | ([2, 2..=7, ..] | [4..=6, ..], 16 | 19));
    is_issued
        && written.split([' ', '-', '.']).next().is_some_and(|first| first.len() == 4 || first.len() == digits.len())
        && digits.iter().rev().enumerate().map(doubled).sum::<usize>().is_multiple_of(10)
}

fn is_phone(written: &str, digits: &[usize]) -> bool {
    let form = shape(written);
    let is_date = ["99.99.9999", "99-99-9999", "99 99 9999"].iter().any(|date| form.starts_with(date));
    let is_decimal = form.matches('.').count() == 1;
    let is_shaped = match digits {
        _ if written.starts_with('+') => (8..=15).contains(&digits.len()),
        _ if written.contains(')') => (9..=12).contains(&digits.len()),
        [0, 1..=9, ..] => (9..=12).contains(&digits.len()) && !is_date,
        // Mobile numbers of China and Russia.
        [1, 3..=9, ..] | [7 | 8, 9, ..] if digits.len() == 11 => true,
        _ => PHONE_SHAPES.contains(&form.as_str()),
    };
    is_shaped && !is_decimal
}

/// The longest run of digit groups at the start of `text` that is a known kind of number.
fn number(text: &str, caption: &str) -> Option<(PersonalData, usize)> {
    let is_part =
        |(at, byte): &(usize, u8)| byte.is_ascii_digit() || b" -.()".contains(byte) || (*at, *byte) == (0, b'+');
    let is_end = |(at, byte): &(usize, u8)| {
        let rest = &text.as_bytes()[at + 1..];
        let goes_on =
            matches!(rest, [b'-' | b'.', b'0'..=b'9', ..]) || rest.first().is_some_and(u8::is_ascii_alphanumeric);
        byte.is_ascii_digit() && !goes_on
    };
    let ends: Vec<_> = text.bytes().enumerate().take(40).take_while(is_part).filter(is_end).take(MAX_GROUPS).collect();
    let mut candidates = ends.iter().rev().map(|(at, _)| &text[..=*at]).filter(|it| digits(it).len() > 6).peekable();
    candidates.peek()?;
    let purpose = field_tags(&fold(caption.rsplit(|it: char| it.is_ascii_digit() || it == '\n').next()?));
    let is_reference = caption.ends_with(['#', '-', '$']) || purpose.has(Tags::IMPERSONAL);
    candidates.find_map(|written| {
        let digits = digits(written);
        let is_plain = digits.len() == written.len();
        let kind = match () {
            _ if is_card(written, &digits) => PersonalData::Card,
            _ if ID_SHAPES.contains(&shape(written).as_str()) => PersonalData::NationalId,
            _ if purpose.has(Tags::IDENTITY) => PersonalData::NationalId,
            _ if is_reference && !purpose.has(Tags::PHONE) => return None,
            _ if is_phone(written, &digits) || purpose.has(Tags::PHONE) => PersonalData::Phone,
            _ if is_plain && is_eleven_digit_id(&digits) => PersonalData::NationalId,
            _ => return None,
        };
        Some((kind, written.len()))
    })
}
