//! Reads CSV and its relatives into a grid.
//!
//! The `csv` crate is not used for this. After a stray quote it takes the rest of the file as one field
//! without saying so, and it does not see the quotes in `a, "b, c"`.

use super::{Grid, Options, Origin, Row, Value, check_size, embedded, separator};
use crate::error::{Error, Result};
use crate::text;

pub fn read(bytes: &[u8], options: &Options, notes: &mut Vec<String>) -> Result<Grid> {
    if let Some(kind) = embedded::Kind::of(bytes) {
        let cause = format!("it holds {}, not CSV", kind.description());
        return Err(Error::new(cause, "Make CSV of it with `office import FILE > NEW.csv`"));
    }
    let decoded = text::decode(bytes, options.encoding, notes);
    let (text, declared, skipped_lines) = unwrap(&decoded);
    let separator = options.separator.or(declared).unwrap_or_else(|| separator::guess(text));
    let mut records = Records::new(text, separator);
    records.line += skipped_lines;
    let (mut rows, mut cells) = (Vec::new(), 0);
    for row in &mut records {
        cells += row.cells.len();
        check_size(cells, 0)?;
        rows.push(row);
    }
    let unclosed_quote = records.unclosed_quote;
    Ok(Grid { rows, separator: Some(separator), unclosed_quote, origin: Origin::Text, ..Grid::default() })
}

/// Takes off a Markdown fence and Excel's `sep=;` line. Gives the rest, that separator, and the lines taken.
fn unwrap(text: &str) -> (&str, Option<u8>, u32) {
    let Some((first, rest)) = text.split_once('\n') else { return (text, None, 0) };
    if first.starts_with("```") {
        return (rest.trim_end().trim_end_matches("```"), None, 1);
    }
    match first.trim_end_matches('\r').trim_matches('"').to_ascii_lowercase().as_bytes() {
        [b's', b'e', b'p', b'=', separator, padding @ ..] if padding.iter().all(|byte| byte == separator) => {
            (rest, Some(*separator).filter(u8::is_ascii), 1)
        }
        _ => (text, None, 0),
    }
}

/// The rows that hold anything. The separator must be ASCII.
pub(super) struct Records<'a> {
    rest: &'a str,
    separator: u8,
    line: u32,
    usual_length: usize,
    unclosed_quote: Option<u32>,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, separator: u8) -> Self {
        Self { rest: text, separator, line: 1, usual_length: 0, unclosed_quote: None }
    }

    fn ends_field(&self, byte: u8) -> bool {
        byte == self.separator || byte == b'\n' || byte == b'\r'
    }

    fn field(&mut self) -> Value {
        let opened = self.rest.trim_start_matches([' ', '\u{feff}']).strip_prefix('"');
        if let Some(value) = opened.and_then(|inside| self.quoted_field(inside)) {
            return value;
        }
        let end = self.rest.bytes().position(|byte| self.ends_field(byte)).unwrap_or(self.rest.len());
        let (field, rest) = self.rest.split_at(end);
        self.rest = rest;
        if opened.is_some() && field.matches('"').count() % 2 == 1 {
            self.unclosed_quote.get_or_insert(self.line);
        }
        Value::from_text(field)
    }

    /// `None` if the quotes do not wrap the whole field, in which case they are just letters.
    fn quoted_field(&mut self, inside: &'a str) -> Option<Value> {
        let mut end = inside.find('"')?;
        while inside[end + 1..].starts_with('"') {
            end += 2 + inside[end + 2..].find('"')?;
        }
        let (field, rest) = (&inside[..end], inside[end + 1..].trim_start_matches(' '));
        if rest.bytes().next().is_some_and(|byte| !self.ends_field(byte)) {
            return None;
        }
        self.rest = rest;
        self.line += field.matches('\n').count() as u32;
        Some(if field.contains('"') { Value::from_text(&field.replace("\"\"", "\"")) } else { Value::from_text(field) })
    }

    fn record(&mut self) -> Vec<Value> {
        let mut cells = Vec::with_capacity(self.usual_length);
        loop {
            cells.push(self.field());
            match self.rest.strip_prefix(char::from(self.separator)) {
                Some(rest) if cells.len() <= super::MAX_CELLS => self.rest = rest,
                _ => break,
            }
        }
        // Python on Windows ends lines with two carriage returns when it is used carelessly.
        let ending = ["\r\r\n", "\r\n", "\n", "\r"].into_iter().find_map(|ending| self.rest.strip_prefix(ending));
        self.rest = ending.unwrap_or(self.rest);
        self.line += 1;
        self.usual_length = cells.len();
        cells
    }
}

impl Iterator for Records<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        let mut follows_gap = false;
        while !self.rest.is_empty() {
            let row = Row { line: self.line, follows_gap, cells: self.record(), ..Row::default() };
            if row.extent() > 0 {
                return Some(row);
            }
            follows_gap = true;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fields(text: &str, separator: u8) -> Vec<Vec<String>> {
        Records::new(text, separator).map(|row| row.cells.iter().map(Value::to_string).collect()).collect()
    }

    #[test]
    fn a_stray_quote_swallows_nothing() {
        let text = "\"Ada,1\n\"Big\" Bo,2\nCy, \"3, 4\" \n";
        assert_eq!(fields(text, b','), [["\"Ada", "1"], ["\"Big\" Bo", "2"], ["Cy", "3, 4"]]);
    }

    #[test]
    fn whatever_the_csv_crate_writes_is_read_back() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..1000 {
            let separator = random.choice(*b",;\t|").unwrap();
            let ending = random.choice([csv::Terminator::CRLF, csv::Terminator::Any(b'\n')]).unwrap();
            let mut field = || {
                let letters =
                    (0..random.usize(..6)).map(|_| random.choice("a\"\",;\t| \né字".chars().collect::<Vec<_>>()));
                letters.flatten().collect::<String>()
            };
            let rows: Vec<Vec<String>> = (0..4).map(|_| vec![field(), "x".into(), field()]).collect();
            let mut writer = csv::WriterBuilder::new().delimiter(separator).terminator(ending).from_writer(Vec::new());
            rows.iter().for_each(|row| writer.write_record(row).unwrap());
            let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
            let trimmed: Vec<Vec<&str>> =
                rows.iter().map(|row| row.iter().map(|field| field.trim()).collect()).collect();
            assert_eq!(fields(&text, separator), trimmed, "{text:?}");
        }
    }
}
