//! The PDF program on files made here. Typesetting needs the site's fonts, so the browser tests cover it.

mod bad_input;
mod changing;
mod reading;

use lopdf::{Dictionary, Document, Object, Stream, dictionary};

deskhand_office_testing::folder_for!(deskhand_office_pdf::run);

/// One line of Helvetica, at a place measured from the bottom left of the page.
fn line(x: u32, y: u32, text: &str) -> String {
    format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n")
}

/// A page for each content stream. The pages inherit their size and resources: the font `F` and the picture `P`.
fn document(contents: &[&str]) -> Document {
    let mut pdf = Document::with_version("1.7");
    let tree = pdf.new_object_id();
    let mut pages: Vec<Object> = Vec::new();
    for content in contents {
        let content = pdf.add_object(Stream::new(Dictionary::new(), content.as_bytes().into()));
        pages.push(pdf.add_object(dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content }).into());
    }
    let font = dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica" };
    let picture = dictionary! {
        "Subtype" => "Image", "Width" => 6, "Height" => 1, "ColorSpace" => "DeviceGray", "BitsPerComponent" => 8,
    };
    let picture = pdf.add_object(Stream::new(picture, b"pixels".into()));
    let root = dictionary! {
        "Type" => "Pages", "Count" => pages.len() as i64, "Kids" => pages, "MediaBox" => rectangle([0, 0, 600, 800]),
        "Resources" => dictionary! { "Font" => dictionary! { "F" => font }, "XObject" => dictionary! { "P" => picture } },
    };
    pdf.set_object(tree, root);
    let catalog = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    pdf.trailer.set("Root", catalog);
    pdf
}

fn rectangle(edges: [i32; 4]) -> Vec<Object> {
    edges.map(Object::from).to_vec()
}

fn saved(mut pdf: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}

fn folder(contents: &[&str]) -> Folder {
    Folder::with("a.pdf", saved(document(contents)))
}
