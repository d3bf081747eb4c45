//! DOCX to Markdown.

use deskhand_office_testing::{relationships, zipped};

#[test]
fn read_finds_the_text_in_every_corner_of_a_document() {
    let paragraph = |text: &str| format!("<p><r><t>{text}</t></r></p>");
    let item = |level: u8, text: &str| {
        format!(r#"<p><pPr><numPr><ilvl val="{level}"/><numId val="7"/></numPr></pPr><r><t>{text}</t></r></p>"#)
    };
    let text_box = format!("<txbxContent>{}</txbxContent>", paragraph("Boxed"));
    let twice = format!("<Choice>{text_box}</Choice><Fallback>{text_box}</Fallback>");
    let body = [
        r#"<p><pPr><pStyle val="Own"/></pPr><r><t>Terms</t></r></p>"#,
        "<p><r><t>Pay </t></r><del><r><delText>30</delText></r></del><ins><r><t>60</t></r></ins>",
        r#"<r><instrText>REF x</instrText><commentReference id="0"/></r></p>"#,
        &format!("<p><r><AlternateContent>{twice}</AlternateContent></r></p>"),
        &[item(0, "One"), item(0, "Two"), item(1, "Part")].concat(),
        &format!("<tbl><tr><tc><tcPr><gridSpan val='2'/></tcPr>{}</tc>", paragraph("Wide")),
        &format!("<sdt><sdtContent><tc>{}{}</tc></sdtContent></sdt></tr></tbl>", paragraph("a"), paragraph("b")),
    ];
    let styles = r#"<styles><style styleId="Own"><basedOn val="Titre1"/></style>
        <style styleId="Titre1"><name val="heading 1"/><basedOn val="Own"/></style></styles>"#;
    let numbering = r#"<numbering><num numId="7"><abstractNumId val="1"/></num><abstractNum abstractNumId="1">
        <lvl ilvl="0"><start val="3"/><numFmt val="upperRoman"/><lvlText val="%1."/></lvl>
        <lvl ilvl="1"><numFmt val="lowerLetter"/><lvlText val="%1(%2)"/></lvl></abstractNum></numbering>"#;
    let related = [("styles", "s.xml"), ("numbering", "n.xml"), ("comments", "c.xml"), ("header", "/word/h.xml")];
    let file = zipped(&[
        ("_rels/.rels", &relationships(&[("officeDocument", "word/main.xml")])),
        ("word/main.xml", &format!("<document><body>{}</body></document>", body.concat())),
        ("word/_rels/main.xml.rels", &relationships(&related)),
        ("word/s.xml", styles),
        ("word/n.xml", numbering),
        ("word/c.xml", &format!(r#"<comments><comment id="0" author="Bo">{}</comment></comments>"#, paragraph("Why?"))),
        ("word/h.xml", &format!("<hdr>{}</hdr>", paragraph("Draft"))),
    ]);
    let expected = "# Terms\n\nPay 60[^comment0]\n\nBoxed\n\n- III. One\n- IV. Two\n    - IV(a) Part\n\n\
                    | Wide |  | a<br>b |\n| --- | --- | --- |\n\n[^comment0]: Comment by Bo: Why?\n\n*Header:* Draft\n";
    assert_eq!(deskhand_office_docx::read(&file).unwrap() + "\n", expected);
}
