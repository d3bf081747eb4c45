//! The styles part, which holds each format that a cell uses.

use super::MAIN;
use crate::table::Role;
use crate::table::look::Style;
use crate::xml::escape;

/// Numbers below this one are those of Excel's own formats.
const FIRST_NUMBER_FORMAT: usize = 164;

/// Plain, header, total and remark, in the order that `CellStyle::xml` counts on.
const FONTS: [(&str, &str); 4] =
    [("", r#"theme="1""#), ("<b/>", r#"theme="0""#), ("<b/>", r#"theme="1""#), ("<i/>", r#"rgb="FF595959""#)];
/// Excel reserves the first two fills. Then come those of a header and a total.
const FILLS: &str = "<fills count=\"4\"><fill><patternFill patternType=\"none\"/></fill>\
    <fill><patternFill patternType=\"gray125\"/></fill>\
    <fill><patternFill patternType=\"solid\"><fgColor rgb=\"FF1F3864\"/></patternFill></fill>\
    <fill><patternFill patternType=\"solid\"><fgColor rgb=\"FFEEF2F8\"/></patternFill></fill></fills>";
const BORDERS: &str = "<borders count=\"2\"><border><left/><right/><top/><bottom/><diagonal/></border>\
    <border><left/><right/><top style=\"thin\"><color auto=\"1\"/></top><bottom/><diagonal/></border></borders>";

#[derive(Clone, Copy, PartialEq)]
pub enum CellStyle {
    Header { right: bool },
    Body { style: Style, role: Role, right: bool },
}

/// A workbook has only a handful.
#[derive(Default)]
pub struct Styles(Vec<CellStyle>);

impl Styles {
    /// Counted from 1, after the default style.
    pub fn index(&mut self, style: CellStyle) -> usize {
        1 + self.0.iter().position(|known| *known == style).unwrap_or_else(|| {
            self.0.push(style);
            self.0.len() - 1
        })
    }

    pub fn xml(&self) -> String {
        const PLAIN: &str = r#"<xf numFmtId="0" fontId="0" fillId="0" borderId="0""#;
        let mut codes = Vec::new();
        let cells: String = self.0.iter().map(|style| style.xml(&mut codes)).collect();
        let formats: String = (FIRST_NUMBER_FORMAT..)
            .zip(&codes)
            .map(|(id, code)| format!(r#"<numFmt numFmtId="{id}" formatCode="{}"/>"#, escape(code)))
            .collect();
        let formats =
            if codes.is_empty() { formats } else { format!(r#"<numFmts count="{}">{formats}</numFmts>"#, codes.len()) };
        let fonts = FONTS.map(|(weight, colour)| {
            format!(r#"<font>{weight}<sz val="11"/><color {colour}/><name val="Calibri"/><family val="2"/><scheme val="minor"/></font>"#)
        });
        format!(
            "<styleSheet xmlns=\"{MAIN}\">{formats}<fonts count=\"4\">{}</fonts>{FILLS}{BORDERS}\
             <cellStyleXfs count=\"1\">{PLAIN}/></cellStyleXfs><cellXfs count=\"{}\">{PLAIN} xfId=\"0\"/>{cells}</cellXfs>\
             <cellStyles count=\"1\"><cellStyle name=\"Normal\" xfId=\"0\" builtinId=\"0\"/></cellStyles>\
             <dxfs count=\"0\"/></styleSheet>",
            fonts.concat(),
            self.0.len() + 1
        )
    }
}

impl CellStyle {
    /// Adds its number format to `codes` if that is new.
    fn xml(self, codes: &mut Vec<String>) -> String {
        let ((font, fill, border), style, right) = match self {
            Self::Header { right } => ((1, 2, 0), Style::Text { wraps: true }, right),
            Self::Body { role: Role::Data, style, right } => ((0, 0, 0), style, right),
            Self::Body { role: Role::Total, style, right } => ((2, 3, 1), style, right),
            Self::Body { role: Role::Remark, .. } => ((3, 0, 0), Style::Text { wraps: false }, false),
        };
        // On the right there is no indent, since LibreOffice forgets it where two number formats meet.
        let (side, indent) = if right { ("right", 0) } else { ("left", 1) };
        let format = style.number_format().map_or(0, |code| {
            let known = codes.iter().position(|known| *known == code);
            codes.extend(known.is_none().then_some(code));
            FIRST_NUMBER_FORMAT + known.unwrap_or(codes.len() - 1)
        });
        let wraps = u8::from(style == Style::Text { wraps: true });
        format!(
            "<xf numFmtId=\"{format}\" fontId=\"{font}\" fillId=\"{fill}\" borderId=\"{border}\" xfId=\"0\" \
             applyNumberFormat=\"1\" applyFont=\"1\" applyFill=\"1\" applyBorder=\"1\" applyAlignment=\"1\">\
             <alignment horizontal=\"{side}\" vertical=\"center\" wrapText=\"{wraps}\" indent=\"{indent}\"/></xf>"
        )
    }
}
