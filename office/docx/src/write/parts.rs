//! Wraps the XML that was written into the parts of a package.

use super::{DRAWING, RELATIONSHIPS, image};
use deskhand_office_core::error::Result;
use deskhand_office_core::markdown::{Document, plain_text};
use deskhand_office_core::package;
use deskhand_office_core::xml::{DECLARATION, escape};

const WORD: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";

#[derive(Default)]
pub struct Parts {
    pub files: Vec<(String, Vec<u8>)>,
    content_types: String,
}

impl Parts {
    fn add(&mut self, name: &str, xml: &str) {
        self.files.push((name.into(), [DECLARATION, xml].concat().into_bytes()));
    }

    fn add_relationships(&mut self, name: &str, relationships: &str) {
        self.add(name, &format!(r#"<Relationships xmlns="{PACKAGE}/relationships">{relationships}</Relationships>"#));
    }

    pub fn add_word(&mut self, name: &str, root: &str, content: &str, relationships: &[String]) {
        let namespaces =
            format!(r#"xmlns:w="{WORD}" xmlns:r="{RELATIONSHIPS}" xmlns:wp="{DRAWING}/wordprocessingDrawing""#);
        self.add(&format!("word/{name}.xml"), &format!("<w:{root} {namespaces}>{content}</w:{root}>"));
        if !relationships.is_empty() {
            self.add_relationships(&format!("word/_rels/{name}.xml.rels"), &relationships.concat());
        }
        let kind = if name == "document" { "document.main" } else { name };
        let kind = format!("application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml");
        self.content_types += &format!(r#"<Override PartName="/word/{name}.xml" ContentType="{kind}"/>"#);
    }

    pub fn pack(mut self, document: &Document) -> Result<Vec<u8>> {
        let (title, author) = (escape(&plain_text(&document.title)), escape(document.author.as_deref().unwrap_or("")));
        self.add(
            "docProps/core.xml",
            &format!(
                r#"<cp:coreProperties xmlns:cp="{PACKAGE}/metadata/core-properties"
                  xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{title}</dc:title>
                <dc:creator>{author}</dc:creator></cp:coreProperties>"#
            ),
        );
        self.add_relationships(
            "_rels/.rels",
            &format!(
                r#"<Relationship Id="rId1" Type="{RELATIONSHIPS}/officeDocument" Target="word/document.xml"/>
                <Relationship Id="rId2" Type="{PACKAGE}/relationships/metadata/core-properties"
                  Target="docProps/core.xml"/>"#
            ),
        );
        let images =
            image::KINDS.map(|kind| format!(r#"<Default Extension="{kind}" ContentType="image/{kind}"/>"#)).concat();
        let types = format!(
            r#"<Types xmlns="{PACKAGE}/content-types">
            <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
            <Default Extension="xml" ContentType="application/xml"/>{images}
            <Override PartName="/docProps/core.xml"
              ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>{}</Types>"#,
            self.content_types
        );
        self.add("[Content_Types].xml", &types);
        // Programs that sniff a file's type look for this part first.
        self.files.rotate_right(1);
        package::pack(&self.files)
    }
}
