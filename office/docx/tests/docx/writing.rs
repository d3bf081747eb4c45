//! Markdown to DOCX. The browser tests check the schema and the printed pages.

use crate::{Folder, assert_has, read};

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
    assert_eq!(read(&written(markdown), "a.docx"), format!("{markdown}\n*Footer:* Plan {{page}}"));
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
fn a_chart_is_native_and_holds_its_data() {
    let chart =
        r#"{"type": "bar", "title": "Sales", "categories": ["May"], "series": [{"name": "North", "values": [8.2]}]}"#;
    let folder = written(&format!("```chart\n{chart}\n```"));
    assert_has(&read(&folder, "a.docx"), &["*Chart:* Sales", "| May | 8.2 |"]);
    folder.ok("check a.docx");
}

#[test]
fn the_contents_show_their_pages_without_an_update() {
    let folder = written("# Plan\n\n[TOC]\n\n## One\n\n<!-- pagebreak -->\n\n### Two\n\n##### Too deep");
    assert_has(&read(&folder, "a.docx"), &["Contents\n\nOne 1\n\nTwo 2\n\n## One"]);
    assert_has(&folder.part("a.docx", "word/document.xml"), &[r#"TOC \o"#, "PAGEREF _Heading2"]);
    assert!(!folder.part("a.docx", "word/settings.xml").contains("updateFields"));
    Folder::with("a.md", "Text").fails("convert a.md a.docx --toc", &["no headings"]);
}

#[test]
fn the_length_is_estimated() {
    let report = |lines| Folder::with("a.md", "A line.\n\n".repeat(lines)).ok("convert a.md a.docx").stdout;
    assert_has(&report(17), &["Estimated length: 1 page, about 50% full"]);
    assert_has(&report(40), &["Estimated length: 2 pages, the last about 2"]);
}

#[test]
fn pages_are_numbered_once() {
    let folder = Folder::with("a.md", "# Plan");
    folder.ok("convert a.md a.docx --header 'Draft|{page} of {pages}' --footer Acme");
    assert_has(&folder.part("a.docx", "word/header1.xml"), &[" PAGE ", " NUMPAGES "]);
    assert!(read(&folder, "a.docx").ends_with("*Header:* Draft {page} of {pages}\n\n*Footer:* Acme"));
    folder.ok("convert a.md a.docx --footer Acme");
    assert!(read(&folder, "a.docx").ends_with("*Footer:* Acme {page}"));
}

#[test]
fn arabic_runs_from_the_right_around_a_latin_name() {
    let xml = body("هذا تقرير عن Acme Ltd في مصر.");
    assert_has(&xml, &["<w:bidi/>", r#"<w:r><w:t xml:space="preserve">Acme Ltd</w:t>"#]);
    assert_eq!(xml.matches("<w:rtl/>").count(), 2);
    assert!(!body("He said שלום and left.").contains("<w:bidi/>"));
}
