//! Language tags and East Asian fonts. The tag decides how a character is drawn, and where a line may break.

use deskhand_office_core::dom::Element;
use deskhand_office_core::text::is_east_asian;

use super::write::put_in_run;

struct EastAsian {
    tag: &'static str,
    /// Its name in a theme's list of fonts.
    script: &'static str,
    /// One that comes with Office, and has a true bold.
    font: &'static str,
}

const SIMPLIFIED: &EastAsian = &EastAsian { tag: "zh-CN", script: "Hans", font: "Microsoft YaHei" };
const TRADITIONAL: &EastAsian = &EastAsian { tag: "zh-TW", script: "Hant", font: "Microsoft JhengHei" };
const JAPANESE: &EastAsian = &EastAsian { tag: "ja-JP", script: "Jpan", font: "Yu Gothic" };
const KOREAN: &EastAsian = &EastAsian { tag: "ko-KR", script: "Hang", font: "Malgun Gothic" };

/// What old Office themes name when nobody chose. They have no bold.
const UNCHOSEN_FONTS: [&str; 7] = ["", "宋体", "SimSun", "新細明體", "PMingLiU", "ＭＳ Ｐゴシック", "MS PGothic"];
/// Frequent characters that only one way of writing Chinese has.
const ONLY_TRADITIONAL: &str = "這們來說對國會發經學體與為從點關區產實將數據應總營銷";
const ONLY_SIMPLIFIED: &str = "这们说对发经为从关产实应总营销长续时个业务报额现结论场";

pub struct Languages {
    western: String,
    /// For East Asian text that does not show its language.
    east_asian: &'static EastAsian,
    /// The scripts for which the theme has a font that somebody chose.
    themed: Vec<&'static str>,
}

impl Languages {
    /// `fonts` is the theme's `minorFont`.
    pub fn of(text: &str, chosen: Option<&str>, fonts: Option<&Element>) -> Self {
        let chosen_east_asian = match chosen.unwrap_or("").to_lowercase().split('-').collect::<Vec<_>>()[..] {
            ["zh", "tw" | "hk" | "mo" | "hant", ..] => Some(TRADITIONAL),
            ["zh", ..] => Some(SIMPLIFIED),
            ["ja", ..] => Some(JAPANESE),
            ["ko", ..] => Some(KOREAN),
            _ => None,
        };
        let is_themed = |script: &&str| {
            let entries = fonts.into_iter().flat_map(Element::elements);
            let entries = entries.filter(|entry| entry.local_name() == "ea" || entry.get("script") == Some(script));
            entries.filter_map(|entry| entry.get("typeface")).any(|font| !UNCHOSEN_FONTS.contains(&font))
        };
        Self {
            western: chosen.filter(|_| chosen_east_asian.is_none()).unwrap_or("en-US").into(),
            east_asian: chosen_east_asian.or_else(|| detect(text)).unwrap_or(SIMPLIFIED),
            themed: [SIMPLIFIED, TRADITIONAL, JAPANESE, KOREAN]
                .map(|it| it.script)
                .into_iter()
                .filter(is_themed)
                .collect(),
        }
    }

    pub fn tag(&self, text: &str) -> &str {
        match self.east_asian_of(text) {
            Some(language) => language.tag,
            None if self.western == "en-US" && text.contains(['ї', 'є']) => "uk-UA",
            None if self.western == "en-US" && text.contains(|letter| matches!(letter, 'А'..='я')) => "ru-RU",
            None => &self.western,
        }
    }

    /// Tags an `a:rPr` for `text`, and names a font if the theme has no good one. `line` is the whole paragraph.
    pub fn mark(&self, properties: &mut Element, text: &str, line: &str) {
        // A run of a few ideographs is too short to show its language.
        let sample = if text.contains(is_east_asian) { line } else { text };
        let east_asian = self.east_asian_of(sample);
        if east_asian.is_some() || properties.get("lang").is_none() {
            properties.set("lang", self.tag(sample));
        }
        if let Some(language) = east_asian.filter(|language| !self.themed.contains(&language.script))
            && properties.child("ea").is_none()
        {
            put_in_run(properties, Element::new("a:ea").with("typeface", language.font));
        }
    }

    fn east_asian_of(&self, text: &str) -> Option<&'static EastAsian> {
        // Japanese shares many characters with traditional Chinese, so those prove nothing in a short text.
        let found = || detect(text).filter(|found| found.tag != TRADITIONAL.tag).unwrap_or(self.east_asian);
        text.contains(is_east_asian).then(found)
    }
}

fn detect(text: &str) -> Option<&'static EastAsian> {
    let count = |belongs: &dyn Fn(char) -> bool| text.chars().filter(|&letter| belongs(letter)).count();
    let han = count(&|letter| matches!(letter, '\u{4e00}'..='\u{9fff}'));
    let kana = count(&|letter| matches!(letter, '\u{3041}'..='\u{30fa}'));
    let hangul = count(&|letter| matches!(letter, '\u{ac00}'..='\u{d7af}'));
    let [simplified, traditional] = [ONLY_SIMPLIFIED, ONLY_TRADITIONAL].map(|only| count(&|it| only.contains(it)));
    if hangul > han + kana {
        Some(KOREAN)
    } else if kana * 3 > han || (kana > 0 && simplified == 0) {
        Some(JAPANESE)
    } else if traditional > simplified {
        Some(TRADITIONAL)
    } else {
        (simplified > 0).then_some(SIMPLIFIED)
    }
}
