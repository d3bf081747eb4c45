//! Language tags and East Asian fonts. The tag decides how a character is drawn, and where a line may break.

use deskhand_office_core::dom::Element;
use deskhand_office_core::language::EastAsian;
use deskhand_office_core::text::is_east_asian;

use super::write::put_in_run;

/// What old Office themes name when nobody chose. They have no bold.
const UNCHOSEN_FONTS: [&str; 7] = ["", "宋体", "SimSun", "新細明體", "PMingLiU", "ＭＳ Ｐゴシック", "MS PGothic"];

pub struct Languages {
    western: String,
    /// For East Asian text that does not show its language.
    east_asian: EastAsian,
    /// The scripts for which the theme has a font that somebody chose.
    themed: Vec<&'static str>,
}

impl Languages {
    /// `fonts` is the theme's `minorFont`.
    pub fn of(text: &str, chosen: Option<&str>, fonts: Option<&Element>) -> Self {
        let chosen_east_asian = chosen.and_then(EastAsian::from_tag);
        let is_themed = |script: &&str| {
            let entries = fonts.into_iter().flat_map(Element::elements);
            let entries = entries.filter(|entry| entry.local_name() == "ea" || entry.get("script") == Some(script));
            entries.filter_map(|entry| entry.get("typeface")).any(|font| !UNCHOSEN_FONTS.contains(&font))
        };
        Self {
            western: chosen.filter(|_| chosen_east_asian.is_none()).unwrap_or("en-US").into(),
            east_asian: chosen_east_asian.or_else(|| EastAsian::detect(text)).unwrap_or(EastAsian::Simplified),
            themed: EastAsian::ALL.map(EastAsian::script).into_iter().filter(is_themed).collect(),
        }
    }

    pub fn tag(&self, text: &str) -> &str {
        match self.east_asian_of(text) {
            Some(language) => language.tag(),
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
        if let Some(language) = east_asian.filter(|language| !self.themed.contains(&language.script()))
            && properties.child("ea").is_none()
        {
            put_in_run(properties, Element::new("a:ea").with("typeface", language.office_font()));
        }
    }

    fn east_asian_of(&self, text: &str) -> Option<EastAsian> {
        text.contains(is_east_asian).then(|| self.east_asian.of_passage(text))
    }
}
