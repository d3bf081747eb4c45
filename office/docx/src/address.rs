//! The numbers of paragraphs, tables and rows, which `inspect` prints and `edit` takes.
//!
//! They are written on the elements, so they stay put while a batch of operations inserts and deletes.

use deskhand_office_core::dom::{Element, Node};
use deskhand_office_core::error::Result;

use crate::markup::{Markup, shown};
use crate::word::{Story, Word};

const NUMBER: &str = "deskhand-number";

/// Where an element is now.
#[derive(Clone)]
pub struct Place {
    pub story: Story,
    pub path: Vec<usize>,
    /// Whether it is in the second copy of a text box. That has the numbers of the first, and is edited with it.
    pub is_copy: bool,
    pub in_text_box: bool,
}

#[derive(Default)]
struct Counts {
    paragraphs: usize,
    tables: usize,
}

pub fn assign(word: &mut Word) -> Result<()> {
    let mut counts = Counts::default();
    word.stories()?.iter().try_for_each(|story| word.part(&story.part).map(|root| count(root, &mut counts, &mut 0)))
}

fn count(parent: &mut Element, counts: &mut Counts, rows: &mut usize) {
    let counter = match parent.kind() {
        _ if is_separator(parent) => return,
        "p" => Some(&mut counts.paragraphs),
        "tbl" => Some(&mut counts.tables),
        "tr" => Some(&mut *rows),
        _ => None,
    };
    if let Some(counter) = counter {
        *counter += 1;
        parent.set(NUMBER, *counter);
    }
    let rows = if parent.kind() == "tbl" { &mut 0 } else { rows };
    let is_copy = |child: &Element| child.local_name() == "Fallback";
    parent.elements_mut().filter(|child| !is_copy(child)).for_each(|child| count(child, counts, rows));
    if parent.elements().any(is_copy) {
        let is_numbered = |found: &Element| matches!(found.kind(), "p" | "tbl" | "tr");
        let numbers: Vec<_> = shown(parent).filter(|found| is_numbered(found)).map(number).collect();
        let mut numbers = numbers.into_iter().flatten();
        for copy in parent.elements_mut().filter(|child| is_copy(child)) {
            copy.visit_mut(&mut |found| {
                if let Some(number) = is_numbered(found).then(|| numbers.next()).flatten() {
                    found.set(NUMBER, number);
                }
            });
        }
    }
}

/// The rule above the footnotes is kept as a note.
pub fn is_separator(note: &Element) -> bool {
    matches!(note.kind(), "footnote" | "endnote") && !matches!(note.get("type"), None | Some("normal"))
}

/// `None` for what an earlier operation of the batch made.
pub fn number(element: &Element) -> Option<usize> {
    element.get(NUMBER)?.parse().ok()
}

pub fn erase(element: &mut Element) {
    element.unset(NUMBER);
}

/// The elements that are `wanted`, last first: a change to one then leaves the paths of the rest intact.
pub fn find(word: &mut Word, wanted: impl Fn(&Element) -> bool) -> Result<Vec<Place>> {
    fn search(parent: &Element, here: &mut Place, wanted: &dyn Fn(&Element) -> bool, found: &mut Vec<Place>) {
        let outer = (here.is_copy, here.in_text_box);
        here.is_copy |= parent.name.ends_with(":Fallback");
        here.in_text_box |= parent.kind() == "txbxContent";
        found.extend(wanted(parent).then(|| here.clone()));
        for (index, node) in parent.children.iter().enumerate() {
            if let Node::Element(child) = node
                && !is_separator(child)
            {
                here.path.push(index);
                search(child, here, wanted, found);
                here.path.pop();
            }
        }
        (here.is_copy, here.in_text_box) = outer;
    }
    let mut found = Vec::new();
    for story in word.stories()? {
        let root = word.part(&story.part)?;
        search(root, &mut Place { story, path: Vec::new(), is_copy: false, in_text_box: false }, &wanted, &mut found);
    }
    found.reverse();
    Ok(found)
}

impl Place {
    pub fn element<'a>(&self, word: &'a mut Word) -> Result<&'a mut Element> {
        Ok(crate::markup::follow(word.part(&self.story.part)?, &self.path))
    }

    /// The parent, and this element's index in it.
    pub fn slot<'a>(&self, word: &'a mut Word) -> Result<(&'a mut Element, usize)> {
        let (index, parent) = self.path.split_last().unwrap_or((&0, &[]));
        Ok((crate::markup::follow(word.part(&self.story.part)?, parent), *index))
    }
}
