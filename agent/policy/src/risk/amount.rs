//! Sums of money, as a page spells them.

use std::ops::Range;

use crate::text::{Tags, fold, is_unspaced, topic_tags};

const SIGNS: &str = "$€£¥￥＄￡₩￦₽₫฿₺₹₱₴₪₦₿";
const CODES: &str = "USD EUR GBP JPY CNY RMB TWD NTD HKD KRW BRL MXN ARS COP CLP RUB VND VNĐ IDR THB TRY INR CAD AUD \
    NZD SGD CHF SEK NOK DKK PLN BTC ETH USDT TL Rp. Rp Rs. Rs";
const UNITS: &str = "dollars dollar euros euro Euro pounds reais pesos dólares рублей рубля рубль руб. руб р. đồng đ \
    rupiah ribu juta lira zł kr 万円 円 万元 萬元 元 块 塊 美元 日元 만원 만\u{a0}원 원 บาท";
/// How far before an amount the word that explains it may be.
const CAPTION_BYTES: usize = 60;

pub fn first(text: &str) -> Option<&str> {
    all(text).first().map(|found| &text[found.clone()])
}

pub fn count(text: &str) -> usize {
    all(text).len()
}

/// The last amount that is called a total.
pub fn total(text: &str) -> Option<&str> {
    captioned(text).filter(|(tags, _)| tags.has(Tags::TOTAL) && !tags.has(Tags::SUBTOTAL)).last().map(|(_, it)| it)
}

/// The only amount, or else the first that is spoken of as a payment. A guess among several would mislead.
pub fn charged(text: &str) -> Option<&str> {
    let only = first(text).filter(|first| all(text).into_iter().all(|found| text[found] == **first));
    only.or_else(|| captioned(text).find(|(tags, _)| tags.has(Tags::MONEY)).map(|(_, amount)| amount))
}

fn captioned(text: &str) -> impl Iterator<Item = (Tags, &str)> {
    all(text).into_iter().scan(0, move |previous, found| {
        let from = text.floor_char_boundary(found.start.saturating_sub(CAPTION_BYTES)).max(*previous);
        let caption = text.get(from..found.start).unwrap_or_default().trim_end().lines().last().unwrap_or_default();
        *previous = found.end;
        Some((topic_tags(&fold(caption)), &text[found]))
    })
}

fn all(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::<Range<usize>>::new(), 0);
    while let Some(offset) = text[at..].find(is_digit) {
        let start = at + offset;
        let end = start + number_length(&text[start..]);
        let free = found.last().map_or(0, |last| last.end).min(start);
        at = end;
        if let Some(length) = currency_before(&text[free..start]) {
            found.push(start - length..end);
        } else if let Some(length) = currency_after(&text[end..]) {
            found.push(start..end + length);
        }
    }
    found
}

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit() || ('０'..='９').contains(&letter)
}

fn is_gap(letter: char) -> bool {
    matches!(letter, ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}')
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphabetic() && !is_unspaced(letter)
}

fn number_length(text: &str) -> usize {
    let is_part = |at: usize, letter: char| {
        let digits = || text[at + letter.len_utf8()..].chars().take(4).take_while(|it| is_digit(*it)).count();
        is_digit(letter) || (".,'’，．".contains(letter) && digits() > 0) || (is_gap(letter) && digits() == 3)
    };
    text.char_indices().find(|(at, letter)| !is_part(*at, *letter)).map_or(text.len(), |(at, _)| at)
}

/// The length of the `US$` or `EUR ` with which `text` ends.
fn currency_before(text: &str) -> Option<usize> {
    let trimmed = text.strip_suffix(is_gap).unwrap_or(text);
    let rest = match trimmed.strip_suffix(|last| SIGNS.contains(last)) {
        Some(rest) => {
            let country = rest.bytes().rev().take(4).take_while(u8::is_ascii_uppercase).count();
            &rest[..rest.len() - if country < 4 { country } else { 0 }]
        }
        None => {
            CODES.split(' ').filter_map(|code| trimmed.strip_suffix(code)).find(|it| !it.ends_with(is_word_letter))?
        }
    };
    Some(text.len() - rest.len())
}

fn currency_after(text: &str) -> Option<usize> {
    let trimmed = text.strip_prefix(",-").unwrap_or(text);
    let trimmed = trimmed.strip_prefix(is_gap).unwrap_or(trimmed);
    // In `2 $5` the sign belongs to the next number.
    let sign = trimmed.strip_prefix(|first| SIGNS.contains(first)).filter(|rest| !rest.starts_with(is_digit));
    let mut words = CODES.split(' ').chain(UNITS.split(' ')).filter_map(|unit| trimmed.strip_prefix(unit));
    let rest = sign.or_else(|| words.find(|rest| !rest.starts_with(is_word_letter)))?;
    Some(text.len() - rest.len())
}
