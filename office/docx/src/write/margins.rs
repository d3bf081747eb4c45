//! Headers and footers.

use deskhand_office_core::dom::Node;
use deskhand_office_core::editor::RELATIONSHIPS;
use deskhand_office_core::error::Result;
use deskhand_office_core::markdown::{Style, plain_text};
use unicode_width::UnicodeWidthStr;

use super::runs::field;
use super::{Options, Writer};
use crate::markup::{Markup, element, shown};

/// A longer title would push the page number off its tab stop.
const WIDEST_TITLE: usize = 80;

impl Writer<'_, '_> {
    /// A template has its own idea of where page numbers go, so only a blank document `needs_numbers`.
    pub(super) fn margins(&mut self, options: &Options, needs_numbers: bool) -> Result<()> {
        let title = Some(plain_text(&self.document.title)).filter(|title| title.width() <= WIDEST_TITLE);
        let mut footer = options.footer.clone();
        if needs_numbers
            && ![&options.header, &options.footer].into_iter().flatten().any(|text| text.contains("{page}"))
        {
            footer = match footer {
                Some(text) if text.is_empty() || text.contains('|') => Some(text),
                text => Some(text.or(title.map(|title| title.replace('|', "·"))).unwrap_or_default() + "|{page}"),
            };
        }
        for (kind, root, style, text) in
            [("header", "hdr", "Header", &options.header), ("footer", "ftr", "Footer", &footer)]
        {
            if let Some(text) = text.as_deref().filter(|text| !text.is_empty()) {
                self.margin_line(style, text);
                let (line, part) = (self.take()?, self.margin_part(kind, root)?);
                let margin = self.word.part(&part)?;
                // The template's logo and wording stay, but not the empty line that stands for no header.
                if !shown(margin).any(|found| matches!(found.kind(), "r" | "tbl")) {
                    margin.children.clear();
                }
                margin.children.extend(line.into_iter().map(Node::Element));
            }
        }
        Ok(())
    }

    fn margin_part(&mut self, kind: &str, root: &str) -> Result<String> {
        let reference = format!("{kind}Reference");
        let links = self.word.editor.relationships(&self.word.main)?;
        let section = self.word.body()?.ensure("sectPr", &[]);
        let id = section
            .all(&reference)
            .find(|found| found.get("type") == Some("default"))
            .and_then(|found| found.get("id"));
        if let Some(link) = links.into_iter().find(|link| Some(link.id.as_str()) == id) {
            return Ok(link.target);
        }
        let (part, id) = self.word.add(kind, &format!("word/{kind}#.xml"), root)?;
        let reference = element(&reference).with("xmlns:r", RELATIONSHIPS).with("w:type", "default").with("r:id", id);
        self.word.body()?.ensure("sectPr", &[]).children.insert(0, Node::Element(reference));
        Ok(part)
    }

    /// `text` is `left`, `left|right` or `left|centre|right`.
    fn margin_line(&mut self, style: &str, text: &str) {
        let pieces: Vec<_> = text.splitn(3, '|').map(str::trim).collect();
        let style = self.look.id(style);
        let stop = |kind: &str, position: usize| format!(r#"<w:tab w:val="{kind}" w:pos="{position}"/>"#);
        let inherited = self.look.styles.inherited(&style, &["pPr", "tabs"]).flat_map(|tabs| tabs.elements());
        let mut own = vec![("right", self.text_width)];
        own.extend((pieces.len() == 3).then_some(("center", self.text_width / 2)));
        let unwanted = inherited.filter_map(|tab| Some(("clear", tab.number("pos")? as usize)));
        let stops: std::collections::BTreeMap<_, _> = unwanted.chain(own).map(|(kind, at)| (at, kind)).collect();
        let stops: String = stops.into_iter().map(|(position, kind)| stop(kind, position)).collect();
        self.xml += &format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/><w:tabs>{stops}</w:tabs></w:pPr>"#);
        self.is_reversed = false;
        for piece in pieces.join("\t").split_inclusive('}') {
            let mut fields = [("{page}", "PAGE"), ("{pages}", "NUMPAGES")].into_iter();
            let found = fields.find_map(|(mark, code)| Some((piece.strip_suffix(mark)?, code)));
            self.text(found.map_or(piece, |(before, _)| before), Style::default(), false);
            self.xml.extend(found.map(|(_, code)| field(code, "<w:t>1</w:t>")));
        }
        self.xml += "</w:p>";
    }
}
