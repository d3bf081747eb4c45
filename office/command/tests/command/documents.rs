//! Documents and decks through the dispatcher. Each format's own tests are in its crate.

use crate::{Folder, assert_has, relationships, zipped};

#[test]
fn every_subcommand_reaches_a_document() {
    let folder = Folder::with("a.md", "# Terms\n\nPay in 30 days.");
    folder.ok("convert a.md a.docx");
    folder.ok(r#"edit a.docx '{"op": "replace", "find": "30", "with": "60"}' --out b.dotx"#);
    folder.ok("convert a.md c.docx --template b.dotx");
    folder.ok("check c.docx");
    assert_has(&folder.ok("inspect b.dotx").stdout, &["2 [Body Text] Pay in 60 days."]);
    assert_has(&folder.ok("read b.dotx").stdout, &["# Terms\n\nPay in 60 days."]);
}

#[test]
fn a_deck_is_read_in_the_order_that_it_is_shown() {
    let shape = |kind: &str, text: &str| {
        format!(
            r#"<sp><nvSpPr><nvPr><ph type="{kind}"/></nvPr></nvSpPr><txBody><p><r><t>{text}</t></r></p></txBody></sp>"#
        )
    };
    let chart = r#"<chart><ser><tx><v>Sales</v></tx><cat><pt idx="0"><v>May</v></pt></cat>
        <val><pt idx="0"><v>8.1999999999999993</v></pt></val></ser></chart>"#;
    let file = zipped(&[
        ("_rels/.rels", &relationships(&[("officeDocument", "ppt/p.xml")])),
        (
            "ppt/p.xml",
            r#"<p xmlns:r="urn:r"><sldIdLst><sldId id="1" r:id="r1"/><sldId id="2" r:id="r0"/></sldIdLst></p>"#,
        ),
        ("ppt/_rels/p.xml.rels", &relationships(&[("slide", "a.xml"), ("slide", "b.xml")])),
        ("ppt/a.xml", &format!(r#"<sld show="0">{}</sld>"#, shape("body", "Last"))),
        ("ppt/b.xml", &format!(r#"<sld xmlns:r="urn:r">{}<chart r:id="r0"/></sld>"#, shape("title", "First"))),
        ("ppt/_rels/b.xml.rels", &relationships(&[("chart", "c.xml"), ("notesSlide", "n.xml")])),
        ("ppt/c.xml", chart),
        ("ppt/n.xml", &format!("<notes>{}{}</notes>", shape("body", "Smile"), shape("sldNum", "1"))),
    ]);
    let expected = "## Slide 1: First\n\n*Chart:*\n\n|  | Sales |\n| --- | --- |\n| May | 8.2 |\n\n\
                    *Notes:*\n\nSmile\n\n## Slide 2 (hidden)\n\nLast\n";
    assert_eq!(Folder::with("a.pptx", file).ok("read a.pptx").stdout, expected);
}
