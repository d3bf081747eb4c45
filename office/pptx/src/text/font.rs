//! The width of a character, without the font's file.

use unicode_width::UnicodeWidthChar;

use super::widths::{ARIAL, CALIBRI, TIMES, Widths};

/// Which way to err where a font's measures are not known.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// For fitting text: it must not overflow.
    Large,
    /// For finding faults: text that may fit must not be blamed.
    Small,
}

const MONOSPACED: [&str; 4] = ["mono", "courier", "consolas", "menlo"];
const BROAD: [&str; 7] = ["verdana", "century", "montserrat", "lucida", "dejavu", "bookman", "black"];

#[derive(Clone, Copy)]
pub struct Font {
    /// `None` if all characters are alike.
    widths: Option<&'static Widths>,
    factor: f64,
}

impl Font {
    pub fn named(name: &str, is_bold: bool, doubt: Doubt) -> Self {
        let name = name.to_lowercase();
        let is_one_of = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let (family, [large, small]) = match name.as_str() {
            "calibri" | "carlito" => (Some(&CALIBRI), [1.02, 0.99]),
            "calibri light" => (Some(&CALIBRI), [1.04, 0.97]),
            "arial" | "helvetica" | "liberation sans" => (Some(&ARIAL), [1.02, 0.99]),
            "times new roman" | "times" | "liberation serif" => (Some(&TIMES), [1.02, 0.99]),
            _ if is_one_of(&MONOSPACED) => (None, [1.02, 0.9]),
            _ if is_one_of(&["narrow", "condensed"]) => (Some(&ARIAL), [1.0, 0.75]),
            _ if is_one_of(&BROAD) => (Some(&ARIAL), [1.2, 1.0]),
            _ => (Some(&ARIAL), [1.12, 0.88]),
        };
        let factor = if doubt == Doubt::Large { large } else { small };
        Self { widths: family.map(|weights| &weights[usize::from(is_bold)]), factor }
    }

    /// In ems.
    pub fn width(&self, letter: char) -> f64 {
        let like = match letter {
            ' '..='~' | 'А'..='я' => letter,
            '\t' => return 2.0,
            '—' | '…' | '‰' | '→' | '←' => return 1.0,
            '\u{a0}' | '‘' | '’' => ' ',
            _ if letter.width() == Some(2) => return 1.0,
            _ if letter.width().unwrap_or(0) == 0 => return 0.0,
            _ if letter.is_lowercase() => 'o',
            _ => 'H',
        };
        let index = if like.is_ascii() { like as usize - 32 } else { like as usize - 'А' as usize + 95 };
        self.widths.map_or(0.6, |widths| f64::from(widths[index]) / 1000.0) * self.factor
    }
}
