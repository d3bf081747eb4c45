//! A workbook that is open for editing. Only the parts that change are written again.

mod columns;
mod look;
pub mod markup;
mod read;
mod rewrite;
mod sheet;
mod styles;
mod table;
mod write;

use deskhand_office_core::dom::Element;
use deskhand_office_core::editor::Editor;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::table::check_size;
use deskhand_office_core::text::{listed, quoted};

pub use look::{Align, Color, Look, Preset};
pub use markup::Markup;
pub use sheet::{Cell, Formula, Origin, Row, SHEET_ORDER, Sheet};
pub use styles::Styles;
pub use table::{Table, column_attribute};

use crate::address::{Area, Position, same_name};
use crate::formula::{DefinedName, Scope};
use crate::value::Epoch;

#[rustfmt::skip]
const ORDER: &[&str] = &[
    "fileVersion", "fileSharing", "workbookPr", "workbookProtection", "bookViews", "sheets", "functionGroups",
    "externalReferences", "definedNames", "calcPr", "oleSize", "customWorkbookViews", "pivotCaches", "smartTagPr",
    "smartTagTypes", "webPublishing", "fileRecoveryPr", "webPublishObjects", "extLst",
];
const BARE_STYLES: &str = include_str!("styles.xml");

pub struct Book<'a> {
    pub editor: Editor<'a>,
    pub part: String,
    pub root: Element,
    /// In the order of the root's `sheets`.
    pub sheets: Vec<Sheet>,
    pub styles: Styles,
    pub epoch: Epoch,
    /// Whether every formula is to be computed, and not only those that an edit affects.
    pub doubts_results: bool,
    /// Whether a stored result of 0 may only stand in for one.
    pub may_store_zeros: bool,
    /// For the user: what was done on the side, and what could not be done.
    pub notes: Vec<String>,
}

impl<'a> Book<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut editor = Editor::open(bytes)?;
        let part = editor.related("", "officeDocument")?.ok_or_else(|| Error::damaged("it has no workbook part"))?;
        let root = editor.xml(&part)?.with_default_namespace();
        let is_1904 = root.child("workbookPr").is_some_and(|properties| properties.is_on("date1904"));
        let epoch = if is_1904 { Epoch::From1904 } else { Epoch::From1900 };
        let strings = match editor.related(&part, "sharedStrings")? {
            Some(name) => read::shared_strings(&text(&mut editor, &name)?)?,
            None => Vec::new(),
        };
        let styles = match editor.related(&part, "styles")? {
            Some(name) => Styles::new(name.clone(), editor.xml(&name)?),
            None => Styles::new(String::new(), Element::parse(BARE_STYLES)?),
        };
        let (links, mut sheets, mut cells) = (editor.relationships(&part)?, Vec::new(), 0);
        for entry in root.list("sheets") {
            let name = markup::decode_text(entry.get("name").unwrap_or_default());
            // A module of old macros is listed as a sheet, and has no part.
            let Some(link) = links.iter().find(|link| Some(link.id.as_str()) == entry.get("id")) else {
                sheets.push(Sheet { name, ..Sheet::default() });
                continue;
            };
            let mut sheet =
                read::sheet(&text(&mut editor, &link.target)?, &strings, epoch).map_err(|error| error.about(&name))?;
            cells += sheet.rows.values().map(|row| row.cells.len()).sum::<usize>();
            check_size(cells, 0)?;
            for part in related(&mut editor, &link.target, "table")? {
                sheet.tables.push(Table { root: editor.xml(&part)?.with_default_namespace(), part });
            }
            sheets.push(Sheet { name, part: link.target.clone(), ..sheet });
        }
        if sheets.is_empty() {
            return Err(Error::damaged("it has no sheets"));
        }
        // Libraries that cannot compute store zeros, and say so in one of these ways.
        let may_store_zeros = root.child("calcPr").is_none_or(|how| how.is_on("fullCalcOnLoad"));
        let doubts_results =
            may_store_zeros || root.child("calcPr").and_then(|how| how.get("calcMode")) == Some("manual");
        Ok(Self { editor, part, root, sheets, styles, epoch, doubts_results, may_store_zeros, notes: Vec::new() })
    }

    pub fn save(mut self) -> Result<Vec<u8>> {
        if self.sheets.iter().any(|sheet| sheet.lost_formulas)
            && let Some(chain) = self.editor.relationships(&self.part)?.iter().find(|link| link.kind == "calcChain")
        {
            self.editor.unrelate(&self.part, &chain.id)?;
        }
        if self.styles.is_edited && self.styles.part.is_empty() {
            self.styles.part = self.editor.add("xl/styles#.xml", &markup::content_type("styles"), Vec::new())?;
            self.editor.relate(&self.part, "styles", &self.styles.part)?;
        }
        if self.styles.is_edited {
            self.editor.put(&self.styles.part, self.styles.root.to_part());
        }
        let mut trees = vec![(self.part, self.root)];
        for mut sheet in self.sheets {
            if sheet.is_edited {
                let bytes = write::sheet(&mut sheet);
                self.editor.put(&sheet.part, bytes);
            }
            trees.extend(sheet.tables.into_iter().map(|table| (table.part, table.root)));
        }
        for (part, root) in trees {
            if self.editor.xml(&part)?.with_default_namespace() != root {
                self.editor.put(&part, root.to_part());
            }
        }
        self.editor.finish()
    }

    /// A child of the root, which is made if need be.
    pub fn section(&mut self, name: &str) -> &mut Element {
        self.root.ensure(name, ORDER)
    }

    /// The parts of one kind that `part` refers to.
    pub fn related(&mut self, part: &str, kind: &str) -> Result<Vec<String>> {
        related(&mut self.editor, part, kind)
    }

    /// The parts of the charts on a sheet.
    pub fn charts(&mut self, sheet: usize) -> Result<Vec<String>> {
        let mut charts = Vec::new();
        for drawing in related(&mut self.editor, &self.sheets[sheet].part, "drawing")? {
            charts.extend(self.related(&drawing, "chart")?);
            charts.extend(self.related(&drawing, "chartEx")?);
        }
        Ok(charts)
    }

    pub fn scope(&self) -> Scope {
        let name = |entry: &Element| DefinedName {
            name: entry.get("name").unwrap_or_default().into(),
            sheet: entry.parsed("localSheetId"),
            formula: entry.text(),
        };
        let tables = self
            .sheets
            .iter()
            .enumerate()
            .flat_map(|(index, sheet)| sheet.tables.iter().map(move |table| table.shape(index)));
        Scope {
            sheets: self.sheets.iter().map(|sheet| sheet.name.clone()).collect(),
            names: self.root.list("definedNames").map(name).collect(),
            tables: tables.collect(),
        }
    }

    pub fn sheet_named(&self, name: &str) -> Result<usize> {
        self.sheets.iter().position(|sheet| same_name(&sheet.name, name)).ok_or_else(|| {
            let known = listed(self.sheets.iter().map(|sheet| quoted(&sheet.name)), 40);
            Error::new(
                format!("there is no sheet {}", quoted(name)),
                format!("Use one of {known}, or make it with add_sheet"),
            )
        })
    }

    /// The cells that a user means by an address, a table, a table's column, a defined name or a sheet's name.
    pub fn locate(&self, range: &str) -> Result<(usize, Area)> {
        let first = self.sheets.iter().position(Sheet::has_cells).unwrap_or(0);
        let (sheet, local) = match split_sheet(range) {
            (Some(name), local) => (self.sheet_named(&name)?, local),
            (None, local) => (first, local),
        };
        let by_name = || {
            let scope = self.scope();
            let table = scope.tables.iter().find(|table| same_name(&table.name, local));
            table
                .map(|table| (table.sheet, Area { bottom: table.data.bottom, ..table.area }))
                .or_else(|| scope.area(local, sheet))
        };
        let whole_sheet = || {
            let sheet = self.sheet_named(range.trim_matches('\'')).ok()?;
            Some((sheet, self.sheets[sheet].filled(Area::WHOLE).unwrap_or(Position::FIRST.area())))
        };
        let found = Area::parse(local).map(|area| (sheet, area)).or_else(by_name).or_else(whole_sheet);
        found.filter(|(sheet, _)| self.sheets[*sheet].has_cells()).ok_or_else(|| {
            let next_step =
                "Write it like B2, Sheet!A1:D9, Sheet!C:C, Table[Column] or a name; `office inspect` lists them";
            Error::new(format!("{} is not a range of cells", quoted(range)), next_step)
        })
    }
}

/// The sheet's name needs no quotes here, whatever it holds.
pub fn split_sheet(range: &str) -> (Option<String>, &str) {
    match range.rsplit_once('!').filter(|_| !range.ends_with(']')) {
        Some((name, local)) => {
            let quoted = name.strip_prefix('\'').and_then(|name| name.strip_suffix('\''));
            (Some(quoted.map_or_else(|| name.into(), |name| name.replace("''", "'"))), local)
        }
        None => (None, range),
    }
}

fn related(editor: &mut Editor, part: &str, kind: &str) -> Result<Vec<String>> {
    let links = editor.relationships(part)?.into_iter();
    Ok(links.filter(|link| link.kind == kind && editor.has(&link.target)).map(|link| link.target).collect())
}

fn text(editor: &mut Editor, part: &str) -> Result<String> {
    let mut text =
        String::from_utf8(editor.bytes(part)?).map_err(|_| Error::damaged(format!("{part} is not UTF-8")))?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}
