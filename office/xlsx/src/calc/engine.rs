//! Hands cells and formulas to IronCalc, and takes its results back. It never sees the file.

use std::collections::HashMap;
use std::rc::Rc;

use deskhand_office_core::error::{Error, Result};
use ironcalc_base::Model;
use ironcalc_base::expressions::token::{Error as Failure, get_error_by_english_name};
use ironcalc_base::types::{ArrayKind, Cell, FormulaValue, Row, SpillValue, Workbook, Worksheet};

use crate::address::{Area, Position};
use crate::book::Sheet;
use crate::value::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Single,
    /// An array formula of a set size.
    Fixed(Area),
    /// With the cells that it has filled so far.
    Spilling(Area),
}

pub struct Inputs {
    workbook: Workbook,
    strings: HashMap<Rc<str>, i32>,
    /// By sheet and by text in R1C1 form, in which a filled column is one formula.
    formulas: HashMap<(usize, String), i32>,
}

pub struct Results(Model<'static>);

pub enum Outcome {
    /// The cells that it fills, and their values row by row.
    Values(Area, Vec<Value>),
    /// A function was given too many or too few arguments.
    Malformed,
    Failed(&'static str),
}

fn refused(cause: String) -> Error {
    Error::new(
        format!("the formulas could not be computed ({cause})"),
        "Open and save the workbook in Excel, and try again",
    )
}

impl Inputs {
    pub fn new(sheets: &[Sheet]) -> Result<Self> {
        let mut workbook = Model::new_empty("", "en", "UTC", "en").map_err(refused)?.workbook;
        let blank = workbook.worksheets.remove(0);
        for (sheet, sheet_id) in sheets.iter().zip(1..) {
            workbook.worksheets.push(Worksheet { name: sheet.name.clone(), sheet_id, ..blank.clone() });
        }
        Ok(Self { workbook, strings: HashMap::new(), formulas: HashMap::new() })
    }

    /// Every cell as a constant. A formula counts as its stored result until `add_formula` replaces it.
    pub fn add_values(&mut self, index: usize, sheet: &Sheet) {
        let worksheet = &mut self.workbook.worksheets[index];
        for (at, cell) in sheet.cells(Area::WHOLE) {
            let constant = match &cell.value {
                Value::Empty => continue,
                Value::Number(number) => Cell::NumberCell { v: *number, s: 0 },
                Value::Bool(truth) => Cell::BooleanCell { v: *truth, s: 0 },
                Value::Error(name) => {
                    Cell::ErrorCell { ei: get_error_by_english_name(name).unwrap_or(Failure::VALUE), s: 0 }
                }
                Value::Text(text) => {
                    let si = *self.strings.entry(text.clone()).or_insert_with(|| {
                        self.workbook.shared_strings.push(text.to_string());
                        self.workbook.shared_strings.len() as i32 - 1
                    });
                    Cell::SharedString { si, s: 0 }
                }
            };
            worksheet.sheet_data.set_cell(at.row as i32, at.column as i32, constant);
        }
        // SUBTOTAL leaves these out.
        for (&row, _) in sheet.rows.iter().filter(|(_, row)| row.is_hidden()) {
            worksheet.rows.push(Row {
                r: row as i32,
                height: 0.0,
                custom_format: false,
                custom_height: false,
                s: 0,
                hidden: true,
            });
        }
    }

    pub fn add_formula(&mut self, sheet: usize, at: Position, text: String, shape: Shape) {
        let worksheet = &mut self.workbook.worksheets[sheet];
        let f = *self.formulas.entry((sheet, text)).or_insert_with_key(|(_, text)| {
            worksheet.shared_formulas.push(text.clone());
            worksheet.shared_formulas.len() as i32 - 1
        });
        let (cells, v, a) = (&mut worksheet.sheet_data, FormulaValue::Unevaluated, (at.row as i32, at.column as i32));
        let cell = match shape {
            Shape::Single => Cell::CellFormula { f, s: 0, v },
            Shape::Fixed(area) => {
                for Position { row, column } in area.positions() {
                    cells.set_cell(row as i32, column as i32, Cell::SpillCell { s: 0, a, v: SpillValue::Number(0.0) });
                }
                Cell::ArrayFormula { f, s: 0, r: (area.width() as i32, area.height() as i32), kind: ArrayKind::Cse, v }
            }
            Shape::Spilling(area) => {
                area.positions().for_each(|at| drop(cells.remove_cell(at.row as i32, at.column as i32)));
                Cell::ArrayFormula { f, s: 0, r: (1, 1), kind: ArrayKind::Dynamic, v }
            }
        };
        cells.set_cell(a.0, a.1, cell);
    }

    pub fn compute(self) -> Result<Results> {
        let mut model = Model::from_workbook(self.workbook, "en").map_err(refused)?;
        model.evaluate();
        Ok(Results(model))
    }
}

impl Results {
    pub fn of(&self, sheet: usize, at: Position) -> Outcome {
        let worksheet = &self.0.workbook.worksheets[sheet];
        let cell = |at: Position| worksheet.cell(at.row as i32, at.column as i32);
        let anchor = cell(at);
        let (result, area) = match anchor.as_deref() {
            Some(Cell::CellFormula { v, .. }) => (v, at.area()),
            Some(Cell::ArrayFormula { v, r: (width, height), .. }) => {
                (v, at.extended(*height as usize, *width as usize))
            }
            _ => return Outcome::Failed("another array formula covers it"),
        };
        let first = match result {
            FormulaValue::Number(value) => number(*value),
            FormulaValue::Boolean(truth) => Value::Bool(*truth),
            FormulaValue::Text(text) => Value::Text(text.as_str().into()),
            FormulaValue::Error { ei: Failure::CIRC, .. } => {
                return Outcome::Failed("it is in or after a circular reference");
            }
            FormulaValue::Error { ei: Failure::ERROR, d } if d.m.contains("number of arguments") => {
                return Outcome::Malformed;
            }
            FormulaValue::Error { ei: Failure::ERROR | Failure::NIMPL, .. } | FormulaValue::Unevaluated => {
                return Outcome::Failed("it uses a function in a way that is not supported here");
            }
            FormulaValue::Error { ei, .. } => error(ei),
        };
        let spilled = area.positions().skip(1).map(|at| match cell(at).as_deref() {
            Some(Cell::SpillCell { v: SpillValue::Number(value), .. }) => number(*value),
            Some(Cell::SpillCell { v: SpillValue::Boolean(truth), .. }) => Value::Bool(*truth),
            Some(Cell::SpillCell { v: SpillValue::Text(text), .. }) => Value::Text(text.as_str().into()),
            Some(Cell::SpillCell { v: SpillValue::Error(failure), .. }) => error(failure),
            _ => Value::Empty,
        });
        Outcome::Values(area, [first].into_iter().chain(spilled).collect())
    }
}

fn number(value: f64) -> Value {
    if value.is_finite() { Value::Number(value) } else { error(&Failure::NUM) }
}

fn error(failure: &Failure) -> Value {
    Value::Error(failure.to_string().into())
}
