//! Output as styled text. Colours, carriage returns and clearing are understood, and other escapes are dropped.

use std::collections::VecDeque;
use std::rc::Rc;

use anstyle_parse::{Params, Parser, Perform};

/// Only the last passage is drawn again as output comes.
const PASSAGE_BYTES: usize = 4_000;
const MAX_LINE_BYTES: usize = 8 * PASSAGE_BYTES;
const MAX_BYTES: usize = 400_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    /// One of the eight basic colours.
    pub colour: Option<u16>,
    pub is_bold: bool,
    pub is_faint: bool,
    pub is_marked: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Passage {
    pub number: u32,
    pub spans: Vec<(Style, String)>,
    bytes: usize,
}

#[derive(Clone, Default)]
pub struct Screen {
    parser: Parser,
    page: Page,
}

#[derive(Clone, Default)]
struct Page {
    passages: VecDeque<Rc<Passage>>,
    style: Style,
    /// After a carriage return, the next character replaces the line.
    is_at_return: bool,
    is_cut: bool,
}

impl Style {
    pub const PROMPT: Self = Self { colour: Some(6), is_bold: true, is_faint: false, is_marked: false };
    pub const NOTE: Self = Self { colour: None, is_bold: false, is_faint: true, is_marked: false };
}

impl Screen {
    pub fn passages(&self) -> impl Iterator<Item = &Rc<Passage>> {
        self.page.passages.iter()
    }

    /// Whether earlier output has been dropped to make room.
    pub fn is_cut(&self) -> bool {
        self.page.is_cut
    }

    pub fn print(&mut self, text: &str, after_gap: bool) {
        if after_gap {
            *self = Self { page: Page { is_cut: true, ..Page::default() }, ..Self::default() };
        }
        text.bytes().for_each(|byte| self.parser.advance(&mut self.page, byte));
        let mut bytes: usize = self.passages().map(|passage| passage.bytes).sum();
        while bytes > MAX_BYTES {
            bytes -= self.page.passages.pop_front().map_or(bytes, |passage| passage.bytes);
            self.page.is_cut = true;
        }
    }

    /// Adds a line of the terminal's own, whatever state a command has left.
    pub fn add_line(&mut self, parts: &[(Style, &str)]) {
        (self.parser, self.page.is_at_return) = (Parser::default(), false);
        let last = self.page.passages.back().and_then(|passage| passage.spans.last());
        if last.is_some_and(|(_, text)| !text.ends_with('\n')) {
            self.page.put('\n');
        }
        for (style, text) in parts.iter().chain([&(Style::default(), "\n")]) {
            self.page.style = *style;
            text.chars().for_each(|c| self.page.put(c));
        }
    }
}

impl Page {
    fn put(&mut self, c: char) {
        let is_full = |passage: &Passage| {
            let ends_line = passage.spans.last().is_some_and(|(_, text)| text.ends_with('\n'));
            passage.bytes >= if ends_line { PASSAGE_BYTES } else { MAX_LINE_BYTES }
        };
        if self.passages.back().is_none_or(|last| is_full(last)) {
            let number = self.passages.back().map_or(0, |last| last.number + 1);
            self.passages.push_back(Rc::new(Passage { number, ..Passage::default() }));
        }
        let Some(passage) = self.passages.back_mut().map(Rc::make_mut) else { return };
        if std::mem::take(&mut self.is_at_return) && c != '\n' {
            passage.drop_last_line();
        }
        passage.bytes += c.len_utf8();
        match passage.spans.last_mut() {
            Some((style, text)) if *style == self.style => text.push(c),
            _ => passage.spans.push((self.style, c.into())),
        }
    }

    fn restyle(&mut self, params: &Params) {
        let mut codes = params.iter();
        while let Some(&[code, ref parts @ ..]) = codes.next() {
            let style = &mut self.style;
            match code {
                0 => *style = Style::default(),
                1 => style.is_bold = true,
                2 => style.is_faint = true,
                22 => (style.is_bold, style.is_faint) = (false, false),
                7 | 41..=47 => style.is_marked = true,
                27 | 49 => style.is_marked = false,
                30..=37 | 90..=97 => style.colour = Some(code % 10),
                39 => style.colour = None,
                // An exact colour may be unreadable in one of the themes, so its numbers are only skipped.
                38 | 48 if parts.is_empty() => {
                    let last = if codes.next() == Some(&[2]) { 2 } else { 0 };
                    codes.nth(last);
                }
                _ => {}
            }
        }
    }
}

impl Passage {
    fn drop_last_line(&mut self) {
        while let Some((_, text)) = self.spans.last_mut() {
            let kept = text.rfind('\n').map_or(0, |end| end + 1);
            self.bytes -= text.split_off(kept).len();
            if kept > 0 {
                return;
            }
            self.spans.pop();
        }
    }
}

impl Perform for Page {
    fn print(&mut self, c: char) {
        self.put(c);
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\r' => self.is_at_return = true,
            b'\n' | b'\t' => self.put(byte.into()),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, _intermediates: &[u8], _is_overlong: bool, action: u8) {
        match action {
            b'm' => self.restyle(params),
            b'J' if matches!(params.iter().next(), Some([2 | 3])) => *self = Self::default(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(pieces: &[&str]) -> Vec<(Option<u16>, String)> {
        let mut screen = Screen::default();
        pieces.iter().for_each(|piece| screen.print(piece, false));
        screen.passages().flat_map(|passage| passage.spans.clone()).map(|(style, text)| (style.colour, text)).collect()
    }

    #[test]
    fn a_colour_may_arrive_in_pieces() {
        let expected = [(None, "a".into()), (Some(1), "结".into()), (None, "b".into())];
        assert_eq!(shown(&["a\x1b[01;3", "1m\x1b[K结\x1b[m", "\x1b[38;5;31m\x1b]0;title\x07b"]), expected);
    }

    #[test]
    fn a_return_replaces_the_line_unless_it_ends_it() {
        assert_eq!(shown(&["a\r\n10%\r", "20%\r\n"]), [(None, "a\n20%\n".into())]);
        assert_eq!(shown(&["a\n\x1b[H\x1b[2Jb"]), [(None, "b".into())]);
    }

    #[test]
    fn only_the_end_of_a_flood_is_kept() {
        let mut screen = Screen::default();
        screen.print(&("y\n".repeat(MAX_BYTES) + "end"), false);
        assert!(screen.is_cut() && screen.passages().map(|passage| passage.bytes).sum::<usize>() <= MAX_BYTES);
        assert!(screen.passages().last().unwrap().spans[0].1.ends_with("end"));
    }
}
