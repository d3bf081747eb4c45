//! Chooses between the Chinese, Japanese and Korean shapes of the same characters.

use crate::fonts::{Family, is_hangul};

/// Frequent characters that Japanese and the other way of writing Chinese lack.
const SIMPLIFIED: &str = "这们说对发经为从关产实应总营销长续时个业务报额现东门车书见场开动进";
const TRADITIONAL: &str = "這們來說對國會發經學體與從點關區產實將數據應總營銷";

pub fn from_tag(tag: &str) -> Option<Family> {
    match tag.to_lowercase().split('-').collect::<Vec<_>>()[..] {
        ["zh", "tw" | "hk" | "mo" | "hant", ..] => Some(Family::Traditional),
        ["zh", ..] => Some(Family::Simplified),
        ["ja", ..] => Some(Family::Japanese),
        ["ko", ..] => Some(Family::Korean),
        _ => None,
    }
}

pub fn tag(family: Family) -> &'static str {
    match family {
        Family::Traditional => "zh-TW",
        Family::Japanese => "ja",
        Family::Korean => "ko",
        _ => "zh-CN",
    }
}

/// `None` where the text gives no sign.
pub fn detect(text: &str) -> Option<Family> {
    let count = |belongs: &dyn Fn(char) -> bool| text.chars().filter(|&c| c >= '\u{1100}' && belongs(c)).count();
    let han = count(&|letter| matches!(letter, '\u{4e00}'..='\u{9fff}'));
    let kana = count(&|letter| matches!(letter, '\u{3041}'..='\u{30fa}'));
    let [simplified, traditional] = [SIMPLIFIED, TRADITIONAL].map(|only| count(&|letter| only.contains(letter)));
    if count(&is_hangul) > han + kana {
        Some(Family::Korean)
    } else if kana * 5 > han && kana > simplified * 4 {
        Some(Family::Japanese)
    } else if traditional > simplified {
        Some(Family::Traditional)
    } else {
        (simplified > 0).then_some(Family::Simplified)
    }
}
