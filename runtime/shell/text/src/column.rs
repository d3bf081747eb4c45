//! `column`, as in util-linux.

use deskhand_shell_kit::{Failure, Options, Outcome, Process, text};
use unicode_width::UnicodeWidthChar;

use crate::input::Inputs;
use crate::words::{number, pad, put};

const SPEC: &str = "t|table s|separator= o|output-separator= c|output-width|columns= x|fillrows N|table-columns= \
    l|table-columns-limit= R|table-right= H|table-hide= O|table-order= d|table-noheadings n|table-name= J|json \
    L|keep-empty-lines|table-empty-lines e|table-header-repeat E|table-noextreme= T|table-truncate= W|table-wrap=";
const TAB: usize = 8;

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... [FILE]...\nA table is never cut or wrapped to fit.", SPEC).await?;
    let (mut inputs, mut contents) = (Inputs::new(process, &options.operands), Vec::new());
    while let Some((_, reader)) = inputs.next().await {
        contents.push(readable(&reader.all().await?));
    }
    let is_kept = |line: &&str| options.has("L") || !line.trim_ascii().is_empty();
    let lines: Vec<_> = contents.iter().flat_map(|content| content.split_terminator('\n')).filter(is_kept).collect();
    if options.has("t") || options.has("J") {
        let table = Table::new(&lines, &options)?;
        if options.has("J") {
            table.write_json(process, &options).await?
        } else {
            table.write(process, &options).await?
        }
    } else if options.last_of(&["N", "R", "H", "O", "n", "E", "T", "W"]).is_some() {
        return Err("option --table required for all --table-*".into());
    } else {
        let screen = process.variable("COLUMNS").and_then(|columns| columns.parse().ok()).unwrap_or(80);
        let screen = number(&options, "c", "columns argument")?.unwrap_or(screen);
        fill(&lines, screen, options.has("x"), &mut process.out.buffer());
    }
    Ok(inputs.status)
}

/// Writes bytes that are not UTF-8 as `\xNN`.
fn readable(bytes: &[u8]) -> String {
    let mut readable = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        readable.push_str(chunk.valid());
        readable.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    readable
}

fn width(text: &str) -> usize {
    text.chars().map(|c| c.width().unwrap_or(0)).sum()
}

fn fill(items: &[&str], screen: usize, fills_rows: bool, out: &mut Vec<u8>) {
    let cell = (items.iter().map(|item| width(item)).max().unwrap_or(0) / TAB + 1) * TAB;
    let columns = (screen / cell).max(1);
    let rows = items.len().div_ceil(columns);
    for row in 0..rows {
        let (first, step) = if fills_rows { (row * columns, 1) } else { (row, rows) };
        let mut tabs = 0;
        for item in items[first..].iter().step_by(step).take(columns) {
            out.resize(out.len() + tabs, b'\t');
            out.extend_from_slice(item.as_bytes());
            tabs = cell / TAB - width(item) / TAB;
        }
        out.push(b'\n');
    }
}

struct Table<'a> {
    names: Vec<&'a str>,
    rows: Vec<Vec<&'a str>>,
    shown: Vec<usize>,
    right_aligned: Vec<usize>,
}

impl<'a> Table<'a> {
    fn new(lines: &[&'a str], options: &'a Options) -> Result<Self, Failure> {
        let limit = number(options, "l", "columns limit argument")?.filter(|limit| *limit > 0).unwrap_or(usize::MAX);
        let separators = options.value("s");
        let rows: Vec<_> = lines.iter().map(|line| split(line, separators, limit)).collect();
        let names: Vec<_> = options.value("N").map(|names| names.split(',').collect()).unwrap_or_default();
        let count = rows.iter().map(Vec::len).max().unwrap_or(0).max(names.len());
        let listed = |option| -> Result<Vec<usize>, String> {
            let mut columns = Vec::new();
            for item in options.values(option).flat_map(|list| list.split(',')) {
                let (first, last) = item.split_once('-').unwrap_or((item, item));
                match (first.parse::<usize>(), last.parse::<usize>()) {
                    _ if item == "-" => columns.extend(names.len()..count),
                    _ if item == "-1" => columns.extend(count.checked_sub(1)),
                    (Ok(0), _) => columns.extend(0..count),
                    (Ok(first), Ok(last)) => columns.extend(first - 1..last.min(count)),
                    _ => columns.push(
                        names.iter().position(|name| *name == item).ok_or(format!("undefined column name '{item}'"))?,
                    ),
                }
            }
            Ok(columns)
        };
        let (hidden, leading, right_aligned) = (listed("H")?, listed("O")?, listed("R")?);
        let order = leading.iter().copied().chain((0..count).filter(|column| !leading.contains(column)));
        let shown = order.filter(|column| !hidden.contains(column)).collect();
        Ok(Self { names, rows, shown, right_aligned })
    }

    async fn write(&self, process: &Process, options: &Options) -> Result<(), Failure> {
        let heading = Some(&self.names).filter(|names| !names.is_empty() && !self.rows.is_empty() && !options.has("d"));
        let rows = || heading.into_iter().chain(&self.rows);
        let widest =
            |column: &usize| rows().filter_map(|row| row.get(*column)).map(|cell| width(cell)).max().unwrap_or(0);
        let widths: Vec<_> = self.shown.iter().map(widest).collect();
        let separator = text::encode(options.value("o").unwrap_or("  "));
        for row in rows() {
            for (place, column) in self.shown.iter().enumerate() {
                let (cell, out) = (row.get(*column).copied().unwrap_or_default(), &mut *process.out.buffer());
                let is_last = place + 1 == self.shown.len();
                let gap = widths[place] - width(cell);
                let before = if self.right_aligned.contains(column) && !cell.is_empty() { gap } else { 0 };
                pad(out, before);
                out.extend_from_slice(cell.as_bytes());
                if !is_last {
                    pad(out, gap - before);
                    out.extend_from_slice(&separator);
                }
            }
            process.out.write(b"\n").await?;
        }
        Ok(())
    }

    async fn write_json(&self, process: &Process, options: &Options) -> Result<(), Failure> {
        if self.shown.iter().any(|column| *column >= self.names.len()) {
            return Err("option --table-columns must name every column for --json".into());
        }
        put!(process.out.buffer(), "{{\n   {}: [\n      ", json(&options.value("n").unwrap_or("table").to_lowercase()));
        for (index, row) in self.rows.iter().enumerate() {
            let member = |column: &usize| {
                let value = row.get(*column).filter(|cell| !cell.is_empty()).map_or("null".into(), |cell| json(cell));
                format!("\n         {}: {value}", json(&self.names[*column].to_lowercase()))
            };
            let members = self.shown.iter().map(member).collect::<Vec<_>>().join(",");
            process.out.print(&format!("{}{{{members}\n      }}", if index > 0 { "," } else { "" })).await?;
        }
        process.out.print("\n   ]\n}\n").await
    }
}

fn split<'a>(line: &'a str, separators: Option<&str>, limit: usize) -> Vec<&'a str> {
    if let Some(separators) = separators {
        return line.splitn(limit, |c| separators.contains(c)).collect();
    }
    let (mut cells, mut rest) = (Vec::new(), line.trim_start_matches([' ', '\t']));
    while !rest.is_empty() {
        let (cell, after) = rest.split_once([' ', '\t']).filter(|_| cells.len() + 1 < limit).unwrap_or((rest, ""));
        cells.push(cell);
        rest = after.trim_start_matches([' ', '\t']);
    }
    cells
}

fn json(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | '\t' | '\r' => c.escape_default().to_string(),
        ..' ' => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
