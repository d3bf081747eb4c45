use deskhand_office_testing::assert_has;

use crate::{Folder, PIXEL, deck, parts, patched, slide, text};

const CHART: &str = r#"{"type": "bar", "categories": ["North"], "series": [{"name": "Sales", "values": [12]}]}"#;

fn layouts(folder: &Folder, name: &str) -> Vec<String> {
    let listing = folder.ok(&format!("inspect {name}")).stdout;
    listing.lines().filter_map(|line| Some(line.split_once(", layout ")?.1.replace('"', ""))).collect()
}

#[test]
fn content_picks_its_layout() {
    let folder = deck(&format!(
        "# Review\nMarch\n# Part\n## List\n### Sub\n- a\n## Two\n- a\n<!-- column -->\n- b\n\
         ## Beside\n- a\n```chart\n{CHART}\n```\n## Picture\n![A dot](dot.gif)\n## Bare"
    ));
    let (one, two) = ("Title and Content", "Two Content");
    assert_eq!(layouts(&folder, "a.pptx"), ["Title Slide", "Section Header", one, two, two, one, "Title Only"]);
    assert_has(&text(&folder, "a.pptx"), &["| North | 12 |", "Image: A dot"]);
    assert_has(&slide(&folder, 3), &["slidenum"]);
    assert!(parts(&folder, "a.pptx").iter().any(|(name, _)| name.ends_with(".xlsx")));
    folder.ok("check a.pptx");
}

#[test]
fn notes_and_sources_stay_with_their_slide() {
    let folder = deck(
        "## A\n- One[^x]\n<!-- notes: Pause.\n\n# Go on. -->\n\
         ## B\n```\n<!-- notes: code -->\n```\nSource: Ledger\n\n[^x]: Yearbook",
    );
    let text = text(&folder, "a.pptx");
    let (first, second) = text.split_once("## Slide 2").unwrap();
    assert_has(first, &["One^1", "Yearbook", "*Notes:*\n\n- Pause.", "Go on."]);
    assert!(second.contains("notes: code") && !second.contains("Yearbook") && !second.contains("*Notes:*"));
    assert_has(slide(&folder, 2).split_once(r#"name="Sources""#).unwrap().1, &["Source: Ledger"]);
}

#[test]
fn east_asian_text_is_tagged_and_has_a_font_with_a_bold() {
    let folder = deck("## 报告\n**结论：**这是正文\n\n東京の港は混雑している。");
    assert_has(&slide(&folder, 1), &[r#"b="1" lang="zh-CN"/><a:t>结论："#, r#"lang="ja-JP"/><a:t>東京"#]);

    let folder = patched(folder, "ppt/theme/theme1.xml", "Microsoft YaHei", "宋体");
    folder.ok("convert a.md b.pptx --template a.pptx");
    assert_has(&folder.part("b.pptx", "ppt/slides/slide1.xml"), &[r#"<a:ea typeface="Microsoft YaHei"/>"#]);
}

#[test]
fn a_template_keeps_its_design_and_loses_its_slides() {
    let layout = "ppt/slideLayouts/slideLayout4.xml";
    let folder = patched(deck("# Secret\n## Old\n![](dot.gif)\n<!-- notes: Secret -->"), layout, "Two Content", "两栏");
    let folder = patched(folder, layout, r#" type="twoObj""#, "")
        .and("b.md", "## A\na\n<!-- column -->\nb\n## B\n<!-- layout: 两栏 -->\nc");
    folder.ok("edit a.pptx [] --out t.potx");
    folder.ok("convert b.md b.pptx --template t.potx");

    assert_eq!(layouts(&folder, "b.pptx"), ["两栏", "两栏"]);
    let made = parts(&folder, "b.pptx");
    let is_design = |name: &str| ["slideMaster", "slideLayout", "theme"].iter().any(|word| name.contains(word));
    assert!(parts(&folder, "t.potx").iter().all(|part| !is_design(&part.0) || made.contains(part)));
    assert!(made.iter().all(|(_, bytes)| bytes != PIXEL && !String::from_utf8_lossy(bytes).contains("Secret")));
    assert_has(&folder.part("t.potx", "[Content_Types].xml"), &["template.main"]);
    assert_has(&folder.part("b.pptx", "[Content_Types].xml"), &["presentation.main"]);
    folder.ok("check b.pptx");
}

#[test]
fn json_makes_a_deck() {
    let slide =
        format!(r#"{{"title": "A", "table": [["a|b"], [7]], "chart": {CHART}, "source": "Ledger", "notes": "Hi"}}"#);
    let folder = Folder::with("a.json", format!(r#"{{"title": "Review", "subtitle": "March", "slides": [{slide}]}}"#));
    folder.ok("convert a.json a.pptx");
    assert_has(&text(&folder, "a.pptx"), &["Slide 1: Review\n\nMarch", r"| a\|b |", "| North | 12 |", "Ledger", "Hi"]);
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let folder = deck("## A").and("a.json", r#"{"slides": [{"heading": "A"}]}"#);
    folder.fails("convert a.json b.pptx", &["unknown field `heading`"]);
    folder.fails("convert a.md b.pptx --template a.md", &["not a deck"]);
    folder.fails("convert a.md a.pptx --template a.pptx", &["would replace the template"]);
    for (markdown, phrase) in [
        ("## A\n<!-- layout: Nope -->", "\"Two Content\""),
        ("---", "nothing to put on a slide"),
        ("## A\n![](gone.png)", "gone.png"),
        ("## A\n![](b.md)", "not a PNG"),
    ] {
        Folder::with("b.md", markdown).fails("convert b.md b.pptx", &[phrase]);
    }
}
