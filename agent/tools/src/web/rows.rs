//! A page's table or list, saved to a file without passing through the model.

use std::collections::{HashMap, HashSet};

use deskhand_bridge::Rows;
use deskhand_process::{FileErrorKind, FileOp};
use deskhand_protocol::ToolStatus;
use deskhand_workspace::path;
use deskhand_workspace::text::Text;

use super::report::Report;
use super::{counted, destination, make_dir};
use crate::output::excerpt;
use crate::{Context, Outcome, file_error, write};

const PREVIEW_ROWS: usize = 20;
const SAMPLE_ROWS: usize = 2;
const SHOWN_CELL_BYTES: usize = 200;
const SHOWN_ROW_BYTES: usize = 800;

pub const NOT_MOVED_ON: &str = "Nothing was added: the file already ends with these very rows";

/// A file that rows go to.
#[derive(Clone)]
pub struct Sheet {
    file: String,
    separator: u8,
    append: bool,
}

pub async fn receive(context: Context<'_>, report: &mut Report, sheet: Option<Sheet>) {
    let Some(rows) = report.result.rows.take().filter(|rows| !rows.rows.is_empty()) else {
        if sheet.is_some() && report.result.status == ToolStatus::Ok {
            report.fail("There were no rows, so nothing was saved.".into());
        }
        return;
    };
    let (count, shown) = (rows.rows.len(), if sheet.is_some() { SAMPLE_ROWS } else { PREVIEW_ROWS });
    report.data.extend([&rows.header].into_iter().chain(rows.rows.iter().take(shown)).map(|row| show(row)));
    match sheet {
        Some(sheet) => match sheet.save(context, rows).await {
            Ok(note) => report.notes.push(note),
            Err(cause) => report.fail(cause.text),
        },
        None if count > shown => {
            report.notes.push(format!("These are the first {shown} of {count} rows. Give `path` to save them all."))
        }
        None => report.notes.push(format!("{} in all. Give `path` to save to a file.", counted(count, "row"))),
    }
}

fn show(row: &[String]) -> String {
    let cells: Vec<_> = row.iter().map(|cell| excerpt(cell, SHOWN_CELL_BYTES).replace(['\n', '\r'], " ")).collect();
    excerpt(&cells.join(" | "), SHOWN_ROW_BYTES)
}

impl Sheet {
    pub fn at(context: Context<'_>, given: &str, append: bool) -> Result<Self, Outcome> {
        let file = destination(context, given)?;
        let separator = match path::extension(&file).as_str() {
            "csv" => b',',
            "tsv" => b'\t',
            _ => return Err(Outcome::error("Rows are saved as .csv or .tsv. `office convert` then makes a workbook.")),
        };
        if context.host.workspace().is_private(&file) {
            return Err(Outcome::error(format!("{given} is private. Choose another path.")));
        }
        Ok(Self { file, separator, append })
    }

    pub fn appending(self) -> Self {
        Self { append: true, ..self }
    }

    /// Gives what happened, in words that hold none of the site's.
    pub async fn save(&self, context: Context<'_>, page: Rows) -> Result<String, Outcome> {
        let (workspace, shown) = (context.host.workspace(), path::display(&self.file));
        let old = match workspace.read(context.actor, &self.file).await {
            Ok(bytes) => Some(bytes),
            Err(error) if error.kind == FileErrorKind::NotFound => None,
            Err(error) => return Err(file_error(&self.file)(error)),
        };
        let kept = old.as_deref().filter(|_| self.append).unwrap_or_default();
        let unreadable =
            || Outcome::error(format!("{shown} is not a table, so nothing was added. Choose another path."));
        let text = Text::decode(kept).ok_or_else(unreadable)?;
        let mut table = self.parse(&text.content).ok_or_else(unreadable)?;
        let (before, remarks) = (table.rows.len(), add(&mut table, page).map_err(Outcome::error)?);
        let content = self.print(&table, text.content.contains("\r\n")).ok_or_else(unreadable)?;
        let bytes = match (kept.is_ascii(), content.is_ascii()) {
            // Without the mark Excel assumes the system's code page.
            (true, false) => format!("\u{FEFF}{content}").into_bytes(),
            _ => write::encode(&text, &content, shown)?,
        };
        let change = match bytes.strip_prefix(kept).filter(|_| !kept.is_empty()) {
            Some(rest) => FileOp::Append(self.file.clone(), rest.into()),
            None => FileOp::Write(self.file.clone(), bytes),
        };
        make_dir(context, path::parent(&self.file)).await?;
        workspace.file(context.actor, change).await.map_err(file_error(&self.file))?;
        let (added, all) = (counted(table.rows.len() - before, "row"), table.rows.len());
        Ok(match (self.append, old.is_some()) {
            (true, _) => format!("Added {added} to {shown}, which now has {all}.{remarks}"),
            (false, true) => format!("Saved {added} to {shown}, in place of what it held. `append` adds to a file."),
            (false, false) => format!("Saved {added} to {shown}."),
        })
    }

    fn parse(&self, text: &str) -> Option<Rows> {
        let mut reader =
            csv::ReaderBuilder::new().delimiter(self.separator).flexible(true).from_reader(text.as_bytes());
        let cells = |record: &csv::StringRecord| record.iter().map(String::from).collect::<Vec<_>>();
        let header = cells(reader.headers().ok()?);
        let row =
            |record: csv::Result<_>| record.ok().map(|record| cells(&record)).filter(|row| row.len() <= header.len());
        Some(Rows { rows: reader.records().map(row).collect::<Option<_>>()?, header })
    }

    fn print(&self, table: &Rows, is_crlf: bool) -> Option<String> {
        let end = if is_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let mut writer = csv::WriterBuilder::new().delimiter(self.separator).terminator(end).from_writer(Vec::new());
        [&table.header].into_iter().chain(&table.rows).try_for_each(|row| writer.write_record(row)).ok()?;
        String::from_utf8(writer.into_inner().ok()?).ok()
    }
}

/// Adds a page's rows by the names of their columns. Gives remarks, each after a space.
fn add(table: &mut Rows, page: Rows) -> Result<String, String> {
    let (width, had) = (table.header.len(), table.rows.len());
    let known: HashMap<_, _> = column_keys(&table.header).into_iter().zip(0..).collect();
    let mut columns = Vec::new();
    for (key, name) in column_keys(&page.header).iter().zip(page.header) {
        columns.push(known.get(key).copied().unwrap_or_else(|| {
            table.header.push(inert(name));
            table.header.len() - 1
        }));
    }
    let new_columns = table.header.len() - width;
    if width > 0 && new_columns == columns.len() {
        return Err(
            "Nothing was added: these rows share no column with the file. Pick the right table with `part` or `find`."
                .into(),
        );
    }
    table.rows.iter_mut().for_each(|row| row.resize(table.header.len(), String::new()));
    let arrange = |cells: Vec<String>| {
        let mut row = vec![String::new(); table.header.len()];
        columns.iter().zip(cells).for_each(|(column, cell)| row[*column] = inert(cell));
        row
    };
    let mut rows: Vec<_> = page.rows.into_iter().map(arrange).collect();
    if table.rows.ends_with(&rows) {
        return Err(format!(
            "{NOT_MOVED_ON}, so the list has not moved on. It has {}. \
             Go to the next page, or stop if this is the last.",
            counted(had, "row")
        ));
    }
    let mut remarks = String::new();
    // A list that grows as it is scrolled still shows the rows that it had.
    if had > 1 && rows.starts_with(&table.rows) {
        rows.drain(..had);
        remarks += " The page began with all the rows of the file, which were not added again.";
    } else if let Some(overlap) = (2..rows.len()).rfind(|count| table.rows.ends_with(&rows[..*count])) {
        // One that draws only what is in view still shows some of them.
        rows.drain(..overlap);
        remarks += &format!(" The page began with the file's last {overlap} rows, which were not added again.");
    }
    let earlier: HashSet<_> = table.rows.iter().collect();
    if let repeats @ 1.. = rows.iter().filter(|row| earlier.contains(row)).count() {
        remarks += &format!(" The file already had {repeats} of the added rows, so check for repeats.");
    }
    if width > 0 && new_columns > 0 {
        remarks += &format!(" It gained {}.", counted(new_columns, "column"));
    }
    table.rows.append(&mut rows);
    Ok(remarks)
}

/// Each name, and how many columns have had it so far.
fn column_keys(header: &[String]) -> Vec<(String, usize)> {
    let mut counts = HashMap::new();
    let key = |name: &String| {
        let name = name.trim().to_lowercase();
        (name.clone(), *counts.entry(name).and_modify(|count| *count += 1).or_insert(1))
    };
    header.iter().map(key).collect()
}

/// A spreadsheet that opens the file runs a cell that starts like a formula, unless a space comes first.
fn inert(cell: String) -> String {
    let start = cell.trim_start_matches(['\t', '\r', '\n']);
    let is_formula =
        start.starts_with(['=', '@']) || start.starts_with(['+', '-']) && cell.contains(char::is_alphabetic);
    if is_formula { format!(" {start}") } else { cell }
}
