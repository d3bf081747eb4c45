//! A change of style, as an operation describes it. What it does not mention stays.

use deskhand_office_core::dom::Element;
use serde::Deserialize;

use super::Markup;

#[rustfmt::skip]
const FONT_ORDER: &[&str] = &[
    "b", "i", "strike", "condense", "extend", "outline", "shadow", "u", "vertAlign", "sz", "color", "name", "family",
    "charset", "scheme",
];
const BORDER_ORDER: &[&str] = &["start", "left", "end", "right", "top", "bottom", "diagonal", "vertical", "horizontal"];
/// The colour of the headers that `office convert` writes.
const NAVY: Color = Color(0x1f3864);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Look {
    pub bold: Option<bool>,
    pub italic: Option<bool>,
    pub underline: Option<bool>,
    pub size: Option<f64>,
    pub font: Option<String>,
    pub color: Option<Color>,
    pub fill: Option<Color>,
    pub border: Option<Border>,
    pub format: Option<String>,
    pub align: Option<Align>,
    pub wrap: Option<bool>,
    pub indent: Option<u8>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    Title,
    Header,
    Total,
    Input,
    Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Border {
    Top,
    Bottom,
    All,
    None,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Align {
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Color(pub u32);

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = Some(text.trim_start_matches('#')).filter(|digits| digits.len() == 6);
        let color = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        color.map(Self).ok_or_else(|| format!("{text:?} is not a colour such as \"#1F3864\""))
    }
}

impl Color {
    pub fn element(self, name: &str) -> Element {
        Element::new(name).with("rgb", format!("FF{:06X}", self.0))
    }
}

impl Preset {
    pub fn look(self) -> Look {
        let bold = Look { bold: Some(true), ..Look::default() };
        match self {
            Self::Title => Look { size: Some(16.0), color: Some(NAVY), ..bold },
            Self::Header => Look { color: Some(Color(0xffffff)), fill: Some(NAVY), ..bold },
            Self::Total => Look { fill: Some(Color(0xeef2f8)), border: Some(Border::Top), ..bold },
            Self::Input => Look { color: Some(Color(0x0000ff)), fill: Some(Color(0xfff9e5)), ..Look::default() },
            Self::Note => Look { italic: Some(true), color: Some(Color(0x595959)), ..Look::default() },
        }
    }
}

impl Look {
    pub(super) fn change_font(&self, font: &mut Element) {
        let mut replace = |name: &str, new: Option<Element>| {
            font.remove(|old| old.local_name() == name);
            new.into_iter().for_each(|new| font.insert_in_order(new, FONT_ORDER));
        };
        for (name, wanted) in [("b", self.bold), ("i", self.italic), ("u", self.underline)] {
            if let Some(is_on) = wanted {
                replace(name, is_on.then(|| Element::new(name)));
            }
        }
        if let Some(size) = self.size {
            replace("sz", Some(Element::new("sz").with("val", size.clamp(1.0, 409.0))));
        }
        if let Some(color) = self.color {
            replace("color", Some(color.element("color")));
        }
        if let Some(name) = &self.font {
            replace("name", Some(Element::new("name").with("val", name)));
            // The theme's font would win over the name.
            replace("scheme", None);
        }
    }

    pub(super) fn change_fill(&self, fill: &mut Element) {
        if let Some(color) = self.fill {
            let pattern = Element::new("patternFill").with("patternType", "solid").holding([color.element("fgColor")]);
            *fill = Element::new("fill").holding([pattern]);
        }
    }

    pub(super) fn change_border(&self, border: &mut Element) {
        let sides: &[&str] = match self.border {
            None => &[],
            Some(Border::Top) => &["top"],
            Some(Border::Bottom) => &["bottom"],
            Some(Border::All | Border::None) => &["left", "right", "top", "bottom"],
        };
        for side in sides {
            let line = Element::new(side).with("style", "thin").holding([Color(0x8c96a8).element("color")]);
            *border.ensure(side, BORDER_ORDER) =
                if self.border == Some(Border::None) { Element::new(side) } else { line };
        }
    }

    pub(super) fn change_alignment(&self, xf: &mut Element) {
        // An indent has no effect on a cell that is aligned by its type.
        let is_aligned = xf.child("alignment").is_some_and(|old| old.get("horizontal").is_some());
        let align = self.align.or(self.indent.filter(|_| !is_aligned).map(|_| Align::Left));
        let wanted = [
            ("horizontal", align.map(|align| format!("{align:?}").to_lowercase())),
            ("wrapText", self.wrap.map(|wraps| u8::from(wraps).to_string())),
            ("indent", self.indent.map(|steps| steps.to_string())),
        ];
        for (name, value) in wanted.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            xf.ensure("alignment", &["alignment", "protection", "extLst"]).set(name, value);
            xf.set("applyAlignment", 1);
        }
    }
}
