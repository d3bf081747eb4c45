//! WordprocessingML as a tree. [`crate::word::Word`] gives every part the prefix `w`, which is left out of names here.

use deskhand_office_core::dom::{Element, Node};
use deskhand_office_core::error::Result;

pub const WORD: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
/// Drawings are measured in English Metric Units, and all else in twips: twentieths of a point.
pub const UNITS_PER_TWIP: f64 = 635.0;

/// The order that the schema wants in `rPr`.
#[rustfmt::skip]
pub const RUN_ORDER: &[&str] = &[
    "ins", "del", "moveFrom", "moveTo", "rStyle", "rFonts", "b", "bCs", "i", "iCs", "caps", "smallCaps", "strike",
    "dstrike", "outline", "shadow", "emboss", "imprint", "noProof", "snapToGrid", "vanish", "webHidden", "color",
    "spacing", "w", "kern", "position", "sz", "szCs", "highlight", "u", "effect", "bdr", "shd", "fitText", "vertAlign",
    "rtl", "cs", "em", "lang", "eastAsianLayout", "specVanish", "oMath", "glow", "reflection", "textOutline",
    "textFill", "ligatures", "numForm", "numSpacing", "stylisticSets", "cntxtAlts", "rPrChange",
];

pub trait Markup {
    /// The name without `w:`, or `""` for an element of another vocabulary.
    fn kind(&self) -> &str;
    fn all(&self, kind: &str) -> impl DoubleEndedIterator<Item = &Element>;
    /// Leaves out the second copy of a shape, which Word keeps for older programs.
    fn within(&self, kind: &str) -> impl Iterator<Item = &Element>;
    fn at(&self, path: &[&str]) -> Option<&Element>;
    fn value(&self, path: &[&str]) -> Option<&str>;
    fn number(&self, attribute: &str) -> Option<f64>;
    /// Whether a switch such as `b` or `keepNext` is on.
    fn is_on(&self) -> bool;
    fn holding(self, children: impl IntoIterator<Item = Element>) -> Self;
    fn take_elements(&mut self) -> Vec<Element>;
    /// The child of this kind, which is put before the first of `later` if it is missing.
    fn ensure(&mut self, kind: &str, later: &[&str]) -> &mut Element;
    /// The `pPr` of a paragraph, or the like, made if it is missing.
    fn properties(&mut self) -> &mut Element;
}

impl Markup for Element {
    fn kind(&self) -> &str {
        self.name.strip_prefix("w:").unwrap_or("")
    }

    fn all(&self, kind: &str) -> impl DoubleEndedIterator<Item = &Element> {
        self.elements().filter(move |child| child.kind() == kind)
    }

    fn within(&self, kind: &str) -> impl Iterator<Item = &Element> {
        shown(self).filter(move |found| found.kind() == kind)
    }

    fn at(&self, path: &[&str]) -> Option<&Element> {
        path.iter().try_fold(self, |parent, kind| parent.child(kind))
    }

    fn value(&self, path: &[&str]) -> Option<&str> {
        self.at(path)?.get("val")
    }

    fn number(&self, attribute: &str) -> Option<f64> {
        self.get(attribute)?.parse().ok().filter(|number: &f64| number.abs() < 1e10)
    }

    fn is_on(&self) -> bool {
        !matches!(self.get("val"), Some("0" | "false" | "off"))
    }

    fn holding(mut self, children: impl IntoIterator<Item = Element>) -> Self {
        self.children.extend(children.into_iter().map(Node::Element));
        self
    }

    fn take_elements(&mut self) -> Vec<Element> {
        let nodes = std::mem::take(&mut self.children).into_iter();
        nodes.filter_map(|node| if let Node::Element(element) = node { Some(element) } else { None }).collect()
    }

    fn ensure(&mut self, kind: &str, later: &[&str]) -> &mut Element {
        let position = |kinds: &[&str]| {
            self.children.iter().position(|node| matches!(node, Node::Element(child) if kinds.contains(&child.kind())))
        };
        let (found, place) = (position(&[kind]), position(later).unwrap_or(self.children.len()));
        if found.is_none() {
            self.children.insert(place, Node::Element(element(kind)));
        }
        follow(self, &[found.unwrap_or(place)])
    }

    fn properties(&mut self) -> &mut Element {
        let kind = format!("{}Pr", self.kind());
        if self.child(&kind).is_none() {
            let place = usize::from(self.child("tblPrEx").is_some());
            self.children.insert(place, Node::Element(element(&kind)));
        }
        self.ensure(&kind, &[])
    }
}

pub fn element(kind: &str) -> Element {
    Element::new(&format!("w:{kind}"))
}

pub fn valued(kind: &str, value: impl ToString) -> Element {
    element(kind).with("w:val", value)
}

/// The elements of XML that we wrote ourselves.
pub fn fragment(xml: &str) -> Result<Vec<Element>> {
    let mut root = Element::parse(&format!("<all>{xml}</all>"))?;
    root.visit_mut(&mut drop_indentation);
    Ok(root.take_elements())
}

pub fn drop_indentation(parent: &mut Element) {
    if matches!(parent.kind(), "body" | "p") || (!parent.kind().is_empty() && parent.elements().next().is_some()) {
        parent.children.retain(|node| matches!(node, Node::Element(_)));
    }
}

/// All elements in document order, without the second copies of shapes.
pub fn shown(root: &Element) -> impl Iterator<Item = &Element> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(next.elements().rev().filter(|child| child.local_name() != "Fallback"));
        Some(next)
    })
}

/// The children of the given kinds, also those inside content controls.
pub fn unwrapped<'a>(parent: &'a Element, kinds: &[&str]) -> Vec<&'a Element> {
    let found = parent.elements().flat_map(|child| match child.kind() {
        "sdt" | "sdtContent" | "customXml" => unwrapped(child, kinds),
        kind => Vec::from_iter(kinds.contains(&kind).then_some(child)),
    });
    found.collect()
}

/// The element that is reached by taking the child at each index in turn.
pub fn follow<'a>(root: &'a mut Element, path: &[usize]) -> &'a mut Element {
    path.iter().fold(root, |parent, &index| match &mut parent.children[index] {
        Node::Element(child) => child,
        Node::Text(_) => unreachable!("a path is made of the indexes of elements"),
    })
}

/// Whether the runs in this part of a paragraph are among its present text.
pub fn holds_runs(element: &Element) -> bool {
    matches!(
        element.kind(),
        "hyperlink" | "ins" | "moveTo" | "sdt" | "sdtContent" | "smartTag" | "customXml" | "fldSimple" | "dir" | "bdo"
    )
}

/// The runs of a paragraph as it reads with its tracked changes accepted.
pub fn runs(paragraph: &Element) -> Vec<&Element> {
    let found = paragraph.elements().flat_map(|child| match child.kind() {
        "r" => vec![child],
        _ if holds_runs(child) => runs(child),
        _ => Vec::new(),
    });
    found.collect()
}

/// The text that one child of a run stands for.
pub fn letters(content: &Element) -> String {
    match content.kind() {
        "t" | "delText" => content.text(),
        "tab" => "\t".into(),
        "br" | "cr" if matches!(content.get("type"), None | Some("textWrapping")) => "\n".into(),
        "noBreakHyphen" => "-".into(),
        _ => String::new(),
    }
}

pub fn run_text(run: &Element) -> String {
    run.elements().map(letters).collect()
}

pub fn text(paragraph: &Element) -> String {
    runs(paragraph).into_iter().map(run_text).collect()
}

pub fn is_revision(element: &Element) -> bool {
    matches!(element.kind(), "ins" | "del" | "moveFrom" | "moveTo" | "cellIns" | "cellDel" | "cellMerge")
        || element.kind().ends_with("Change")
}

/// The first number above every `id` in a part.
pub fn free_id(root: &Element) -> u64 {
    let ids = root.descendants().filter(|found| !found.kind().is_empty() || found.local_name() == "docPr");
    // Ids must stay within 31 bits, and some programs draw theirs at random.
    ids.filter_map(|found| found.get("id")?.parse::<u64>().ok()).filter(|id| *id < 2_000_000_000).max().unwrap_or(0) + 1
}
