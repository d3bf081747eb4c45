//! The workbook's styles. A changed style is added beside the old one, which other cells may use.

use std::collections::HashMap;

use deskhand_office_core::dom::Element;
use ironcalc_base::number_format::get_num_fmt;

use super::{Look, Markup};

#[rustfmt::skip]
const ORDER: &[&str] = &[
    "numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs", "tableStyles", "colors",
    "extLst",
];
const FIRST_CUSTOM_FORMAT: u32 = 164;

pub struct Styles {
    pub part: String,
    pub root: Element,
    pub is_edited: bool,
    /// Saves a search for each cell of a large column.
    formatted: HashMap<(u32, String), u32>,
}

impl Styles {
    pub fn new(part: String, root: Element) -> Self {
        Self { part, root: root.with_default_namespace(), is_edited: false, formatted: HashMap::new() }
    }

    pub fn count(&self) -> usize {
        self.root.list("cellXfs").count()
    }

    fn item(&self, list: &str, index: u32) -> Option<&Element> {
        self.root.list(list).nth(index as usize)
    }

    fn of_style(&self, style: u32, list: &str, attribute: &str) -> Option<&Element> {
        self.item(list, self.item("cellXfs", style)?.parsed(attribute).unwrap_or(0))
    }

    pub fn format_id(&self, style: u32) -> u32 {
        self.item("cellXfs", style).and_then(|xf| xf.parsed("numFmtId")).unwrap_or(0)
    }

    /// `None` for General.
    pub fn format(&self, style: u32) -> Option<String> {
        let id = self.format_id(style);
        let custom = self.root.list("numFmts").find(|format| format.parsed("numFmtId") == Some(id));
        let code = match custom.and_then(|format| format.get("formatCode")) {
            Some(code) => code.into(),
            // These are dates in the reader's own language.
            None if matches!(id, 14 | 27..=31 | 34..=36 | 50..=58) => "m/d/yyyy".into(),
            None => get_num_fmt(id.min(FIRST_CUSTOM_FORMAT) as i32, &[]),
        };
        (!code.eq_ignore_ascii_case("general")).then_some(code)
    }

    /// How much wider its letters are than those that column widths are counted in.
    pub fn scale(&self, style: u32) -> f64 {
        let size = |font: Option<&Element>| font.and_then(|font| font.child("sz")?.parsed("val")).unwrap_or(11.0_f64);
        size(self.of_style(style, "fonts", "fontId")) / size(self.item("fonts", 0)).max(1.0)
    }

    pub fn alignment(&self, style: u32) -> Option<&Element> {
        self.item("cellXfs", style)?.child("alignment")
    }

    /// The style with this number format, unless it has one already.
    pub fn or_format(&mut self, style: u32, format: &str) -> u32 {
        let key = (style, format.to_string());
        if let Some(known) = self.formatted.get(&key) {
            return *known;
        }
        let look = Look { format: Some(format.into()), ..Look::default() };
        let new = if self.format(style).is_some() { style } else { self.derive(style, &look) };
        self.formatted.insert(key, new);
        new
    }

    /// The style that is `style` with `look` laid over it.
    pub fn derive(&mut self, style: u32, look: &Look) -> u32 {
        let mut xf = self.item("cellXfs", style).cloned().unwrap_or_else(|| Element::new("xf"));
        let parts = [
            ("fonts", "fontId", "applyFont", Look::change_font as fn(&Look, &mut Element)),
            ("fills", "fillId", "applyFill", Look::change_fill),
            ("borders", "borderId", "applyBorder", Look::change_border),
        ];
        for (list, attribute, applies, change) in parts {
            let old =
                self.of_style(style, list, attribute).cloned().unwrap_or_else(|| Element::new(&list[..list.len() - 1]));
            let mut new = old.clone();
            change(look, &mut new);
            if new != old {
                xf = xf.with(attribute, self.intern(list, new)).with(applies, 1);
            }
        }
        if let Some(code) = &look.format {
            xf = xf.with("numFmtId", self.intern_format(code)).with("applyNumberFormat", 1);
        }
        look.change_alignment(&mut xf);
        self.intern("cellXfs", xf)
    }

    /// The index of the differential style by which a conditional format shows `look`.
    pub fn differential(&mut self, look: &Look) -> u32 {
        let mut font = Element::new("font");
        look.change_font(&mut font);
        let font = (!font.children.is_empty()).then_some(font);
        let format = look
            .format
            .as_ref()
            .map(|code| Element::new("numFmt").with("numFmtId", self.intern_format(code)).with("formatCode", code));
        let fill = look.fill.map(|color| {
            Element::new("fill").holding([Element::new("patternFill").holding([color.element("bgColor")])])
        });
        self.intern("dxfs", Element::new("dxf").holding([font, format, fill].into_iter().flatten()))
    }

    pub fn intern_format(&mut self, code: &str) -> u32 {
        let custom = || {
            self.root
                .list("numFmts")
                .filter_map(|format| Some((format.parsed::<u32>("numFmtId")?, format.get("formatCode")?)))
        };
        let built_in =
            [0, 1, 2, 3, 4, 9, 10, 49].into_iter().find(|id| get_num_fmt(*id as i32, &[]).eq_ignore_ascii_case(code));
        if let Some(id) = built_in.or_else(|| custom().find(|(_, known)| *known == code).map(|(id, _)| id)) {
            return id;
        }
        let id = custom().map(|(id, _)| id.saturating_add(1)).fold(FIRST_CUSTOM_FORMAT, u32::max);
        self.intern("numFmts", Element::new("numFmt").with("numFmtId", id).with("formatCode", code));
        id
    }

    fn intern(&mut self, list: &str, item: Element) -> u32 {
        let list = self.root.ensure(list, ORDER);
        let known = list.elements().position(|known| *known == item);
        known.unwrap_or_else(|| {
            self.is_edited = true;
            list.push(item);
            list.recount();
            list.elements().count() - 1
        }) as u32
    }
}
