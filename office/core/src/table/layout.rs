//! Cuts the table out of a grid: its header, its rows, and what is neither.

use std::collections::HashSet;

use super::{Grid, Options, Origin, Purpose, Role, Row, Table, Value, check_size, header, totals};
use crate::error::{Error, Result};
use crate::text::{count, listed, quoted};

/// As in Excel. Settling a column consults the others, so their number has to be bounded.
const MAX_COLUMNS: usize = 16_384;

pub fn cut(grid: Grid, options: &Options, notes: &mut Vec<String>) -> Result<Table> {
    if grid.rows.is_empty() {
        return Err(Error::new("it is empty", "Check the command or export that made it, or leave it out"));
    }
    if grid.width() > MAX_COLUMNS {
        return Err(Error::too_large(format!("{MAX_COLUMNS} columns")));
    }
    let mut layout = Layout { options, notes, line: grid.row_word(), is_text: grid.separator.is_some() };
    if let Some(line) = grid.unclosed_quote {
        layout.misfit(options.lenient, format!("line {line} opens a quote that is never closed"), "keep the quote")?;
    }
    let mut rows = grid.rows;
    let is_records = grid.origin == Origin::Records;
    let (above, header) =
        if is_records { (Vec::new(), Some(rows.remove(0))) } else { layout.take_header(&mut rows)? };
    layout.drop_repeats(&mut rows, &above, header.as_ref());
    if let Some(header) = &header {
        layout.check_one_header(&rows, header)?;
    }
    let gaps = rows.iter().filter(|row| row.follows_gap).map(|row| row.line);
    if gaps.clone().next().is_some() {
        layout.notes.push(format!("skipped the empty rows before {} {}", layout.line, listed(gaps, 5)));
    }
    totals::mark(&mut rows, options, layout.line, layout.notes)?;
    if !is_records {
        mark_remarks(&mut rows, header.as_ref().map_or(0, Row::extent));
    }
    if options.purpose == Purpose::Compute {
        layout.left_out("below the table", rows.iter().filter(|row| row.role == Role::Remark));
        rows.retain(|row| row.role == Role::Data);
    }
    if let Some(header) = header.as_ref().filter(|_| layout.is_text) {
        layout.check_lengths(&rows, header)?;
    }
    let width = rows.iter().chain(&header).map(Row::extent).max().unwrap_or(0);
    check_size(width.saturating_mul(rows.len()), 0)?;
    let header = header.unwrap_or_default();
    let mut columns = header::labels(&header, width);
    let joined = !header.follows_gap && above.last().is_some_and(|groups| header::join_groups(&mut columns, groups));
    if joined {
        layout.notes.push("joined the two header rows into one name for each column".into());
    }
    layout.left_out("above the header", above[..above.len() - usize::from(joined)].iter());
    drop_blank_columns(&mut columns, &mut rows);
    // People leave a corner blank or repeat a name on purpose. Only programs need each to be unique.
    if options.purpose == Purpose::Compute || columns.iter().all(String::is_empty) {
        let made_up = header::make_unique(&mut columns);
        if !made_up.is_empty() {
            let names = listed(made_up.iter().map(|name| quoted(name)), 5);
            layout.notes.push(format!("columns with no name of their own are now called {names}"));
        }
    }
    Ok(Table { columns, rows })
}

struct Layout<'a> {
    options: &'a Options,
    notes: &'a mut Vec<String>,
    line: &'static str,
    is_text: bool,
}

impl Layout<'_> {
    /// Leaves only the body in `rows`. Returns what stood above the header, and the header.
    fn take_header(&mut self, rows: &mut Vec<Row>) -> Result<(Vec<Row>, Option<Row>)> {
        let line = self.line;
        let index = match self.options.header {
            Some(0) => return Ok((Vec::new(), None)),
            Some(number) => rows.iter().position(|row| row.line == number).ok_or_else(|| {
                Error::new(
                    format!("{line} {number} is empty"),
                    format!("Give --header the {line} that names the columns"),
                )
            })?,
            None => header::find(rows),
        };
        let above: Vec<Row> = rows.drain(..index).collect();
        let header = rows.remove(0);
        if self.options.header.is_none() && rows.first().is_some_and(|next| header::looks_like_data(&header, next)) {
            return Err(Error::new(
                format!("{line} {} looks like data, not column names: {}", header.line, header.excerpt()),
                format!("Pass --header 0 if there are no names, or --header N if {line} N holds them"),
            ));
        }
        if self.options.purpose == Purpose::Compute && rows.len() > 1 && header::is_units_row(&rows[0], &rows[1]) {
            self.left_out("as a row of units", [rows.remove(0)].iter());
        }
        Ok((above, Some(header)))
    }

    /// Joined files and paged reports repeat the header, and sometimes the title with it.
    fn drop_repeats(&mut self, rows: &mut Vec<Row>, above: &[Row], header: Option<&Row>) {
        let same_cell = |left: &Value, right: &Value| match (left.text(), right.text()) {
            (Some(left), Some(right)) => left.eq_ignore_ascii_case(right),
            _ => left == right,
        };
        let same = |left: &Row, right: &Row| {
            (0..left.cells.len().max(right.cells.len())).all(|column| same_cell(left.cell(column), right.cell(column)))
        };
        // In a single column, a value may well equal the column's name.
        let Some(header) = header.filter(|header| header.extent() > 1) else { return };
        let is_repeat = |row: &mut Row| same(row, header) || above.iter().take(30).any(|title| same(row, title));
        let repeats: Vec<Row> = rows.extract_if(.., is_repeat).collect();
        self.left_out("as a repeat of the header or title", repeats.iter());
    }

    /// Files joined with cat may not have had their columns in the same order.
    fn check_one_header(&self, rows: &[Row], header: &Row) -> Result<()> {
        let names: HashSet<&str> = header.filled().filter_map(Value::text).collect();
        let is_header = |row: &&Row| {
            row.filled().all(|cell| cell.text().is_some_and(|text| names.contains(text)))
                && row.filled().filter_map(Value::text).collect::<HashSet<_>>() == names
        };
        match rows.iter().find(is_header).filter(|_| names.len() > 1) {
            Some(row) => Err(Error::new(
                format!("{} {} repeats the column names in another order", self.line, row.line),
                "Give each table to `office import` as a file of its own, and they are matched by name",
            )),
            None => Ok(()),
        }
    }

    fn check_lengths(&mut self, rows: &[Row], header: &Row) -> Result<()> {
        let named = header.extent();
        // A last column may lack a name. One row that spills under a trailing separator is another matter.
        let mostly_wider = rows.iter().filter(|row| row.extent() > named).count() * 2 > rows.len();
        let width = if mostly_wider { header.cells.len() } else { named };
        let describe = |misfits: Vec<&Row>| {
            let first = misfits.first()?;
            let others = match &misfits[1..] {
                [] => String::new(),
                others => format!(" (also line {})", listed(others.iter().map(|row| row.line), 5)),
            };
            let fields = count(first.cells.len(), "field");
            Some(format!("line {} has {fields} where the header has {named}: {}{others}", first.line, first.excerpt()))
        };
        if let Some(problem) = describe(rows.iter().filter(|row| row.extent() > width).collect()) {
            self.misfit(self.options.lenient, problem, "keep the extra fields in columns of their own")?;
        }
        let is_short = |row: &&Row| row.role == Role::Data && row.cells.len() < named;
        if let Some(problem) = describe(rows.iter().filter(is_short).collect()) {
            let tolerated = self.options.lenient || self.options.purpose == Purpose::Present;
            self.misfit(tolerated, problem, "leave the last cells empty")?;
        }
        Ok(())
    }

    fn misfit(&mut self, tolerated: bool, problem: String, remedy: &str) -> Result<()> {
        if !tolerated {
            return Err(Error::new(
                problem,
                format!(
                    "Correct it in a copy (a value that holds the separator needs quotes), or pass --lenient to \
                     {remedy}. If the table was misread, pass --separator or --header"
                ),
            ));
        }
        self.notes.push(format!("{problem}; chose to {remedy}"));
        Ok(())
    }

    fn left_out<'a>(&mut self, why: &str, rows: impl Iterator<Item = &'a Row>) {
        let rows = listed(rows.map(|row| format!("{} {} {}", self.line, row.line, row.excerpt())), 4);
        if !rows.is_empty() {
            self.notes.push(format!("left out {why}: {rows}"));
        }
    }
}

/// Marks the lone texts at the end that are set apart from the table in some way.
fn mark_remarks(rows: &mut [Row], width: usize) {
    let is_lone_text = |row: &Row| row.role == Role::Data && row.extent() == 1 && !row.has_figures();
    let Some(last) = rows.iter().rposition(|row| !is_lone_text(row)).filter(|_| width > 1) else { return };
    let mut set_apart = rows[last].role == Role::Total || rows[last].cell(0).looks_like_date();
    for row in &mut rows[last + 1..] {
        let text = row.cell(0).text().unwrap_or_default();
        set_apart |= row.follows_gap || text.starts_with(['#', '*']) || text.contains([':', '：']);
        set_apart |= row.cells.len() == 1 && text.split(' ').count() > 2;
        if set_apart {
            row.role = Role::Remark;
        }
    }
}

fn drop_blank_columns(columns: &mut Vec<String>, rows: &mut [Row]) {
    let used: Vec<bool> = (0..columns.len())
        .map(|column| !columns[column].is_empty() || rows.iter().any(|row| !row.cell(column).is_empty()))
        .collect();
    fn keep<T>(items: &mut Vec<T>, used: &[bool]) {
        let mut used = used.iter();
        items.retain(|_| used.next() == Some(&true));
    }
    keep(columns, &used);
    rows.iter_mut().for_each(|row| keep(&mut row.cells, &used));
}
