//! How values look in their cells, and how wide their columns must be.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use ssfmt::{DateSystem, FormatOptions};
use unicode_width::UnicodeWidthStr;

use crate::address::{Area, Position};
use crate::book::{Book, Markup, Sheet};
use crate::value::{Epoch, Value};

const WIDEST: f64 = 60.0;
/// For the button of a filter, which covers the right end of a header.
const BUTTON: f64 = 2.5;

/// The value as its number format shows it.
pub fn shown(book: &Book, value: &Value, style: u32) -> String {
    let coded = value.number().zip(book.styles.format(style));
    coded.and_then(|(number, code)| formatted(number, &code, book.epoch)).unwrap_or_else(|| value.to_string())
}

/// `None` for what would make the formatter panic.
fn formatted(number: f64, code: &str, epoch: Epoch) -> Option<String> {
    let has_too_many_digits = |section: &str| {
        let decimals = section.split_once('.').map_or(0, |(_, rest)| rest.matches(['0', '#', '?']).count());
        let is_fraction = section.contains('/') && section.matches(['0', '#', '?']).count() > 9;
        decimals > 9 || is_fraction || section.matches('%').count() > 1
    };
    let is_odd_general = !code.starts_with('[') && code.contains(']') && code.to_lowercase().contains("general");
    if number.abs() >= 1e15 || is_odd_general || code.split(';').any(has_too_many_digits) {
        return None;
    }
    let date_system = if epoch == Epoch::From1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
    // 1.005 is held as a hair less, and Excel still rounds it up.
    let number = if number.fract() == 0.0 { number } else { number * (1.0 + 2.0 * f64::EPSILON) };
    ssfmt::format(number, code, &FormatOptions { date_system, ..FormatOptions::default() }).ok()
}

/// For each column, the cell whose number needs the most room, and how much. Such a number shows as #### without it.
pub fn widest_numbers(book: &Book, sheet: &Sheet, areas: &[Area]) -> BTreeMap<u32, (Position, f64)> {
    // Formatting is slow, and of the numbers in one style the greatest or the least is the longest.
    let (mut extremes, merged) = (BTreeMap::new(), merged_starts(sheet));
    for (at, cell) in areas.iter().flat_map(|area| sheet.cells(*area)).filter(|(at, _)| !merged.contains(at)) {
        let Some(number) = cell.value.number() else { continue };
        let [least, greatest] = extremes.entry((at.column, cell.style)).or_insert([(number, at); 2]);
        *least = if number < least.0 { (number, at) } else { *least };
        *greatest = if number > greatest.0 { (number, at) } else { *greatest };
    }
    let mut widest = BTreeMap::new();
    for ((column, style), pair) in extremes {
        let is_turned = |how: &deskhand_office_core::dom::Element| how.parsed("textRotation").unwrap_or(0) != 0;
        if book.styles.alignment(style).is_some_and(|how| how.is_on("shrinkToFit") || is_turned(how)) {
            continue;
        }
        for (number, at) in pair {
            // With no format, decimals are dropped to make room, and a large number gets an exponent.
            let is_general = book.styles.format(style).is_none();
            let text =
                shown(book, &Value::Number(if is_general { number.trunc().clamp(-1e10, 1e10) } else { number }), style);
            let narrow = text.trim().matches([',', '.', ' ', '-', '/', ':', '(', ')']).count();
            let room = (text.trim().width() as f64 - narrow as f64 * 0.45) * book.styles.scale(style);
            let known = widest.entry(column).or_insert((at, room));
            *known = if room > known.1 { (at, room) } else { *known };
        }
    }
    widest
}

fn merged_starts(sheet: &Sheet) -> BTreeSet<Position> {
    sheet.merges().map(Area::start).collect()
}

/// Fits the columns that are new or that were asked for, and widens those in which a changed number no longer fits.
pub fn columns(book: &mut Book) {
    for index in 0..book.sheets.len() {
        let sheet = &book.sheets[index];
        let mut widths = BTreeMap::new();
        for (column, (_, room)) in widest_numbers(book, sheet, &sheet.changes) {
            let is_cramped = sheet.width(column) > 0.0 && sheet.width(column) < room + 0.7;
            widths.extend(is_cramped.then_some((column, room * 1.1 + 2.0)));
        }
        let is_wanted = |column: u32| {
            sheet.unfitted.contains(&column)
                || (sheet.is_new && sheet.column(column).is_none_or(|run| !run.is_on("customWidth")))
        };
        if sheet.is_new || !sheet.unfitted.is_empty() {
            let fitted = contents(book, sheet).into_iter().filter(|(column, _)| is_wanted(*column));
            widths.extend(fitted.map(|(column, room)| (column, (room * 1.1 + 2.0).clamp(10.0, WIDEST))));
        }
        widths.into_iter().for_each(|(column, width)| book.sheets[index].set_width(column, width.ceil().min(255.0)));
    }
}

fn contents(book: &Book, sheet: &Sheet) -> BTreeMap<u32, f64> {
    let mut rooms: BTreeMap<_, _> =
        widest_numbers(book, sheet, &[Area::WHOLE]).into_iter().map(|(column, (_, room))| (column, room)).collect();
    let filters = sheet
        .tables
        .iter()
        .map(|table| &table.root)
        .chain([&sheet.root])
        .filter_map(|root| root.child("autoFilter")?.area("ref"));
    let (buttons, merged): (Vec<_>, _) = (filters.map(|area| area.row(area.top)).collect(), merged_starts(sheet));
    let mut styles = HashMap::new();
    for (at, cell) in sheet.cells(Area::WHOLE) {
        let Value::Text(text) = &cell.value else { continue };
        let wraps = || book.styles.alignment(cell.style).is_some_and(|how| how.is_on("wrapText"));
        let (scale, wraps) = *styles.entry(cell.style).or_insert_with(|| (book.styles.scale(cell.style), wraps()));
        let has_button = buttons.iter().any(|header| header.holds(at.area()));
        // A title or a note is alone in its row, and runs on over the cells beside it.
        let is_alone = || sheet.rows[&at.row].cells.iter().filter(|cell| cell.is_filled()).nth(1).is_none();
        let length = text.lines().map(UnicodeWidthStr::width).max().unwrap_or(0) as f64;
        if merged.contains(&at) || (!has_button && (scale > 1.0 || length > 24.0) && is_alone()) {
            continue;
        }
        let room = length.min(if wraps { 36.0 } else { WIDEST }) * scale + if has_button { BUTTON } else { 0.0 };
        rooms.entry(at.column).and_modify(|known| *known = known.max(room)).or_insert(room);
    }
    rooms
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_format_code_makes_the_formatter_panic() {
        let mut random = fastrand::Rng::with_seed(4);
        let pieces: Vec<_> = r#"0 0000000000 # ? ?????????? . , % ; / E+ e- " \ _ * @ [ ] [h] [ss] [Red] [>5] [$€-407] y m d h s AM/PM 年 General B2 7"#
            .split(' ')
            .collect();
        for _ in 0..30_000 {
            let code: String = (0..random.usize(1..9)).map(|_| *random.choice(&pieces).unwrap()).collect();
            let number = random.choice([0.0, -1.0, 0.999_999_9, 46_023.5, 2.5e9, -9e14, 1e300, 1e-300]).unwrap();
            let _ = super::formatted(number, &code, super::Epoch::From1900);
        }
    }
}
