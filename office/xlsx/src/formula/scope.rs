//! The names that a workbook's formulas can use, and their expansion into plain references.

use super::adjust::{BROKEN, copied};
use super::{Kind, Selector, Token, tokens};
use crate::address::{Area, Position, quote_sheet, same_name};

/// Names that use names can grow without bound, or for ever.
const LONGEST_EXPANSION: usize = 50_000;
const DEEPEST_NAMES: usize = 16;

pub struct DefinedName {
    pub name: String,
    /// The sheet that it belongs to, if not to the whole workbook.
    pub sheet: Option<usize>,
    pub formula: String,
}

#[derive(Clone)]
pub struct TableShape {
    pub name: String,
    pub sheet: usize,
    pub area: Area,
    /// Without the header and the totals.
    pub data: Area,
    pub columns: Vec<String>,
}

pub struct Scope {
    pub sheets: Vec<String>,
    pub names: Vec<DefinedName>,
    pub tables: Vec<TableShape>,
}

#[derive(Default)]
pub struct Expanded {
    /// Free of defined names, table references and runs of sheets.
    pub text: String,
    /// The cells that it reads, each with the index of its sheet.
    pub inputs: Vec<(usize, Area)>,
    pub functions: Vec<String>,
    /// Why it cannot be computed here.
    pub obstacle: Option<String>,
}

impl Expanded {
    pub fn calls(&self, functions: &[&str]) -> bool {
        self.functions.iter().any(|name| functions.contains(&name.as_str()))
    }
}

impl Scope {
    pub fn sheet(&self, name: &str) -> Option<usize> {
        self.sheets.iter().position(|known| same_name(known, name))
    }

    /// The table of that name or, if the name is empty, the one that holds the cell.
    pub fn table(&self, name: &str, sheet: usize, at: Position) -> Option<&TableShape> {
        let is_around = |table: &TableShape| table.sheet == sheet && table.area.holds(at.area());
        self.tables.iter().find(|table| if name.is_empty() { is_around(table) } else { same_name(&table.name, name) })
    }

    pub fn name(&self, name: &str, sheet: usize) -> Option<&DefinedName> {
        let owned_by = |owner| self.names.iter().find(|known| known.sheet == owner && same_name(&known.name, name));
        owned_by(Some(sheet)).or_else(|| owned_by(None))
    }

    /// The cells that `formula` stands for, if it is no more than a reference to them.
    pub fn area(&self, formula: &str, sheet: usize) -> Option<(usize, Area)> {
        let expanded = self.expand(formula, sheet, Position::FIRST);
        let parts = tokens(&expanded.text).filter(|token| !["(", ")"].contains(&token.source));
        (parts.count() == 1 && expanded.obstacle.is_none()).then(|| expanded.inputs.first().copied())?
    }

    pub fn expand(&self, formula: &str, sheet: usize, at: Position) -> Expanded {
        let mut expanded = Expanded::default();
        self.expand_into(&mut expanded, formula, sheet, at, 0);
        expanded
    }

    fn expand_into(&self, out: &mut Expanded, formula: &str, home: usize, at: Position, depth: usize) {
        for token in tokens(formula) {
            if depth > DEEPEST_NAMES || out.text.len() > LONGEST_EXPANSION {
                out.obstacle = Some("its defined names refer to themselves, or are nested too deeply".into());
                return;
            }
            // Charts call their own workbook [0].
            let named = token.sheet().filter(|name| name != "[0]");
            if named.as_ref().is_some_and(|name| name.contains('[')) {
                out.obstacle = Some("it refers to another workbook".into());
                continue;
            }
            let sheet = || named.as_ref().and_then(|name| self.sheet(name)).unwrap_or(home);
            match token.kind {
                Kind::Reference(reference) => match &named {
                    Some(names) => self.expand_sheets(out, names, &token, reference.area()),
                    None => {
                        out.inputs.push((home, reference.area()));
                        out.text.push_str(token.body);
                    }
                },
                Kind::Structured { table, selector } => self.expand_table(out, table, selector, home, at),
                Kind::Name if self.table(token.body, home, at).is_some() => {
                    self.expand_table(out, token.body, "", home, at)
                }
                Kind::Name | Kind::Function => match self.name(token.body, sheet()) {
                    Some(name) if token.kind == Kind::Name || name.formula.starts_with("_xlfn.LAMBDA(") => {
                        let brackets = if token.kind == Kind::Name { ["(", ")"] } else { ["", ""] };
                        out.text.push_str(brackets[0]);
                        self.expand_into(out, &copied(&name.formula, Position::FIRST, at), home, at, depth + 1);
                        out.text.push_str(brackets[1]);
                    }
                    _ => {
                        out.functions.extend(token.function().filter(|_| !token.body.starts_with("_xlpm.")));
                        out.text.push_str(token.body);
                    }
                },
                Kind::Plain => out.text.push_str(token.body),
            }
        }
    }

    /// A run of sheets becomes a list of arguments, which is the same to every function that takes one.
    fn expand_sheets(&self, out: &mut Expanded, names: &str, token: &Token, area: Area) {
        let (first, last) = names.split_once(':').unwrap_or((names, names));
        let Some((first, last)) = self.sheet(first).zip(self.sheet(last)) else { return out.text.push_str(BROKEN) };
        let sheets = first.min(last)..=first.max(last);
        out.inputs.extend(sheets.clone().map(|sheet| (sheet, area)));
        let each: Vec<_> = sheets.map(|sheet| format!("{}!{}", quote_sheet(&self.sheets[sheet]), token.body)).collect();
        out.text.push_str(&each.join(","));
    }

    fn expand_table(&self, out: &mut Expanded, name: &str, selector: &str, home: usize, at: Position) {
        let table = self.table(name, home, at);
        match table.and_then(|table| Some((table.sheet, Selector::parse(selector).area(table, at.row)?))) {
            Some((sheet, area)) => {
                out.inputs.push((sheet, area));
                // Counted from the formula's row, so that a whole column of them is one formula to the engine.
                let text = area.fixed_on(&self.sheets[sheet]);
                let is_own_row = area.size() == 1 && area.top == at.row;
                let relative = || format!("{}!{area}", quote_sheet(&self.sheets[sheet]));
                out.text.push_str(&if is_own_row { relative() } else { text });
            }
            None => out.text.push_str(BROKEN),
        }
    }
}
