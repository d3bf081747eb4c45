//! The shapes of a slide, layout or master.

use deskhand_office_core::dom::Element;

use super::Design;
use crate::geometry::{Rect, number};

#[derive(Clone, PartialEq)]
pub struct Placeholder {
    /// Such as `title`, `body` or `pic`. `obj` takes any content.
    pub kind: String,
    pub index: String,
}

pub struct Shape<'a> {
    pub element: &'a Element,
    /// On the slide, whatever groups it is in.
    pub rect: Option<Rect>,
    /// Whether it, or a group that it is in, is rotated.
    pub is_turned: bool,
}

/// Follows the first child of each name in turn.
pub fn at<'a>(element: &'a Element, path: &[&str]) -> Option<&'a Element> {
    path.iter().try_fold(element, |element, name| element.child(name))
}

pub fn paragraphs(body: &Element) -> impl DoubleEndedIterator<Item = &Element> {
    body.elements().filter(|child| child.local_name() == "p")
}

/// With a line for each paragraph and break.
pub fn text_of(element: &Element) -> String {
    let pieces = element.descendants().map(|found| match found.local_name() {
        "t" => found.text(),
        "p" | "br" => "\n".into(),
        _ => String::new(),
    });
    pieces.collect::<String>().trim().into()
}

impl Placeholder {
    pub fn element(shape: &Element) -> Option<&Element> {
        at(shape.elements().next()?, &["nvPr", "ph"])
    }

    pub fn of(shape: &Element) -> Option<Self> {
        let own = Self::element(shape)?;
        Some(Self { kind: own.get("type").unwrap_or("obj").into(), index: own.get("idx").unwrap_or("0").into() })
    }

    /// The kind of the master's placeholder that this one takes after.
    pub fn family(&self) -> &str {
        match self.kind.as_str() {
            "title" | "ctrTitle" => "title",
            kind @ ("dt" | "ftr" | "sldNum" | "hdr" | "sldImg") => kind,
            _ => "body",
        }
    }
}

impl Shape<'_> {
    fn identity(&self, attribute: &str) -> Option<&str> {
        self.element.elements().next()?.child("cNvPr")?.get(attribute)
    }

    pub fn id(&self) -> &str {
        self.identity("id").unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.identity("name").unwrap_or_default()
    }

    pub fn is_hidden(&self) -> bool {
        matches!(self.identity("hidden"), Some("1" | "true"))
    }

    pub fn table(&self) -> Option<&Element> {
        at(self.element, &["graphic", "graphicData", "tbl"])
    }
}

/// Every shape but the groups themselves, from back to front.
pub fn shapes_of<'a>(root: &'a Element, design: &Design) -> Vec<Shape<'a>> {
    at(root, &["cSld", "spTree"]).map(|tree| within(tree, design)).unwrap_or_default()
}

pub(super) fn transform(shape: &Element) -> Option<&Element> {
    shape.child("xfrm").or_else(|| at(shape, &["spPr", "xfrm"])).or_else(|| at(shape, &["grpSpPr", "xfrm"]))
}

fn within<'a>(group: &'a Element, design: &Design) -> Vec<Shape<'a>> {
    let mut shapes = Vec::new();
    for element in group.elements() {
        let is_turned = transform(element).and_then(|it| number(it, "rot")).is_some_and(|angle| angle != 0.0);
        match element.local_name() {
            "sp" | "pic" | "graphicFrame" | "cxnSp" => {
                shapes.push(Shape { element, rect: design.rect(element), is_turned });
            }
            "grpSp" => shapes.extend(within(element, design).into_iter().map(|shape| Shape {
                rect: shape.rect.map(|rect| out_of_group(rect, element).unwrap_or(rect)),
                is_turned: is_turned || shape.is_turned,
                ..shape
            })),
            "AlternateContent" => shapes.extend(element.child("Choice").into_iter().flat_map(|it| within(it, design))),
            _ => {}
        }
    }
    shapes
}

fn out_of_group(rect: Rect, group: &Element) -> Option<Rect> {
    let transform = transform(group)?;
    let outer = Rect::read(transform, "off", "ext")?;
    let inner = Rect::read(transform, "chOff", "chExt").filter(|inner| inner.area() > 0.0)?;
    let (across, down) = (outer.width / inner.width, outer.height / inner.height);
    let (x, y) = (outer.x + (rect.x - inner.x) * across, outer.y + (rect.y - inner.y) * down);
    Some(Rect::new(x, y, rect.width * across, rect.height * down))
}
