//! Turns styled text into glyphs, and finds where its lines may break.

use std::ops::Range;

use deskhand_office_core::language::EastAsian;
use deskhand_office_core::markdown::{Span, Style};
use deskhand_office_core::text::is_east_asian;
use icu_segmenter::LineSegmenter;
use icu_segmenter::options::{LineBreakOptions, LineBreakWordOption};
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::fonts::{Family, Font, Fonts};
use crate::marks::{Color, Glyph, INK};

#[derive(Clone, Copy)]
pub struct Look {
    pub size: f32,
    /// The height of a line, as a multiple of the size.
    pub leading: f32,
    pub color: Color,
    pub bold: bool,
    /// Monospaced, with its spaces kept.
    pub verbatim: bool,
}

impl Look {
    pub const BODY: Self = Self { size: 10.5, leading: 1.55, color: INK, bold: false, verbatim: false };

    pub const fn sized(size: f32, color: Color) -> Self {
        Self { size, color, leading: 1.4, ..Self::BODY }
    }

    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }
}

/// A stretch of text in one style.
#[derive(Clone, Default)]
pub struct Piece {
    pub text: String,
    pub style: Style,
    pub link: Option<String>,
    /// The index of the footnote that it calls.
    pub note: Option<usize>,
}

impl Piece {
    pub fn plain(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn like(span: &Span, text: &str) -> Self {
        Self { text: text.into(), style: span.style, link: span.link.clone(), note: None }
    }

    pub fn size(&self, look: Look) -> f32 {
        match self.style {
            Style { superscript: true, .. } | Style { subscript: true, .. } => look.size * 0.7,
            Style { code: true, .. } => look.size * 0.92,
            _ => look.size,
        }
    }
}

/// The least that a line can hold: one letter, or letters that share their glyphs.
pub struct Cluster {
    pub glyphs: Vec<Glyph>,
    pub width: f32,
    pub font: Font,
    pub piece: usize,
    pub level: Level,
    pub letter: char,
    pub may_start_line: bool,
}

pub struct Paragraph {
    pub look: Look,
    pub pieces: Vec<Piece>,
    /// In the order of reading.
    pub clusters: Vec<Cluster>,
    pub right_to_left: bool,
    /// Chinese or Japanese, whose lines are set flush on both sides.
    pub is_ideographic: bool,
}

#[derive(Clone, Copy)]
pub struct Shaper<'a> {
    pub fonts: &'a Fonts<'a>,
    /// For paragraphs that do not show their language.
    pub han: Family,
}

impl Shaper<'_> {
    pub fn plain(self, text: &str, look: Look) -> Paragraph {
        self.shape(vec![Piece::plain(text)], look)
    }

    pub fn shape(self, mut pieces: Vec<Piece>, mut look: Look) -> Paragraph {
        pieces.iter_mut().for_each(|piece| piece.text = printable(&piece.text));
        let text: String = pieces.iter().map(|piece| piece.text.as_str()).collect();
        let han = match EastAsian::detect(&text).map(Family::from) {
            Some(Family::Traditional) if self.han != Family::Simplified => self.han,
            found => found.unwrap_or(self.han),
        };
        let wide = text.chars().filter(|&letter| is_east_asian(letter)).count();
        let is_ideographic = han != Family::Korean && wide * 3 > text.chars().count();
        if is_ideographic {
            look.leading *= 1.1;
        }
        let bidi = ParagraphBidiInfo::new(&text, None);
        let mut options = LineBreakOptions::default();
        options.word_option = (han == Family::Korean).then_some(LineBreakWordOption::KeepAll);
        let breaks: Vec<usize> = LineSegmenter::new_lstm(options).segment_str(&text).collect();

        let (mut clusters, mut start) = (Vec::new(), 0);
        for (index, piece) in pieces.iter().enumerate() {
            let style =
                Style { bold: piece.style.bold || look.bold, code: piece.style.code || look.verbatim, ..piece.style };
            let mut runs: Vec<(Range<usize>, Font, Level)> = Vec::new();
            for (offset, letter) in piece.text.char_indices() {
                let (at, level) = (start + offset, bidi.levels[start + offset]);
                let clings = is_combining_mark(letter) || is_invisible(letter);
                let previous = runs.last().map(|run| run.1);
                let font = previous.filter(|font| clings && (is_invisible(letter) || self.fonts.has(*font, letter)));
                // Viewers turn round each run by itself, so Arabic words and their spaces must be one.
                let font = font.or(previous.filter(|font| letter == ' ' && font.family == Family::Arabic));
                let shown = if is_invisible(letter) { ' ' } else { letter };
                let font = font.unwrap_or_else(|| self.fonts.pick(shown, style, han, is_ideographic));
                // Devanagari shares a font with Latin, and is shaped by other rules.
                let is_same_script = clings || text[..at].ends_with(is_devanagari) == is_devanagari(letter);
                match runs.last_mut() {
                    Some(run) if (run.1, run.2) == (font, level) && is_same_script => {
                        run.0.end = at + letter.len_utf8()
                    }
                    _ => runs.push((at..at + letter.len_utf8(), font, level)),
                }
            }
            for (range, font, level) in runs {
                for (offset, glyphs) in self.glyphs(&text[range.clone()], font, level.is_rtl(), piece.size(look)) {
                    let at = range.start + offset;
                    clusters.push(Cluster {
                        width: glyphs.iter().map(|glyph| glyph.advance).sum(),
                        letter: text[at..].chars().next().unwrap_or(' '),
                        may_start_line: piece.note.is_none() && breaks.binary_search(&at).is_ok(),
                        piece: index,
                        glyphs,
                        font,
                        level,
                    });
                }
            }
            start += piece.text.len();
        }
        Paragraph { look, pieces, clusters, right_to_left: bidi.paragraph_level.is_rtl(), is_ideographic }
    }

    /// The glyphs of each cluster, with its place in `text`.
    fn glyphs(self, text: &str, font: Font, right_to_left: bool, size: f32) -> Vec<(usize, Vec<Glyph>)> {
        let (shaped, units) = self.fonts.shape(font, text, right_to_left);
        let points = |length: i32| length as f32 * size / units;
        let mut clusters: Vec<(usize, Vec<Glyph>)> = Vec::new();
        for (info, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            let offset = (points(place.x_offset), points(place.y_offset));
            let glyph =
                Glyph { id: info.glyph_id as u16, text: String::new(), advance: points(place.x_advance), offset };
            match clusters.last_mut() {
                Some((start, glyphs)) if *start == info.cluster as usize => glyphs.push(glyph),
                _ => clusters.push((info.cluster as usize, vec![glyph])),
            }
        }
        clusters.sort_by_key(|(start, _)| *start);
        let mut end = text.len();
        for (start, glyphs) in clusters.iter_mut().rev() {
            let letters = text[*start..end].chars().filter(|letter| !is_invisible(*letter));
            // A PDF holds its letters from left to right, whichever way they are read.
            let letters: String = if right_to_left { letters.rev().collect() } else { letters.collect() };
            if letters.is_empty() {
                glyphs.clear();
            } else if let Some(widest) = glyphs.iter_mut().max_by(|a, b| a.advance.total_cmp(&b.advance)) {
                widest.text = if widest.id == 0 { "\u{fffd}".into() } else { letters };
            }
            end = *start;
        }
        join_shifted_marks(&mut clusters, right_to_left);
        clusters
    }
}

/// Viewers take a vowel or tone mark that is moved sideways for a new word, so its letter stands for both.
fn join_shifted_marks(clusters: &mut Vec<(usize, Vec<Glyph>)>, right_to_left: bool) {
    clusters.dedup_by(|(_, marks), (_, base)| {
        let is_shifted = !marks.is_empty() && marks.iter().all(|mark| mark.advance == 0.0 && mark.offset.0 != 0.0);
        let Some(letter) = base.iter_mut().find(|glyph| is_shifted && !glyph.text.is_empty()) else { return false };
        let text: String = marks.iter_mut().map(|mark| std::mem::take(&mut mark.text)).collect();
        letter.text.insert_str(if right_to_left { 0 } else { letter.text.len() }, &text);
        let place = if right_to_left { 0 } else { base.len() };
        base.splice(place..place, marks.drain(..));
        true
    });
}

fn is_devanagari(letter: char) -> bool {
    matches!(letter, '\u{900}'..='\u{97f}')
}

/// Characters that steer breaking, joining or direction, and are not drawn.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\n' | '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
}

fn printable(text: &str) -> String {
    let is_kept =
        |letter: &char| *letter == '\n' || !(letter.is_control() || matches!(letter, '\u{fe00}'..='\u{fe0f}'));
    let text: String = text.replace('\t', "    ").chars().filter(is_kept).collect();
    // Composing would also replace the compatibility ideographs of Japanese names, so it is done only where needed.
    if text.contains(is_combining_mark) { text.nfc().collect() } else { text }
}
