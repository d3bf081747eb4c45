//! Language tags, East Asian fonts and the direction of text.

use deskhand_office_core::language::EastAsian;
use deskhand_office_core::text::is_east_asian;

use crate::styles::Styles;

pub fn language_tag(text: &str) -> Option<String> {
    let is_subtag = |part: &str| (2..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (text.len() <= 35 && text.split('-').all(is_subtag)).then(|| text.to_owned())
}

pub struct Languages {
    pub western: String,
    east_asian: EastAsian,
    is_mostly_east_asian: bool,
    right_to_left: String,
    /// Whether the document's defaults already give this East Asian language and a font for it.
    is_declared: bool,
}

impl Languages {
    pub fn of(text: &str, chosen: Option<&str>) -> Self {
        let lower = chosen.unwrap_or("").to_lowercase();
        let chosen_east_asian = EastAsian::from_tag(&lower);
        let cyrillic = count(text, |letter| matches!(letter, 'А'..='я'));
        let chosen_right_to_left =
            chosen.filter(|_| matches!(lower.split('-').next(), Some("ar" | "he" | "fa" | "ur")));
        let right_to_left = chosen_right_to_left.unwrap_or(match text {
            _ if text.contains(|letter| matches!(letter, 'א'..='ת')) => "he-IL",
            _ if text.contains(['ے', 'ں']) => "ur-PK",
            _ if text.contains(['پ', 'ژ', 'گ', 'ی']) => "fa-IR",
            _ => "ar-SA",
        });
        let western = match chosen {
            Some(tag) if chosen_east_asian.is_none() && chosen_right_to_left.is_none() => tag,
            _ if cyrillic <= count(text, |letter| letter.is_ascii_alphabetic()) => "en-US",
            _ if text.contains(['ї', 'є']) => "uk-UA",
            _ => "ru-RU",
        };
        Self {
            western: western.into(),
            east_asian: chosen_east_asian.or_else(|| EastAsian::detect(text)).unwrap_or(EastAsian::Simplified),
            is_mostly_east_asian: count(text, is_east_asian) * 3 > count(text, char::is_alphabetic),
            right_to_left: right_to_left.into(),
            is_declared: true,
        }
    }

    /// For text that goes into a document with these styles.
    pub fn within(self, styles: &Styles) -> Self {
        let default =
            |kind| styles.inherited(styles.default_id(), &["rPr", kind]).find_map(|found| found.get("eastAsia"));
        let has_latin_font = matches!(default("rFonts"), Some("Times New Roman" | "Calibri" | "Arial"));
        Self { is_declared: default("lang") == Some(self.east_asian.tag()) && !has_latin_font, ..self }
    }

    pub fn main(&self) -> &str {
        if self.is_mostly_east_asian { self.east_asian.tag() } else { &self.western }
    }

    pub fn word_for_contents(&self) -> &'static str {
        match self.main().split('-').next().unwrap_or("") {
            "zh" if self.east_asian == EastAsian::Traditional => "目錄",
            "zh" => "目录",
            "ja" => "目次",
            "ko" => "목차",
            "de" => "Inhalt",
            "fr" => "Sommaire",
            "es" | "pt" => "Índice",
            "it" => "Indice",
            "nl" => "Inhoud",
            "ru" => "Содержание",
            "uk" => "Зміст",
            _ => "Contents",
        }
    }

    pub fn fill_in(&self, template: &str) -> String {
        let filled = template.replace("{western}", &self.western).replace("{east-asian}", self.east_asian.tag());
        // East Asian fonts have tall lines of their own, which a multiple would spread further.
        let spacing =
            if self.is_mostly_east_asian { r#""380" w:lineRule="atLeast""# } else { r#""269" w:lineRule="auto""# };
        filled.replace("{east-asian-font}", self.east_asian.office_font()).replace(r#""{line-spacing}""#, spacing)
    }

    /// The `rFonts` element for a run of `text`, and those for its direction and language, where it needs them.
    pub fn run_properties(&self, text: &str, is_reversed: bool) -> (String, String) {
        if is_reversed {
            return (String::new(), format!(r#"<w:rtl/><w:lang w:bidi="{}"/>"#, self.right_to_left));
        }
        // The hint gives quotes and dashes, which both scripts share, the East Asian font.
        let is_shared = |letter| self.is_mostly_east_asian && "“”‘’…—".contains(letter);
        if !text.contains(is_east_asian) && (text.contains(char::is_alphabetic) || !text.contains(is_shared)) {
            return Default::default();
        }
        match self.east_asian.of_passage(text) {
            found if found == self.east_asian && self.is_declared => {
                (r#"<w:rFonts w:hint="eastAsia"/>"#.into(), String::new())
            }
            found => (
                format!(r#"<w:rFonts w:hint="eastAsia" w:eastAsia="{}"/>"#, found.office_font()),
                format!(r#"<w:lang w:eastAsia="{}"/>"#, found.tag()),
            ),
        }
    }
}

fn is_right_to_left(letter: char) -> bool {
    letter.is_alphabetic()
        && matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

pub fn reads_leftward(text: &str) -> bool {
    count(text, is_right_to_left) * 2 > count(text, char::is_alphabetic)
}

/// Cuts text where its direction changes, and says of each piece whether it runs from right to left.
///
/// Word goes by the mark on a run, so spaces and punctuation between two directions are given to the paragraph's.
pub fn directions(text: &str, paragraph_is_reversed: bool) -> Vec<(&str, bool)> {
    let is_own = |letter: char| letter.is_alphabetic() && is_right_to_left(letter) == paragraph_is_reversed;
    let is_other = |letter: char| letter.is_alphabetic() && !is_own(letter);
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find(is_other) {
        let (own, from_other) = rest.split_at(start);
        let other = from_other.split(is_own).next().unwrap_or(from_other);
        let other = other.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        pieces.extend([(own, paragraph_is_reversed), (other, !paragraph_is_reversed)]);
        rest = &from_other[other.len()..];
    }
    pieces.push((rest, paragraph_is_reversed));
    pieces.retain(|(piece, _)| !piece.is_empty());
    pieces
}

fn count(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.chars().filter(|&letter| belongs(letter)).count()
}
