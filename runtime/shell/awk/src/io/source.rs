//! Splitting a stream into records.

use std::ops::Range;

use deskhand_shell_kit::{Failure, Reader, Stream};
use deskhand_shell_patterns::Regex;
use memchr::{memchr, memchr2_iter, memmem};

use crate::vm::Flow;

/// Past this, each search for a record's end waits for twice the bytes, so that all of them take linear time.
const LONG_RECORD: usize = 256 << 10;

pub enum Separator {
    Byte(u8),
    Paragraph,
    Regex(Regex),
    Csv,
}

pub enum Found {
    /// Where the record's terminator is in what is buffered.
    Record(Range<usize>),
    NeedsMore,
    End,
}

pub struct Source {
    pub reader: Reader,
    is_ended: bool,
}

impl Source {
    pub fn new(stream: Stream) -> Self {
        Self { reader: Reader::new(stream), is_ended: false }
    }

    pub async fn fill(&mut self) -> Result<(), Failure> {
        let held = self.reader.buffered().len();
        loop {
            self.is_ended = !self.reader.fill().await?;
            if self.is_ended || held < LONG_RECORD || self.reader.buffered().len() >= 2 * held {
                return Ok(());
            }
        }
    }

    #[inline]
    pub fn find(&mut self, separator: &Separator) -> Flow<Found> {
        if let Separator::Paragraph = separator {
            self.reader.consume(newlines(self.reader.buffered()));
        }
        let bytes = self.reader.buffered();
        // More input could make a match at the very end longer.
        let is_whole = |terminator: &Range<usize>| self.is_ended || terminator.end < bytes.len();
        let terminator = match separator {
            Separator::Byte(byte) => memchr(*byte, bytes).map(|at| at..at + 1),
            Separator::Paragraph => {
                let last = || bytes.ends_with(b"\n").then(|| bytes.len() - 1);
                memmem::find(bytes, b"\n\n").or_else(last).map(|at| at..at + newlines(&bytes[at..])).filter(is_whole)
            }
            Separator::Regex(regex) => {
                regex.scan(bytes).find(|found| !found.as_ref().is_ok_and(Range::is_empty)).transpose()?.filter(is_whole)
            }
            Separator::Csv => csv_terminator(bytes),
        };
        Ok(match terminator {
            Some(terminator) => Found::Record(terminator),
            None if !self.is_ended => Found::NeedsMore,
            None if bytes.is_empty() => {
                // Programs often leave files open, and each would keep all its bytes.
                self.reader = Reader::new(Stream::null());
                Found::End
            }
            None => Found::Record(bytes.len()..bytes.len()),
        })
    }
}

fn newlines(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|byte| **byte == b'\n').count()
}

fn csv_terminator(bytes: &[u8]) -> Option<Range<usize>> {
    let mut is_quoted = false;
    let at = memchr2_iter(b'"', b'\n', bytes).find(|at| {
        is_quoted ^= bytes[*at] == b'"';
        bytes[*at] == b'\n' && !is_quoted
    })?;
    Some(at - usize::from(bytes[..at].ends_with(b"\r"))..at + 1)
}
