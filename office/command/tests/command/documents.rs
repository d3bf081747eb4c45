//! Writing and reading documents, and reading decks. The browser tests check the schema and the printed pages.

use crate::{Folder, assert_has, relationships, zipped};

fn written(markdown: &str) -> Folder {
    let folder = Folder::with("a.md", markdown);
    folder.ok("convert a.md a.docx");
    folder
}

fn body(markdown: &str) -> String {
    written(markdown).part("a.docx", "word/document.xml")
}

#[test]
fn a_report_reads_back_as_it_was_written() {
    let markdown = r"# Plan

Costs *fell* by **5%** & ~~more~~ \<b>, says [the till](https://example.com/a?b=1&c=2).[^1]

## Steps

3. Dig
    - Deep
        1. Deeper
4. Fill

### Again

1. Rest

> Said so.

| Shop | Cost |
| --- | --- |
| a\|b | 1<br>2 |

```
if a < b {
    **c**
}
```

[^1]: See [this](https://example.com/note).
";
    assert_eq!(written(markdown).ok("read a.docx").stdout, format!("{markdown}\n*Footer:* Plan 1\n"));
}

#[test]
fn a_lone_top_heading_is_the_title() {
    assert_has(&body("# A\n\n## B"), &[r#""Title""#, r#""Heading1""#]);
    assert!(!body("# A\n\n# B").contains(r#""Title""#));
    assert_has(&body("---\ntitle: A\nauthor: Bo\ndate: May\n---\n# B"), &[r#""Title""#, "Bo · May", r#""Heading1""#]);
    assert_has(&body("---\nNot front matter\n---\nText"), &["Not front matter"]);
}

#[test]
fn bold_works_beside_east_asian_punctuation() {
    let bold = |text: &str| format!(r#"<w:bCs/></w:rPr><w:t xml:space="preserve">{text}</w:t>"#);
    assert_has(&body("**结论：**正文，很**“好”**的"), &[&bold("结论："), &bold("“好”")]);
    assert_has(&body("单价*(1+税率)*数量 `码：**码`\n"), &["单价*(1+税率)*数量", ">码：**码<"]);
    assert_has(&body("第一行\n第二行"), &["第一行第二行"]);
}

#[test]
fn east_asian_text_gets_its_own_font_and_language() {
    for (text, tag, font) in [
        ("这是我们的报告", "zh-CN", "Microsoft YaHei"),
        ("這是我們的報告", "zh-TW", "Microsoft JhengHei"),
        ("これは報告書です", "ja-JP", "Yu Gothic"),
        ("보고서입니다", "ko-KR", "Malgun Gothic"),
    ] {
        assert_has(&written(text).part("a.docx", "word/styles.xml"), &[tag, font]);
    }
    assert_has(&body("这是我们对东京市场发展的长期业务报告。はい。"), &[r#"<w:lang w:eastAsia="ja-JP"/>"#]);
}

#[test]
fn tables_repeat_their_header_and_put_numbers_on_the_right() {
    let xml = body("| Shop | Cost | Note |\n|---|---|---|\n| A | $1.2M | 3 of them |");
    assert_eq!(xml.matches("<w:tblHeader/>").count(), 1);
    assert_eq!(xml.matches(r#"<w:jc w:val="right"/>"#).count(), 2);
    Folder::with("a.md", "| A |\n|---|\n| 1 | lost |").fails("convert a.md a.docx", &["more cells than its header"]);
}

#[test]
fn only_harmless_links_are_made() {
    let folder = Folder::with(
        "a.md",
        "[a](javascript:x) [b](file:///c) [c](http://[x) [d](#end) https://example.com/é.\n\n# End",
    );
    assert_has(&folder.ok("convert a.md a.docx").stderr, &["javascript:x", "file:///c"]);
    let links = folder.part("a.docx", "word/_rels/document.xml.rels");
    assert_eq!(links.matches("External").count(), 1);
    assert_has(&links, &[r#""https://example.com/%C3%A9""#]);
    assert_has(&folder.part("a.docx", "word/document.xml"), &[r#"w:anchor="_Heading1""#, r#"w:name="_Heading1""#]);
}

#[test]
fn images_are_found_beside_the_markdown_and_fit_the_page() {
    // A GIF's header, for 2000 by 1000 pixels.
    let folder = Folder::with("in/a.md", "![Sales](my%20chart.gif)");
    folder.fails("convert in/a.md a.docx", &["my chart.gif: No such file"]);
    let folder = folder.and("in/my chart.gif", b"GIF89a\xd0\x07\xe8\x03\0\0\0;");
    folder.ok("convert in/a.md a.docx");
    assert_has(&folder.part("a.docx", "word/document.xml"), &[r#"cx="5904230" cy="2952115""#, r#""Caption""#]);
    folder.and("in/my chart.gif", "<svg/>").fails("convert in/a.md a.docx", &["not a PNG"]);
}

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
    assert_eq!(Folder::with("a.docx", file).ok("read a.docx").stdout, expected);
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
