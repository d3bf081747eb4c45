//! Reads tables and description lists.

use super::columns::{Cell, Column, address};
use super::grid::{Grid, Row, Slot};
use super::{Candidate, Source};
use crate::text::spans::plain;
use crate::text::survey::{Kind, Survey, is_table};
use crate::{Id, tidy};

/// A longer cell is given once, not in every row and column that it spans.
const MAX_REPEATED_LETTERS: u32 = 1000;
const MAX_HEADER_ROWS: usize = 6;
const MAX_NAME_BYTES: usize = 200;
/// A table within more tables or lists than this is read only as part of them.
const MAX_NESTING: usize = 4;
const SORT_MARKS: &str = "▲▼△▽▴▾▵▿↑↓↕⇅⇵⬆⬇⬍⇧⇩⏶⏷\u{fe0f}";

pub fn candidates(survey: &Survey) -> Vec<Candidate> {
    let (mut found, mut open_ends) = (Vec::<Candidate>::new(), Vec::new());
    for (id, node) in survey.page.nodes.iter().enumerate() {
        while open_ends.pop_if(|end| *end <= id).is_some() {}
        if open_ends.len() > MAX_NESTING || !survey.shows(id) {
            continue;
        }
        let candidate = if is_table(node) {
            Grid::of(survey, id).map(|grid| {
                let head = found.pop_if(|last| is_head_of(survey, last, id, &grid));
                table(survey, id, &grid, head)
            })
        } else {
            (node.tag == "dl").then(|| descriptions(survey, id))
        };
        open_ends.extend(candidate.is_some().then_some(node.end));
        found.extend(candidate);
    }
    found
}

/// To keep a header in view, pages put it in a table of its own, often with a spare column over the scroll bar.
fn is_head_of(survey: &Survey, head: &Candidate, body: Id, grid: &Grid) -> bool {
    let end = survey.page.nodes[head.node].end;
    head.source == Source::Headed
        && head.height() == 0
        && (grid.width..=grid.width + 1).contains(&head.columns.len())
        && end <= body
        && survey.size_of(end..body).text == 0
}

fn table(survey: &Survey, node: Id, grid: &Grid, head: Option<Candidate>) -> Candidate {
    let has_any = |row: &&Row| row.slots.iter().filter_map(Slot::own).any(|cell| is_filled(survey, cell));
    let rows: Vec<_> = grid.rows.iter().filter(|row| !row.is_footer).filter(has_any).collect();
    let is_banner = |row: &Row| grid.width > 1 && row.slots.iter().all(|slot| slot.cell == row.slots[0].cell);
    // A title may stand above the header, and the heading of a group below it.
    let titles = rows.iter().take_while(|row| is_banner(row)).count();
    let mut depth = rows[titles..].iter().take_while(|row| row.is_header && !is_banner(row)).count();
    if depth > MAX_HEADER_ROWS || (depth > 1 && titles + depth == rows.len() && !is_in_thead(survey, rows[titles])) {
        // Every cell is a `th`.
        depth = 1;
    } else if depth == 0 && head.is_none() && looks_like_header(survey, &rows[titles..]) {
        depth = 1;
    }
    let start = if depth == 0 { 0 } else { titles + depth };
    let header = &rows[start - depth..start];
    let mut names: Vec<_> = (0..grid.width).map(|column| name(survey, header, column)).collect();
    let is_headed = depth > 0 || head.is_some();
    if let Some(head) = head {
        names = head.columns.into_iter().map(|column| column.name).take(grid.width).collect();
    }
    let labels = |row: &Row| (0..grid.width).map(|column| name(survey, &[row], column)).collect::<Vec<_>>();
    let mut header_labels: Vec<_> = header.iter().map(|row| labels(row)).chain([names.clone()]).collect();
    header_labels.retain(|labels| labels.iter().any(|label| !label.is_empty()));
    let is_repeat = |row: &Row| {
        let is_there = |(column, label): (usize, &String)| name(survey, &[row], column) == *label;
        header_labels.iter().any(|labels| labels.iter().enumerate().all(is_there))
    };
    let body: Vec<_> = rows[start..].iter().copied().filter(|row| !is_repeat(row)).collect();
    let mut columns: Vec<_> = names.into_iter().map(|name| Column { name, cells: Vec::new() }).collect();
    for row in body.iter().filter(|row| !is_banner(row)) {
        columns.iter_mut().zip(&row.slots).for_each(|(column, slot)| column.cells.push(cell(survey, *slot)));
    }
    columns.extend(banner_column(survey, &body, is_banner));
    let banner = rows.first().filter(|_| titles > 0 && depth > 0).and_then(|row| row.slots[0].cell);
    let title = grid.caption.or(banner).map(|id| plain(&survey.spans(id))).unwrap_or_default();
    Candidate { node, title, columns, source: if is_headed { Source::Headed } else { Source::Bare }, likeness: 1.0 }
}

/// A row with one cell across the table is no record. It heads the rows below it, or adds to the one above.
fn banner_column(survey: &Survey, body: &[&Row], is_banner: impl Fn(&Row) -> bool) -> Option<Column> {
    let heads_groups = is_banner(body.first()?) || body.iter().any(|row| is_banner(row) && row.is_header);
    // Alone at the end, it is a pager or a message.
    if !body[..body.len() - 1].iter().any(|row| is_banner(row)) {
        return None;
    }
    let (mut cells, mut group) = (Vec::<Cell>::new(), Slot::default());
    for row in body {
        if !is_banner(row) {
            cells.push(Cell::text(&cell(survey, group).text));
            group.is_spanned = true;
        } else if heads_groups {
            group = row.slots[0];
        } else if let Some(last) = cells.last_mut() {
            last.text += if last.text.is_empty() { "" } else { " " };
            last.text += &cell(survey, row.slots[0]).text;
        }
    }
    Some(Column { name: if heads_groups { "group" } else { "details" }.into(), cells })
}

fn is_filled(survey: &Survey, cell: Id) -> bool {
    survey.size(cell).text > 0 || survey.spans(cell).iter().any(|span| !span.is_blank())
}

fn is_in_thead(survey: &Survey, row: &Row) -> bool {
    let section = row.slots.iter().find_map(Slot::own).and_then(|cell| survey.page.ancestry(cell).nth(2));
    section.is_some_and(|section| survey.page.nodes[section].tag != "tbody")
}

fn cell(survey: &Survey, slot: Slot) -> Cell {
    let Some(id) = slot.cell.filter(|id| !slot.is_spanned || is_small(survey, *id)) else { return Cell::default() };
    let mut cell = Cell::of(survey.page, &survey.spans(id));
    // A link may be no more than an icon.
    let mut links =
        survey.page.subtree(id).filter(|link| survey.styles[*link].link == Some(*link) && survey.shows(*link));
    cell.address = cell.address.or_else(|| links.find_map(|link| address(survey.page, link)));
    cell
}

fn is_small(survey: &Survey, cell: Id) -> bool {
    survey.size(cell).text <= MAX_REPEATED_LETTERS && survey.page.subtree(cell).len() <= 200
}

/// The headings above a column, without what changes as the table is sorted and filtered.
fn name(survey: &Survey, header: &[&Row], column: usize) -> String {
    let mut cells: Vec<_> = header.iter().filter_map(|row| row.slots[column].cell).collect();
    cells.dedup();
    let label = |cell: Id| {
        let spans = survey.spans(cell);
        let text = plain(spans.iter().filter(|span| span.style.kind != Kind::Added));
        let text = tidy(&text.replace(|letter| SORT_MARKS.contains(letter), ""));
        let unseen = spans.iter().filter(|span| !span.is_seen() || span.image.is_some());
        let given = survey.page.nodes[cell].attribute("aria-label").map(String::from);
        if text.is_empty() { tidy(&given.unwrap_or_else(|| unseen.map(|it| it.text.as_str()).collect())) } else { text }
    };
    let labels: Vec<_> =
        cells.into_iter().filter(|cell| survey.size(*cell).text <= MAX_REPEATED_LETTERS).map(label).collect();
    let name = tidy(&labels.join(" "));
    name[..name.floor_char_boundary(MAX_NAME_BYTES)].into()
}

/// Whether a first row of plain cells is in bold, is called a header, or has words where all the others have figures.
fn looks_like_header(survey: &Survey, rows: &[&Row]) -> bool {
    let [first, rest @ ..] = rows else { return false };
    let nodes = &survey.page.nodes;
    let inner = |slot: &Slot| slot.own().map_or(&[][..], |cell| &nodes[survey.page.subtree(cell)]);
    let has_digit = |slot: &Slot| inner(slot).iter().any(|node| node.text.contains(char::is_numeric));
    let is_blank = |slot: &Slot| slot.own().is_none_or(|cell| survey.size(cell).text == 0);
    let is_bold = |row: &Row| {
        row.slots.iter().all(|slot| is_blank(slot) || inner(slot).iter().any(|node| node.is(&["b", "strong"])))
    };
    let row = first.slots.iter().find_map(Slot::own).and_then(|cell| nodes[cell].parent);
    let is_called_header = row.and_then(|row| nodes[row].attribute("class")).is_some_and(|it| it.contains("head"));
    let has_figures =
        |column: usize| !is_blank(&first.slots[column]) && rest.iter().all(|row| has_digit(&row.slots[column]));
    let is_labelled = first
        .slots
        .iter()
        .any(|slot| inner(slot).iter().any(|node| node.tag == "th" || node.text.trim_end().ends_with([':', '：'])));
    let is_wordy = !is_labelled && !first.slots.iter().any(has_digit) && (0..first.slots.len()).any(has_figures);
    !rest.is_empty() && (is_called_header || (is_bold(first) && !is_bold(rest[0])) || is_wordy)
}

fn descriptions(survey: &Survey, list: Id) -> Candidate {
    let nodes = &survey.page.nodes;
    let unwrap = |child: Id| if nodes[child].tag == "div" { survey.elements_in(child).collect() } else { vec![child] };
    let (mut pairs, mut last_side) = (Vec::<[Cell; 2]>::new(), 1);
    for part in survey.elements_in(list).flat_map(unwrap).filter(|part| nodes[*part].is(&["dt", "dd"])) {
        let side = usize::from(nodes[part].tag == "dd");
        if pairs.is_empty() || side < last_side {
            pairs.push(Default::default());
        }
        last_side = side;
        if let Some(pair) = pairs.last_mut() {
            pair[side].add(Cell::of(survey.page, &survey.spans(part)));
        }
    }
    let column = |name: &str, side: usize| Column {
        name: name.into(),
        cells: pairs.iter().map(|pair| pair[side].clone()).collect(),
    };
    let columns = vec![column("term", 0), column("description", 1)];
    Candidate { node: list, title: String::new(), columns, source: Source::Bare, likeness: 1.0 }
}
