//! Reads the values of a workbook, one sheet at a time.

use std::collections::{HashMap, HashSet};

use super::comments::{Comment, comments};
use super::meaning::Styles;
use super::strings::SharedStrings;
use super::{legacy, ods, xlsb, xlsx};
use crate::error::{Error, Result};
use crate::package::{Package, Relationship};
use crate::table::Grid;
use crate::table::cells::Cells;
use crate::text::{count, listed, quoted};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WorkbookFormat {
    Xlsx,
    Xlsb,
    Xls,
    Ods,
}

pub struct Workbook<'a> {
    /// Those that hold cells.
    sheets: Vec<Sheet>,
    source: Source<'a>,
}

enum Source<'a> {
    /// XLSX and XLSB have a part for each sheet, which is read when it is asked for.
    Parts {
        package: Package<'a>,
        book: Box<Listed>,
        is_binary: bool,
    },
    Whole(Vec<Cells>),
}

#[derive(Clone)]
pub struct Sheet {
    pub name: String,
    pub hidden: bool,
}

/// What the sheets of an XLSX or XLSB file share.
#[derive(Default)]
pub(super) struct Listed {
    /// Each with the name of its part.
    pub sheets: Vec<(Sheet, String)>,
    pub strings: SharedStrings,
    pub styles: Styles,
}

/// What the main part of such a file refers to.
pub(super) struct Parts {
    pub strings: Option<String>,
    pub styles: Option<String>,
    by_id: HashMap<String, Relationship>,
}

impl Parts {
    fn of(package: &mut Package, main: &str, extension: &str) -> Result<Self> {
        let links = package.relationships(main)?;
        let [strings, styles] = ["sharedStrings", "styles"].map(|kind| {
            let linked = links.iter().find(|link| link.kind == kind).map(|link| link.target.clone());
            linked.or(Some(format!("xl/{kind}.{extension}"))).filter(|part| package.has(part))
        });
        Ok(Self { strings, styles, by_id: links.into_iter().map(|link| (link.id.clone(), link)).collect() })
    }

    /// `None` for a sheet without cells: a chart, or a module of old macros, which has no part.
    pub fn sheet(&self, id: &str, sheet: Sheet) -> Result<Option<(Sheet, String)>> {
        match self.by_id.get(id) {
            Some(link) => Ok((link.kind == "worksheet").then(|| (sheet, link.target.clone()))),
            None if id.is_empty() => Ok(None),
            None => Err(Error::damaged(format!("sheet {} is missing", quoted(&sheet.name)))),
        }
    }
}

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8], format: WorkbookFormat) -> Result<Self> {
        let (sheets, cells) = match format {
            WorkbookFormat::Xls => legacy::sheets(bytes)?.into_iter().unzip(),
            WorkbookFormat::Ods => ods::sheets(Package::open(bytes)?)?.into_iter().unzip(),
            _ => return Self::in_parts(Package::open(bytes)?, format == WorkbookFormat::Xlsb),
        };
        Ok(Self { sheets, source: Source::Whole(cells) })
    }

    fn in_parts(mut package: Package<'a>, is_binary: bool) -> Result<Self> {
        let main = package.main_part()?.ok_or_else(|| Error::damaged("its main part is missing"))?;
        let parts = Parts::of(&mut package, &main, if is_binary { "bin" } else { "xml" })?;
        let book = if is_binary { xlsb::open } else { xlsx::open }(&mut package, &main, &parts)?;
        // The large parts are checked as they are read.
        let large: HashSet<&str> =
            book.sheets.iter().map(|(_, part)| &**part).chain(parts.strings.as_deref()).collect();
        package.verify(|part| !large.contains(part))?;
        let sheets = book.sheets.iter().map(|(sheet, _)| sheet.clone()).collect();
        Ok(Self { sheets, source: Source::Parts { package, book: Box::new(book), is_binary } })
    }

    /// The sheets that hold cells, or only the one that is `wanted`.
    pub fn sheets(&self, wanted: Option<&str>) -> Result<Vec<Sheet>> {
        let is_wanted =
            |sheet: &&Sheet| wanted.is_none_or(|name| sheet.name.trim().to_lowercase() == name.trim().to_lowercase());
        let sheets: Vec<Sheet> = self.sheets.iter().filter(is_wanted).cloned().collect();
        match wanted {
            Some(wanted) if sheets.is_empty() => Err(Error::new(
                format!("there is no sheet {}", quoted(wanted)),
                format!("Give --sheet one of {}", listed(self.sheets.iter().map(|sheet| quoted(&sheet.name)), 40)),
            )),
            None if sheets.is_empty() => Err(Error::damaged("it has no sheet of cells")),
            _ => Ok(sheets),
        }
    }

    fn index(&self, sheet: &str) -> Result<usize> {
        let mut named = (0..self.sheets.len()).filter(|index| self.sheets[*index].name == sheet);
        let only = named.next().filter(|_| named.next().is_none());
        only.ok_or_else(|| Error::damaged(format!("it has not exactly one sheet {}", quoted(sheet))))
    }

    /// A sheet can be taken once.
    pub fn grid(&mut self, sheet: &str, notes: &mut Vec<String>) -> Result<Grid> {
        let index = self.index(sheet)?;
        let (cells, uncomputed) = match &mut self.source {
            Source::Whole(sheets) => (std::mem::take(&mut sheets[index]), 0),
            Source::Parts { package, book, is_binary: true } => (xlsb::cells(package, &book.sheets[index].1, book)?, 0),
            Source::Parts { package, book, .. } => xlsx::cells(package, &book.sheets[index].1, book)?,
        };
        if uncomputed > 0 {
            let (sheet, formulas) = (quoted(sheet), count(uncomputed, "formula"));
            notes.push(format!("sheet {sheet} stores no result for {formulas}, so the formula is given instead"));
        }
        Ok(cells.into_grid())
    }

    /// Only those of an XLSX file are read.
    pub fn comments(&mut self, sheet: &str) -> Result<Vec<Comment>> {
        let index = self.index(sheet)?;
        match &mut self.source {
            Source::Parts { package, book, is_binary: false } => comments(package, &book.sheets[index].1),
            _ => Ok(Vec::new()),
        }
    }
}
