//! Decides which layout a slide takes, and which of its content goes where.

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::{count, quoted};
use unicode_width::UnicodeWidthStr;

use super::layouts::{Layout, Layouts};
use super::slot::Slot;
use crate::geometry::Rect;
use crate::outline::{Draft, Figure, Item, Kind};
use crate::text::{Marker, plain};

/// A paragraph up to this long goes over or under a figure, and not beside it.
const LONGEST_CAPTION: usize = 170;
const MOST_COLUMNS: usize = 4;
/// A table with more columns than this needs the slide's whole width.
const WIDEST_SIDE_TABLE: usize = 4;

pub struct Plan<'a> {
    pub layout: &'a Layout,
    pub title: Slot,
    pub columns: Vec<(Slot, Vec<Item>)>,
}

pub fn plan<'a>(draft: &Draft, layouts: &'a Layouts, page: Rect) -> Result<Plan<'a>> {
    let mut columns: Vec<Vec<Item>> = draft.columns.iter().filter(|column| !column.is_empty()).cloned().collect();
    let named = draft.layout.as_deref().map(|name| layouts.named(name)).transpose()?;
    if let [only] = &columns[..]
        && named.is_none_or(|layout| layout.slots.len() != 1)
    {
        columns = if named.is_some_and(|layout| layout.slots.len() > 1) { apart(only) } else { arrange(only) };
    }
    let layout = named.unwrap_or_else(|| layouts.choose(draft.kind, columns.len()));
    let title = match &layout.title {
        Some(title) => title.clone(),
        None => {
            let rect = Rect::new(page.width * 0.05, page.height * 0.04, page.width * 0.9, page.height * 0.15);
            Slot::styled_as("title", rect, &layout.design)?
        }
    };
    let mut slots = match draft.kind {
        _ if named.is_some() && !layout.slots.is_empty() => matched(layout, &columns)?,
        Kind::Content => layouts.main_slots(layout).into_iter().filter(|slot| slot.holds_text()).cloned().collect(),
        Kind::Cover | Kind::Section => {
            let texts = layout.slots.iter().filter(|slot| slot.holds_text());
            texts.min_by_key(|slot| (slot.kind != "subTitle", -slot.rect.area() as i64)).cloned().into_iter().collect()
        }
    };
    if slots.is_empty() {
        let top = (title.rect.bottom() + page.height * 0.04).min(page.height * 0.75);
        let rect = Rect { y: top, height: page.height * 0.9 - top, ..title.rect };
        slots.push(Slot::styled_as("body", rect, &layout.design)?);
    }
    if slots.len() < columns.len() {
        slots = divide(&slots[0], columns.len(), page)?;
    }
    Ok(Plan { layout, title, columns: slots.into_iter().zip(columns).collect() })
}

fn is_figure(item: &Item) -> bool {
    matches!(item, Item::Figure(_))
}

/// Puts a figure beside the rest, or two figures side by side.
fn arrange(items: &[Item]) -> Vec<Vec<Item>> {
    let (figures, rest): (Vec<Item>, Vec<Item>) = items.iter().cloned().partition(is_figure);
    let is_caption = match &rest[..] {
        [] => true,
        [Item::Text(text)] => text.marker == Marker::None && plain(&text.runs).width() <= LONGEST_CAPTION,
        _ => false,
    };
    let is_wide =
        rest.iter().any(|item| matches!(item, Item::Table(table) if table.alignments.len() > WIDEST_SIDE_TABLE));
    match figures.len() {
        1 if !is_caption && !is_wide && is_figure(&items[0]) => vec![figures, rest],
        1 if !is_caption && !is_wide => vec![rest, figures],
        2.. if rest.is_empty() => (0..2).map(|side| figures.iter().skip(side).step_by(2).cloned().collect()).collect(),
        _ => vec![items.to_vec()],
    }
}

/// Each table, figure and stretch of text on its own.
fn apart(items: &[Item]) -> Vec<Vec<Item>> {
    items.chunk_by(|one, next| matches!((one, next), (Item::Text(_), Item::Text(_)))).map(<[Item]>::to_vec).collect()
}

/// A placeholder of a layout that was asked for by name, for each column.
fn matched(layout: &Layout, columns: &[Vec<Item>]) -> Result<Vec<Slot>> {
    let mut free = layout.slots.clone();
    let mut take = |is_wanted: &dyn Fn(&Slot) -> bool| free.iter().position(is_wanted).map(|at| free.remove(at));
    let dedicated = |column: &Vec<Item>| match &column[..] {
        [Item::Figure(Figure::Picture { .. })] => &["pic", "clipArt"][..],
        [Item::Figure(Figure::Chart(_))] => &["chart"],
        [Item::Table(_)] => &["tbl"],
        _ => &[],
    };
    let mut slots: Vec<Option<Slot>> =
        columns.iter().map(|column| take(&|slot| dedicated(column).contains(&slot.kind.as_str()))).collect();
    free.retain(Slot::holds_text);
    // With placeholders to spare, the small ones are captions and stay out.
    while free.len() > slots.iter().filter(|slot| slot.is_none()).count() {
        let smallest = (0..free.len()).rev().min_by_key(|&index| free[index].rect.area() as i64).unwrap_or_default();
        free.remove(smallest);
    }
    for (slot, column) in slots.iter_mut().zip(columns).filter(|(slot, _)| slot.is_none()) {
        let wanted = if dedicated(column).is_empty() { "body" } else { "obj" };
        let is_mixed = columns.iter().any(|other| dedicated(other).is_empty() != dedicated(column).is_empty());
        let at = free.iter().position(|slot| is_mixed && columns.len() == 2 && slot.kind == wanted).unwrap_or(0);
        *slot = (at < free.len()).then(|| free.remove(at));
    }
    slots.into_iter().collect::<Option<_>>().ok_or_else(|| {
        let (name, parts) = (quoted(layout.design.name()), count(columns.len(), "part"));
        let next_step = "See its placeholders with `office inspect`, or name no layout";
        Error::new(format!("the layout {name} has no placeholders that suit the slide's {parts}"), next_step)
    })
}

fn divide(slot: &Slot, columns: usize, page: Rect) -> Result<Vec<Slot>> {
    if columns > MOST_COLUMNS {
        return Err(Error::new(format!("it has {columns} columns"), format!("Use at most {MOST_COLUMNS}, or a table")));
    }
    let gap = page.width * 0.035;
    let width = (slot.rect.width + gap) / columns as f64 - gap;
    let column = |index: usize| {
        let mut column = slot.clone();
        column.rect = Rect { x: slot.rect.x + (width + gap) * index as f64, width, ..slot.rect };
        column
    };
    Ok((0..columns).map(column).collect())
}
