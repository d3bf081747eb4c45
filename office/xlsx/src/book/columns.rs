//! The widths and styles of columns, which a sheet keeps as runs.

use deskhand_office_core::dom::{Element, Node};

use super::{Markup, Sheet};

fn span(run: &Element) -> (u32, u32) {
    (run.parsed("min").unwrap_or(1), run.parsed("max").unwrap_or(0))
}

impl Sheet {
    pub fn column(&self, column: u32) -> Option<&Element> {
        self.root.list("cols").find(|run| (span(run).0..=span(run).1).contains(&column))
    }

    /// In digits of the default font, padding included. A hidden column has none.
    pub fn width(&self, column: u32) -> f64 {
        match self.column(column) {
            Some(run) if run.is_on("hidden") => 0.0,
            run => run.and_then(|run| run.parsed("width")).unwrap_or_else(|| self.default_width()),
        }
    }

    fn default_width(&self) -> f64 {
        let format = |name| self.root.child("sheetFormatPr").and_then(|format| format.parsed::<f64>(name));
        format("defaultColWidth").unwrap_or_else(|| format("baseColWidth").unwrap_or(8.0) + 1.14)
    }

    pub fn set_width(&mut self, column: u32, width: f64) {
        let run = self.column_mut(column);
        run.set("width", width);
        run.set("customWidth", 1);
    }

    /// Gives the column a run of its own.
    pub fn column_mut(&mut self, column: u32) -> &mut Element {
        let old = self.column(column).cloned();
        let (first, last) = old.as_ref().map_or((column, column), span);
        let old = old.unwrap_or_else(|| Element::new("col").with("width", self.default_width()));
        let runs = self.section("cols");
        runs.remove(|run| span(run) == (first, last));
        let at = runs.children.iter().position(|node| matches!(node, Node::Element(run) if span(run).0 > column));
        let at = at.unwrap_or(runs.children.len());
        let pieces =
            [(first, column - 1), (column, column), (column + 1, last)].into_iter().filter(|(min, max)| min <= max);
        runs.children
            .splice(at..at, pieces.map(|(min, max)| Node::Element(old.clone().with("min", min).with("max", max))));
        runs.elements_mut().find(|run| span(run).0 == column).expect("it was just added")
    }
}
