//! Lays the cells of an HTML or ARIA table out in rows and columns.

use std::collections::BTreeMap;

use crate::text::survey::{Survey, is_table};
use crate::{Id, Node};

const MAX_ROW_SPAN: usize = 1000;
/// No span or column index reaches further than this, though real cells may.
const MAX_SPANNED_WIDTH: usize = 128;
/// A table with no header and more than this in a cell lays out a page.
const MAX_PLAIN_CELL_LETTERS: u32 = 600;

pub struct Grid {
    /// Each has `width` slots.
    pub rows: Vec<Row>,
    pub width: usize,
    pub caption: Option<Id>,
}

#[derive(Default)]
pub struct Row {
    pub slots: Vec<Slot>,
    pub is_header: bool,
    pub is_footer: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub cell: Option<Id>,
    /// The cell starts above or to the left.
    pub is_spanned: bool,
}

impl Slot {
    pub fn own(&self) -> Option<Id> {
        self.cell.filter(|_| !self.is_spanned)
    }
}

/// A row as the page gives it.
struct Line {
    node: Id,
    cells: Vec<Id>,
}

impl Grid {
    /// Nothing for a table that only lays things out.
    pub fn of(survey: &Survey, table: Id) -> Option<Grid> {
        let nodes = &survey.page.nodes;
        if matches!(nodes[table].role(), "presentation" | "none") {
            return None;
        }
        let lines = lines(survey, table);
        let mut rows = place(survey, &lines);
        let used = |row: &Row| row.slots.iter().rposition(|slot| slot.own().is_some()).map_or(0, |last| last + 1);
        let width = rows.iter().map(used).max().filter(|width| *width > 0)?;
        let cell_count: usize = lines.iter().map(|line| line.cells.len()).sum();
        if width.saturating_mul(rows.len()) > cell_count * MAX_SPANNED_WIDTH {
            return None;
        }
        rows.iter_mut().for_each(|row| row.slots.resize(width, Slot::default()));
        let caption = survey.elements_in(table).find(|child| nodes[*child].tag == "caption");
        let grid = Grid { rows, width, caption };
        grid.holds_data(survey, table).then_some(grid)
    }

    pub fn cells(&self) -> impl Iterator<Item = Id> {
        self.rows.iter().flat_map(|row| &row.slots).filter_map(Slot::own)
    }

    fn holds_data(&self, survey: &Survey, table: Id) -> bool {
        let whole = survey.size(table);
        let sizes = || self.cells().map(|cell| survey.size(cell));
        let wraps_table = sizes().any(|size| size.tables > 0 && size.text > whole.text / 2) && self.rows.len() < 4;
        if self.rows.iter().any(|row| row.is_header) || survey.page.nodes[table].tag != "table" {
            return whole.landmarks == 0 && !(wraps_table && self.width == 1);
        }
        let is_plain = sizes().all(|size| size.text <= MAX_PLAIN_CELL_LETTERS && size.tables + size.landmarks == 0);
        let is_lone_layout = self.rows.len() == 1 && sizes().any(|size| size.blocks > 3 || size.headings > 0);
        let is_ledger = self.rows.len() >= 5 && self.width >= 3 && whole.tables == 1 && whole.landmarks == 0;
        self.width > 1 && !is_lone_layout && (is_plain || is_ledger)
    }
}

/// The nearest descendants that pass `test`, other than those of an inner table.
fn parts(survey: &Survey, of: Id, test: fn(&Node) -> bool) -> Vec<Id> {
    let (mut found, mut at) = (Vec::new(), of + 1);
    while at < survey.page.nodes[of].end {
        let node = &survey.page.nodes[at];
        // A cell that only `visibility` hides still takes its place.
        let is_there = survey.shows(at) || node.bounds.is_some();
        found.extend((is_there && test(node)).then_some(at));
        let is_inner_table = is_table(node) && !matches!(node.role(), "presentation" | "none");
        let is_of_layout = node.tag == "table" && survey.page.nodes[of].tag == "table";
        at = if !is_there || test(node) || is_inner_table || is_of_layout { node.end } else { at + 1 };
    }
    found
}

fn number(node: &Node, names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| node.attribute(name))?.trim().parse().ok()
}

fn lines(survey: &Survey, table: Id) -> Vec<Line> {
    let nodes = &survey.page.nodes;
    let is_cell = |node: &Node| {
        node.is(&["td", "th"]) || matches!(node.role(), "cell" | "gridcell" | "columnheader" | "rowheader")
    };
    let rows = parts(survey, table, |node| node.tag == "tr" || node.role() == "row").into_iter();
    let rows = rows.filter(|row| survey.shows(*row));
    let mut lines: Vec<_> = rows.map(|node| Line { node, cells: parts(survey, node, is_cell) }).collect();
    lines.retain(|line| !line.cells.is_empty());
    // A grid with pinned columns gives each row in pieces, and one that recycles its rows gives them in any order.
    let indexes: Option<Vec<_>> = lines.iter().map(|line| number(&nodes[line.node], &["aria-rowindex"])).collect();
    let Some(indexes) = indexes else { return lines };
    let column = |cell: &Id| number(&nodes[*cell], &["aria-colindex"]);
    let mut joined = BTreeMap::<_, Line>::new();
    for (order, (index, line)) in indexes.into_iter().zip(lines).enumerate() {
        let is_body = nodes[line.cells[0]].role() != "columnheader";
        let key = (is_body, index, if column(&line.cells[0]).is_some() { 0 } else { order });
        joined.entry(key).or_insert(Line { node: line.node, cells: Vec::new() }).cells.extend(line.cells);
    }
    joined.values_mut().for_each(|line| line.cells.sort_by_key(column));
    joined.into_values().collect()
}

fn place(survey: &Survey, lines: &[Line]) -> Vec<Row> {
    let nodes = &survey.page.nodes;
    let mut rows = Vec::with_capacity(lines.len());
    // For each column, the cell that reaches down into it and the row at which that ends.
    let mut hanging = Vec::<(Id, usize)>::new();
    for (index, line) in lines.iter().enumerate() {
        let section = nodes[line.node].parent.map_or("", |parent| nodes[parent].tag.as_str());
        if index > 0 && !section.is_empty() && nodes[line.node].tag == "tr" {
            let is_new_section = nodes[lines[index - 1].node].parent != nodes[line.node].parent;
            hanging.retain(|_| !is_new_section);
        }
        while hanging.pop_if(|(_, end)| *end <= index).is_some() {}
        let above = |(cell, end): &(Id, usize)| Slot { cell: (*end > index).then_some(*cell), is_spanned: true };
        let mut slots: Vec<_> = hanging.iter().map(above).collect();
        let mut column = 0;
        for &cell in &line.cells {
            let given = number(&nodes[cell], &["aria-colindex"]).filter(|given| *given <= MAX_SPANNED_WIDTH);
            column = column.max(given.unwrap_or(0).saturating_sub(1));
            while slots.get(column).is_some_and(|slot| slot.cell.is_some()) {
                column += 1;
            }
            let across = number(&nodes[cell], &["colspan", "aria-colspan"]).unwrap_or(1);
            let end = column + across.min(MAX_SPANNED_WIDTH.saturating_sub(column)).max(1);
            let down = number(&nodes[cell], &["rowspan", "aria-rowspan"]).unwrap_or(1);
            let down = if down == 0 { MAX_ROW_SPAN } else { down.min(MAX_ROW_SPAN) };
            slots.resize(slots.len().max(end), Slot::default());
            slots[column..end].fill(Slot { cell: Some(cell), is_spanned: true });
            slots[column].is_spanned = false;
            if down > 1 && end <= MAX_SPANNED_WIDTH {
                hanging.resize(hanging.len().max(end), (0, 0));
                hanging[column..end].fill((cell, index + down));
            }
            column = end;
        }
        let is_header = section == "thead" || is_all_headings(survey, &line.cells);
        rows.push(Row { slots, is_header, is_footer: section == "tfoot" });
    }
    rows
}

/// An empty corner does not count against it.
fn is_all_headings(survey: &Survey, cells: &[Id]) -> bool {
    let heads_column = |cell: &Id| {
        let node = &survey.page.nodes[*cell];
        node.role() == "columnheader" && !node.has("scope", "row")
    };
    let is_label_and_value = cells.len() > 1 && heads_column(&cells[0]) && !cells[1..].iter().any(heads_column);
    cells.iter().any(heads_column)
        && !is_label_and_value
        && cells.iter().all(|cell| heads_column(cell) || survey.size(*cell).text == 0)
}
