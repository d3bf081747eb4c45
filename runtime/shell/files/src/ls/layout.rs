//! Laying out the items of one listing.

use deskhand_shell_formats::{mode, time};
use deskhand_shell_kit::Stat;
use unicode_width::UnicodeWidthStr;

use super::{Item, Settings};
use crate::names::{USER, USER_ID};
use crate::stat::inode;
use crate::units::on_disk;

const HALF_A_YEAR_MS: u64 = 31_556_952_000 / 2;
const GAP: usize = 2;

/// Text, and how wide it shows.
type Cell = (String, usize);

pub fn total(items: &[Item], settings: &Settings) -> String {
    let bytes = items.iter().map(|item| on_disk(item.stat.size)).sum();
    let is_shown = settings.format == "long" || settings.options.has("s");
    if is_shown { format!("total {}\n", settings.blocks.show(bytes)) } else { String::new() }
}

pub fn render(items: &[Item], settings: &Settings) -> String {
    let cells = cells(items, settings);
    match settings.format {
        _ if cells.is_empty() => String::new(),
        "vertical" | "across" => in_columns(&cells, settings),
        "commas" => with_commas(&cells, settings.width),
        _ => {
            let end = if settings.options.has("zero") { "\0" } else { "\n" };
            cells.iter().flat_map(|(text, _)| [text, end]).collect()
        }
    }
}

fn cells(items: &[Item], settings: &Settings) -> Vec<Cell> {
    let options = settings.options;
    let mut details = vec![String::new(); items.len()];
    let mut column = |is_aligned: bool, field: &dyn Fn(&Item) -> String| {
        let fields: Vec<_> = items.iter().map(field).collect();
        let width = fields.iter().map(String::len).max().filter(|_| is_aligned).unwrap_or(0);
        details.iter_mut().zip(fields).for_each(|(detail, field)| *detail += &format!("{field:>width$} "));
    };
    if options.has("i") {
        column(settings.format != "commas", &|item| inode(&settings.process.absolute(&item.path)).to_string());
    }
    if options.has("s") {
        column(settings.format != "commas", &|item| settings.blocks.show(on_disk(item.stat.size)));
    }
    if settings.format == "long" {
        column(false, &|item| mode::letters(if item.stat.is_dir { 'd' } else { '-' }, item.stat.mode) + " 1");
        for _ in [options.has("g"), options.has("o") || options.has("G")].iter().filter(|is_left_out| !**is_left_out) {
            column(false, &|_| if options.has("n") { USER_ID } else { USER }.into());
        }
        column(true, &|item| settings.sizes.show(item.stat.size));
        let now_ms = settings.process.machine.host.now_ms();
        column(false, &|item| {
            let is_recent = now_ms.checked_sub(item.stat.modified_ms).is_some_and(|age| age < HALF_A_YEAR_MS);
            let when = time::at_ms(item.stat.modified_ms, settings.now.time_zone());
            time::strftime(settings.time_formats[usize::from(is_recent)], &when)
        });
    }
    let names: Vec<_> = items.iter().map(|item| settings.quoted(&item.name)).collect();
    let aligns_quotes = matches!(settings.format, "long" | "vertical" | "across")
        && matches!(settings.quoting, "shell" | "shell-escape")
        && names.iter().zip(items).any(|(name, item)| *name != item.name);
    let cell = |((item, name), detail): ((&Item, String), String)| {
        let indent = if aligns_quotes && name == item.name { " " } else { "" };
        let mark = match settings.indicators {
            "none" => "",
            _ if item.stat.is_dir => "/",
            "classify" if item.stat.mode & 0o111 != 0 => "*",
            _ => "",
        };
        let width = detail.len() + indent.len() + name.width() + mark.len();
        let name = if settings.is_coloured { coloured(name, item.stat) } else { name };
        ([&detail, indent, &name, mark].concat(), width)
    };
    items.iter().zip(names).zip(details).map(cell).collect()
}

fn coloured(name: String, stat: Stat) -> String {
    match stat {
        Stat { is_dir: true, .. } => format!("\x1b[01;34m{name}\x1b[0m"),
        _ if stat.mode & 0o111 != 0 => format!("\x1b[01;32m{name}\x1b[0m"),
        _ => name,
    }
}

fn with_commas(cells: &[Cell], line_width: usize) -> String {
    let (mut out, mut at) = cells[0].clone();
    for (text, width) in &cells[1..] {
        let fits = at + width + GAP < line_width;
        at = width + if fits { at + GAP } else { 0 };
        out.extend([if fits { ", " } else { ",\n" }, text]);
    }
    out + "\n"
}

fn in_columns(cells: &[Cell], settings: &Settings) -> String {
    let is_across = settings.format == "across";
    let widths = |columns: usize| {
        let (rows, mut widths) = (cells.len().div_ceil(columns), vec![GAP + 1; columns]);
        for (index, (_, width)) in cells.iter().enumerate() {
            let column = if is_across { index % columns } else { index / rows };
            widths[column] = widths[column].max(width + if column + 1 == columns { 0 } else { GAP });
        }
        widths
    };
    let fits = |widths: &Vec<usize>| {
        widths.iter().sum::<usize>() < settings.width || widths.iter().all(|width| *width == GAP + 1)
    };
    let most = cells.len().min(settings.width.div_ceil(GAP + 1));
    let widths = (2..=most).rev().map(widths).find(fits).unwrap_or(vec![0]);
    let (rows, mut out) = (cells.len().div_ceil(widths.len()), String::new());
    for row in 0..rows {
        let (first, step) = if is_across { (row * widths.len(), 1) } else { (row, rows) };
        let (mut at, mut start) = (0, 0);
        for ((text, width), column_width) in cells[first..].iter().step_by(step).zip(&widths) {
            while at < start {
                let is_tab = settings.tab > 0 && start / settings.tab > (at + 1) / settings.tab;
                out.push(if is_tab { '\t' } else { ' ' });
                at += if is_tab { settings.tab - at % settings.tab } else { 1 };
            }
            out += text;
            (at, start) = (start + width, start + column_width);
        }
        out.push('\n');
    }
    out
}
