//! Where lines break.

use deskhand_office_core::text::is_east_asian;

/// Chinese and Japanese typesetting keeps these off the start of a line, and those off its end.
const NEVER_FIRST: &str =
    "、。，．：；！？）］｝〉》」』】〕・ー々ゝゞヽヾぁぃぅぇぉっゃゅょァィゥェォッャュョ％”’…,.:;!?)]}%";
const NEVER_LAST: &str = "（［｛〈《「『【〔“‘￥([{$";

pub struct Glyph {
    pub letter: char,
    pub width: f64,
}

pub fn may_break(before: char, after: char) -> bool {
    // Korean breaks at its spaces.
    let is_free = |letter: char| is_east_asian(letter) && !('\u{ac00}'..='\u{d7af}').contains(&letter);
    match (before, after) {
        (_, ' ') => false,
        (' ' | '\n', _) => true,
        _ if NEVER_FIRST.contains(after) || NEVER_LAST.contains(before) => false,
        _ => is_free(before) || is_free(after) || (before == '-' && after.is_alphabetic()),
    }
}

pub fn words(glyphs: &[Glyph]) -> impl Iterator<Item = &[Glyph]> {
    glyphs.chunk_by(|before, after| !may_break(before.letter, after.letter))
}

/// Spaces at the end hang past the margin.
pub fn inked_width(glyphs: &[Glyph]) -> f64 {
    glyphs.iter().rev().skip_while(|glyph| glyph.letter == ' ').map(|glyph| glyph.width).sum()
}

pub fn count(glyphs: &[Glyph], room: f64) -> usize {
    let mut lines = 0;
    for forced in glyphs.split(|glyph| glyph.letter == '\n') {
        let mut used = 0.0;
        lines += 1;
        for word in words(forced) {
            if used > 0.0 && used + inked_width(word) > room {
                (lines, used) = (lines + 1, 0.0);
            }
            // A word longer than a line is cut anywhere.
            for glyph in word {
                if used > 0.0 && used + glyph.width > room && glyph.letter != ' ' {
                    (lines, used) = (lines + 1, 0.0);
                }
                used += glyph.width;
            }
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::{Glyph, count};

    #[test]
    fn lines_break_at_spaces_and_between_ideographs_but_not_before_their_punctuation() {
        let cases =
            [("ab c d", 2), ("abcd ", 1), ("a bcd e", 3), ("abcdefghi", 3), ("a\nb", 2), ("一二三四五六七八", 2)];
        for (text, lines) in cases.into_iter().chain([("一二三四。五六七", 3), ("一二三「四五六七", 3)])
        {
            let glyphs: Vec<_> = text.chars().map(|letter| Glyph { letter, width: 1.0 }).collect();
            assert_eq!(count(&glyphs, 4.0), lines, "{text}");
        }
    }
}
