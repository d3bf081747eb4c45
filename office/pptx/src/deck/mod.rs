//! A deck's package: its slides, layouts and notes.

mod design;
mod fresh;
mod notes;
mod order;
mod shapes;

use std::collections::HashMap;
use std::rc::Rc;

use deskhand_office_core::dom::Element;
use deskhand_office_core::editor::{Editor, RELATIONSHIPS};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::count;

use crate::geometry::{Rect, points};
use crate::text::LINK_ADDRESS;

pub use design::Design;
pub use notes::notes_body;
pub use shapes::{Placeholder, Shape, at, paragraphs, shapes_of, text_of};

pub const NAMESPACES: &str = concat!(
    r#"xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" "#,
    r#"xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" "#,
    r#"xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main""#
);

pub struct Deck<'a> {
    pub editor: Editor<'a>,
    /// The presentation part.
    pub main: String,
    pub page: Rect,
    /// The slides' parts, in order.
    pub slides: Vec<String>,
    /// By the layout's part.
    designs: HashMap<String, Rc<Design>>,
}

pub fn content_type(kind: &str) -> String {
    format!("application/vnd.openxmlformats-officedocument.presentationml.{kind}+xml")
}

/// The `cSld` element that holds these shapes.
pub fn shape_tree(attributes: &str, background: &str, shapes: &str) -> String {
    let group = r#"<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>"#;
    format!("<p:cSld{attributes}>{background}<p:spTree>{group}{shapes}</p:spTree></p:cSld>")
}

pub fn written(element: &Element) -> String {
    let mut xml = String::new();
    element.write(&mut xml);
    xml
}

/// Lets new elements use the usual prefixes in a part that somebody else wrote.
pub fn declare_prefixes(root: &mut Element) {
    for (name, address) in
        [("xmlns:a", "http://schemas.openxmlformats.org/drawingml/2006/main"), ("xmlns:r", RELATIONSHIPS)]
    {
        if root.get(name).is_none() {
            root.set(name, address);
        }
    }
}

/// The value of `r:id`, which may stand beside a plain `id`.
fn reference(element: &Element) -> Option<&str> {
    element.attributes.iter().find(|(name, _)| name.ends_with(":id")).map(|(_, id)| id.as_str())
}

impl<'a> Deck<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut editor = Editor::open(bytes)?;
        let main = editor.related("", "officeDocument")?.ok_or_else(|| Error::damaged("its main part is missing"))?;
        let presentation = editor.xml(&main)?;
        let side = |name| presentation.child("sldSz").and_then(|size| points(size, name)).filter(|side| *side > 0.0);
        let page = Rect::new(0.0, 0.0, side("cx").unwrap_or(720.0), side("cy").unwrap_or(540.0));
        let mut deck = Self { editor, main: main.clone(), page, slides: Vec::new(), designs: HashMap::new() };
        deck.slides = deck.listed(&main, "sldIdLst")?;
        Ok(deck)
    }

    /// What we write is Transitional, and the two kinds of Open XML cannot be mixed.
    pub fn open_to_change(bytes: &'a [u8]) -> Result<Self> {
        let mut deck = Self::open(bytes)?;
        if deck
            .editor
            .xml(&deck.main)?
            .attributes
            .iter()
            .any(|(_, value)| value.starts_with("http://purl.oclc.org/ooxml"))
        {
            let next_step = "Ask for a copy saved as an ordinary PowerPoint Presentation";
            return Err(Error::new("it is saved as Strict Open XML, which can be read but not changed", next_step));
        }
        Ok(deck)
    }

    /// The parts that a list in `part` refers to, in its order.
    fn listed(&mut self, part: &str, list: &str) -> Result<Vec<String>> {
        let (root, related) = (self.editor.xml(part)?, self.editor.relationships(part)?);
        let target = |entry: &Element| {
            let found = related.iter().find(|link| Some(link.id.as_str()) == reference(entry));
            let found = found.map(|link| link.target.clone()).filter(|target| self.editor.has(target));
            found.ok_or_else(|| Error::damaged(format!("{part} lists a part that is missing")))
        };
        root.child(list).into_iter().flat_map(Element::elements).map(target).collect()
    }

    pub fn folder(&self) -> String {
        self.main.rsplit_once('/').map_or("ppt", |(folder, _)| folder).into()
    }

    /// Slides count from 1.
    pub fn slide(&self, number: usize) -> Result<String> {
        number.checked_sub(1).and_then(|index| self.slides.get(index)).cloned().ok_or_else(|| {
            let cause = format!("there is no slide {number}, as the deck has {}", count(self.slides.len(), "slide"));
            Error::new(cause, "Count from 1, in the deck as the earlier operations left it")
        })
    }

    /// Gives each link that still holds its address a relationship instead.
    pub fn relate_links(&mut self, part: &str, root: &mut Element) -> Result<()> {
        let mut ids = HashMap::new();
        for address in root.descendants().filter_map(|link| link.get(LINK_ADDRESS)) {
            if !ids.contains_key(address) {
                ids.insert(address.to_owned(), self.editor.relate(part, "hyperlink", &address.replace(' ', "%20"))?);
            }
        }
        root.visit_mut(&mut |link| {
            if let Some(id) = link.get(LINK_ADDRESS).and_then(|address| ids.get(address)) {
                link.unset(LINK_ADDRESS);
                link.set("r:id", id);
            }
        });
        Ok(())
    }

    /// Every layout, master by master.
    pub fn layouts(&mut self) -> Result<Vec<Rc<Design>>> {
        let mut layouts = Vec::new();
        for master in self.listed(&self.main.clone(), "sldMasterIdLst")? {
            for part in self.listed(&master, "sldLayoutIdLst")? {
                layouts.push(self.design(part)?);
            }
        }
        Ok(layouts)
    }

    pub fn design_of(&mut self, slide: &str) -> Result<Rc<Design>> {
        let layout = self.editor.related(slide, "slideLayout")?;
        self.design(layout.ok_or_else(|| Error::damaged(format!("{slide} has no layout")))?)
    }

    fn design(&mut self, layout: String) -> Result<Rc<Design>> {
        if !self.designs.contains_key(&layout) {
            let design = Design::load(&mut self.editor, &self.main, &layout)?;
            self.designs.insert(layout.clone(), Rc::new(design));
        }
        Ok(self.designs[&layout].clone())
    }
}
