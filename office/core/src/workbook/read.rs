//! Reads the values of a workbook, one sheet at a time.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::Cursor;

use calamine::{
    Data, DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets, Xls, XlsOptions, Xlsx, XlsxError,
};
use chrono::{NaiveDate, NaiveDateTime, NaiveTime, SubsecRound};

use super::legacy;
use crate::error::{Error, Result};
use crate::package::Package;
use crate::table::cells::Cells;
use crate::table::{Grid, MAX_CELLS, Number, Unit, Value, check_size};
use crate::text::{count, listed, quoted};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WorkbookFormat {
    Xlsx,
    Xlsb,
    Xls,
    Ods,
}

pub struct Workbook<'a>(Sheets<Cursor<Cow<'a, [u8]>>>);

pub struct Sheet {
    pub name: String,
    pub hidden: bool,
}

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8], format: WorkbookFormat) -> Result<Self> {
        let cursor = Cursor::new(match format {
            WorkbookFormat::Xls => Cow::Owned(legacy::values_only(bytes)?),
            _ => Package::open(bytes)?.verify().map(|()| Cow::Borrowed(bytes))?,
        });
        Ok(Self(match format {
            WorkbookFormat::Xlsx => Sheets::Xlsx(Reader::new(cursor).map_err(unreadable)?),
            WorkbookFormat::Xlsb => Sheets::Xlsb(Reader::new(cursor).map_err(unreadable)?),
            WorkbookFormat::Xls => {
                let mut options = XlsOptions::default();
                // It counts the empty cells between the corners too, of which there can be many.
                options.max_cells = 2 * MAX_CELLS;
                Sheets::Xls(Xls::new_with_options(cursor, options).map_err(unreadable)?)
            }
            WorkbookFormat::Ods => Sheets::Ods(Reader::new(cursor).map_err(unreadable)?),
        }))
    }

    /// The sheets that hold cells, or only the one that is `wanted`.
    pub fn sheets(&self, wanted: Option<&str>) -> Result<Vec<Sheet>> {
        let all = self.0.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        let sheets: Vec<Sheet> = all
            .clone()
            .filter(|sheet| {
                wanted.is_none_or(|wanted| sheet.name.trim().to_lowercase() == wanted.trim().to_lowercase())
            })
            .map(|sheet| Sheet { name: sheet.name.clone(), hidden: sheet.visible != SheetVisible::Visible })
            .collect();
        match wanted {
            Some(wanted) if sheets.is_empty() => Err(Error::new(
                format!("there is no sheet {}", quoted(wanted)),
                format!("Give --sheet one of {}", listed(all.map(|sheet| quoted(&sheet.name)), 40)),
            )),
            None if sheets.is_empty() => Err(Error::damaged("it has no sheet of cells")),
            _ => Ok(sheets),
        }
    }

    pub fn grid(&mut self, sheet: &str, notes: &mut Vec<String>) -> Result<Grid> {
        let mut cells = Cells::default();
        if let Sheets::Xlsx(book) = &mut self.0 {
            stream(book, sheet, &mut cells, notes)?;
        } else {
            let range = self.0.worksheet_range(sheet).map_err(unreadable)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, data) in range.used_cells() {
                cells.put((top + row as u32, left + column as u32), value(data))?;
            }
        }
        Ok(cells.into_grid())
    }
}

fn unreadable(error: impl Into<calamine::Error>) -> Error {
    match error.into() {
        calamine::Error::Ods(calamine::OdsError::Password) => Error::encrypted(),
        calamine::Error::Xls(calamine::XlsError::CellLimitExceeded { .. }) => {
            Error::too_large(format!("{} million cells", MAX_CELLS / 1_000_000))
        }
        error => Error::damaged(error),
    }
}

/// Cell by cell, so that a stray cell in a far corner does not cost a full rectangle of memory.
fn stream(book: &mut Xlsx<Cursor<Cow<[u8]>>>, sheet: &str, cells: &mut Cells, notes: &mut Vec<String>) -> Result<()> {
    let mut reader = match book.worksheet_cells_reader(sheet) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(()),
        reader => reader.map_err(unreadable)?,
    };
    let codes = reader.styles().iter().map(|style| style.number_format.as_ref().map(|format| &format.format_code));
    let meanings: Vec<Meaning> = codes.map(|code| code.map_or(Meaning::Nothing, |code| Meaning::of(code))).collect();
    let mut blanks = HashSet::new();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
        let value = match cell.get_value() {
            DataRef::Empty => {
                blanks.insert(cell.get_position());
                check_size(blanks.len(), 0)?;
                continue;
            }
            DataRef::SharedString(text) => Value::from_text(text),
            DataRef::Float(float) if float.is_finite() => Value::Number(Number::plain(*float)),
            data => value(&data.clone().into()),
        };
        cells.put(cell.get_position(), meanings.get(style).unwrap_or(&Meaning::Nothing).apply(value))?;
    }
    drop(reader);
    if blanks.is_empty() {
        return Ok(());
    }

    // Scripts write formulas without results. Such a cell must not pass for an empty one.
    let mut reader = book.worksheet_cells_reader(sheet).map_err(unreadable)?;
    let mut uncomputed = 0;
    while let Some(cell) = reader.next_formula().map_err(unreadable)? {
        if !cell.get_value().is_empty() && blanks.contains(&cell.get_position()) {
            cells.put(cell.get_position(), Value::from_text(&format!("={}", cell.get_value())))?;
            uncomputed += 1;
        }
    }
    if uncomputed > 0 {
        let (sheet, formulas) = (quoted(sheet), count(uncomputed, "formula"));
        notes.push(format!("sheet {sheet} stores no result for {formulas}, so the formula is given instead"));
    }
    Ok(())
}

/// What a number format says about the value, beyond how it looks.
enum Meaning {
    Nothing,
    Percent,
    /// A format such as `00000` makes an identifier of the number.
    Padded(usize),
}

impl Meaning {
    fn of(code: &str) -> Self {
        if (2..=30).contains(&code.len()) && code.bytes().all(|byte| byte == b'0') {
            Self::Padded(code.len())
        } else if code.replace("\\%", "").split('"').step_by(2).any(|unquoted| unquoted.contains('%')) {
            Self::Percent
        } else {
            Self::Nothing
        }
    }

    fn apply(&self, value: Value) -> Value {
        match (self, value) {
            (Self::Percent, Value::Number(number)) => Value::Number(Number { unit: Unit::Percent, ..number }),
            (Self::Padded(width), Value::Number(Number { value, .. })) if value >= 0.0 && value.fract() == 0.0 => {
                Value::from_text(&format!("{value:0width$}"))
            }
            (_, value) => value,
        }
    }
}

fn value(data: &Data) -> Value {
    match data {
        Data::Empty => Value::Empty,
        Data::Int(whole) => Value::Number(Number::plain(*whole as f64)),
        Data::Float(float) if float.is_finite() => Value::Number(Number::plain(*float)),
        Data::Bool(truth) => Value::Bool(*truth),
        Data::DateTime(serial) => moment(serial),
        Data::DateTimeIso(text) => {
            let parsed = text.parse().map(day_or_moment).or_else(|_| text.parse().map(Value::Date));
            parsed.unwrap_or_else(|_| Value::from_text(text))
        }
        other => Value::from_text(&other.to_string()),
    }
}

fn moment(serial: &ExcelDateTime) -> Value {
    const LAST_DAY: f64 = 2_958_465.0;
    let days = serial.as_f64();
    if !(0.0..=LAST_DAY).contains(&days) {
        return value(&Data::Float(days));
    }
    if serial.is_duration() || days < 1.0 {
        let seconds = (days * 86_400.0).round() as u64;
        return Value::from_text(&format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60));
    }
    let (year, month, day, hour, minute, second, milli) = serial.to_ymd_hms_milli();
    NaiveDate::from_ymd_opt(year.into(), month.into(), day.into())
        .and_then(|date| date.and_hms_milli_opt(hour.into(), minute.into(), second.into(), milli.into()))
        .map_or_else(|| value(&Data::Float(days)), |moment| day_or_moment(moment.round_subsecs(0)))
}

fn day_or_moment(moment: NaiveDateTime) -> Value {
    if moment.time() == NaiveTime::MIN { Value::Date(moment.date()) } else { Value::DateTime(moment) }
}
