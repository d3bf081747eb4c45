//! What a new document is written on: our blank one, or the user's template with its text taken out.

use deskhand_office_core::dom::{Element, Node};
use deskhand_office_core::editor::{CONTENT_TYPES, RELATIONSHIPS};
use deskhand_office_core::error::Result;
use deskhand_office_core::markdown::{Document, plain_text};
use deskhand_office_core::package;
use deskhand_office_core::xml::DECLARATION;

use super::Options;
use super::language::Languages;
use crate::address::is_separator;
use crate::markup::{Markup, WORD, element};
use crate::word::{CONTENT_TYPE, Word};

const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const DUBLIN_CORE: &str = "http://purl.org/dc/elements/1.1/";
const MARGIN: usize = 1304;

#[derive(Clone, Copy)]
pub enum Paper {
    A4,
    Letter,
}

pub fn blank(languages: &Languages) -> Result<Vec<u8>> {
    let body = format!(
        r#"<w:body><w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="{MARGIN}" w:right="{MARGIN}"
        w:bottom="{MARGIN}" w:left="{MARGIN}" w:header="624" w:footer="624" w:gutter="0"/></w:sectPr></w:body>"#
    );
    let contents = [
        ("document", body),
        ("styles", languages.fill_in(include_str!("styles.xml"))),
        ("settings", languages.fill_in(include_str!("settings.xml"))),
    ];
    let declare = |name| format!(r#"<Override PartName="/word/{name}.xml" ContentType="{CONTENT_TYPE}.{name}+xml"/>"#);
    let types = format!(
        r#"<Types xmlns="{PACKAGE}/content-types"><Default Extension="xml" ContentType="application/xml"/><Default
        Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{}</Types>"#,
        ["styles", "settings"].map(declare).concat()
    );
    let link = |kind, target| format!(r#"<Relationship Id="{kind}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>"#);
    let list = |links| format!(r#"<Relationships xmlns="{PACKAGE}/relationships">{links}</Relationships>"#);
    // Programs that sniff a file's type look for the content types first.
    let mut parts = vec![
        (CONTENT_TYPES.to_owned(), types),
        ("_rels/.rels".into(), list(link("officeDocument", "word/document.xml"))),
        ("word/_rels/document.xml.rels".into(), list(link("styles", "styles.xml") + &link("settings", "settings.xml"))),
    ];
    parts
        .extend(contents.map(|(name, xml)| {
            (format!("word/{name}.xml"), format!(r#"<w:{name} xmlns:w="{WORD}">{xml}</w:{name}>"#))
        }));
    let parts = parts.into_iter().map(|(name, xml)| (name, [DECLARATION, &xml].concat().into_bytes()));
    package::pack(&parts.collect::<Vec<_>>())
}

/// Leaves a body that holds only the page setup.
pub fn prepare(word: &mut Word, document: &Document, options: &Options) -> Result<()> {
    let main = word.main.clone();
    let used = word.used_links(&main)?;
    let body = word.body()?;
    let mut section = last_section(body);
    if let Some(paper) = options.paper {
        let (width, height) = if matches!(paper, Paper::A4) { (11906, 16838) } else { (12240, 15840) };
        *section.ensure("pgSz", &["pgMar", "cols", "titlePg", "docGrid"]) =
            element("pgSz").with("w:w", width).with("w:h", height);
    }
    body.children = vec![Node::Element(section)];
    word.drop_unused_links(&main, &used)?;

    for kind in ["footnotes", "endnotes"] {
        if let Some(part) = word.related(kind)? {
            let used = word.used_links(&part)?;
            word.part(&part)?.remove(|note| !is_separator(note));
            word.drop_unused_links(&part, &used)?;
        }
    }
    let (content_type, has_macros) = match options.extension.as_str() {
        "docm" => ("application/vnd.ms-word.document.macroEnabled.main+xml".into(), true),
        "dotm" => ("application/vnd.ms-word.template.macroEnabledTemplate.main+xml".into(), true),
        "dotx" => (format!("{CONTENT_TYPE}.template.main+xml"), false),
        _ => (format!("{CONTENT_TYPE}.document.main+xml"), false),
    };
    for link in word.editor.relationships(&main)? {
        let is_macro = matches!(link.kind.as_str(), "vbaProject" | "keyMapCustomizations");
        if link.kind.starts_with("comments") || link.kind == "people" || (is_macro && !has_macros) {
            word.editor.unrelate(&main, &link.id)?;
        }
    }
    word.editor.set_content_type(&main, &content_type)?;
    describe(word, document)
}

/// Makes `tag` the language of all Latin and Cyrillic text, whatever the template's was.
pub fn set_language(word: &mut Word, tag: &str) -> Result<()> {
    let part = word.ensure("styles")?;
    let defaults =
        word.part(&part)?.ensure("docDefaults", &["latentStyles", "style"]).ensure("rPrDefault", &["pPrDefault"]);
    defaults.ensure("rPr", &[]).ensure("lang", &["eastAsianLayout", "ligatures"]).set("w:val", tag);
    Ok(())
}

/// The last section's setup, with the headers and footers that it inherits from those before it.
fn last_section(body: &Element) -> Element {
    let mut section = body.child("sectPr").cloned().unwrap_or_else(|| element("sectPr"));
    section.remove(|setting| matches!(setting.kind(), "sectPrChange" | "type"));
    section.child_mut("pgNumType").into_iter().for_each(|numbers| numbers.unset("w:start"));
    let earlier: Vec<_> = body.within("sectPr").flat_map(Element::elements).collect();
    for reference in earlier.into_iter().rev().filter(|setting| setting.kind().ends_with("Reference")) {
        if !section.all(reference.kind()).any(|own| own.get("type") == reference.get("type")) {
            section.children.insert(0, Node::Element(reference.clone()));
        }
    }
    section
}

/// Replaces the file's properties and its thumbnail, which are about the template.
fn describe(word: &mut Word, document: &Document) -> Result<()> {
    for link in word.editor.relationships("")? {
        if matches!(link.kind.as_str(), "core-properties" | "thumbnail") {
            word.editor.unrelate("", &link.id)?;
        }
    }
    let field = |name, text: &str| {
        let mut field = Element::new(name);
        field.set_text(text);
        field
    };
    let properties = Element::new("cp:coreProperties")
        .with("xmlns:cp", format!("{PACKAGE}/metadata/core-properties"))
        .with("xmlns:dc", DUBLIN_CORE)
        .holding([
            field("dc:title", &plain_text(&document.title)),
            field("dc:creator", document.author.as_deref().unwrap_or("")),
        ]);
    let content_type = "application/vnd.openxmlformats-package.core-properties+xml";
    let part = word.editor.add("docProps/core.xml", content_type, properties.to_part())?;
    word.editor.relate("", &format!("{PACKAGE}/relationships/metadata/core-properties"), &part).map(drop)
}
