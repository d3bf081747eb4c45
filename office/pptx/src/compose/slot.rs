//! A place for content on a slide: a layout's placeholder, or a text box where the layout has none.

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::Result;
use deskhand_office_core::xml::escape;

use crate::deck::{Design, Placeholder, Shape, written};
use crate::geometry::Rect;
use crate::text::{Doubt, Frame};
use crate::theme;

#[derive(Clone)]
pub struct Slot {
    /// The placeholder's kind, or `box`.
    pub kind: String,
    pub rect: Rect,
    pub frame: Frame,
    /// The `p:ph` element, or nothing for a text box.
    pub placeholder: String,
    /// The place that the layout gives it.
    inherited: Option<Rect>,
    body_attributes: String,
    list_style: String,
}

impl Slot {
    pub fn of(shape: &Shape, design: &Design) -> Option<Self> {
        let mut own = Placeholder::element(shape.element)?.clone();
        (own.name, own.children) = ("p:ph".into(), Vec::new());
        own.unset("hasCustomPrompt");
        Some(Self {
            kind: Placeholder::of(shape.element)?.kind,
            rect: shape.rect.filter(|rect| rect.width > 0.0 && rect.height > 0.0)?,
            frame: design.frame(shape.element, Doubt::Large).scaled(1.0),
            placeholder: written(&own),
            inherited: shape.rect,
            body_attributes: String::new(),
            list_style: String::new(),
        })
    }

    /// `list_style` has the children of an `a:lstStyle`.
    pub fn text_box(rect: Rect, body_attributes: &str, list_style: String, design: &Design) -> Result<Self> {
        let body = format!("<sp><txBody><bodyPr {body_attributes}/><lstStyle>{list_style}</lstStyle></txBody></sp>");
        Ok(Self {
            kind: "box".into(),
            rect,
            frame: design.frame(&Element::parse(&body)?, Doubt::Large),
            placeholder: String::new(),
            inherited: None,
            body_attributes: format!(r#" wrap="square" {body_attributes}"#),
            list_style,
        })
    }

    /// A text box that looks like the master's `title` or `body`.
    pub fn styled_as(family: &str, rect: Rect, design: &Design) -> Result<Self> {
        let mut style = design.master_style(family).cloned().unwrap_or_default();
        // A picture bullet refers to a relationship of the master.
        style.visit_mut(&mut |element| element.remove(|child| ["buBlip", "extLst"].contains(&child.local_name())));
        Self::text_box(rect, "", style.elements().map(written).collect(), design)
    }

    pub fn holds_text(&self) -> bool {
        matches!(self.kind.as_str(), "obj" | "body" | "subTitle" | "box")
    }

    /// The `p:sp` that holds these paragraphs at `rect`, shrunk to `scale`.
    pub fn shape(&self, id: usize, name: &str, rect: Rect, paragraphs: &str, scale: f64) -> String {
        let place = match self.inherited {
            Some(inherited) if inherited == rect => String::new(),
            Some(_) => format!("<a:xfrm>{}</a:xfrm>", rect.xml()),
            None => theme::outline(rect),
        };
        let fit = if scale < 1.0 { format!(r#" fontScale="{:.0}""#, scale * 100_000.0) } else { String::new() };
        format!(
            "<p:sp><p:nvSpPr><p:cNvPr id=\"{id}\" name=\"{}\"/><p:cNvSpPr{}/><p:nvPr>{}</p:nvPr></p:nvSpPr>\
             <p:spPr>{place}</p:spPr><p:txBody><a:bodyPr{}><a:normAutofit{fit}/></a:bodyPr>\
             <a:lstStyle>{}</a:lstStyle>{paragraphs}</p:txBody></p:sp>",
            escape(name),
            if self.inherited.is_none() { r#" txBox="1""# } else { "" },
            self.placeholder,
            self.body_attributes,
            self.list_style,
        )
    }
}
