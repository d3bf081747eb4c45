//! The fonts that ship with the site. Each is fetched only once some text needs it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::language::{EastAsian, is_hangul};
use deskhand_office_core::markdown::Style;
use deskhand_office_core::text::{is_east_asian, listed};
use deskhand_process::System;
use rustybuzz::ttf_parser::Tag;
use rustybuzz::{Direction, Face, Feature, GlyphBuffer, Script, ShapePlan, UnicodeBuffer};
use unicode_bidi::{BidiClass, bidi_class};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    Sans,
    Mono,
    Symbols,
    Emoji,
    Arabic,
    Thai,
    Simplified,
    Traditional,
    Japanese,
    Korean,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Font {
    pub family: Family,
    bold: bool,
    italic: bool,
}

impl Font {
    const PLAIN: Self = Self { family: Family::Sans, bold: false, italic: false };

    /// The nearest face that the family has.
    pub fn new(family: Family, bold: bool, italic: bool) -> Self {
        let has_bold = !matches!(family, Family::Symbols | Family::Emoji);
        Self { family, bold: bold && has_bold, italic: italic && family == Family::Sans }
    }

    /// The name of its asset.
    pub fn name(self) -> String {
        let family = match self.family {
            Family::Sans => "NotoSans",
            Family::Mono => "NotoSansMono",
            Family::Symbols => "NotoSansSymbols2",
            Family::Emoji => "NotoEmoji",
            Family::Arabic => "IBMPlexSansArabic",
            Family::Thai => "NotoSansThai",
            Family::Simplified => "NotoSansSC",
            Family::Traditional => "NotoSansTC",
            Family::Japanese => "NotoSansJP",
            Family::Korean => "NotoSansKR",
        };
        let weight = if self.bold { "700Bold" } else { "400Regular" };
        format!("{family}_{weight}{}", if self.italic { "_Italic" } else { "" })
    }

    pub async fn fetch(self, system: &dyn System) -> Result<Vec<u8>> {
        let bytes = system.asset(&self.name()).await.filter(|bytes| Face::from_slice(bytes, 0).is_some());
        let cause = format!("the font {} could not be fetched from Deskhand's site", self.name());
        bytes.ok_or_else(|| Error::new(cause, "Check the connection, or reload the page, and try again"))
    }
}

#[derive(Default)]
pub struct Library(BTreeMap<Font, Vec<u8>>);

impl Library {
    /// Runs `work` again until it asks for no font that is not at hand. Only a font can say whether it has a
    /// character, so the fallbacks that a text needs are not known beforehand.
    pub async fn supply<T>(
        &mut self,
        system: &dyn System,
        notes: &mut Vec<String>,
        work: impl Fn(&Fonts) -> T,
    ) -> Result<T> {
        let mut wanted = BTreeSet::from([Font::PLAIN]);
        loop {
            for font in wanted {
                self.0.insert(font, font.fetch(system).await?);
            }
            let faces = self.0.iter().filter_map(|(font, bytes)| Some((*font, Face::from_slice(bytes, 0)?)));
            let fonts = Fonts { faces: faces.collect(), ..Fonts::default() };
            let result = work(&fonts);
            wanted = fonts.wanted.take();
            if wanted.is_empty() {
                notes.extend(missing_note(&fonts.missing.take()));
                return Ok(result);
            }
        }
    }

    pub fn bytes(&self, font: Font) -> &[u8] {
        &self.0[&font]
    }
}

fn missing_note(letters: &BTreeSet<char>) -> Option<String> {
    let named = listed(letters.iter().map(|letter| format!("{letter} (U+{:04X})", *letter as u32)), 20);
    (!letters.is_empty())
        .then(|| format!("no font has {named}; each is drawn as a box, so replace it or write a .docx"))
}

#[derive(Default)]
pub struct Fonts<'a> {
    faces: BTreeMap<Font, Face<'a>>,
    plans: RefCell<BTreeMap<(Font, bool, Script), ShapePlan>>,
    wanted: RefCell<BTreeSet<Font>>,
    missing: RefCell<BTreeSet<char>>,
}

impl Fonts<'_> {
    /// `han` is the family for Chinese characters, which differ in shape from one country to the next.
    pub fn pick(&self, letter: char, style: Style, han: Family, wide_punctuation: bool) -> Font {
        use Family::*;
        let families: &[Family] = match letter {
            '\u{600}'..='\u{6ff}' | '\u{750}'..='\u{8ff}' | '\u{fb50}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => {
                &[Arabic]
            }
            '\u{e00}'..='\u{e7f}' => &[Thai],
            _ if is_hangul(letter) => &[Korean],
            _ if is_east_asian(letter) => &[han, Simplified, Japanese, Traditional, Korean],
            '“' | '”' | '‘' | '’' | '…' | '—' if wide_punctuation => &[han, Sans],
            '\u{1f000}'..='\u{1faff}' => &[Emoji, Symbols],
            '\u{2000}'..='\u{2bff}' if style.code => &[Mono, Sans, Symbols, Emoji, han],
            // Sans has no arrows, and those of Mono are tiny.
            '←'..='↓' => &[Arabic, Mono],
            '\u{2000}'..='\u{2bff}' => &[Sans, Mono, Symbols, Emoji, han],
            _ if style.code => &[Mono, Sans],
            _ => &[Sans, Symbols],
        };
        for family in families {
            let font = Font::new(*family, style.bold, style.italic);
            if !self.faces.contains_key(&font) {
                self.wanted.borrow_mut().insert(font);
                return Font::PLAIN;
            } else if self.has(font, letter) {
                return font;
            }
        }
        self.missing.borrow_mut().insert(letter);
        Font::PLAIN
    }

    pub fn has(&self, font: Font, letter: char) -> bool {
        self.faces[&font].glyph_index(letter).is_some()
    }

    /// The glyphs from left to right, and the font's units to the em.
    pub fn shape(&self, font: Font, text: &str, right_to_left: bool) -> (GlyphBuffer, f32) {
        let face = &self.faces[&font];
        let direction = if right_to_left { Direction::RightToLeft } else { Direction::LeftToRight };
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        buffer.set_direction(direction);
        buffer.set_cluster_level(rustybuzz::BufferClusterLevel::MonotoneCharacters);
        buffer.guess_segment_properties();
        let script = buffer.script();
        let mut plans = self.plans.borrow_mut();
        let plan = plans.entry((font, right_to_left, script)).or_insert_with(|| {
            // Optional ligatures only make text harder to search and copy.
            ShapePlan::new(face, direction, Some(script), None, &[Feature::new(Tag::from_bytes(b"liga"), 0, ..)])
        });
        (rustybuzz::shape_with_plan(face, plan, buffer), face.units_per_em() as f32)
    }
}

impl From<EastAsian> for Family {
    fn from(language: EastAsian) -> Self {
        match language {
            EastAsian::Simplified => Self::Simplified,
            EastAsian::Traditional => Self::Traditional,
            EastAsian::Japanese => Self::Japanese,
            EastAsian::Korean => Self::Korean,
        }
    }
}

pub fn is_right_to_left(letter: char) -> bool {
    letter >= '\u{590}' && matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
}
