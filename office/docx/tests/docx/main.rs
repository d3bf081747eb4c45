//! Runs the subcommands for documents as the shell does, on files held in memory.

mod checking;
mod editing;
mod reading;
mod templates;
mod tracking;
mod writing;

use deskhand_office_testing::{assert_has, relationships, zipped};

deskhand_office_testing::folder_for!(deskhand_office_docx::run);

const BODY: &str = "word/document.xml";

/// `a.docx`, with this body and these parts, each given as its kind and the content of its root.
fn document(body: &str, parts: &[(&str, &str)]) -> Folder {
    let wrap = |root: &str, content: &str| {
        let root = root.replace("header", "hdr").replace("footer", "ftr");
        format!(
            r#"<w:{root} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="urn:mc"
            xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">{content}</w:{root}>"#
        )
    };
    let names: Vec<_> = parts.iter().map(|(kind, _)| (*kind, format!("{kind}.xml"))).collect();
    let links: Vec<_> = names.iter().map(|(kind, name)| (*kind, name.as_str())).collect();
    let types =
        r#"<Types><Default Extension="xml" ContentType="a/b"/><Default Extension="rels" ContentType="a/c"/></Types>"#;
    let mut files = vec![
        ("[Content_Types].xml".to_owned(), types.to_owned()),
        ("_rels/.rels".into(), relationships(&[("officeDocument", BODY)])),
        ("word/_rels/document.xml.rels".into(), relationships(&links)),
        (BODY.into(), wrap("document", &format!("<w:body>{body}</w:body>"))),
    ];
    files.extend(parts.iter().map(|(kind, content)| (format!("word/{kind}.xml"), wrap(kind, content))));
    Folder::with("a.docx", zipped(&files.iter().map(|(name, xml)| (name.as_str(), xml.as_str())).collect::<Vec<_>>()))
}

fn from_markdown(markdown: &str) -> Folder {
    let folder = Folder::with("a.md", markdown);
    folder.ok("convert a.md a.docx --footer ''");
    folder
}

fn run(text: &str) -> String {
    format!(r#"<w:r><w:t xml:space="preserve">{text}</w:t></w:r>"#)
}

fn paragraph(text: &str) -> String {
    format!("<w:p>{}</w:p>", run(text))
}

fn read(folder: &Folder, name: &str) -> String {
    deskhand_office_docx::read(&folder.bytes(name)).unwrap()
}

/// Edits `a.docx`, checks it, and returns its text.
#[track_caller]
fn edit(folder: &Folder, operations: &str, options: &str) -> String {
    folder.ok(&format!("edit a.docx '[{operations}]' {options}"));
    folder.ok("check a.docx");
    assert!(!folder.part("a.docx", BODY).contains("deskhand-"), "a working mark is left in the file");
    read(folder, "a.docx")
}
