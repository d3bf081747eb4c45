//! Writes laid-out pages as a PDF file.

mod bookmarks;
mod font;
mod painter;
mod picture;

use std::collections::BTreeSet;

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::markdown::{self, plain_text};
use deskhand_office_core::text::{listed, quoted};
use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary, text_string};

pub use self::bookmarks::{Bookmark, add_bookmarks};
pub use self::painter::Painter;
pub use self::picture::Picture;
use crate::fonts::Library;
use crate::marks::{Kind, Target};
use crate::typeset::Layout;

pub fn write(
    source: &markdown::Document,
    layout: &Layout,
    pictures: Vec<Picture>,
    library: &Library,
    notes: &mut Vec<String>,
) -> Result<Vec<u8>> {
    let mut pdf = Document::with_version("1.7");
    let (tree, resources) = (pdf.new_object_id(), pdf.new_object_id());
    let ids: Vec<ObjectId> = layout.pages.iter().map(|_| pdf.new_object_id()).collect();
    let (page_width, page_height) = layout.paper;
    let bookmarks = layout.headings.iter().map(|(heading, page, y)| {
        let destination =
            vec![ids[*page].into(), "XYZ".into(), Object::Null, (page_height - y + 8.0).into(), Object::Null];
        Bookmark { level: heading.level, title: heading.text.clone(), destination: destination.into() }
    });
    let bookmarks: Vec<Bookmark> = bookmarks.collect();

    let (mut painter, mut dead_links) = (Painter::new(library), BTreeSet::new());
    for (marks, id) in layout.pages.iter().zip(&ids) {
        let mut links: Vec<Object> = Vec::new();
        for mark in marks {
            let Kind::Link { target, width, height } = &mark.kind else { continue };
            match link(target, &bookmarks) {
                Ok(mut link) => {
                    let top = page_height - mark.y;
                    link.set("Rect", numbers([mark.x, top - height, mark.x + width, top]));
                    links.push(pdf.add_object(link).into());
                }
                Err(address) => drop(dead_links.insert(quoted(address))),
            }
        }
        let content = pdf.add_object(compressed(dictionary! {}, painter.paint(marks, page_height)));
        let page = dictionary! {
            "Type" => "Page", "Parent" => tree, "MediaBox" => numbers([0.0, 0.0, page_width, page_height]),
            "Resources" => resources, "Contents" => content, "Annots" => links,
        };
        pdf.set_object(*id, page);
    }
    if !dead_links.is_empty() {
        notes.push(format!("not linked, being neither a web address nor a heading: {}", listed(dead_links, 10)));
    }
    let mut images = Dictionary::new();
    for (index, picture) in pictures.into_iter().enumerate() {
        images.set(format!("Picture{index}"), picture.embed(&mut pdf));
    }
    let fonts = painter.embed_fonts(&mut pdf)?;
    pdf.set_object(resources, dictionary! { "Font" => fonts, "XObject" => images });

    let mut catalog = Dictionary::new();
    add_bookmarks(&mut pdf, &mut catalog, &bookmarks);
    if let Some(language) = &layout.language {
        catalog.set("Lang", text_string(language));
    }
    let mut about = dictionary! { "Producer" => text_string("Deskhand") };
    for (key, text) in [("Title", plain_text(&source.title)), ("Author", source.author.clone().unwrap_or_default())] {
        if !text.is_empty() {
            about.set(key, text_string(&text));
        }
    }
    let about = pdf.add_object(about);
    pdf.trailer.set("Info", about);
    add_catalog(&mut pdf, catalog, tree, &ids);
    save(pdf)
}

/// The error is an address that leads nowhere from a PDF.
fn link<'a>(target: &'a Target, bookmarks: &[Bookmark]) -> std::result::Result<Dictionary, &'a str> {
    let mut link = dictionary! { "Type" => "Annot", "Subtype" => "Link", "Border" => numbers([0.0; 3]) };
    let letters = |text: &str| text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    match target {
        Target::Heading(index) => link.set("Dest", bookmarks[*index].destination.clone()),
        Target::Address(address) if address.starts_with('#') => {
            let found = bookmarks.iter().find(|bookmark| letters(&bookmark.title) == letters(address));
            link.set("Dest", found.ok_or(address.as_str())?.destination.clone());
        }
        Target::Address(address) => {
            let scheme = address.split_once(':').map(|(scheme, _)| scheme.to_lowercase());
            if !matches!(scheme.as_deref(), Some("http" | "https" | "mailto" | "tel")) {
                return Err(address);
            }
            let escaped =
                |byte: u8| if byte.is_ascii_graphic() { char::from(byte).into() } else { format!("%{byte:02X}") };
            let address: String = address.bytes().map(escaped).collect();
            link.set("A", dictionary! { "S" => "URI", "URI" => Object::string_literal(address) });
        }
    }
    Ok(link)
}

/// Makes `tree` the parent of `pages`, and `catalog` the root of the file.
pub fn add_catalog(pdf: &mut Document, mut catalog: Dictionary, tree: ObjectId, pages: &[ObjectId]) {
    let kids: Vec<Object> = pages.iter().map(|&page| page.into()).collect();
    pdf.set_object(tree, dictionary! { "Type" => "Pages", "Count" => pages.len() as i64, "Kids" => kids });
    catalog.set("Type", "Catalog");
    catalog.set("Pages", tree);
    let catalog = pdf.add_object(catalog);
    pdf.trailer.set("Root", catalog);
}

/// Leaves out the objects that nothing refers to.
pub fn save(mut pdf: Document) -> Result<Vec<u8>> {
    let used: BTreeSet<ObjectId> = pdf.traverse_objects(|_| {}).into_iter().collect();
    pdf.objects.retain(|id, _| used.contains(id));
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).map_err(Error::damaged)?;
    Ok(bytes)
}

pub fn compressed(description: Dictionary, content: Vec<u8>) -> Stream {
    let mut stream = Stream::new(description, content);
    // A stream that is left as it is works as well.
    let _ = stream.compress();
    stream
}

pub fn numbers<const N: usize>(values: [f32; N]) -> Vec<Object> {
    values.map(|value| Object::Real((f64::from(value) * 100.0).round() / 100.0)).to_vec()
}
