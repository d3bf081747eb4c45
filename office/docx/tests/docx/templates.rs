//! `office convert --template`

use crate::{BODY, assert_has, document, paragraph, read};

#[test]
fn a_template_gives_its_styles_lists_and_pages_but_not_its_text() {
    let styles = r#"<w:style w:type="paragraph" w:default="1" w:styleId="Standard"><w:name w:val="Normal"/></w:style>
        <w:style w:styleId="berschrift1"><w:name w:val="heading 1"/><w:rPr><w:color w:val="800000"/></w:rPr></w:style>
        <w:style w:styleId="Text"><w:name w:val="Haustext"/><w:pPr><w:spacing w:after="90"/></w:pPr></w:style>
        <w:style w:styleId="TableText"><w:name w:val="Etwas anderes"/></w:style>
        <w:style w:styleId="Punkt"><w:name w:val="List Bullet"/><w:pPr><w:numPr><w:numId w:val="4"/></w:numPr>
        </w:pPr></w:style>"#;
    let numbering = r#"<w:abstractNum w:abstractNumId="2"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/>
        <w:lvlText w:val="►"/>
        </w:lvl></w:abstractNum><w:num w:numId="4"><w:abstractNumId w:val="2"/></w:num>"#;
    let body = format!(
        r#"<w:p><w:pPr><w:pStyle w:val="Text"/><w:sectPr><w:headerReference w:type="default" r:id="r0"/>
        </w:sectPr></w:pPr>
        <w:r><w:t>{}</w:t><w:footnoteReference w:id="1"/></w:r></w:p><w:sectPr><w:pgSz w:w="8000" w:h="9000"/>
        </w:sectPr>"#,
        "Alter Text. ".repeat(20)
    );
    let note = format!(r#"<w:footnote w:id="1">{}</w:footnote>"#, paragraph("Alt"));
    let parts =
        [("header", &*paragraph("Für {{kunde}}")), ("styles", styles), ("numbering", numbering), ("footnotes", &note)];
    let markdown = "# Eins\n\nNeu\n\n- Punkt\n\n# Zwei\n\n| A |\n| --- |\n| b |";
    let folder = document(&body, &parts).and("b.md", markdown);

    assert_has(&folder.ok("convert b.md b.docx --template a.docx --lang de-CH").stdout, &["not filled: {{kunde}}"]);
    folder.ok("check b.docx");
    assert_eq!(read(&folder, "b.docx"), format!("{markdown}\n\n*Header:* Für {{{{kunde}}}}"));
    let used = ["berschrift1", "Text", "Punkt", "TableText0", "800000", "5120", "8000", "r0"]
        .map(|value| format!("\"{value}\""));
    assert_has(&folder.part("b.docx", BODY), &used.each_ref().map(String::as_str));
    assert_has(&folder.part("b.docx", "word/styles.xml"), &[r#"<w:basedOn w:val="Standard"/>"#, "de-CH"]);
    assert_eq!(folder.part("b.docx", "word/numbering.xml").matches('►').count(), 2);
}

#[test]
fn a_dotx_becomes_a_document() {
    let folder = crate::Folder::with("a.md", "Dear {{name}}");
    folder.ok("convert a.md a.dotx");
    assert_has(&folder.part("a.dotx", "[Content_Types].xml"), &["template.main"]);
    folder.ok("convert a.md b.docx --template a.dotx");
    folder.ok(r#"edit a.dotx '{"op": "fill", "values": {"name": "Bo"}}' --out c.docx"#);
    for name in ["b.docx", "c.docx"] {
        assert_has(&folder.part(name, "[Content_Types].xml"), &["document.main"]);
    }
    folder.fails("convert a.md b.docx --template a.md", &["a.md: it is plain text, not a Word document"]);
}
