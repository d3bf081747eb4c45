//! `office inspect`: an overview of a workbook, or the cells of one range.

use deskhand_office_core::cli::{Context, Flags};
use deskhand_office_core::dom::Element;
use deskhand_office_core::error::Result;
use deskhand_office_core::markdown::print;
use deskhand_office_core::package::Package;
use deskhand_office_core::text::{count, listed, quoted};
use deskhand_office_core::workbook::comments;
use ironcalc_base::formatter::lexer::is_likely_date_number_format;
use ironcalc_base::number_format::format_number;

use crate::address::{Area, Position, column_name};
use crate::book::{Book, Markup, Sheet};
use crate::formula::as_shown;
use crate::value::Value;
use crate::{fit, misuse, ops, pivot, workbook};

const MOST_CELLS: usize = 20_000;
const MOST_COMMENTS: usize = 500;
const SAMPLE_COMMENTS: usize = 10;
const SAMPLE_ROWS: usize = 5;
const SAMPLE_COLUMNS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum View {
    /// Numbers in full, whatever their format, and dates as ISO.
    Values,
    Formulas,
    Formatted,
}

pub async fn run(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let (mut flags, mut view) = (Flags::new("inspect", words), View::Values);
    while let Some(option) = flags.next_option()? {
        view = match option.as_str() {
            "--formulas" => View::Formulas,
            "--formatted" => View::Formatted,
            _ => return Err(flags.unknown()),
        };
    }
    let ([path] | [path, _]) = &flags.paths[..] else {
        return Err(misuse("inspect takes a file, and one range at most"));
    };
    let input = workbook(context, path).await?;
    context.about(&input, |notes| {
        let mut book = Book::open(&input.bytes)?;
        let mut package = Package::open(&input.bytes)?;
        let Some(range) = flags.paths.get(1) else {
            return overview(&mut book, &mut package, view).map(String::into_bytes);
        };
        let (sheet, area) = book.locate(range)?;
        let sheet = &book.sheets[sheet];
        let comments = comments_in(&mut package, sheet, area, MOST_COMMENTS)?;
        let comments: String = comments.iter().map(|comment| format!("\n{comment}\n")).collect();
        let Some(filled) = sheet.filled(area) else {
            return Ok(format!("{} is empty\n{comments}", sheet.label(area)).into_bytes());
        };
        let most_rows = MOST_CELLS / filled.width();
        if let Some(row) = filled_rows(sheet, filled).nth(most_rows) {
            notes.push(format!("the rest is not shown; ask for {}", sheet.label(Area { top: row, ..filled })));
        }
        Ok((grid(&book, sheet, filled, most_rows, view) + &comments).into_bytes())
    })
}

fn comments_in(package: &mut Package, sheet: &Sheet, area: Area, most: usize) -> Result<Vec<String>> {
    let all = if sheet.has_cells() { comments(package, &sheet.part)? } else { Vec::new() };
    let mut inside = all.iter().filter(|comment| Area::parse(&comment.cell).is_some_and(|cell| cell.meets(area)));
    let mut lines: Vec<_> = inside.by_ref().take(most).map(ToString::to_string).collect();
    if let more @ 1.. = inside.count() {
        lines.push(format!("{} not shown; inspect a smaller range", count(more, "more comment")));
    }
    Ok(lines)
}

fn filled_rows(sheet: &Sheet, area: Area) -> impl Iterator<Item = u32> {
    sheet
        .rows
        .range(area.top..=area.bottom)
        .map(|(row, _)| *row)
        .filter(move |row| sheet.filled(area.row(*row)).is_some())
}

fn grid(book: &Book, sheet: &Sheet, area: Area, most_rows: usize, view: View) -> String {
    let mut rows =
        vec![[String::new()].into_iter().chain((area.left..=area.right).map(column_name)).collect::<Vec<_>>()];
    for row in filled_rows(sheet, area).take(most_rows) {
        let cells = area.row(row).positions().map(|at| cell(book, sheet, at, view).replace('\n', "<br>"));
        rows.push([row.to_string()].into_iter().chain(cells).collect());
    }
    format!("{}\n", print::table(&rows).trim_end())
}

fn cell(book: &Book, sheet: &Sheet, at: Position, view: View) -> String {
    let Some(cell) = sheet.cell(at) else { return String::new() };
    let is_date = || book.styles.format(cell.style).is_some_and(|format| is_likely_date_number_format(&format));
    let formulas = view == View::Formulas;
    match (&cell.formula, &cell.value) {
        (Some(formula), value) if formulas || *value == Value::Empty => format!("={}", as_shown(&formula.text)),
        (_, Value::Text(text)) if formulas && text.starts_with('=') => format!("'{text}"),
        (_, value @ Value::Number(_)) if view == View::Formatted && book.styles.format(cell.style).is_some() => {
            fit::shown(book, value, cell.style).trim().into()
        }
        (_, Value::Number(serial)) if (1.0..2_900_000.0).contains(serial) && is_date() => {
            let format = if serial.fract() == 0.0 { "yyyy-mm-dd" } else { "yyyy-mm-dd hh:mm:ss" };
            format_number(serial + book.epoch.offset(), format, "en").text
        }
        (_, Value::Number(number)) => Value::Number(format!("{number:.14e}").parse().unwrap_or(*number)).to_string(),
        (_, value) => value.to_string(),
    }
}

fn overview(book: &mut Book, package: &mut Package, view: View) -> Result<String> {
    let (scope, mut sections, mut charts) = (book.scope(), Vec::new(), 0);
    let states: Vec<_> =
        book.root.list("sheets").map(|entry| entry.get("state").is_some_and(|state| state != "visible")).collect();
    for (index, is_hidden) in states.into_iter().enumerate() {
        let mut facts = Vec::new();
        for table in scope.tables.iter().filter(|table| table.sheet == index) {
            let totals = if table.data.bottom < table.area.bottom { " and totals" } else { "" };
            let (rows, columns) =
                (count(table.data.height(), "row"), listed(table.columns.iter().map(|name| quoted(name)), 60));
            facts.push(format!("Table {} at {}, {rows}{totals}: {columns}", table.name, table.area));
        }
        for part in book.charts(index)? {
            charts += 1;
            facts.push(chart(charts, &book.editor.xml(&part)?));
        }
        facts.extend(pivot::all_on(book, index)?.iter().map(pivot::Pivot::description));
        let sheet = &book.sheets[index];
        for (label, name, attribute) in [
            ("Merged", "mergeCell", "ref"),
            ("Conditional formats", "conditionalFormatting", "sqref"),
            ("Validation", "dataValidation", "sqref"),
        ] {
            let ranges = listed(
                sheet.root.descendants().filter(|it| it.local_name() == name).filter_map(|it| it.get(attribute)),
                12,
            );
            facts.extend((!ranges.is_empty()).then(|| format!("{label}: {ranges}")));
        }
        facts.extend(comments_in(package, sheet, Area::WHOLE, SAMPLE_COMMENTS)?);
        let filled = sheet.filled(Area::WHOLE);
        let size = filled.map_or("no cells".into(), |area| {
            format!("{area}, {}, {}", count(area.height(), "row"), count(sheet.formulas().count(), "formula"))
        });
        sections.push(format!("## {}{}: {size}\n", sheet.name, if is_hidden { " (hidden)" } else { "" }));
        sections.extend((!facts.is_empty()).then(|| facts.iter().flat_map(|fact| ["- ", fact, "\n"]).collect()));
        let sample = filled.map(|area| area.start().extended(area.height(), area.width().min(SAMPLE_COLUMNS)));
        sections.extend(sample.map(|area| grid(book, sheet, area, SAMPLE_ROWS, view)));
    }
    let names = scope.names.iter().filter(|name| !name.name.starts_with("_xl"));
    let names: Vec<_> =
        names.take(200).map(|name| format!("- {} = {}\n", name.name, as_shown(&name.formula))).collect();
    sections.extend((!names.is_empty()).then(|| format!("## Defined names\n\n{}", names.concat())));
    Ok(sections.join("\n"))
}

fn chart(number: usize, root: &Element) -> String {
    let kind = root.descendants().find_map(|element| element.local_name().strip_suffix("Chart")).unwrap_or("other");
    let title = ops::chart_title(root).map(|title| format!(" {}", quoted(&title)));
    let values = root
        .descendants()
        .filter(|element| matches!(element.local_name(), "val" | "yVal"))
        .flat_map(Element::descendants);
    let ranges = listed(values.filter(|element| element.local_name() == "f").map(Element::text), 8);
    format!("Chart {number}{} ({kind}) of {ranges}", title.unwrap_or_default())
}
