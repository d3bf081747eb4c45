//! Adding, moving and deleting slides, with everything that refers to them.

use deskhand_office_core::dom::{Element, Node};
use deskhand_office_core::editor::sibling;
use deskhand_office_core::error::{Error, Result};

use super::{Deck, content_type, declare_prefixes, reference};

pub(super) const PRESENTATION_ORDER: [&str; 15] = [
    "sldMasterIdLst",
    "notesMasterIdLst",
    "handoutMasterIdLst",
    "sldIdLst",
    "sldSz",
    "notesSz",
    "smartTags",
    "embeddedFontLst",
    "custShowLst",
    "photoAlbum",
    "custDataLst",
    "kinsoku",
    "defaultTextStyle",
    "modifyVerifier",
    "extLst",
];
const SLIDE_IDS: std::ops::Range<u32> = 256..1 << 31;
const MOST_SLIDES: usize = 1000;

impl Deck<'_> {
    /// Adds an empty part for a slide at `index`, and returns its name.
    pub fn insert_slide(&mut self, index: usize, layout: &str) -> Result<String> {
        if self.slides.len() >= MOST_SLIDES {
            return Err(Error::too_large(format!("{MOST_SLIDES} slides")));
        }
        let part =
            self.editor.add(&format!("{}/slides/slide#.xml", self.folder()), &content_type("slide"), Vec::new())?;
        self.editor.relate(&part, "slideLayout", layout)?;
        let link = self.editor.relate(&self.main, "slide", &part)?;
        self.editor.change(&self.main, |root| {
            declare_prefixes(root);
            let entries = root.descendants().filter(|entry| entry.local_name() == "sldId");
            let taken: Vec<u32> = entries.filter_map(|entry| entry.get("id")?.parse().ok()).collect();
            let next = taken.iter().max().and_then(|last| last.checked_add(1)).filter(|id| SLIDE_IDS.contains(id));
            let id = next.or_else(|| SLIDE_IDS.into_iter().find(|id| !taken.contains(id))).unwrap_or_default();
            put_entry(root, index, sibling(root, "sldId").with("id", id).with("r:id", link));
        })?;
        self.slides.insert(index, part.clone());
        Ok(part)
    }

    pub fn move_slide(&mut self, from: usize, to: usize) -> Result<()> {
        if from == to {
            return Ok(());
        }
        let part = self.slides.remove(from);
        self.slides.insert(to, part);
        self.editor.change(&self.main, |root| take_entry(root, from).into_iter().for_each(|it| put_entry(root, to, it)))
    }

    pub fn delete_slides(&mut self, range: std::ops::Range<usize>) -> Result<()> {
        self.editor.change(&self.main, |root| range.clone().rev().for_each(|index| drop(take_entry(root, index))))?;
        let deleted: Vec<String> = self.slides.drain(range).collect();
        // Links on other slides, custom shows and the outline view would each keep a slide in the file.
        for part in self.editor.names().to_vec().into_iter().filter(|part| !deleted.contains(part)) {
            let links = self.editor.relationships(&part)?;
            let is_notes_of_deleted = part.contains("notesSlide");
            let ids: Vec<_> =
                links.iter().filter(|link| deleted.contains(&link.target)).map(|link| &*link.id).collect();
            if ids.is_empty() || is_notes_of_deleted {
                continue;
            }
            let refers = |child: &Element| reference(child).is_some_and(|id| ids.contains(&id));
            self.editor.change(&part, |root| root.visit_mut(&mut |element| element.remove(refers)))?;
            ids.iter().try_for_each(|id| self.editor.unrelate(&part, id))?;
        }
        Ok(())
    }
}

/// Takes a slide out of the list of slides, and out of its section.
fn take_entry(presentation: &mut Element, index: usize) -> Option<Element> {
    let entry = presentation.child("sldIdLst")?.elements().nth(index)?.clone();
    let is_entry = |other: &Element| other.local_name() == "sldId" && other.get("id") == entry.get("id");
    presentation.visit_mut(&mut |list| list.remove(is_entry));
    Some(entry)
}

/// Puts a slide in the list of slides, and in the section of the slide before it.
fn put_entry(presentation: &mut Element, index: usize, entry: Element) {
    if presentation.child("sldIdLst").is_none() {
        presentation.insert_in_order(sibling(presentation, "sldIdLst"), &PRESENTATION_ORDER);
    }
    let Some(list) = presentation.child_mut("sldIdLst") else { return };
    let before = index.checked_sub(1).and_then(|index| list.elements().nth(index)?.get("id").map(String::from));
    let place = |list: &Element| match &before {
        Some(id) => {
            let is_before = |node: &Node| matches!(node, Node::Element(other) if other.get("id") == Some(id));
            list.children.iter().position(is_before).map(|at| at + 1)
        }
        None => Some(0),
    };
    let mut id = entry.get("id").map(String::from);
    list.children.insert(place(list).unwrap_or(list.children.len()), Node::Element(entry));
    presentation.visit_mut(&mut |section| {
        if section.local_name() == "section"
            && let Some(list) = section.child_mut("sldIdLst")
            && let Some(at) = place(list)
            && let Some(id) = id.take()
        {
            list.children.insert(at, Node::Element(sibling(list, "sldId").with("id", id)));
        }
    });
}
