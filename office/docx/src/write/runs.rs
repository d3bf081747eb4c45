//! The text, links and fields inside a paragraph.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::Writer;
use super::language::directions;
use deskhand_office_core::editor::RELATIONSHIPS;
use deskhand_office_core::error::Result;
use deskhand_office_core::markdown::{Content, Span, Style};
use deskhand_office_core::xml::escape;

/// Word reports a file as damaged if one address in it is not a valid URI.
const NOT_IN_ADDRESSES: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');

impl Writer<'_, '_> {
    /// `room` is the most width that an image may take.
    pub(super) fn runs(&mut self, spans: &[Span], room: usize) -> Result<()> {
        for group in spans.chunk_by(|left, right| left.link == right.link) {
            let target = group[0].link.as_deref().map(|address| self.link_target(address)).transpose()?.flatten();
            if let Some(target) = &target {
                self.xml += &format!("<w:hyperlink {target}>");
            }
            for span in group {
                match &span.content {
                    Content::Text(text) => self.text(text, span.style, target.is_some()),
                    Content::LineBreak => self.xml += "<w:r><w:br/></w:r>",
                    Content::Image { path, description } => self.picture(path, description, room)?,
                    Content::Footnote(label) => self.footnote_mark(label)?,
                }
            }
            if target.is_some() {
                self.xml += "</w:hyperlink>";
            }
        }
        Ok(())
    }

    fn link_target(&mut self, address: &str) -> Result<Option<String>> {
        if let Some(anchor) = address.strip_prefix('#') {
            let heading = self.anchors.get(&percent_decode_str(anchor).decode_utf8_lossy().to_lowercase());
            return Ok(heading.map(|heading| format!(r#"w:anchor="_Heading{heading}""#)));
        }
        let address = utf8_percent_encode(address, NOT_IN_ADDRESSES).to_string();
        let id = has_valid_host(&address).then(|| self.relate("hyperlink", &address)).transpose()?;
        Ok(id.map(|id| format!(r#"xmlns:r="{RELATIONSHIPS}" r:id="{id}""#)))
    }

    pub(super) fn text(&mut self, text: &str, style: Style, is_link: bool) {
        let named_style = if is_link { Some("Hyperlink") } else { style.code.then_some("InlineCode") };
        let named_style = named_style.map(|ours| format!(r#"<w:rStyle w:val="{}"/>"#, self.look.id(ours)));
        let flags = [
            (style.bold, "<w:b/><w:bCs/>"),
            (style.italic, "<w:i/><w:iCs/>"),
            (style.struck, "<w:strike/>"),
            (style.underlined, r#"<w:u w:val="single"/>"#),
            (style.superscript, r#"<w:vertAlign w:val="superscript"/>"#),
            (style.subscript && !style.superscript, r#"<w:vertAlign w:val="subscript"/>"#),
        ];
        let emphasis: String = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
        // Sentence by sentence, since a report may quote Japanese in a Chinese paragraph.
        for (piece, is_reversed) in
            text.split_inclusive('。').flat_map(|sentence| directions(sentence, self.is_reversed))
        {
            let (fonts, language) = self.languages.run_properties(piece, is_reversed);
            let properties = [named_style.as_deref().unwrap_or(""), &fonts, &emphasis, &language].concat();
            let properties = if properties.is_empty() { properties } else { format!("<w:rPr>{properties}</w:rPr>") };
            let piece = escape(piece).replace('\t', r#"</w:t><w:tab/><w:t xml:space="preserve">"#);
            self.xml += &format!(r#"<w:r>{properties}<w:t xml:space="preserve">{piece}</w:t></w:r>"#);
        }
    }
}

pub fn field_mark(kind: &str) -> String {
    format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#)
}

pub fn field_start(code: &str) -> String {
    let code = format!(r#"<w:r><w:instrText xml:space="preserve"> {code} </w:instrText></w:r>"#);
    [field_mark("begin"), code, field_mark("separate")].concat()
}

/// `result` is the content of the run that is shown until the field is next computed.
pub fn field(code: &str, result: &str) -> String {
    format!("{}<w:r>{result}</w:r>{}", field_start(code), field_mark("end"))
}

/// False for a stand-in such as `https://` or `http://[host]:port`, which then stays plain text.
fn has_valid_host(address: &str) -> bool {
    let Some((_, rest)) = address.split_once("://") else { return true };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    let (host, port) = authority.split_once(':').unwrap_or((authority, "0"));
    let is_label = |label: &str| {
        !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    host.split('.').all(is_label) && port.parse::<u16>().is_ok()
}
