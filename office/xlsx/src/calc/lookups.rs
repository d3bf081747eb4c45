//! Mends the functions that look for a value or a place.

use std::collections::HashMap;

use ironcalc_base::expressions::parser::Node;
use ironcalc_base::expressions::parser::stringify::to_rc_format;

use super::mend::{Mender, Piece, spelled};
use crate::address::{Area, Position};
use crate::book::Sheet;
use crate::value::Value;

/// What has been learned of the rows and columns that are searched by halving.
pub struct Vectors<'a> {
    sheets: &'a [Sheet],
    known: HashMap<(usize, Position, u32, u32), (Area, bool)>,
}

impl<'a> Vectors<'a> {
    pub fn new(sheets: &'a [Sheet]) -> Self {
        Self { sheets, known: HashMap::new() }
    }

    /// The vector without the blanks at its end, and whether what is under its heading ascends without a gap.
    fn survey(&mut self, sheet: usize, vector: Area) -> (Area, bool) {
        *self.known.entry((sheet, vector.start(), vector.bottom, vector.right)).or_insert_with(|| {
            let sheet = &self.sheets[sheet];
            let spills = sheet.arrays.values().any(|array| array.meets(vector));
            let Some(filled) = sheet.filled(vector).filter(|_| !spills) else { return (vector, !spills) };
            let values: Vec<_> = sheet.cells(filled).filter(|(_, cell)| cell.is_filled()).collect();
            let ascends =
                values.windows(2).enumerate().all(|(index, pair)| match (&pair[0].1.value, &pair[1].1.value) {
                    (Value::Number(one), Value::Number(next)) => one <= next,
                    (Value::Text(one), Value::Text(next)) => one.to_lowercase() <= next.to_lowercase(),
                    (Value::Text(_), Value::Number(_)) => index == 0,
                    // A new formula has no result yet.
                    (one, next) => *one == Value::Empty || *next == Value::Empty,
                });
            let trimmed = vector.start().area().joined(filled);
            (trimmed, ascends && values.len() as u64 == trimmed.size())
        })
    }
}

fn is_off(flag: &Node) -> bool {
    let is_false = super::functions::called(flag).is_some_and(|name| name == "FALSE");
    is_false || matches!(flag, Node::BooleanKind(false) | Node::NumberKind(0.0) | Node::EmptyArgKind)
}

fn is_exact(name: &str, args: &[Node]) -> bool {
    name != "LOOKUP" && args.get(if name == "MATCH" { 2 } else { 3 }).is_some_and(is_off)
}

impl Mender<'_, '_> {
    /// The sheet and the cells of a plain reference.
    pub fn area(&self, node: &Node) -> Option<(usize, Area)> {
        let row = |is_fixed: bool, row: i32| if is_fixed { row } else { row + self.at.row as i32 } as u32;
        let column =
            |is_fixed: bool, column: i32| if is_fixed { column } else { column + self.at.column as i32 } as u32;
        let corner = |fixed_row, top, fixed_column, left| {
            Position { row: row(fixed_row, top), column: column(fixed_column, left) }.area()
        };
        match *node {
            Node::ReferenceKind { sheet_index, absolute_row, row, absolute_column, column, .. } => {
                Some((sheet_index as usize, corner(absolute_row, row, absolute_column, column)))
            }
            Node::RangeKind { sheet_index, row1, column1, row2, column2, .. } => {
                let Node::RangeKind { absolute_row1, absolute_column1, absolute_row2, absolute_column2, .. } = *node
                else {
                    return None;
                };
                let first = corner(absolute_row1, row1, absolute_column1, column1);
                Some((sheet_index as usize, first.joined(corner(absolute_row2, row2, absolute_column2, column2))))
            }
            _ => None,
        }
    }

    /// Gives a plain reference another size.
    fn resize(&self, node: &mut Node, height: usize, width: usize) {
        let Some((sheet, old)) = self.area(node) else { return };
        let (Node::ReferenceKind { sheet_name, .. } | Node::RangeKind { sheet_name, .. }) = node else { return };
        let new = old.start().extended(height, width);
        if new != old && new.fits() {
            *node = Node::RangeKind {
                sheet_name: sheet_name.take(),
                sheet_index: sheet as u32,
                absolute_row1: true,
                absolute_column1: true,
                row1: new.top as i32,
                column1: new.left as i32,
                absolute_row2: true,
                absolute_column2: true,
                row2: new.bottom as i32,
                column2: new.right as i32,
            };
        }
    }

    pub fn prepare_lookup(&mut self, name: &str, args: &mut [Node]) {
        let area = |index: usize| args.get(index).and_then(|arg| self.area(arg));
        match (name, area(0), area(1)) {
            // Only the first cell of the range to add up counts.
            ("SUMIF" | "AVERAGEIF", Some((_, tested)), _) if args.len() == 3 => {
                self.resize(&mut args[2], tested.height(), tested.width());
            }
            ("OFFSET", ..) => {
                for (index, size) in [(3, "ROWS"), (4, "COLUMNS")] {
                    if matches!(args.get(index), Some(Node::EmptyArgKind)) {
                        let name = format!("{size}({})", to_rc_format(&args[0]));
                        args[index] = Node::NamedVariableKind { name, id: None };
                    }
                }
            }
            // Excel's search by halving passes over blanks, and the engine's takes them for the answer.
            ("VLOOKUP" | "HLOOKUP" | "MATCH" | "LOOKUP", _, Some((sheet, table))) if !is_exact(name, args) => {
                let runs_down = name == "VLOOKUP" || (name != "HLOOKUP" && table.height() >= table.width());
                let vector = if runs_down { table.column(table.left) } else { table.row(table.top) };
                let (trimmed, is_sorted) = self.vectors.survey(sheet, vector);
                if !is_sorted {
                    self.doubt = Some("it looks for the nearest value in a list that has gaps or does not ascend");
                }
                let (height, width) =
                    if runs_down { (trimmed.height(), table.width()) } else { (table.height(), trimmed.width()) };
                if name != "LOOKUP" || (table == vector && height.max(width) > 1) {
                    self.resize(&mut args[1], height, width);
                }
            }
            _ => {}
        }
    }

    /// In `A1:INDEX(A:A,5)` a cell is wanted, and the engine's `INDEX` gives its value.
    pub fn prepare_corner(&mut self, node: &mut Node) {
        let is_index = super::functions::called(node).is_some_and(|name| name == "INDEX");
        let Node::FunctionKind { args, .. } = node else { return };
        let Some((_, area)) = args.first().and_then(|first| self.area(first)).filter(|_| is_index) else { return };
        let texts: Vec<_> = args.iter_mut().map(|arg| self.piece(arg).text).collect();
        let (row, column) = match &texts[1..] {
            [column] if area.height() == 1 => ("1", column.as_str()),
            [row] => (row.as_str(), "1"),
            [row, column, ..] => (row.as_str(), column.as_str()),
            [] => return,
        };
        let name = format!("OFFSET({},MAX({row},1)-1,MAX({column},1)-1,1,1)", texts[0]);
        *node = Node::NamedVariableKind { name, id: None };
    }

    pub fn mended_lookup(&mut self, name: &str, typed: &[Node], pieces: &[Piece]) -> Option<Piece> {
        let key = pieces.first()?;
        match name {
            "VLOOKUP" | "HLOOKUP" | "MATCH" if is_exact(name, typed) && key.is_plain => {
                Some(Piece::of(format!("IF(ISBLANK({}),NA(),{})", key.text, spelled(name, pieces))))
            }
            // The engine's takes only plain rows and columns, and gives one cell.
            "XLOOKUP" if (3..=6).contains(&pieces.len()) => {
                let [keys, results] = [1, 2].map(|index| self.area(&typed[index]).map(|(_, area)| area));
                let is_block = results.is_some_and(|area| area.height() > 1 && area.width() > 1);
                if keys.is_some() && results.is_some() && !is_block {
                    return None;
                }
                let given = |index: usize, usual| {
                    pieces.get(index).map(|piece| piece.text.as_str()).filter(|text| !text.is_empty()).unwrap_or(usual)
                };
                let (found, otherwise) = (self.new_name(), given(3, "NA()"));
                let search = format!("XMATCH({},{},{},{})", key.text, pieces[1].text, given(4, "0"), given(5, "1"));
                let place = match keys {
                    Some(keys) if is_block && keys.height() == 1 => format!("0,{found}"),
                    _ if is_block => format!("{found},0"),
                    _ => found.clone(),
                };
                let text =
                    format!("LET({found},{search},IF(ISNA({found}),{otherwise},INDEX({},{place})))", pieces[2].text);
                Some(Piece { text, is_array: is_block, is_plain: false })
            }
            _ => None,
        }
    }
}
