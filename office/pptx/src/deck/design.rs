//! What a slide inherits: from its layout, the layout's master, the theme and the presentation.

use deskhand_office_core::dom::Element;
use deskhand_office_core::editor::Editor;
use deskhand_office_core::error::{Error, Result};

use super::shapes::{Placeholder, at, transform};
use crate::geometry::Rect;
use crate::text::{Doubt, Frame, Languages, ThemeFonts};

pub struct Design {
    /// The layout's.
    pub part: String,
    pub layout: Element,
    pub master: Element,
    font_scheme: Element,
    default_style: Element,
}

impl Design {
    pub(super) fn load(editor: &mut Editor, main: &str, part: &str) -> Result<Self> {
        let master = editor.related(part, "slideMaster")?;
        let master = master.ok_or_else(|| Error::damaged(format!("{part} has no master")))?;
        let theme = editor.related(&master, "theme")?.map(|theme| editor.xml(&theme)).transpose()?.unwrap_or_default();
        Ok(Self {
            part: part.into(),
            layout: editor.xml(part)?,
            master: editor.xml(&master)?,
            font_scheme: at(&theme, &["themeElements", "fontScheme"]).cloned().unwrap_or_default(),
            default_style: editor.xml(main)?.child("defaultTextStyle").cloned().unwrap_or_default(),
        })
    }

    pub fn name(&self) -> &str {
        self.layout.child("cSld").and_then(|common| common.get("name")).unwrap_or_default()
    }

    pub fn languages(&self, text: &str, chosen: Option<&str>) -> Languages {
        Languages::of(text, chosen, self.font_scheme.child("minorFont"))
    }

    pub fn rect(&self, shape: &Element) -> Option<Rect> {
        self.lineage(shape).rev().find_map(|shape| Rect::read(transform(shape)?, "off", "ext"))
    }

    pub fn frame(&self, shape: &Element, doubt: Doubt) -> Frame {
        let font = |name| at(&self.font_scheme, &[name, "latin"]).and_then(|latin| latin.get("typeface"));
        let [headings, body] = ["majorFont", "minorFont"].map(|name| font(name).unwrap_or_default().into());
        let mut frame = Frame::new(ThemeFonts { headings, body }, doubt);
        frame.apply_list(&self.default_style);
        if let Some(style) = Placeholder::of(shape).and_then(|placeholder| self.master_style(placeholder.family())) {
            frame.apply_list(style);
        }
        self.lineage(shape).filter_map(|shape| shape.child("txBody")).for_each(|body| frame.apply_body(body));
        frame
    }

    /// The master's list style for a family of placeholders.
    pub fn master_style(&self, family: &str) -> Option<&Element> {
        at(&self.master, &["txStyles", &format!("{family}Style")])
    }

    /// The master's placeholder, the layout's, then the shape itself.
    fn lineage<'a>(&'a self, shape: &'a Element) -> impl DoubleEndedIterator<Item = &'a Element> {
        let ancestors = Placeholder::of(shape).map(|own| {
            let is_kin = |other: &Placeholder| other.family() == own.family();
            let in_layout = find(&self.layout, |other| is_kin(other) && other.index == own.index)
                .or_else(|| find(&self.layout, |other| is_kin(other) && own.family() != "body"))
                .or_else(|| find(&self.layout, |other| other.kind == own.kind));
            [find(&self.master, is_kin), in_layout]
        });
        ancestors.into_iter().flatten().flatten().chain([shape])
    }
}

fn find(root: &Element, is_wanted: impl Fn(&Placeholder) -> bool) -> Option<&Element> {
    at(root, &["cSld", "spTree"])?.elements().find(|shape| Placeholder::of(shape).is_some_and(|it| is_wanted(&it)))
}
