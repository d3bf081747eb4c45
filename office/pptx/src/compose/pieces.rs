//! Measures a column's content as pieces, between any two of which a slide may end.

use std::rc::Rc;

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::{Error, Result};

use super::table::{Grid, Row};
use crate::outline::{Figure, Item, Table};
use crate::text::{Frame, Languages, Marker, Paragraph, Role, Run, halve, plain};

/// Text this short is never cut: if it does not fit, neither would its halves.
const SHORTEST_CUT: usize = 16;
/// Of the column's height.
const SMALLEST_FIGURE: f64 = 0.6;

pub enum Content<'a> {
    Text(Element),
    Row(Rc<Grid>, Row),
    Figure(&'a Figure),
}

pub struct Piece<'a> {
    pub content: Content<'a>,
    /// A figure takes more if there is room.
    pub height: f64,
    /// What its shape needs besides its pieces: margins, or a table's header.
    pub overhead: f64,
    /// Whether it should not be the last on a slide.
    pub leads: bool,
    /// The numbers of the footnotes in it.
    pub sources: Vec<usize>,
}

impl Piece<'_> {
    /// Whether it goes in the same shape as `next`.
    pub fn joins(&self, next: &Self) -> bool {
        match (&self.content, &next.content) {
            (Content::Text(_), Content::Text(_)) => true,
            (Content::Row(one, _), Content::Row(other, _)) => Rc::ptr_eq(one, other),
            _ => false,
        }
    }
}

pub fn sources<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Vec<usize> {
    runs.into_iter().filter_map(|run| run.source).collect()
}

pub struct Measurer<'a> {
    /// Of the column's text, already shrunk.
    pub frame: Frame,
    pub plain_frame: &'a Frame,
    pub table_size: f64,
    pub width: f64,
    /// The height that the column has on every slide, whatever stands at the foot.
    pub room: f64,
    pub languages: &'a Languages,
}

impl Measurer<'_> {
    pub fn pieces<'a>(&self, items: &'a [Item]) -> Result<Vec<Piece<'a>>> {
        let mut pieces = Vec::new();
        for (index, item) in items.iter().enumerate() {
            match item {
                Item::Text(paragraph) => {
                    let has_children =
                        matches!(items.get(index + 1), Some(Item::Text(next)) if next.depth > paragraph.depth);
                    let introduces = plain(&paragraph.runs).ends_with([':', '：']);
                    self.paragraph(
                        paragraph,
                        has_children || introduces || paragraph.role == Role::Subheading,
                        &mut pieces,
                    );
                }
                Item::Table(table) => self.table(table, &mut pieces)?,
                Item::Figure(figure) => pieces.push(Piece {
                    content: Content::Figure(figure),
                    height: self.room * SMALLEST_FIGURE,
                    overhead: 0.0,
                    leads: false,
                    sources: Vec::new(),
                }),
            }
        }
        Ok(pieces)
    }

    fn paragraph(&self, paragraph: &Paragraph, leads: bool, pieces: &mut Vec<Piece>) {
        let xml = paragraph.xml(&self.frame.levels, self.languages);
        let (overhead, whole) = (self.frame.padding(), self.frame.height([&xml], self.width));
        match cut(&paragraph.runs, whole > self.room) {
            Some([first, second]) => {
                self.paragraph(&Paragraph { runs: first, ..paragraph.clone() }, false, pieces);
                self.paragraph(&Paragraph { runs: second, marker: Marker::None, ..paragraph.clone() }, leads, pieces);
            }
            None => {
                let sources = sources(&paragraph.runs);
                pieces.push(Piece { content: Content::Text(xml), height: whole - overhead, overhead, leads, sources });
            }
        }
    }

    fn table(&self, table: &Table, pieces: &mut Vec<Piece>) -> Result<()> {
        let grid = Rc::new(Grid::new(table, self.width, self.table_size, self.plain_frame, self.languages));
        if grid.header.height > self.room * 0.6 {
            return Err(Error::new(
                "a table's header leaves no room for its rows",
                "Use fewer columns, or shorter headings",
            ));
        }
        // A header alone still needs a piece to carry it.
        let blank = [vec![Vec::new(); table.alignments.len()]];
        let mut pending: Vec<_> =
            (if table.rows.len() > 1 { &table.rows[1..] } else { &blank }).iter().rev().cloned().collect();
        while let Some(cells) = pending.pop() {
            let row = grid.row(&cells, false, self.languages);
            let halves: Vec<_> =
                cells.iter().map(|runs| cut(runs, grid.header.height + row.height > self.room)).collect();
            if halves.iter().any(Option::is_some) {
                let halves = halves.into_iter().zip(cells).map(|(halves, whole)| halves.unwrap_or([whole, Vec::new()]));
                let (first, second) = halves.map(|[first, second]| (first, second)).unzip();
                pending.extend([second, first]);
                continue;
            }
            pieces.push(Piece {
                height: row.height,
                overhead: grid.header.height,
                content: Content::Row(grid.clone(), row),
                leads: false,
                sources: sources(table.rows[0].iter().chain(&cells).flatten()),
            });
        }
        Ok(())
    }
}

fn cut(runs: &[Run], is_too_tall: bool) -> Option<[Vec<Run>; 2]> {
    (is_too_tall && plain(runs).chars().count() > SHORTEST_CUT).then(|| halve(runs))?
}
