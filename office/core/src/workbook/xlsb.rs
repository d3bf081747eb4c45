//! Reads the values of an XLSB file. No count or length in it is trusted.

use std::io::{BufRead, BufReader, Read};

use super::read::{Listed, Parts, Sheet};
use crate::error::{Error, Result};
use crate::package::{Package, Part, unpacking_error};
use crate::table::Value;
use crate::table::cells::Cells;

const ROW: u32 = 0x00;
const SHARED_STRING: u32 = 0x13;
const NUMBER_FORMAT: u32 = 0x2c;
const STYLE: u32 = 0x2f;
const BEGIN_CELLS: u32 = 0x91;
const END_CELLS: u32 = 0x92;
const PROPERTIES: u32 = 0x99;
const SHEET: u32 = 0x9c;
const BEGIN_CELL_STYLES: u32 = 0x269;
const END_CELL_STYLES: u32 = 0x26a;

pub fn open(package: &mut Package, main: &str, parts: &Parts) -> Result<Listed> {
    let mut listed = Listed::default();
    each_record(package.part(main)?, |kind, mut fields| {
        if kind == PROPERTIES {
            listed.styles.counts_from_1904 = fields.whole()? & 1 == 1;
        } else if kind == SHEET {
            let (hidden, _, link, name) = (fields.whole()? != 0, fields.whole()?, fields.text()?, fields.text()?);
            listed.sheets.extend(parts.sheet(&link, Sheet { name, hidden })?);
        }
        Ok(())
    })?;
    if let Some(part) = &parts.styles {
        let mut in_cell_styles = false;
        each_record(package.part(part)?, |kind, mut fields| {
            match kind {
                NUMBER_FORMAT => listed.styles.add_format(u16::from_le_bytes(fields.take()?).into(), &fields.text()?),
                BEGIN_CELL_STYLES | END_CELL_STYLES => in_cell_styles = kind == BEGIN_CELL_STYLES,
                STYLE if in_cell_styles => listed.styles.add_style(fields.whole()? >> 16),
                _ => {}
            }
            Ok(())
        })?;
    }
    if let Some(part) = &parts.strings {
        each_record(package.part(part)?, |kind, mut fields| match kind {
            SHARED_STRING => fields.take::<1>().and_then(|_flags| listed.strings.push(&fields.text()?)),
            _ => Ok(()),
        })?;
    }
    Ok(listed)
}

pub fn cells(package: &mut Package, part: &str, book: &Listed) -> Result<Cells> {
    let (mut cells, mut row, mut next_column, mut in_cells) = (Cells::default(), 0, 0, false);
    each_record(package.part(part)?, |kind, mut fields| {
        let (kind, column) = match kind {
            BEGIN_CELLS | END_CELLS => {
                in_cells = kind == BEGIN_CELLS;
                return Ok(());
            }
            ROW if in_cells => {
                (row, next_column) = (fields.whole()?, 0);
                return Ok(());
            }
            0x01..=0x0b | 0x3e if in_cells => (kind, fields.whole()?),
            // The short forms of the first seven stand in the next column.
            0x0c..=0x12 if in_cells => (kind - 0x0b, next_column),
            _ => return Ok(()),
        };
        if row >= 1 << 20 || column >= 1 << 14 {
            return Err(Error::damaged("a cell lies outside its sheet"));
        }
        next_column = column + 1;
        cells.put((row, column), value(kind, fields, book)?)
    })?;
    if in_cells { Err(cut_short()) } else { Ok(cells) }
}

/// From 8 to 11 the kinds are formulas, which start with their result.
fn value(kind: u32, mut fields: Fields, book: &Listed) -> Result<Value> {
    let style = (fields.whole()? & 0xff_ffff) as usize;
    Ok(match kind {
        0x02 => book.styles.number(style, packed_number(fields.whole()?)),
        0x03 | 0x0b => Value::from_text(match fields.take()? {
            [0x00] => "#NULL!",
            [0x07] => "#DIV/0!",
            [0x17] => "#REF!",
            [0x1d] => "#NAME?",
            [0x24] => "#NUM!",
            [0x2a] => "#N/A",
            _ => "#VALUE!",
        }),
        0x04 | 0x0a => Value::Bool(fields.take()? != [0]),
        0x05 | 0x09 => book.styles.number(style, f64::from_le_bytes(fields.take()?)),
        0x06 | 0x08 => Value::from_text(&fields.text()?),
        0x07 => book.strings.value(fields.whole()? as usize)?,
        0x3e => Value::from_text(&fields.take::<1>().and_then(|_flags| fields.text())?),
        _ => Value::Empty,
    })
}

/// Thirty bits of a whole number or of a float, a bit that says which, and one that divides by 100.
fn packed_number(bits: u32) -> f64 {
    let number = if bits & 2 == 0 { f64::from_bits(u64::from(bits & !3) << 32) } else { f64::from(bits as i32 >> 2) };
    if bits & 1 == 0 { number } else { number / 100.0 }
}

fn cut_short() -> Error {
    Error::damaged("a record is cut short")
}

fn each_record(part: Part, mut take: impl FnMut(u32, Fields) -> Result<()>) -> Result<()> {
    let (mut source, mut data) = (BufReader::with_capacity(1 << 16, part), Vec::new());
    while !source.fill_buf().map_err(|error| unpacking_error(&error))?.is_empty() {
        let (kind, length) = (seven_bit_number(&mut source, 2)?, seven_bit_number(&mut source, 4)?);
        data.clear();
        source.by_ref().take(length.into()).read_to_end(&mut data).map_err(|error| unpacking_error(&error))?;
        if data.len() < length as usize {
            return Err(cut_short());
        }
        take(kind, Fields(&data))?;
    }
    Ok(())
}

/// The top bit of a byte says that another follows.
fn seven_bit_number(source: &mut impl BufRead, most_bytes: usize) -> Result<u32> {
    let mut number = 0;
    for (index, byte) in source.bytes().take(most_bytes).enumerate() {
        let byte = byte.map_err(|error| unpacking_error(&error))?;
        number |= u32::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            return Ok(number);
        }
    }
    Err(cut_short())
}

struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (field, rest) = self.0.split_first_chunk().ok_or_else(cut_short)?;
        self.0 = rest;
        Ok(*field)
    }

    fn whole(&mut self) -> Result<u32> {
        self.take().map(u32::from_le_bytes)
    }

    fn text(&mut self) -> Result<String> {
        let letters = Some(self.whole()?).filter(|letters| *letters != u32::MAX).unwrap_or(0);
        let (text, rest) = self.0.split_at_checked((letters as usize).saturating_mul(2)).ok_or_else(cut_short)?;
        self.0 = rest;
        Ok(encoding_rs::UTF_16LE.decode_without_bom_handling(text).0.into_owned())
    }
}
