//! Inserts Markdown, dressed like the text around it.

use deskhand_office_core::dom::{Element, Node};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::markdown::{Block, Document};
use deskhand_office_core::text::count;

use super::runs::{main_format, map_runs, overlay};
use super::{Address, Session};
use crate::address::Place;
use crate::markup::{Markup, element, is_revision, text};
use crate::page::Page;
use crate::styles::Styles;
use crate::write::{Images, Surroundings, passage};

/// Marks the blocks that were put after another, so that the next passage for the same place follows them.
pub const FOLLOWS: &str = "deskhand-follows";

impl Session<'_> {
    pub(super) fn insert(
        &mut self,
        mut document: Document,
        images: Images,
        after: Option<&Address>,
        before: Option<&Address>,
        like: Option<&Address>,
    ) -> Result<String> {
        let places = match (after, before) {
            (Some(_), Some(_)) => return Err(Error::new(r#"it has both "after" and "before""#, "Give one")),
            (Some(address), _) | (_, Some(address)) => self.places(address)?,
            (None, None) => vec![self.end_of_body()?],
        };
        let like = like.map(|address| self.paragraphs(address)).transpose()?;
        let like = like.map(|places| places[0].element(&mut self.word).cloned()).transpose()?;
        let page_width = Page::of(self.word.body()?.child("sectPr")).text_width;

        let (parent, index) = places[0].slot(&mut self.word)?;
        let siblings: Vec<_> = parent.elements().collect();
        let styles = &self.pen.styles;
        let item = siblings.get(index).filter(|anchor| styles.is_listed(anchor) && !styles.is_heading(anchor));
        let joined = like.as_ref().or(item.copied()).filter(|model| styles.is_listed(model) && unlist(&mut document));
        let prose = nearest_prose(&siblings, index, styles);
        let body_style = prose.map_or(styles.default_id(), |prose| styles.id_of(prose)).to_owned();
        let model = like.as_ref().or(joined).or(prose).cloned();
        let cell = parent.at(&["tcPr", "tcW"]).filter(|width| width.get("type") == Some("dxa"));
        let width = cell.and_then(|width| width.number("w")).map_or(page_width, |width| width - 220.0);

        let surroundings = Surroundings { part: &places[0].story.part, width, body_style: &body_style };
        let mut blocks = passage(&mut self.word, &document, images, &surroundings)?;
        self.pen.styles = Styles::of(&mut self.word)?;
        for block in &mut blocks {
            model.iter().for_each(|model| dress(block, model, &body_style));
            self.pen.underline(block);
        }
        for place in &places {
            let (parent, index) = place.slot(&mut self.word)?;
            put(parent, index, before.is_none(), blocks.clone());
        }
        let tables = blocks.iter().filter(|block| block.kind() == "tbl").count();
        Ok(format!("inserted {} and {}", count(blocks.len() - tables, "paragraph"), count(tables, "table")))
    }

    fn end_of_body(&mut self) -> Result<Place> {
        let body = self.word.body()?;
        if body.elements().all(|block| block.kind() == "sectPr") {
            body.children.insert(0, Node::Element(element("p")));
        }
        let index = body.children.len() - 1 - usize::from(body.child("sectPr").is_some());
        let mut place = crate::address::find(&mut self.word, |found| found.kind() == "body")?.pop();
        place.iter_mut().for_each(|place| place.path.push(index));
        place.ok_or_else(|| Error::damaged("it has no body"))
    }
}

fn put(parent: &mut Element, anchor: usize, goes_after: bool, mut blocks: Vec<Element>) {
    let mut index = anchor + usize::from(goes_after);
    if goes_after {
        let own = parent
            .elements()
            .nth(anchor)
            .and_then(|anchor| Some(format!("{}{}", anchor.kind(), crate::address::number(anchor)?)));
        if let Some(own) = own {
            index += parent.elements().skip(index).take_while(|block| block.get(FOLLOWS) == Some(&own)).count();
            blocks.iter_mut().for_each(|block| block.set(FOLLOWS, &own));
        }
    }
    // Word joins tables that touch. A passage that ends in a table has a spacer to borrow.
    let follows_table = parent.elements().take(index).last().is_some_and(|block| block.kind() == "tbl");
    if follows_table && blocks.first().is_some_and(|first| first.kind() == "tbl") {
        let mut spacer = blocks[blocks.len() - 1].clone();
        spacer.remove(|child| child.kind() != "pPr");
        blocks.insert(0, spacer);
    }
    parent.children.splice(index..index, blocks.into_iter().map(Node::Element));
}

/// Turns a passage that is one flat list into paragraphs, and says whether it did.
fn unlist(document: &mut Document) -> bool {
    let [Block::List(_, items)] = &mut document.blocks[..] else { return false };
    let is_flat = items.iter().all(|item| matches!(item[..], [Block::Paragraph(_)]));
    if is_flat {
        document.blocks = std::mem::take(items).into_iter().flatten().collect();
    }
    is_flat
}

fn nearest_prose<'a>(siblings: &[&'a Element], index: usize, styles: &Styles) -> Option<&'a Element> {
    let is_prose = |block: &&Element| {
        // Many documents make their headings with bold or centred text instead of a style.
        let stands_out =
            main_format(block).child("b").is_some_and(Markup::is_on) || block.value(&["pPr", "jc"]) == Some("center");
        block.kind() == "p" && styles.is_prose(block) && !stands_out && !text(block).trim().is_empty()
    };
    let at = |index: Option<usize>| siblings.get(index?).copied();
    (0..siblings.len())
        .flat_map(|distance| [at(Some(index + distance)), at(index.checked_sub(distance))])
        .flatten()
        .find(is_prose)
}

/// Gives an ordinary paragraph the format of `model`, and a list item its font.
fn dress(paragraph: &mut Element, model: &Element, body_style: &str) {
    let is_item = paragraph.at(&["pPr", "numPr"]).is_some();
    let is_ordinary = paragraph
        .value(&["pPr", "pStyle"])
        .is_some_and(|id| id == body_style || (body_style.is_empty() && id == "BodyText"));
    if !is_item && !is_ordinary {
        return;
    }
    if !is_item {
        let mut properties = likeness(model);
        let is_reversed = paragraph.at(&["pPr", "bidi"]).is_some();
        if is_reversed {
            properties.ensure(
                "bidi",
                &["adjustRightInd", "snapToGrid", "spacing", "ind", "contextualSpacing", "jc", "outlineLvl", "rPr"],
            );
        }
        *paragraph.properties() = properties;
    }
    let mut format = main_format(model);
    format.remove(|setting| matches!(setting.kind(), "rtl" | "vanish" | "highlight" | "vertAlign"));
    if format.children.is_empty() {
        return;
    }
    map_runs(paragraph, &mut |mut run| {
        let own = run.properties();
        // A link or a note mark keeps the colour of its style.
        let mut merged = format.clone();
        merged.remove(|setting| own.child("rStyle").is_some() && matches!(setting.kind(), "color" | "u"));
        overlay(&mut merged, own.take_elements());
        *own = merged;
        vec![run]
    });
}

/// The `pPr` for a new paragraph that looks like `model`.
pub fn likeness(model: &Element) -> Element {
    let mut properties = model.child("pPr").cloned().unwrap_or_else(|| element("pPr"));
    properties.visit_mut(&mut |setting| {
        setting.remove(|inner| is_revision(inner) || matches!(inner.kind(), "sectPr" | "pageBreakBefore" | "framePr"));
    });
    properties
}
