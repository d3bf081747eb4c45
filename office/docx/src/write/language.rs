//! Language tags and East Asian fonts. The same character is drawn differently in Chinese and Japanese,
//! and the tag also decides spell checking and where lines may break.

use deskhand_office_core::text::is_east_asian;

#[derive(Clone, Copy, PartialEq)]
struct EastAsian {
    tag: &'static str,
    /// One that comes with Office on Windows and macOS, and has a true bold.
    font: &'static str,
}

const SIMPLIFIED: EastAsian = EastAsian { tag: "zh-CN", font: "Microsoft YaHei" };
const TRADITIONAL: EastAsian = EastAsian { tag: "zh-TW", font: "Microsoft JhengHei" };
const JAPANESE: EastAsian = EastAsian { tag: "ja-JP", font: "Yu Gothic" };
const KOREAN: EastAsian = EastAsian { tag: "ko-KR", font: "Malgun Gothic" };

/// Frequent characters that only one way of writing Chinese has.
const ONLY_TRADITIONAL: &str = "這們來說對國會發經學體與為從點關區產實將數據應總營銷";
const ONLY_SIMPLIFIED: &str = "这们说对发经为从关产实应总营销长续时个业务报额现";

pub fn language_tag(text: &str) -> Option<String> {
    let is_subtag = |part: &str| (2..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (text.len() <= 35 && text.split('-').all(is_subtag)).then(|| text.to_owned())
}

pub struct Languages {
    western: String,
    east_asian: EastAsian,
}

impl Languages {
    pub fn of(text: &str, chosen: Option<&str>) -> Self {
        let lower = chosen.unwrap_or("").to_lowercase();
        let chosen_east_asian = match lower.split('-').collect::<Vec<_>>()[..] {
            ["zh", "tw" | "hk" | "mo" | "hant", ..] => Some(TRADITIONAL),
            ["zh", ..] => Some(SIMPLIFIED),
            ["ja", ..] => Some(JAPANESE),
            ["ko", ..] => Some(KOREAN),
            _ => None,
        };
        let cyrillic = count(text, |letter| matches!(letter, 'А'..='я'));
        let western = match chosen {
            Some(tag) if chosen_east_asian.is_none() => tag,
            _ if cyrillic <= count(text, |letter| letter.is_ascii_alphabetic()) => "en-US",
            _ if text.contains(['ї', 'є']) => "uk-UA",
            _ => "ru-RU",
        };
        Self { western: western.into(), east_asian: chosen_east_asian.or_else(|| detect(text)).unwrap_or(SIMPLIFIED) }
    }

    pub fn fill_in(&self, template: &str) -> String {
        let filled = template.replace("{western}", &self.western).replace("{east-asian}", self.east_asian.tag);
        filled.replace("{east-asian-font}", self.east_asian.font)
    }

    /// The `rFonts` and `lang` elements for a run of `text`, where it needs them.
    pub fn run_properties(&self, text: &str) -> (String, String) {
        if !text.contains(is_east_asian) {
            return Default::default();
        }
        // The hint gives quotes and dashes, which both scripts share, the East Asian font.
        match detect(text).filter(|found| *found != self.east_asian) {
            // Japanese shares many characters with traditional Chinese, so those prove nothing here.
            None | Some(TRADITIONAL) => (r#"<w:rFonts w:hint="eastAsia"/>"#.into(), String::new()),
            Some(EastAsian { tag, font }) => (
                format!(r#"<w:rFonts w:hint="eastAsia" w:eastAsia="{font}"/>"#),
                format!(r#"<w:lang w:eastAsia="{tag}"/>"#),
            ),
        }
    }
}

fn count(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.chars().filter(|&letter| belongs(letter)).count()
}

fn detect(text: &str) -> Option<EastAsian> {
    let han = count(text, |letter| matches!(letter, '\u{4e00}'..='\u{9fff}'));
    let kana = count(text, |letter| matches!(letter, '\u{3041}'..='\u{30fa}'));
    let hangul = count(text, |letter| matches!(letter, '\u{ac00}'..='\u{d7af}'));
    let [simplified, traditional] =
        [ONLY_SIMPLIFIED, ONLY_TRADITIONAL].map(|only| count(text, |letter| only.contains(letter)));
    if hangul > han + kana {
        Some(KOREAN)
    } else if kana * 3 > han {
        Some(JAPANESE)
    } else if traditional > simplified {
        Some(TRADITIONAL)
    } else {
        (simplified > 0).then_some(SIMPLIFIED)
    }
}
