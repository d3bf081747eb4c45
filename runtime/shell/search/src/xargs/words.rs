//! Splits the input of xargs.

use std::collections::VecDeque;

use deskhand_shell_kit::{Failure, MAX_HELD_BYTES, Reader, text};

#[derive(Clone, Copy, PartialEq)]
pub enum Splitting {
    Blanks,
    /// Quotes count, and blanks only at the start of a line.
    Lines,
    /// Every other byte is itself.
    At(u8),
}

pub struct Word {
    pub text: String,
    /// A line that ends in a blank goes on in the next.
    pub ends_line: bool,
}

pub struct Words {
    reader: Reader,
    splitter: Splitter,
    last_word: Option<String>,
    is_ended: bool,
}

struct Splitter {
    splitting: Splitting,
    ready: VecDeque<Result<Word, Failure>>,
    word: Option<Vec<u8>>,
    /// The quote that is open, or a backslash.
    quote: Option<u8>,
}

impl Words {
    pub fn new(reader: Reader, splitting: Splitting, last_word: Option<&str>) -> Self {
        let last_word = last_word.filter(|_| !matches!(splitting, Splitting::At(_))).map(String::from);
        let splitter = Splitter { splitting, ready: VecDeque::new(), word: None, quote: None };
        Self { reader, splitter, last_word, is_ended: false }
    }

    pub async fn next(&mut self) -> Result<Option<Word>, Failure> {
        let splitter = &mut self.splitter;
        while splitter.ready.is_empty() && !self.is_ended {
            match self.reader.chunk().await? {
                Some(bytes) => bytes.iter().for_each(|byte| splitter.take(*byte)),
                None => {
                    self.is_ended = true;
                    splitter.end_word(true);
                }
            }
            if splitter.word.as_ref().is_some_and(|word| word.len() > MAX_HELD_BYTES / 4) {
                return Err("argument line too long".into());
            }
        }
        let word = splitter.ready.pop_front().transpose()?;
        if word.as_ref().is_some_and(|word| Some(&word.text) == self.last_word.as_ref()) {
            self.is_ended = true;
            splitter.ready.clear();
            return Ok(None);
        }
        Ok(word)
    }
}

impl Splitter {
    fn take(&mut self, byte: u8) {
        match (self.splitting, self.quote, byte) {
            (Splitting::At(end), ..) if byte == end => {
                self.word.get_or_insert_default();
                self.end_word(true);
            }
            (Splitting::At(_), ..) | (_, Some(b'\\'), _) => {
                self.quote = None;
                self.word.get_or_insert_default().push(byte);
            }
            (_, _, b'\n') => self.end_word(true),
            (_, Some(quote), _) if byte == quote => self.quote = None,
            (_, None, b'\'' | b'"' | b'\\') => {
                self.quote = Some(byte);
                self.word.get_or_insert_default();
            }
            (_, None, b' ' | b'\t' | b'\r' | 11 | 12) if self.word.is_none() => {}
            (Splitting::Blanks, None, b' ' | b'\t') => self.end_word(false),
            _ => self.word.get_or_insert_default().push(byte),
        }
    }

    fn end_word(&mut self, ends_line: bool) {
        let Some(word) = self.word.take() else { return };
        let unmatched = |kind| {
            Err(format!("unmatched {kind} quote; by default quotes are special to xargs unless you use the -0 option")
                .into())
        };
        // No argument can hold a NUL.
        let word = word.split(|byte| *byte == 0).next().unwrap_or_default();
        self.ready.push_back(match self.quote.take() {
            Some(b'\'') => unmatched("single"),
            Some(b'"') => unmatched("double"),
            _ => Ok(Word { text: text::decode(word).into(), ends_line }),
        });
    }
}
