//! Writes a new DOCX file. How it looks is in `styles.xml`.
//!
//! The XML is our own: the editing engines bring megabytes of fonts and layout that writing does not need.

mod blocks;
mod image;
mod language;
mod numbering;
mod parts;
mod runs;
mod table;

use std::collections::HashMap;

use unicode_width::UnicodeWidthStr;

pub use language::language_tag;

use deskhand_office_core::error::Result;
use deskhand_office_core::markdown::{Document, plain_text};
use deskhand_office_core::xml::escape;
use image::Image;
use language::Languages;
use numbering::Numbering;
use parts::Parts;

const DRAWING: &str = "http://schemas.openxmlformats.org/drawingml/2006";
const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// Lengths are in twentieths of a point, as in Word.
const MARGIN: usize = 1304;

#[derive(Clone, Copy, Default)]
pub enum Paper {
    #[default]
    A4,
    Letter,
}

impl Paper {
    fn size(self) -> (usize, usize) {
        match self {
            Self::A4 => (11906, 16838),
            Self::Letter => (12240, 15840),
        }
    }
}

#[derive(Default)]
pub struct Options {
    pub paper: Paper,
    pub language: Option<String>,
}

/// What the parts of one file share while they are written.
struct Writer<'a> {
    document: &'a Document,
    languages: Languages,
    text_width: usize,
    text_height: usize,
    images: HashMap<&'a str, Image>,
    numbering: Numbering,
    /// The bookmark for each heading's Markdown anchor.
    anchors: HashMap<String, usize>,
    /// The labels of the footnotes, in the order that they were first used.
    footnotes: Vec<&'a str>,
    in_footnote: bool,
    after_table: bool,
    headings: usize,
    drawings: usize,
    /// The XML and the relationships of the part being written.
    xml: String,
    relationships: Vec<String>,
}

/// `images` holds the bytes for each of `document.images`.
pub fn write(document: &Document, mut images: HashMap<String, Vec<u8>>, options: &Options) -> Result<Vec<u8>> {
    let (width, height) = options.paper.size();
    let mut writer = Writer {
        document,
        languages: Languages::of(&document.text(), options.language.as_deref()),
        text_width: width - 2 * MARGIN,
        text_height: height - 2 * MARGIN,
        images: HashMap::new(),
        numbering: Numbering::default(),
        anchors: blocks::anchors(document),
        footnotes: Vec::new(),
        in_footnote: false,
        after_table: false,
        headings: 0,
        drawings: 0,
        xml: String::new(),
        relationships: Vec::new(),
    };
    let mut media = Vec::new();
    for (number, path) in (1..).zip(&document.images) {
        let bytes = images.remove(path).unwrap_or_default();
        let image = Image::measure(number, &bytes).map_err(|error| error.about(path))?;
        media.push((format!("word/{}", image.part), bytes));
        writer.images.insert(path, image);
    }

    let mut parts = Parts::default();
    for name in ["styles", "settings", "numbering", "footnotes"] {
        writer.relate(name, &format!("{name}.xml"));
    }
    let footer = writer.relate("footer", "footer.xml");
    writer.body();
    let body = format!(
        r#"<w:body>{}<w:sectPr><w:footerReference w:type="default" r:id="{footer}"/>
        <w:pgSz w:w="{width}" w:h="{height}"/>
        <w:pgMar w:top="{MARGIN}" w:right="{MARGIN}" w:bottom="{MARGIN}" w:left="{MARGIN}" w:header="624"
          w:footer="624" w:gutter="0"/></w:sectPr></w:body>"#,
        std::mem::take(&mut writer.xml)
    );
    parts.add_word("document", "document", &body, &std::mem::take(&mut writer.relationships));
    writer.footnote_texts();
    parts.add_word("footnotes", "footnotes", &writer.xml, &writer.relationships);
    parts.add_word("numbering", "numbering", &writer.numbering.xml(), &[]);
    parts.add_word("styles", "styles", &writer.languages.fill_in(include_str!("styles.xml")), &[]);
    parts.add_word("settings", "settings", &writer.languages.fill_in(include_str!("settings.xml")), &[]);
    parts.add_word("footer", "ftr", &writer.footer(), &[]);
    parts.files.extend(media);
    parts.pack(document)
}

impl Writer<'_> {
    /// Adds a relationship from the part being written, and returns its id.
    fn relate(&mut self, kind: &str, target: &str) -> String {
        let id = format!("rId{}", self.relationships.len() + 1);
        let mode = if kind == "hyperlink" { r#" TargetMode="External""# } else { "" };
        let target = escape(target);
        self.relationships
            .push(format!(r#"<Relationship Id="{id}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"{mode}/>"#));
        id
    }

    fn footer(&self) -> String {
        let title = plain_text(&self.document.title);
        // A long title would push the number off its tab stop.
        let title = if title.width() > 80 { String::new() } else { escape(&title) };
        let mark = |kind: &str| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#);
        format!(
            r#"<w:p><w:pPr><w:pStyle w:val="Footer"/><w:tabs><w:tab w:val="right" w:pos="{}"/></w:tabs></w:pPr><w:r>
            <w:t>{title}</w:t><w:tab/></w:r>{}<w:r><w:instrText>PAGE</w:instrText></w:r>{}<w:r><w:t>1</w:t>
            </w:r>{}</w:p>"#,
            self.text_width,
            mark("begin"),
            mark("separate"),
            mark("end"),
        )
    }
}
