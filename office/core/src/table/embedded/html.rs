//! The tables of an HTML page. End tags are optional there, and exports leave them out.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use crate::error::{Error, Result};
use crate::table::cells::Cells;
use crate::table::{Grid, Number, Origin, Value, check_size, number};
use crate::text::count;

/// As in browsers.
const WIDEST_CELL: u32 = 1000;

pub fn read(text: &str, notes: &mut Vec<String>) -> Result<Vec<Grid>> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut page = Page::default();
    for Ok(token) in Tokenizer::new_with_emitter(text, emitter) {
        match token {
            Token::StartTag(tag) => page.start(&tag)?,
            Token::EndTag(tag) => page.end(&tag.name)?,
            Token::String(text) => page.text(&String::from_utf8_lossy(&text).replace(['\n', '\r', '\t'], " ")),
            _ => {}
        }
    }
    if !page.open.is_empty() {
        notes.push("a table has no end tag, so the file may have been cut short".into());
    }
    while !page.open.is_empty() {
        page.end(b"table")?;
    }
    if page.repeated > 0 {
        notes.push(format!("filled {} with the label of a cell that spans rows", count(page.repeated, "cell")));
    }
    Ok((1..).zip(page.finished).map(|(number, grid)| Grid { name: format!("Table {number}"), ..grid }).collect())
}

#[derive(Default)]
struct Page {
    /// Tables that are laid out inside each other, the innermost last.
    open: Vec<OpenTable>,
    finished: Vec<Grid>,
    is_in_script: bool,
    /// Counts of cells, since a span makes many from few bytes.
    covered: usize,
    repeated: usize,
}

#[derive(Default)]
struct OpenTable {
    cells: Cells,
    row: u32,
    column: u32,
    is_in_row: bool,
    cell: Option<OpenCell>,
    /// For each column, the row at which a cell from above ends, and the label to repeat until then.
    spans: Vec<(u32, Value)>,
}

struct OpenCell {
    text: String,
    columns: u32,
    rows: u32,
    /// Excel gives the unrounded number beside the one that it shows.
    exact: Option<f64>,
}

impl Page {
    fn start(&mut self, tag: &StartTag<()>) -> Result<()> {
        let attribute =
            |name: &str| Some(String::from_utf8_lossy(tag.attributes.get(name.as_bytes())?).trim().to_owned());
        let span = |name| attribute(name).and_then(|span| span.parse::<u32>().ok()).unwrap_or(1).max(1);
        match &tag.name[..] {
            b"table" if self.open.len() >= crate::xml::MAX_DEPTH => {
                return Err(Error::damaged("its tables are nested too deeply"));
            }
            b"table" => self.open.push(OpenTable::default()),
            b"script" | b"style" => self.is_in_script = true,
            b"tr" => {
                self.end_row()?;
                self.open.last_mut().into_iter().for_each(|table| table.is_in_row = true);
            }
            b"td" | b"th" => {
                self.end_cell()?;
                let exact =
                    attribute("x:num").and_then(|exact| exact.parse().ok()).filter(|exact: &f64| exact.is_finite());
                let cell = OpenCell {
                    text: String::new(),
                    columns: span("colspan").min(WIDEST_CELL),
                    rows: span("rowspan"),
                    exact,
                };
                if let Some(table) = self.open.last_mut() {
                    (table.cell, table.is_in_row) = (Some(cell), true);
                }
            }
            b"br" | b"p" | b"div" | b"li" => self.text("\n"),
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, name: &[u8]) -> Result<()> {
        match name {
            b"script" | b"style" => self.is_in_script = false,
            b"td" | b"th" => self.end_cell()?,
            b"tr" => self.end_row()?,
            b"table" => {
                self.end_row()?;
                let grid = self.open.pop().map(|table| Grid { origin: Origin::Text, ..table.cells.into_grid() });
                self.finished.extend(grid.filter(|grid| !grid.rows.is_empty()));
            }
            _ => {}
        }
        Ok(())
    }

    fn text(&mut self, text: &str) {
        if let Some(cell) = self.open.last_mut().and_then(|table| table.cell.as_mut()).filter(|_| !self.is_in_script) {
            cell.text.push_str(text);
        }
    }

    fn end_cell(&mut self) -> Result<()> {
        let Some(table) = self.open.last_mut() else { return Ok(()) };
        let Some(cell) = table.cell.take() else { return Ok(()) };
        while table.spans.get(table.column as usize).is_some_and(|(end, _)| *end > table.row) {
            table.column += 1;
        }
        let (value, first) = (cell.value(), table.column as usize);
        table.column += cell.columns;
        self.covered += cell.columns as usize;
        check_size(self.covered, 0)?;
        if cell.rows > 1 {
            // Repeated, an amount would count twice.
            let label = if value.looks_like_number() { Value::Empty } else { value.clone() };
            table.spans.resize(table.spans.len().max(table.column as usize), (0, Value::Empty));
            table.spans[first..table.column as usize].fill((table.row.saturating_add(cell.rows), Value::Empty));
            table.spans[first].1 = label;
        }
        table.cells.put((table.row, first as u32), value)
    }

    fn end_row(&mut self) -> Result<()> {
        self.end_cell()?;
        let Some(table) = self.open.last_mut().filter(|table| table.is_in_row) else { return Ok(()) };
        self.covered += table.spans.len();
        check_size(self.covered, 0)?;
        let row = table.cells.row(table.row);
        // A name must not be repeated into the lower row of a header, which comes early or has no figures.
        let has_figures = table.row > 1 && row.iter().any(Value::is_figure);
        let is_free = |column: usize| row.get(column).is_none_or(Value::is_empty);
        let spanned =
            table.spans.iter().enumerate().filter(|&(column, (end, label))| {
                has_figures && *end > table.row && !label.is_empty() && is_free(column)
            });
        for (column, (_, label)) in spanned.collect::<Vec<_>>() {
            table.cells.put((table.row, column as u32), label.clone())?;
            self.repeated += 1;
        }
        (table.row, table.column, table.is_in_row) = (table.row + 1, 0, false);
        Ok(())
    }
}

impl OpenCell {
    fn value(&self) -> Value {
        let lines = self.text.lines().map(|line| line.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
        let value = Value::from_text(&lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"));
        // A date or a padded code has a number behind it too, but means what it shows.
        let is_padded = |text: &&str| text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit());
        let shown = value
            .text()
            .filter(|text| !is_padded(text))
            .and_then(number::read)
            .and_then(|[point, comma]| point.or(comma));
        match (self.exact, shown) {
            (Some(exact), Some(shown)) => Value::Number(Number { unit: shown.unit, ..Number::plain(exact) }),
            _ => value,
        }
    }
}
