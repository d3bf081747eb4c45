//! Reads the values of an XLS file with calamine, once the file is safe to hand to it.
//!
//! calamine trusts the counts inside some records and panics when they are wrong, and a panic cannot be caught in
//! wasm. So the records that it needs for values are checked, and the rest of the risky ones are blanked.

use std::collections::HashSet;
use std::io::{self, Cursor, Read, Write};

use calamine::{Data, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions};

use super::meaning::Meaning;
use super::read::Sheet;
use crate::error::{Error, Result};
use crate::table::cells::Cells;
use crate::table::{MAX_CELLS, Value, check_size};

const FORMULA: u16 = 0x0006;
const DEFINED_NAME: u16 = 0x0018;
const PASSWORD: u16 = 0x002f;
const CONTINUE: u16 = 0x003c;
const SHEET: u16 = 0x0085;
const ROW_OF_NUMBERS: u16 = 0x00bd;
const MERGED_CELLS: u16 = 0x00e5;
const STRINGS: u16 = 0x00fc;
const SHARED_STRING_CELL: u16 = 0x00fd;
const DIMENSIONS: u16 = 0x0200;
const ARRAY_FORMULA: u16 = 0x0221;
const SHARED_FORMULA: u16 = 0x04bc;
const BEGIN: u16 = 0x0809;
const END: u16 = 0x000a;
const UNUSED: u16 = 0xffff;

pub fn sheets(bytes: &[u8]) -> Result<Vec<(Sheet, Cells)>> {
    let unreadable = |error| match error {
        XlsError::CellLimitExceeded { .. } => Error::too_large(format!("{} million cells", MAX_CELLS / 1_000_000)),
        error => Error::damaged(error),
    };
    let mut options = XlsOptions::default();
    // It counts the empty cells between the corners too, of which there can be many.
    options.max_cells = 2 * MAX_CELLS;
    let mut book = Xls::new_with_options(Cursor::new(values_only(bytes)?), options).map_err(unreadable)?;
    let (counts_from_1904, mut sheets) = (book.has_1904_epoch(), Vec::new());
    for sheet in book.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        if sheets.iter().any(|(known, _): &(Sheet, _)| known.name == sheet.name) {
            return Err(Error::damaged("two sheets have one name"));
        }
        let (range, mut cells) = (book.worksheet_range(&sheet.name).map_err(unreadable)?, Cells::default());
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            cells.put((top + row as u32, left + column as u32), value(data, counts_from_1904))?;
        }
        sheets.push((Sheet { name: sheet.name, hidden: sheet.visible != SheetVisible::Visible }, cells));
    }
    Ok(sheets)
}

fn value(data: &Data, counts_from_1904: bool) -> Value {
    let (meaning, number) = match data {
        Data::Int(whole) => (Meaning::Nothing, *whole as f64),
        Data::Float(float) => (Meaning::Nothing, *float),
        Data::DateTime(serial) if serial.is_duration() => (Meaning::Duration, serial.as_f64()),
        Data::DateTime(serial) => (Meaning::Moment, serial.as_f64()),
        Data::Bool(truth) => return Value::Bool(*truth),
        other => return Value::from_text(&other.to_string()),
    };
    meaning.apply(number, counts_from_1904)
}

/// A file with the same values, and no formulas or macros.
fn values_only(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut stream = workbook_stream(bytes).map_err(Error::damaged)?;
    let records = records(&stream)?;
    let (mut sheet_starts, mut lengths, mut cells, mut letters) = (HashSet::new(), Vec::new(), 0, 0);
    for (index, record) in records.iter().enumerate() {
        let data = record.data(&stream);
        let is_sound = match record.kind {
            PASSWORD => return Err(Error::encrypted()),
            SHEET => starts_a_sheet(data, &records) && sheet_starts.insert(number(data, 0, 4)),
            ROW_OF_NUMBERS => is_row_of_numbers(data),
            STRINGS => {
                let more = records[index + 1..].iter().take_while(|next| next.kind == CONTINUE);
                lengths.is_empty()
                    && walk_strings(data, &mut more.map(|next| next.data(&stream)), &mut lengths).is_some()
            }
            _ => true,
        };
        if !is_sound {
            return Err(Error::damaged(format!("a record at byte {} of its sheets is broken", record.start)));
        }
        match record.kind {
            ROW_OF_NUMBERS => cells += record.length / 6,
            // Each cell gets its own copy of the text.
            SHARED_STRING_CELL => letters += number(data, 6, 4).and_then(|index| lengths.get(index)).unwrap_or(&0),
            DEFINED_NAME | MERGED_CELLS | DIMENSIONS | ARRAY_FORMULA | SHARED_FORMULA => {
                stream[record.start..][..2].copy_from_slice(&UNUSED.to_le_bytes());
            }
            // The length of its expression, which follows its result.
            FORMULA if record.length >= 22 => stream[record.start + 24..][..2].fill(0),
            _ => {}
        }
        check_size(cells, letters)?;
    }
    stream.truncate(records.last().map_or(0, |last| last.start + 4 + last.length));
    wrapped(&stream).map_err(Error::damaged)
}

fn workbook_stream(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes))?;
    let name = if file.exists("Workbook") { "Workbook" } else { "Book" };
    let mut stream = Vec::new();
    file.open_stream(name)?.take(bytes.len() as u64).read_to_end(&mut stream)?;
    Ok(stream)
}

fn wrapped(stream: &[u8]) -> io::Result<Vec<u8>> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new()))?;
    let mut entry = file.create_stream("Workbook")?;
    entry.write_all(stream)?;
    entry.flush()?;
    drop(entry);
    Ok(file.into_inner().into_inner())
}

struct Record {
    kind: u16,
    start: usize,
    length: usize,
}

impl Record {
    fn data<'a>(&self, stream: &'a [u8]) -> &'a [u8] {
        &stream[self.start + 4..][..self.length]
    }
}

fn number(bytes: &[u8], at: usize, width: usize) -> Option<usize> {
    Some(bytes.get(at..at + width)?.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
}

/// Up to the last sheet's end. What follows that is padding.
fn records(stream: &[u8]) -> Result<Vec<Record>> {
    let (mut records, mut start) = (Vec::new(), 0);
    while let (Some(kind), Some(length)) = (number(stream, start, 2), number(stream, start + 2, 2))
        && start + 4 + length <= stream.len()
    {
        records.push(Record { kind: kind as u16, start, length });
        start += 4 + length;
    }
    let last =
        records.iter().rposition(|record| record.kind == END).ok_or_else(|| Error::damaged("it is cut short"))?;
    records.truncate(last + 1);
    Ok(records)
}

/// A sheet that began inside a record would be read from bytes that were never checked.
fn starts_a_sheet(data: &[u8], records: &[Record]) -> bool {
    let found = number(data, 0, 4).and_then(|start| records.binary_search_by_key(&start, |record| record.start).ok());
    found.is_some_and(|index| records[index].kind == BEGIN)
}

fn is_row_of_numbers(data: &[u8]) -> bool {
    let (Some(first), Some(last)) = (number(data, 2, 2), number(data, data.len().saturating_sub(2), 2)) else {
        return false;
    };
    first <= last && data.len() == 6 + 6 * (last - first + 1)
}

/// Steps through the shared strings, whose letters and formats may run on into the following records.
fn walk_strings<'a>(first: &'a [u8], more: &mut dyn Iterator<Item = &'a [u8]>, lengths: &mut Vec<usize>) -> Option<()> {
    let mut data = first.get(8..)?;
    loop {
        while data.is_empty() {
            let Some(next) = more.next() else { return Some(()) };
            data = next;
        }
        let (mut letters, mut flags) = (number(data, 0, 2)?, number(data, 2, 1)?);
        lengths.push(letters);
        let (runs_width, extra_width) = (if flags & 8 == 0 { 0 } else { 2 }, flags & 4);
        let mut trailer = (number(data, 3, runs_width)? * 4).checked_add(number(data, 3 + runs_width, extra_width)?)?;
        data = &data[3 + runs_width + extra_width..];
        loop {
            let width = 1 + (flags & 1);
            let here = letters.min(data.len() / width);
            (letters, data) = (letters - here, &data[here * width..]);
            if letters == 0 {
                break;
            }
            let (&next_flags, rest) = more.next()?.split_first()?;
            (flags, data) = (next_flags.into(), rest);
        }
        while trailer > data.len() {
            trailer -= data.len();
            data = more.next()?;
        }
        data = &data[trailer..];
    }
}
