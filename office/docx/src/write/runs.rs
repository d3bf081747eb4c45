//! The text, links, images and footnote marks inside a paragraph.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::Writer;
use deskhand_office_core::markdown::{Content, Span, Style};
use deskhand_office_core::xml::escape;

/// Word reports a file as damaged if one address in it is not a valid URI.
const NOT_IN_ADDRESSES: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');

impl Writer<'_> {
    /// `room` is the most width that an image may take.
    pub(super) fn runs(&mut self, spans: &[Span], room: usize) {
        for group in spans.chunk_by(|left, right| left.link == right.link) {
            let target = group[0].link.as_deref().and_then(|address| self.link_target(address));
            if let Some(target) = &target {
                self.xml += &format!("<w:hyperlink {target}>");
            }
            for span in group {
                match &span.content {
                    Content::Text(text) => self.text(text, span.style, target.is_some()),
                    Content::LineBreak => self.xml += "<w:r><w:br/></w:r>",
                    Content::Image { path, description } => self.drawing(path, description, room),
                    Content::Footnote(label) => self.footnote_mark(label),
                }
            }
            if target.is_some() {
                self.xml += "</w:hyperlink>";
            }
        }
    }

    fn link_target(&mut self, address: &str) -> Option<String> {
        if let Some(anchor) = address.strip_prefix('#') {
            let heading = self.anchors.get(&percent_decode_str(anchor).decode_utf8_lossy().to_lowercase())?;
            return Some(format!(r#"w:anchor="_Heading{heading}""#));
        }
        let address = utf8_percent_encode(address, NOT_IN_ADDRESSES).to_string();
        has_valid_host(&address).then(|| format!(r#"r:id="{}""#, self.relate("hyperlink", &address)))
    }

    fn text(&mut self, text: &str, style: Style, is_link: bool) {
        let flags = [
            (is_link, r#"<w:rStyle w:val="Hyperlink"/>"#),
            (style.code && !is_link, r#"<w:rStyle w:val="InlineCode"/>"#),
            (style.bold, "<w:b/><w:bCs/>"),
            (style.italic, "<w:i/><w:iCs/>"),
            (style.struck, "<w:strike/>"),
            (style.underlined, r#"<w:u w:val="single"/>"#),
            (style.superscript, r#"<w:vertAlign w:val="superscript"/>"#),
            (style.subscript && !style.superscript, r#"<w:vertAlign w:val="subscript"/>"#),
        ];
        let chosen =
            |flags: &[(bool, &'static str)]| flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect::<String>();
        let (named_style, emphasis) = (chosen(&flags[..2]), chosen(&flags[2..]));
        // Sentence by sentence, since a report may quote Japanese in a Chinese paragraph.
        for sentence in text.split_inclusive('。') {
            let (fonts, language) = self.languages.run_properties(sentence);
            let properties = [named_style.as_str(), &fonts, &emphasis, &language].concat();
            let properties = if properties.is_empty() { properties } else { format!("<w:rPr>{properties}</w:rPr>") };
            let sentence = escape(sentence).replace('\t', r#"</w:t><w:tab/><w:t xml:space="preserve">"#);
            self.xml += &format!(r#"<w:r>{properties}<w:t xml:space="preserve">{sentence}</w:t></w:r>"#);
        }
    }

    fn footnote_mark(&mut self, label: &str) {
        let known = self.footnotes.iter().position(|known| *known == label);
        let mark = match (known, self.document.footnotes.get_key_value(label)) {
            // A footnote can be anchored only once. Later uses show its number.
            (Some(index), _) => format!("<w:t>{}</w:t>", index + 1),
            (None, Some((label, _))) if !self.in_footnote => {
                self.footnotes.push(label);
                format!(r#"<w:footnoteReference w:id="{}"/>"#, self.footnotes.len())
            }
            _ => format!("<w:t>{}</w:t>", escape(label)),
        };
        self.xml += &format!(r#"<w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr>{mark}</w:r>"#);
    }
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
