//! Files that cannot be read get a message, and nothing makes the command panic.

use std::io::Cursor;

use fastrand::Rng;

use crate::{Folder, relationships, zipped};

fn sample(name: &str) -> Vec<u8> {
    let folder = Folder::with("a.csv", "Shop,Cost,Due\nA,1.5,2025-01-31\n").and("a.md", "# A\n\n1. b\n\n|c|\n|-|\n|d|");
    folder.ok("convert a.csv a.xlsx");
    folder.ok("convert a.md a.docx");
    folder.bytes(name)
}

fn compound(stream: &str) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream(stream).unwrap();
    file.into_inner().into_inner()
}

fn document(xml: &str) -> Vec<u8> {
    zipped(&[("_rels/.rels", &relationships(&[("officeDocument", "word/d.xml")])), ("word/d.xml", xml)])
}

/// A workbook whose directory says that its first part unpacks to 2 GB.
fn bomb() -> Vec<u8> {
    let mut bytes = sample("a.xlsx");
    let entry = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&2_000_000_000_u32.to_le_bytes());
    bytes
}

#[test]
fn each_kind_of_bad_file_is_named() {
    for (name, bytes, phrase) in [
        ("pdf.docx", b"%PDF-1.7\n".to_vec(), "a PDF"),
        ("a.doc", compound("WordDocument"), "legacy Word"),
        ("a.ppt", compound("PowerPoint Document"), "legacy PowerPoint"),
        ("a.xlsx", compound("EncryptedPackage"), "encrypted"),
        ("a.xlsx", sample("a.xlsx")[..900].to_vec(), "damaged"),
        ("a.xlsx", Vec::new(), "empty"),
        ("a.xlsx", b"a,b\n1,2\n".to_vec(), "ends in .csv"),
        ("a.xlsx", sample("a.docx"), "ends in .docx"),
        ("a.xlsx", bomb(), "500 MB once unpacked"),
        ("a.xls", b"<html><table></table></html>".to_vec(), "HTML"),
        ("a.docx", zipped(&[("notes.txt", "x")]), "zip archive"),
        ("a.docx", document("<document><p>"), "damaged"),
        ("a.docx", document(&"<p>".repeat(100_000)), "nested too deeply"),
        ("a.docx", document(r#"<!DOCTYPE d [<!ENTITY e "x">]><d>&e;</d>"#), "damaged"),
        ("a.csv", br#"[{"a": 1}, {"a"#.to_vec(), "JSON is broken"),
        ("a.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\x02\x08\x06".to_vec(), "neither text nor"),
    ] {
        Folder::with(name, bytes).fails(&format!("read {name}"), &[name, phrase]);
    }
}

#[test]
fn what_the_output_cannot_hold_is_refused() {
    let long = Folder::with("a.csv", format!("Note\n{}\n", "x".repeat(40_000)));
    long.fails("convert a.csv a.xlsx", &["line 2", "32,767"]);
    Folder::with("a.csv", "x,".repeat(20_000)).fails("convert a.csv a.xlsx", &["16384 columns"]);
    Folder::with("a.md", ">".repeat(10_000)).fails("convert a.md a.docx", &["nested"]);
    Folder::with("a.md", " \n").fails("convert a.md a.docx", &["empty"]);
}

fn jumble(random: &mut Rng, pieces: &[&str]) -> String {
    (0..random.usize(1..40)).map(|_| *random.choice(pieces).unwrap()).collect()
}

#[test]
fn any_text_is_read_and_whatever_is_written_from_it_reopens() {
    let pieces = [
        ",", ",", ";", "\t", "\n", "\n", "\r", "\"", " ", "a", "é", "字", "0", "1", "12", "2025", ".", "-", "/", ":",
        "%", "$", "(", ")", "e", "=", "Total", "May", "true", "n/a", "\u{a0}", "１",
    ];
    let mut random = Rng::with_seed(6);
    for round in 0..3000 {
        let text = jumble(&mut random, &pieces);
        let folder = Folder::with("a.csv", &text);
        folder.ok("read a.csv");
        let imported = folder.run("import a.csv --json --lenient");
        if imported.exit_code == 0 {
            serde_json::from_slice::<serde_json::Value>(&imported.stdout).unwrap_or_else(|_| panic!("{text:?}"));
        }
        if round % 20 == 0 && folder.run("convert a.csv a.xlsx --lenient").exit_code == 0 {
            folder.ok("read a.xlsx");
        }
    }
}

#[test]
fn any_markdown_gives_a_document_that_reopens() {
    let pieces = [
        "\n",
        "\n\n",
        "  ",
        "# ",
        "- ",
        "1. ",
        "> ",
        "**",
        "*",
        "~~",
        "`",
        "```",
        "|",
        "\n|a|b|\n|-|-|\n",
        "[",
        "](#a)",
        "[^1]",
        "\n[^1]: ",
        "- [ ] ",
        "<b>",
        "<!--",
        "&",
        "\u{1b}",
        "http://a.b",
        "字",
        "：",
        "word",
        "---",
        "\\",
        "\t",
    ];
    let mut random = Rng::with_seed(7);
    for _ in 0..300 {
        let folder = Folder::with("a.md", jumble(&mut random, &pieces));
        if folder.run("convert a.md a.docx").exit_code == 0 {
            folder.ok("read a.docx");
        }
    }
}

#[test]
fn a_changed_byte_never_gives_different_text_in_silence() {
    let mut random = Rng::with_seed(8);
    let bytes = sample("a.xlsx");
    let whole = Folder::with("a.xlsx", &bytes).ok("read a.xlsx").stdout;
    for _ in 0..300 {
        let mut bytes = bytes.clone();
        // The directory at the end has no checksum.
        let at = random.usize(..bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap());
        bytes[at] = random.u8(..);
        let output = Folder::with("a.xlsx", bytes).run("read a.xlsx");
        assert!(output.exit_code == 1 || output.stdout == whole.as_bytes(), "byte {at}");
    }
}
