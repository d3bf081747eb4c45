//! `wc`.

use deskhand_shell_kit::{Failure, FileErrorKind, Outcome, Process, Reader, text};
use futures::StreamExt;
use unicode_width::UnicodeWidthChar;

use crate::input::listed_operands;
use crate::words::{about, choice, put_number};

const COLUMNS: [&str; 5] = ["l", "w", "m", "c", "L"];
/// So few that a count within a block fits in a byte, which lets sixteen bytes be counted at once.
const BLOCK_BYTES: usize = 240;
const UNKNOWN_SIZE_WIDTH: usize = 7;

pub async fn run(process: &Process) -> Outcome {
    let spec = "c|bytes m|chars l|lines L|max-line-length w|words files0-from= total=";
    let options = process.options("[OPTION]... [FILE]...", spec).await?;
    let total = choice(options.value("total").unwrap_or("auto"), "total", &["auto", "always", "only", "never"])?;
    let mut shown = COLUMNS.map(|column| options.has(column));
    if !shown.contains(&true) {
        shown = [true, true, false, true, false];
    }
    let paths = listed_operands(process, &options).await?;
    if paths.is_empty() && options.has("files0-from") {
        return Ok(0);
    }
    let is_bytewise =
        ["LC_ALL", "LC_CTYPE", "LANG"].iter().find_map(|name| process.variable(name).filter(|value| !value.is_empty()));
    let is_bytewise = matches!(is_bytewise, Some("C" | "POSIX"));
    // The columns are as wide as the total size of the files, so every file is counted before one is printed.
    let (mut rows, mut sum, mut file_bytes, mut width) = (Vec::new(), [0; 5], 0, 1);
    let mut inputs = process.inputs(&paths);
    while let Some((path, reader)) = inputs.next().await {
        let device = if path == "-" { Some(process.stream(0)) } else { process.device(&path) };
        let counts = match reader {
            Ok(reader) => Ok(Counter { is_bytewise, ..Counter::default() }.count(reader, shown).await?),
            Err(error) => Err(error),
        };
        match (&counts, device) {
            (Ok(_), Some(stream)) if !stream.device().is_file() => width = UNKNOWN_SIZE_WIDTH,
            (Ok(counts), _) => file_bytes += counts[3],
            (Err(error), _) if error.kind == FileErrorKind::IsDir => width = UNKNOWN_SIZE_WIDTH,
            (Err(_), _) => {}
        }
        if let Ok(counts) = counts {
            sum = std::array::from_fn(
                |at| if COLUMNS[at] == "L" { sum[at].max(counts[at]) } else { sum[at] + counts[at] },
            );
        }
        rows.push((path, counts));
    }
    let is_one_number = rows.len() == 1 && shown.iter().filter(|shown| **shown).count() == 1;
    let is_unaligned = is_one_number || total == "only" || options.value("files0-from") == Some("-");
    let width = if is_unaligned { 1 } else { width.max(file_bytes.to_string().len()) };
    let write = async |counts: [u64; 5], name: Option<&str>| {
        let mut line = Vec::new();
        for (count, _) in counts.into_iter().zip(shown).filter(|(_, is_shown)| *is_shown) {
            put_number(&mut line, count, width);
            line.push(b' ');
        }
        match name {
            Some(name) => line.extend_from_slice(&text::encode(name)),
            None => drop(line.pop()),
        }
        line.push(b'\n');
        process.out.write(&line).await
    };
    for (path, counts) in &rows {
        if let Err(error) = counts {
            process.warn(&about(path, error)).await;
        }
        if total != "only" && !counts.as_ref().is_err_and(|error| error.kind != FileErrorKind::IsDir) {
            write(counts.clone().unwrap_or_default(), (!paths.is_empty()).then_some(path)).await?;
        }
    }
    if matches!(total, "always" | "only") || total == "auto" && rows.len() > 1 {
        write(sum, (total != "only").then_some("total")).await?;
    }
    Ok(rows.iter().any(|(_, counts)| counts.is_err()).into())
}

#[derive(Debug, Default, PartialEq)]
struct Counter {
    is_bytewise: bool,
    words: u64,
    characters: u64,
    column: u64,
    longest: u64,
    is_in_word: bool,
}

impl Counter {
    async fn count(mut self, mut reader: Reader, shown: [bool; 5]) -> Result<[u64; 5], Failure> {
        let [wants_lines, wants_words, wants_characters, _, wants_longest] = shown;
        let (mut lines, mut bytes) = (0, 0);
        loop {
            let goes_on = reader.fill().await?;
            let buffered = reader.buffered();
            let part = if goes_on { whole_characters(buffered) } else { buffered };
            bytes += part.len() as u64;
            if wants_lines {
                lines += memchr::memchr_iter(b'\n', part).count() as u64;
            }
            if wants_longest {
                self.add_slowly(part);
            } else if wants_words || wants_characters {
                self.add(part);
            }
            reader.consume(part.len());
            if !goes_on {
                return Ok([lines, self.words, self.characters, bytes, self.longest]);
            }
        }
    }

    fn add(&mut self, mut bytes: &[u8]) {
        while let Some(block) = bytes.first_chunk::<{ BLOCK_BYTES + 1 }>() {
            let length = if let Some(starts) = word_starts(block) {
                self.words += u64::from(starts) + u64::from(!self.is_in_word && block[0] > b' ');
                self.characters += block.len() as u64;
                self.is_in_word = block[BLOCK_BYTES] > b' ';
                block.len()
            } else {
                let whole = whole_characters(block);
                self.add_slowly(whole);
                whole.len()
            };
            bytes = &bytes[length..];
        }
        self.add_slowly(bytes);
    }

    fn add_slowly(&mut self, bytes: &[u8]) {
        if self.is_bytewise {
            return bytes
                .iter()
                .for_each(|byte| self.add_character(if byte.is_ascii() { char::from(*byte) } else { '\0' }));
        }
        bytes.utf8_chunks().for_each(|chunk| chunk.valid().chars().for_each(|c| self.add_character(c)));
    }

    /// A character that cannot be printed neither starts a word nor ends one.
    fn add_character(&mut self, c: char) {
        self.characters += 1;
        match c {
            '\n' | '\r' | '\x0c' => self.column = 0,
            '\t' => self.column += 8 - self.column % 8,
            '\x0b' => {}
            ' '..='~' => self.column += 1,
            _ if c.is_control() => return,
            _ => self.column += c.width().unwrap_or(0) as u64,
        }
        self.longest = self.longest.max(self.column);
        let is_in_word = !c.is_whitespace() && c != '\u{2060}';
        self.words += u64::from(is_in_word && !self.is_in_word);
        self.is_in_word = is_in_word;
    }
}

/// How many words start after the first byte, if the block holds only printable ASCII and white space.
fn word_starts(block: &[u8; BLOCK_BYTES + 1]) -> Option<u8> {
    let is_unusual =
        |byte: u8| u8::from((byte.wrapping_sub(b' ') > b'~' - b' ') & (byte.wrapping_sub(b'\t') > b'\r' - b'\t'));
    let (mut starts, mut unusual) = (0u8, 0);
    for (before, byte) in block[..BLOCK_BYTES].iter().zip(&block[1..]) {
        starts = starts.wrapping_add(u8::from((*before <= b' ') & (*byte > b' ')));
        unusual |= is_unusual(*byte);
    }
    (unusual | is_unusual(block[0]) == 0).then_some(starts)
}

/// Leaves off a last character that may be cut short.
fn whole_characters(bytes: &[u8]) -> &[u8] {
    let lead = bytes.iter().rev().take(3).take_while(|byte| !byte.is_ascii()).position(|byte| *byte >= 0xc0);
    &bytes[..bytes.len() - lead.map_or(0, |back| back + 1)]
}

#[cfg(test)]
mod tests {
    use super::Counter;

    #[test]
    fn blocks_count_as_single_characters_do() {
        let pieces: [&[u8]; 9] = [b"a", b"word", b" ", b"\n", b"\t", b"\x01", b"\xff", "é".as_bytes(), "😀".as_bytes()];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let piece = |_| {
                let choices = if random.u8(..100) == 0 { 9 } else { 5 };
                pieces[random.usize(..choices)]
            };
            let bytes: Vec<u8> = (0..900).flat_map(piece).copied().collect();
            let (mut fast, mut slow) = (Counter::default(), Counter::default());
            fast.add(&bytes);
            slow.add_slowly(&bytes);
            assert_eq!((fast.words, fast.characters), (slow.words, slow.characters));
        }
    }
}
