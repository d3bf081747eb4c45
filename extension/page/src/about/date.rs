//! Dates as pages write them.

use std::ops::Range;

/// Each month in English, German, French and Spanish. Model-written.
const MONTHS: [&str; 12] = [
    "january jan januar janvier enero",
    "february feb februar février febrero",
    "march mar märz mars marzo",
    "april apr avril abril",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet julio",
    "august aug août agosto",
    "september sep sept septembre septiembre",
    "october oct oktober octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember décembre diciembre",
];
const FILLERS: [&str; 10] = ["st", "nd", "rd", "th", "of", "de", "年", "月", "년", "월"];

#[derive(Clone, Copy)]
enum Token {
    Year(u32),
    Number(u32),
    Month(u32),
    Other,
}

/// From a field that is meant to hold a date, where a year alone is one too.
pub fn stated(text: &str) -> Option<String> {
    let text = text.trim();
    if text.len() == 8 && text.bytes().all(|it| it.is_ascii_digit()) {
        return stated(&format!("{}-{}-{}", &text[..4], &text[4..6], &text[6..]));
    }
    within(text).map(|(date, _)| date).or_else(|| match tokens(text)[..] {
        [(Token::Year(year), _)] => Some(year.to_string()),
        [(Token::Year(year), _), (Token::Number(month @ 1..=12) | Token::Month(month), _)]
        | [(Token::Month(month), _), (Token::Year(year), _)] => Some(format!("{year}-{month:02}")),
        _ => None,
    })
}

/// The first whole date in a line, and where it stands. `03/04/2025` could be either of two, and so is none.
pub fn within(text: &str) -> Option<(String, Range<usize>)> {
    use Token::{Month, Number, Year};
    tokens(text).windows(3).find_map(|three| {
        let span = three[0].1.start..three[2].1.end;
        let (year, month, day) = match [three[0].0, three[1].0, three[2].0] {
            [Year(year), Number(month) | Month(month), Number(day)]
            | [Number(day), Month(month), Year(year)]
            | [Month(month), Number(day), Year(year)] => (year, month, day),
            [Number(day), Number(month), Year(year)]
                if day > 12 || day == month || text[span.clone()].contains('.') =>
            {
                (year, month, day)
            }
            [Number(month), Number(day), Year(year)] if day > 12 => (year, month, day),
            _ => return None,
        };
        let days = match month {
            2 => 28 + u32::from(year % 4 == 0),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        // An unset time is often written as the start of 1970.
        let is_real = (1..=12).contains(&month) && (1..=days).contains(&day) && (year, month, day) != (1970, 1, 1);
        is_real.then(|| (format!("{year}-{month:02}-{day:02}"), span))
    })
}

fn tokens(text: &str) -> Vec<(Token, Range<usize>)> {
    let letters: Vec<_> = text.char_indices().collect();
    let kind = |letter: char| (letter.is_ascii_digit(), letter.is_alphabetic());
    let runs = letters.chunk_by(|a, b| kind(a.1) == kind(b.1)).filter(|run| kind(run[0].1) != (false, false));
    let token = |run: &[(usize, char)]| {
        let span = run[0].0..run.last().map(|(at, letter)| at + letter.len_utf8())?;
        let word = text[span.clone()].to_lowercase();
        let month = (1..).zip(MONTHS).find(|(_, names)| names.split(' ').any(|name| name == word));
        let token = match (word.parse(), month) {
            (Ok(year @ 1500..=2199), _) => Token::Year(year),
            (Ok(number), _) if word.len() <= 2 => Token::Number(number),
            (_, Some((month, _))) => Token::Month(month),
            _ if FILLERS.contains(&word.as_str()) => return None,
            _ => Token::Other,
        };
        Some((token, span))
    };
    runs.filter_map(token).collect()
}
