//! `office check`

use crate::{assert_has, document};

fn table(width: u32) -> String {
    format!(
        r#"<w:tbl><w:tblPr><w:tblW w:w="{width}" w:type="dxa"/></w:tblPr><w:tblGrid/><w:tr><w:tc><w:p/></w:tc>
        </w:tr></w:tbl>"#
    )
}

#[test]
fn each_fault_is_named() {
    let picture =
        r#"<w:p><w:r><w:drawing><inline><extent cx="9000000"/><docPr id="1"/></inline></w:drawing></w:r></w:p>"#;
    for (body, fault) in [
        (r#"<w:p><w:r><w:footnoteReference w:id="2"/></w:r></w:p>"#, "footnote 2, which is missing"),
        (r#"<w:p><w:r><w:commentReference w:id="0"/></w:r></w:p>"#, "comment 0, which is missing"),
        (r#"<w:p><w:pPr><w:numPr><w:numId w:val="3"/></w:numPr></w:pPr></w:p>"#, "list 3, which is missing"),
        (r#"<w:p><w:hyperlink r:id="r9"/></w:p>"#, "relationship r9"),
        (&r#"<w:bookmarkStart w:id="1"/>"#.repeat(2), "two bookmarks with the id 1"),
        (&picture.repeat(2), "two drawings with the id 1"),
        (picture, "a picture in paragraph 1 runs 5.9 cm past the edge"),
        (&table(12000), "table 1 runs 2.1 cm past the edge"),
        (&table(100).replace("<w:p/>", ""), "table 1 has a cell that does not end in a paragraph"),
        ("<w:p>", "not well-formed"),
    ] {
        let output = document(body, &[]).run("check a.docx");
        assert_eq!(output.exit_code, 1, "{body}");
        assert_has(&String::from_utf8_lossy(&output.stdout), &[fault]);
    }
}

#[test]
fn a_wide_table_is_judged_by_its_own_section() {
    let landscape = r#"<w:p><w:pPr><w:sectPr><w:pgSz w:w="16838" w:h="11906"/></w:sectPr></w:pPr></w:p>"#;
    document(&format!("{}{landscape}{}<w:p/>", table(14000), table(10000)), &[]).ok("check a.docx");
}
