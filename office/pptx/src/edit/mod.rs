//! The operations of `office edit`.

mod fill;
mod replace;

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::{count, listed, quoted};
use serde::Deserialize;
use serde_json::Value;

use crate::compose::{Manuscript, compose};
use crate::deck::{Deck, Design, Placeholder, Shape, declare_prefixes, shapes_of, text_of};
use crate::text::{Doubt, Languages};

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum Operation {
    Replace {
        #[serde(alias = "old")]
        find: String,
        #[serde(alias = "new", alias = "replace")]
        with: String,
        slide: Option<usize>,
    },
    SetText {
        slide: usize,
        shape: Value,
        text: String,
    },
    SetCell {
        slide: usize,
        shape: Option<Value>,
        row: usize,
        column: usize,
        text: Value,
    },
    SetNotes {
        slide: usize,
        text: String,
    },
    AddSlides {
        markdown: String,
        after: Option<usize>,
    },
    MoveSlide {
        slide: usize,
        to: usize,
    },
    DeleteSlide {
        slide: usize,
    },
}

/// Returns a line that says what was done. `manuscript` is the Markdown of `add_slides`, with its pictures loaded.
pub fn apply(
    deck: &mut Deck,
    operation: &Operation,
    manuscript: Option<Manuscript>,
    notes: &mut Vec<String>,
) -> Result<String> {
    match operation {
        Operation::Replace { find, with, slide } => replace_all(deck, find, with, *slide),
        Operation::SetText { slide, shape, text } => {
            let part = deck.slide(*slide)?;
            rewrite(deck, &part, text, |root, design, languages| set_text(root, design, shape, text, languages))?;
            Ok(format!("set the text of {shape} on slide {slide}"))
        }
        Operation::SetCell { slide, shape, row, column, text } => {
            let (part, text) = (deck.slide(*slide)?, spelled(text));
            rewrite(deck, &part, &text, |root, design, languages| {
                set_cell(root, design, shape.as_ref(), (*row, *column), &text, languages)
            })?;
            Ok(format!("set row {row}, column {column} on slide {slide}"))
        }
        Operation::SetNotes { slide, text } => {
            let part = deck.slide(*slide)?;
            let languages = deck.design_of(&part)?.languages(text, None);
            deck.set_notes(&part, text, &languages).map(|()| format!("set the notes of slide {slide}"))
        }
        Operation::AddSlides { after, .. } => {
            let (before, index) = (deck.slides.len(), after.unwrap_or(deck.slides.len()));
            if index > 0 {
                deck.slide(index)?;
            }
            manuscript.into_iter().try_for_each(|manuscript| compose(deck, manuscript, index, None, notes))?;
            Ok(format!("added {}, from slide {}", count(deck.slides.len() - before, "slide"), index + 1))
        }
        Operation::MoveSlide { slide, to } => {
            deck.slide(*slide).and(deck.slide(*to))?;
            deck.move_slide(slide - 1, to - 1).map(|()| format!("moved slide {slide} to {to}"))
        }
        Operation::DeleteSlide { slide } => {
            let part = deck.slide(*slide)?;
            let start = quoted(&text_of(&deck.editor.xml(&part)?));
            deck.delete_slides(slide - 1..*slide).map(|()| format!("deleted slide {slide}, {start}"))
        }
    }
}

/// Ids and cell values may come as numbers.
fn spelled(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

fn id_of(shape: &Element) -> Option<&str> {
    shape.elements().next()?.child("cNvPr")?.get("id")
}

/// Changes a slide, and refits each shape whose text changed. `sample` is the new text.
fn rewrite<T>(
    deck: &mut Deck,
    part: &str,
    sample: &str,
    change: impl FnOnce(&mut Element, &Design, &Languages) -> Result<T>,
) -> Result<T> {
    let (before, design) = (deck.editor.xml(part)?, deck.design_of(part)?);
    let mut root = before.clone();
    let result = change(&mut root, &design, &design.languages(&(text_of(&before) + sample), None))?;
    if root != before {
        let old = shapes_of(&before, &design);
        root.visit_mut(&mut |shape| {
            if shape.local_name() == "sp"
                && !old.iter().any(|old| old.element == shape)
                && let Some(rect) = old.iter().find(|old| Some(old.id()) == id_of(shape)).and_then(|old| old.rect)
            {
                fill::refit(shape, rect, &design);
            }
        });
        declare_prefixes(&mut root);
        deck.relate_links(part, &mut root)?;
        deck.editor.put(part, root.to_part());
    }
    Ok(result)
}

fn replace_all(deck: &mut Deck, find: &str, with: &str, slide: Option<usize>) -> Result<String> {
    if find.is_empty() || find.contains('\0') {
        return Err(Error::new("there is no text to find", "Give it in \"find\""));
    }
    let (mut total, mut changed) = (0, Vec::new());
    for number in slide.map_or(1..=deck.slides.len(), |number| number..=number) {
        let part = deck.slide(number)?;
        let mut found =
            rewrite(deck, &part, with, |root, _, languages| Ok(replace::replace(root, find, with, languages)))?;
        if let Some(notes) = deck.editor.related(&part, "notesSlide")? {
            let languages = deck.design_of(&part)?.languages(with, None);
            found += deck.editor.change(&notes, |root| replace::replace(root, find, with, &languages))?;
        }
        total += found;
        changed.extend((found > 0).then_some(number));
    }
    if total == 0 {
        let next_step =
            "Copy it from one paragraph of `office read`, without Markdown. Charts and diagrams are not searched";
        return Err(Error::new(format!("{} was not found", quoted(find)), next_step));
    }
    Ok(format!("replaced {} {}, on slide {}", quoted(find), count(total, "time"), listed(changed, 20)))
}

/// The one shape among `candidates` that has this id or name. `title` finds the title whatever its name.
fn pick(candidates: Vec<Shape>, wanted: Option<&Value>, noun: &str) -> Result<Element> {
    let wanted = wanted.map(spelled);
    let is_title = |shape: &Shape| Placeholder::of(shape.element).is_some_and(|it| it.family() == "title");
    let is_wanted = |shape: &&Shape| {
        wanted.as_ref().is_none_or(|wanted| {
            shape.id() == wanted || shape.name().eq_ignore_ascii_case(wanted) || (wanted == "title" && is_title(shape))
        })
    };
    let cause = match candidates.iter().filter(is_wanted).collect::<Vec<_>>()[..] {
        [only] => return Ok(only.element.clone()),
        [] => format!("the slide has no such {noun}"),
        _ => format!("more than one {noun} on the slide could be meant"),
    };
    let all = listed(candidates.iter().map(|shape| format!("{} {}", shape.id(), quoted(shape.name()))), 30);
    let next_step =
        if all.is_empty() { "See `office inspect`".into() } else { format!("Give \"shape\" the id of one of {all}") };
    Err(Error::new(cause, next_step))
}

fn swap(root: &mut Element, old: &Element, new: Element) {
    let mut new = Some(new);
    root.visit_mut(&mut |element| {
        if let Some(new) = new.take_if(|_| element == old) {
            *element = new;
        }
    });
}

fn set_text(root: &mut Element, design: &Design, wanted: &Value, text: &str, languages: &Languages) -> Result<()> {
    let candidates = shapes_of(root, design).into_iter().filter(|shape| shape.element.local_name() == "sp");
    let old = pick(candidates.collect(), Some(wanted), "text shape")?;
    let mut shape = old.clone();
    if shape.child("txBody").is_none() {
        let mut body = deskhand_office_core::editor::sibling(&shape, "txBody");
        body.push(Element::new("a:bodyPr"));
        shape.insert_in_order(body, &["nvSpPr", "spPr", "style", "txBody", "extLst"]);
    }
    if let Some(body) = shape.child_mut("txBody") {
        fill::fill(body, text, &design.frame(&old, Doubt::Large), languages);
    }
    swap(root, &old, shape);
    Ok(())
}

fn set_cell(
    root: &mut Element,
    design: &Design,
    wanted: Option<&Value>,
    (row, column): (usize, usize),
    text: &str,
    languages: &Languages,
) -> Result<()> {
    fn nth<'a>(parent: &'a mut Element, name: &str, number: usize) -> Option<&'a mut Element> {
        parent.elements_mut().filter(|child| child.local_name() == name).nth(number.checked_sub(1)?)
    }
    let candidates = shapes_of(root, design).into_iter().filter(|shape| shape.table().is_some());
    let old = pick(candidates.collect(), wanted, "table")?;
    let mut shape = old.clone();
    let path = [("graphic", 1), ("graphicData", 1), ("tbl", 1), ("tr", row), ("tc", column)];
    let cell =
        path.into_iter().try_fold(&mut shape, |parent, (name, number)| nth(parent, name, number)).ok_or_else(|| {
            let next_step = "Count from 1, header included. `office inspect` shows its size";
            Error::new(format!("the table has no row {row}, column {column}"), next_step)
        })?;
    if ["hMerge", "vMerge"].iter().any(|name| matches!(cell.get(name), Some("1" | "true"))) {
        return Err(Error::new("that cell is hidden under a merged one", "Set the top left cell of the merged range"));
    }
    if cell.child("txBody").is_none() {
        cell.insert_in_order(Element::parse("<a:txBody><a:bodyPr/></a:txBody>")?, &["txBody", "tcPr", "extLst"]);
    }
    if let Some(body) = cell.child_mut("txBody") {
        fill::fill(body, text, &design.frame(&Element::default(), Doubt::Large), languages);
    }
    swap(root, &old, shape);
    Ok(())
}
