//! Sheets that were added, removed, renamed or changed.

mod cells;
mod read;

use deskhand_office_core::error::Result;
use deskhand_office_core::workbook::WorkbookFormat;
use deskhand_protocol::{Comparison, Fate, Message, Section};

use crate::conclude;
use read::{Book, Rows};

pub fn workbooks(old: (&[u8], WorkbookFormat), new: (&[u8], WorkbookFormat)) -> Result<Comparison> {
    let (mut before, mut after) = (Book::open(old)?, Book::open(new)?);
    let (old_sheets, new_sheets) = (before.sheets()?, after.sheets()?);
    let place = |sheets: &[(String, bool)], name: &str| sheets.iter().position(|sheet| sheet.0 == name);
    let mut gone: Vec<usize> =
        (0..old_sheets.len()).filter(|&at| place(&new_sheets, &old_sheets[at].0).is_none()).collect();
    let titled =
        |name: &str, section| Section { title: Some(Message::new("compared-sheet").with("name", name)), ..section };

    let (mut sections, mut order) = (Vec::new(), Vec::new());
    for (name, hidden) in &new_sheets {
        let rows = after.rows(name)?;
        let mut origin = place(&old_sheets, name);
        if origin.is_none() {
            origin = take_renamed(&mut gone, &rows, |at| before.rows(&old_sheets[at].0))?;
        }
        let Some(origin) = origin else {
            sections.push(titled(name, Section { fate: Fate::Added, ..cells::compare(&Rows::new(), &rows) }));
            continue;
        };
        order.push(origin);
        let (old_name, was_hidden) = &old_sheets[origin];
        let mut section = cells::compare(&before.rows(old_name)?, &rows);
        if old_name != name {
            section.notes.insert(0, Message::new("compared-renamed").with("name", old_name));
        }
        if hidden != was_hidden {
            section.notes.push(if *hidden { Message::new("compared-hidden") } else { Message::new("compared-shown") });
        }
        if old_name != name || hidden != was_hidden {
            section.fate = Fate::Edited;
        }
        sections.extend((section.fate != Fate::Same).then(|| titled(name, section)));
    }
    for name in gone.into_iter().map(|at| &old_sheets[at].0) {
        sections
            .push(titled(name, Section { fate: Fate::Removed, ..cells::compare(&before.rows(name)?, &Rows::new()) }));
    }

    let mut notes = Vec::new();
    notes.extend((!order.is_sorted()).then(|| Message::new("compared-sheet-order")));
    notes.extend((before.names() != after.names()).then(|| Message::new("compared-names")));
    conclude(sections, notes, old.0, new.0)
}

/// Takes from `gone` the first sheet that has most of its values in common with `rows`.
fn take_renamed(
    gone: &mut Vec<usize>,
    rows: &Rows,
    mut read: impl FnMut(usize) -> Result<Rows>,
) -> Result<Option<usize>> {
    const MOST_TRIED: usize = 8;
    for at in 0..gone.len().min(MOST_TRIED) {
        if cells::likeness(&read(gone[at])?, rows) > 0.5 {
            return Ok(Some(gone.remove(at)));
        }
    }
    Ok(None)
}
