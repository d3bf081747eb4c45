//! Tells Chinese, Japanese and Korean apart. They draw the same character differently, and break lines differently.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EastAsian {
    Simplified,
    Traditional,
    Japanese,
    Korean,
}

/// Frequent characters that the other way of writing Chinese lacks, as Japanese mostly does.
const ONLY_SIMPLIFIED: &str = "这们说对发经为从关产实应总营销长续时个业务报额现结论场东门车书见开动进";
const ONLY_TRADITIONAL: &str = "這們來說對國會發經學體與從點關區產實將數據應總營銷";

impl EastAsian {
    pub const ALL: [Self; 4] = [Self::Simplified, Self::Traditional, Self::Japanese, Self::Korean];

    pub fn from_tag(tag: &str) -> Option<Self> {
        match tag.to_lowercase().split('-').collect::<Vec<_>>()[..] {
            ["zh", "tw" | "hk" | "mo" | "hant", ..] => Some(Self::Traditional),
            ["zh", ..] => Some(Self::Simplified),
            ["ja", ..] => Some(Self::Japanese),
            ["ko", ..] => Some(Self::Korean),
            _ => None,
        }
    }

    /// `None` where the text gives no sign.
    pub fn detect(text: &str) -> Option<Self> {
        let count = |belongs: &dyn Fn(char) -> bool| text.chars().filter(|&it| it >= '\u{1100}' && belongs(it)).count();
        let han = count(&|letter| matches!(letter, '\u{4e00}'..='\u{9fff}'));
        let kana = count(&|letter| matches!(letter, '\u{3041}'..='\u{30fa}'));
        let [simplified, traditional] = [ONLY_SIMPLIFIED, ONLY_TRADITIONAL].map(|only| count(&|it| only.contains(it)));
        // Chinese may quote a Japanese name, and a Japanese heading may have a single kana.
        let chinese = simplified + traditional;
        if count(&is_hangul) > han + kana {
            Some(Self::Korean)
        } else if (kana * 5 > han && kana > simplified * 4) || (kana > 0 && chinese == 0) {
            Some(Self::Japanese)
        } else if traditional > simplified {
            Some(Self::Traditional)
        } else {
            (simplified > 0).then_some(Self::Simplified)
        }
    }

    /// The language of a passage in a text that is in this one. Japanese names use traditional characters too, so a few
    /// of those prove nothing.
    pub fn of_passage(self, passage: &str) -> Self {
        Self::detect(passage).filter(|found| *found != Self::Traditional).unwrap_or(self)
    }

    pub fn tag(self) -> &'static str {
        ["zh-CN", "zh-TW", "ja-JP", "ko-KR"][self as usize]
    }

    /// Its name in a theme's list of fonts.
    pub fn script(self) -> &'static str {
        ["Hans", "Hant", "Jpan", "Hang"][self as usize]
    }

    /// One that comes with Office on Windows and macOS, and has a true bold.
    pub fn office_font(self) -> &'static str {
        ["Microsoft YaHei", "Microsoft JhengHei", "Yu Gothic", "Malgun Gothic"][self as usize]
    }
}

pub fn is_hangul(letter: char) -> bool {
    matches!(letter, '\u{1100}'..='\u{11ff}' | '\u{3130}'..='\u{318f}' | '\u{ac00}'..='\u{d7af}')
}

#[cfg(test)]
mod tests {
    use super::EastAsian::{self, *};

    #[test]
    fn each_language_is_told_by_its_own_signs() {
        for (text, language) in [
            ("本季度业务持续增长", Some(Simplified)),
            ("我们访问了「すき家」的门店，发现销量增长", Some(Simplified)),
            ("本季數據顯示營收成長", Some(Traditional)),
            ("第三四半期連結業績の概要", Some(Japanese)),
            ("분기 實績 보고", Some(Korean)),
            ("北京 Q3", None),
        ] {
            assert_eq!(EastAsian::detect(text), language, "{text}");
        }
    }
}
