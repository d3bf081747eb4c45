//! Finding figures in prose and numbers in tool output, however they are spelled.

use deskhand_citations::is_advice;

use super::prose::sentences;

/// Whole numbers up to this, with no unit, are counts that a reader takes as said: "3 files", "12 months".
const SMALL: f64 = 12.0;
const OWN: [&str; 13] = [
    "estimate",
    "assum",
    "my own",
    "unverified",
    "not verified",
    "for example",
    "估计",
    "估算",
    "假设",
    "as a proposal",
    "is a proposal",
    "(a proposal",
    "我的提议",
];
const ABOUT: [&str; 12] =
    ["about", "around", "roughly", "approximately", "approx.", "nearly", "almost", "over", "under", "~", "≈", "约"];
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const SCALES: [(&str, f64); 16] = [
    (" KB", 1e3),
    (" MB", 1e6),
    (" GB", 1e9),
    (" thousand", 1e3),
    (" million", 1e6),
    (" billion", 1e9),
    (" trillion", 1e12),
    ("bn", 1e9),
    ("k", 1e3),
    ("K", 1e3),
    ("m", 1e6),
    ("M", 1e6),
    ("B", 1e9),
    ("万", 1e4),
    (" 万", 1e4),
    ("亿", 1e8),
];

#[derive(Debug)]
pub struct Figure {
    pub text: String,
    /// The values that would round to it, under each way of reading it.
    pub ranges: Vec<(f64, f64)>,
}

/// The figures that a text states as fact, each once.
pub fn claimed(text: &str) -> Vec<Figure> {
    let mut seen = std::collections::HashSet::new();
    let is_fact = |sentence: &String| !OWN.iter().any(|mark| sentence.to_lowercase().contains(mark));
    let in_sentence = |sentence: String| {
        let sentence = sentence.replace(['*', '`'], "").replace("\\_", "_");
        // A round quantity that the writer recommends is no finding.
        let is_advised = |(start, end): &(usize, usize)| {
            sentence[*start..*end].trim_matches(['0', ',', '.']).len() <= 2 && is_advice(&sentence, &(*start..*end))
        };
        spans(&sentence)
            .filter(|span| !is_advised(span))
            .filter_map(|(start, end)| figure(&sentence[..start], &sentence[start..end], &sentence[end..]))
            .collect::<Vec<_>>()
    };
    sentences(text)
        .into_iter()
        .filter(is_fact)
        .flat_map(in_sentence)
        .filter(|figure| seen.insert(figure.text.clone()))
        .collect()
}

/// Every value that some part of `text` could stand for. `1,200.5` may be one number or two fields.
pub fn numbers(text: &str) -> impl Iterator<Item = f64> + '_ {
    spans(text).flat_map(move |(start, end)| {
        let digits = &text[start..end];
        let exponent = text[end..].strip_prefix("e+").and_then(|rest| rest.get(..2)?.parse::<i32>().ok());
        let parts = [digits].into_iter().chain(digits.split(',')).chain(digits.split(GROUP_SPACES));
        parts.flat_map(readings).map(move |(value, _)| value * 10f64.powi(exponent.unwrap_or(0)))
    })
}

const GROUP_SPACES: [char; 5] = ['\'', '’', '\u{A0}', '\u{202F}', '\u{2009}'];

/// Runs of digits, with the marks between them.
fn spans(text: &str) -> impl Iterator<Item = (usize, usize)> + '_ {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find(|letter: char| letter.is_ascii_digit())?;
        at = start;
        loop {
            at = text.len() - text[at..].trim_start_matches(|letter: char| letter.is_ascii_digit()).len();
            let after_mark = text[at..].strip_prefix(|mark: char| ".,".contains(mark) || GROUP_SPACES.contains(&mark));
            match after_mark.filter(|rest| rest.starts_with(|letter: char| letter.is_ascii_digit())) {
                Some(rest) => at = text.len() - rest.len(),
                None => return Some((start, at)),
            }
        }
    })
}

/// The value and its decimal places, with a decimal point and with a decimal comma.
fn readings(digits: &str) -> Vec<(f64, i32)> {
    let digits = digits.replace(GROUP_SPACES, "");
    let read = |(decimal, group): (char, char)| {
        let (whole, fraction) = digits.split_once(decimal).unwrap_or((&digits, ""));
        let groups: Vec<_> = whole.split(group).collect();
        // Indian grouping has pairs before the last three digits.
        let is_grouped = groups.len() == 1
            || (!whole.starts_with('0')
                && groups[0].len() <= 3
                && groups[groups.len() - 1].len() == 3
                && groups[1..].iter().all(|group| (2..=3).contains(&group.len())));
        let value = format!("{}.{fraction}0", groups.concat()).parse().ok().filter(|_| is_grouped)?;
        Some((value, fraction.len() as i32))
    };
    [('.', ','), (',', '.')].into_iter().filter_map(read).collect()
}

fn figure(before: &str, digits: &str, after: &str) -> Option<Figure> {
    let ends_word = |rest: &str| !rest.starts_with(|letter: char| letter.is_ascii_alphanumeric());
    let scale = SCALES
        .iter()
        .find(|(name, _)| after.strip_prefix(name).is_some_and(|rest| !name.is_ascii() || ends_word(rest)));
    let percent = ["%", " %", "％", " percent", " per cent"].into_iter().find(|sign| after.starts_with(sign));
    let unit = scale.map(|(name, _)| *name).or(percent).unwrap_or_default();
    let is_money = before.ends_with(['$', '€', '£', '¥', '₹']);
    let mut readings = readings(digits);
    let is_whole = digits.bytes().all(|byte| byte.is_ascii_digit());
    let is_bare = unit.is_empty() && !is_money;
    if is_label(before, after, unit) || (is_bare && is_whole && is_count_or_date(before, digits, after)) {
        return None;
    }
    readings.dedup();
    let is_rough =
        ABOUT.iter().any(|word| before.to_lowercase().trim_end_matches([' ', '$', '€', '£', '¥', '₹']).ends_with(word));
    let factors = match (scale, percent) {
        (Some((" KB" | " MB" | " GB", factor)), _) => vec![*factor, 1024f64.powf(factor.log10() / 3.0), 1.0],
        (Some((_, factor)), _) => vec![*factor, 1.0],
        (None, Some(_)) => vec![1.0, 0.01],
        (None, None) => vec![1.0],
    };
    let range = |(value, places): (f64, i32), factor: f64| {
        let zeros = if is_rough && places == 0 {
            digits.chars().rev().filter(char::is_ascii_digit).take_while(|digit| *digit == '0').count()
        } else {
            0
        };
        let slack = 0.500_001 * 10f64.powi(zeros as i32 - places);
        ((value - slack) * factor, (value + slack) * factor)
    };
    let ranges: Vec<_> =
        readings.iter().flat_map(|reading| factors.iter().map(|factor| range(*reading, *factor))).collect();
    (!ranges.is_empty()).then(|| Figure { text: format!("{digits}{unit}"), ranges })
}

/// Part of a name, a code, a date or a time: `Q3`, `v1.2`, `INV-204`, `sales_2026.csv`, `2026-04-03`, `10:30`, `[14]`.
fn is_label(before: &str, after: &str, unit: &str) -> bool {
    let is_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let is_digit = |letter: char| letter.is_ascii_digit();
    let joined_before = before.strip_suffix(['-', '/', ':', '.']).is_some_and(|rest| rest.ends_with(is_word));
    let joined_after = after.strip_prefix(['-', '/', ':']).is_some_and(|rest| rest.starts_with(is_digit));
    let word_after = after.split(|letter: char| !letter.is_ascii_graphic()).next().unwrap_or_default();
    let is_in_file_name = word_after
        .split('.')
        .nth(1)
        .is_some_and(|extension| extension.starts_with(|letter: char| letter.is_ascii_lowercase()));
    let is_reference =
        before.ends_with('#') || ((before.ends_with('[') || before.ends_with("[^")) && after.starts_with(']'));
    before.ends_with(is_word)
        || (unit.is_empty() && after.starts_with(is_word))
        || joined_before
        || joined_after
        || is_in_file_name
        || is_reference
}

fn is_count_or_date(before: &str, digits: &str, after: &str) -> bool {
    let value: f64 = digits.parse().unwrap_or_default();
    let word = |word: Option<&str>| {
        word.unwrap_or_default().trim_matches(|letter: char| !letter.is_alphabetic()).to_lowercase()
    };
    let (previous, next) = (word(before.split_whitespace().next_back()), word(after.split_whitespace().next()));
    let is_month = |word: &str| word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(word));
    let is_day =
        value <= 31.0 && (is_month(&previous) || is_month(&next) || after.trim_start().starts_with(['日', '号']));
    let is_place = ["line", "lines", "row", "page"].contains(&previous.as_str());
    let is_result = ["is", "was", "totals", "total"].contains(&previous.as_str())
        && ["total", "sum", "average"].iter().any(|word| before.to_lowercase().contains(word));
    !is_result && (value <= SMALL || (1900.0..=2100.0).contains(&value) || is_day || is_place)
}

#[cfg(test)]
mod tests {
    use super::{claimed, numbers};

    fn is_supported(claim: &str, output: &str) -> bool {
        let figures = claimed(claim);
        assert_eq!(figures.len(), 1, "{claim}: {figures:?}");
        numbers(output).any(|value| figures[0].ranges.iter().any(|(low, high)| (*low..=*high).contains(&value)))
    }

    #[test]
    fn a_figure_may_be_rounded_or_spelled_another_way() {
        for (claim, output) in [
            ("It is **$1,241.50**.", "North,1241.5"),
            ("It is 1,242.", "1241.5"),
            ("Es sind 1.241,50 €.", "1241.5"),
            ("Up 34.6%.", "0.3456"),
            ("It is $1.2M.", "1234567"),
            ("It is 1.23 million.", "1.23457e+06"),
            ("合计123.5万元。", "1234567"),
            ("It is 1.1 MB.", "1160026"),
            ("About 12,000 units.", "12345"),
            ("It is 200.5.", "a,1,200.5"),
            ("It is 1234.5.", "1.234,50"),
        ] {
            assert!(is_supported(claim, output), "{claim}");
        }
    }

    #[test]
    fn a_wrong_figure_is_not_supported() {
        for (claim, output) in [
            ("It is 1,214.50.", "1241.5"),
            ("12,000 units.", "12345"),
            ("Up 35.6%.", "0.3456"),
            ("It is 87.", "870 8.7"),
            ("The total is 2010.", "2001"),
        ] {
            assert!(!is_supported(claim, output), "{claim}");
        }
    }

    #[test]
    fn dates_names_and_estimates_are_not_figures() {
        let text = "14. On 25 April 2026 (2026-04-25, 10:30) I read 3 files, Q3_2026.csv and 100-best.md, for INV-204.\n\
            See https://example.com/a?b=777 and line 88. I estimate 450 more.\n```\n999\n```";
        assert!(claimed(text).is_empty(), "{:?}", claimed(text));
    }

    #[test]
    fn footnote_marks_and_recommended_quantities_are_not_figures() {
        let text =
            "It grew.[^24] Wait, and cap the pilot at 5,000 units. 美国试点以5000辆为限。\nOrder 750, as a proposal.";
        assert!(claimed(text).is_empty(), "{:?}", claimed(text));
        for text in
            ["I recommend Acme because it costs $450.", "Budget for 2025 was $5,000.", "Cap the pilot at 5,137."]
        {
            assert_eq!(claimed(text).len(), 1, "{text}");
        }
    }

    #[test]
    fn no_text_panics() {
        let pieces = ["1", "00", ",", ".", "%", " ", "万", "\u{A0}", "e+", "M", "$", "-", "é", "\n", "about "];
        let mut random = fastrand::Rng::with_seed(7);
        let figures: usize = (0..5_000)
            .map(|_| (0..12).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>())
            .map(|text| claimed(&text).len() + numbers(&text).filter(|value| !value.is_nan()).count())
            .sum();
        assert!(figures > 5_000);
    }
}
