//! `office edit` without tracking, and the addresses that `office inspect` gives it.

use crate::{BODY, assert_has, document, edit, from_markdown, paragraph, read, run};

const TABLE: &str = "Before\n\n| Item | Cost |\n| --- | --- |\n| Tea | **2** |\n| Jam | 3 |\n\nAfter";

#[test]
fn words_that_stay_keep_their_own_format() {
    let folder = from_markdown("Pay **30** days to *Acme*, see [“terms”](https://example.com).");
    let operation =
        r#"{"op": "replace", "find": "Pay 30 days to Acme, see \"terms", "with": "Pay 60 days to Bolt, see \"rules"}"#;
    assert_eq!(edit(&folder, operation, ""), "Pay **60** days to *Bolt*, see [“rules”](https://example.com).");
}

#[test]
fn a_replacement_keeps_the_note_that_it_spans() {
    let folder = from_markdown("It fell[^1] badly.\n\n[^1]: Note");
    assert_eq!(
        edit(&folder, r#"{"op": "replace", "find": "fell badly", "with": "rose"}"#, ""),
        "It rose[^1].\n\n[^1]: Note"
    );
}

#[test]
fn text_is_found_in_every_story_and_other_parts_keep_their_bytes() {
    let text_box = format!("<w:txbxContent>{}</w:txbxContent>", paragraph("Acme box"));
    let shape = format!(
        "<mc:AlternateContent><mc:Choice>{text_box}</mc:Choice><mc:Fallback>{text_box}</mc:Fallback>
        </mc:AlternateContent>"
    );
    let note = format!(r#"<w:footnote w:id="1">{}</w:footnote>"#, paragraph("Acme note"));
    let parts = [("header", &*paragraph("Acme")), ("footer", "<w:p >\n<!-- kept --></w:p>"), ("footnotes", &note)];
    let folder = document(&format!("<w:p><w:r>{shape}</w:r></w:p>"), &parts);
    assert_has(
        &folder.ok("inspect a.docx").stdout,
        &["2 [text box Normal] Acme box\n\nHEADER", "5 [Normal] Acme note"],
    );
    folder.fails(r#"edit a.docx '{"op": "comment", "paragraph": 5, "text": "?"}'"#, &["cannot go in"]);
    let footer = folder.part("a.docx", "word/footer.xml");
    let report = folder.ok(r#"edit a.docx '{"op": "replace", "find": "Acme", "with": "Bolt", "all": true}'"#).stdout;
    assert_has(&report, &["replaced 3 occurrences"]);
    assert_eq!(
        edit(&folder, r#"{"op": "set", "paragraph": 2, "text": "Bolt crate"}"#, ""),
        "Bolt crate\n\n[^1]: Bolt note\n\n*Header:* Bolt"
    );
    assert_eq!(folder.part("a.docx", BODY).matches("crate").count(), 2);
    assert_eq!(folder.part("a.docx", "word/footer.xml"), footer);
}

#[test]
fn a_batch_with_a_bad_operation_changes_nothing() {
    let folder = from_markdown(&format!("One cat.\n\nTwo cats.\n\n{TABLE}"));
    for (operation, phrase) in [
        (r#""replace", "find": "cat", "with": "x""#, "occurs 2 times, in paragraph 1, 2"),
        (r#""replace", "find": "two  Cats", "with": "x""#, "--paragraphs 2"),
        (r#""replace", "find": "", "with": "x""#, "is empty"),
        (r#""set", "paragraph": "cat", "text": "x""#, "occurs 2 times"),
        (r#""set", "paragraph": 3, "text": "x""#, "no paragraph 3, or it has just been deleted"),
        (r#""delete", "paragraph": 2, "through": 1"#, "ends before it starts"),
        (r#""delete", "paragraph": 2, "through": 5"#, "part of a table"),
        (r#""set_cell", "table": 1, "row": 2, "column": 0, "text": 1"#, "no column 0"),
        (r#""set_cell", "table": 1, "row": 4, "column": 1, "text": 1"#, "no row 4"),
        (r#""add_rows", "table": 1, "rows": [["x"]]"#, "1 value, where table 1 has 2 cells"),
        (r#""fill", "values": {"a": 1}"#, "no placeholder {{a}}"),
        (r#""accept", "ids": [9]"#, "no tracked change 9"),
        (r#""insert", "markdown": "![a](gone.png)""#, "gone.png"),
        (r#""replace", "find": "a", "whith": "b""#, "unknown field `whith`"),
    ] {
        let command = format!(r#"edit a.docx '[{{"op": "delete", "paragraph": 3}}, {{"op": {operation}}}]'"#);
        folder.fails(&command, &["operation 2", phrase]);
    }
    folder.fails("edit a.docx [] --out a.pdf", &["End the name in .docx"]);
}

#[test]
fn numbers_stay_put_within_a_batch() {
    let operations = r#"{"op": "insert", "after": 1, "markdown": "A"}, {"op": "insert", "after": 1, "markdown": "B"},
        {"op": "delete", "paragraph": 2}, {"op": "set", "paragraph": 3, "text": "C"},
        {"op": "insert", "markdown": "D"}"#;
    assert_eq!(edit(&from_markdown("One\n\nTwo\n\nThree"), operations, ""), "One\n\nA\n\nB\n\nC\n\nD");
}

#[test]
fn inserted_text_looks_like_the_prose_and_joins_a_list() {
    let prose =
        r#"<w:p><w:pPr><w:jc w:val="both"/></w:pPr><w:r><w:rPr><w:sz w:val="19"/></w:rPr><w:t>Old</w:t></w:r></w:p>"#;
    let folder = document(&format!("<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Head</w:t></w:r></w:p>{prose}"), &[]);
    edit(&folder, r#"{"op": "insert", "after": "Head", "markdown": "*New*"}"#, "");
    assert_has(
        &folder.part("a.docx", BODY),
        &[r#"<w:jc w:val="both"/></w:pPr><w:r><w:rPr><w:i/><w:iCs/><w:sz w:val="19"/>"#],
    );

    let operation = r#"{"op": "insert", "after": "Dig", "markdown": "1. Lay"}"#;
    assert_eq!(edit(&from_markdown("1. Dig\n2. Fill"), operation, ""), "1. Dig\n2. Lay\n3. Fill");
}

#[test]
fn cells_and_rows_keep_the_format_of_the_table() {
    let operations = r#"{"op": "set_cell", "table": 1, "row": 2, "column": 2, "text": 2.5},
        {"op": "add_rows", "table": 1, "after": 1, "rows": [["Egg", 1]]}, {"op": "delete", "table": 1, "row": 3}"#;
    let folder = from_markdown(TABLE);
    assert_has(
        &folder.ok("inspect a.docx --paragraphs 2-5").stdout,
        &[")\ntable 1: 3 rows\n2 [", "5 [table 1 row 2 column 2] 2\n"],
    );
    assert_has(&edit(&folder, operations, ""), &["| --- |\n| Egg | **1** |\n| Tea | **2.5** |\n\nAfter"]);
    assert_eq!(folder.part("a.docx", BODY).matches("tblHeader").count(), 1);
    assert_eq!(
        edit(&folder, r#"{"op": "delete", "paragraph": 2}, {"op": "delete", "table": 1}"#, ""),
        "Before\n\nAfter"
    );
}

#[test]
fn what_is_deleted_takes_its_notes_comments_and_charts_along() {
    let chart = r#"{"type": "pie", "categories": ["a"], "series": [{"values": [1]}]}"#;
    let folder = from_markdown(&format!("Keep\n\nSecret[^1]\n\n```chart\n{chart}\n```\n\n[^1]: Source"));
    assert_has(
        &edit(&folder, r#"{"op": "comment", "find": "cre", "text": "Why?"}"#, "--author Bo"),
        &["Comment by Bo: Why?"],
    );
    assert_has(&folder.ok("inspect a.docx").stdout, &["Bo on paragraph 2: Why?"]);
    assert_eq!(edit(&folder, r#"{"op": "delete", "paragraph": 2, "through": 3}"#, ""), "Keep");
    assert!(!folder.part("a.docx", "[Content_Types].xml").contains("chart"));
    assert!(!folder.part("a.docx", BODY).contains("comment"));
}

#[test]
fn a_field_or_a_content_control_is_not_cut_in_two() {
    from_markdown("[TOC]\n\n## A\n\n## B").fails(r#"edit a.docx '{"op": "delete", "paragraph": 2}'"#, &["cut a field"]);
    let body =
        format!("<w:sdt><w:sdtContent>{}{}</w:sdtContent></w:sdt>{}", paragraph("a"), paragraph("b"), paragraph("c"));
    document(&body, &[]).fails(r#"edit a.docx '{"op": "delete", "paragraph": 2, "through": 3}'"#, &["content control"]);
}

#[test]
fn placeholders_are_filled_once_and_the_rest_are_reported() {
    let bound = format!(
        "<w:sdt><w:sdtPr><w:showingPlcHdr/><w:dataBinding/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>",
        run("{{sum}}")
    );
    let folder = document(&format!("<w:p>{}{}{bound}</w:p>", run("To {"), run("{ name }} on {{day}}: ")), &[]);
    let report = folder.ok(r#"edit a.docx '{"op": "fill", "values": {"name": "東京です {{sum}}", "sum": 12}}'"#).stdout;
    assert_has(&report, &["filled 2 placeholders", "not filled: {{sum}}, {{day}}"]);
    assert_eq!(read(&folder, "a.docx"), "To 東京です {{sum}} on {{day}}: 12");
    assert_has(&folder.part("a.docx", BODY), &["<w:sdtPr/>", r#"<w:lang w:eastAsia="ja-JP"/>"#]);
}

#[test]
fn a_document_with_another_prefix_is_edited_alike() {
    let xml = document(&paragraph("Old"), &[]).part("a.docx", BODY).replace("w:", "ns0:").replace(":w=", ":ns0=");
    let links = crate::relationships(&[("officeDocument", BODY)]);
    let folder = crate::Folder::with("a.docx", crate::zipped(&[("_rels/.rels", &links), (BODY, &xml)]));
    folder.ok(r#"edit a.docx '{"op": "replace", "find": "Old", "with": "New"}' --track"#);
    assert_eq!(read(&folder, "a.docx"), "New");
}
