//! `office cite`, and the citations that `office convert` makes.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{Folder, assert_has};

const SOURCES: &str = "/tmp/sources/sources.json";
const STYLES: [&str; 5] = ["apa", "mla", "chicago", "gb-t-7714", "plain"];

fn sources() -> String {
    let accessed = json!({ "date-parts": [[2026, 12, 30]] });
    json!([
        { "id": "1", "type": "webpage", "title": "Port yearbook", "URL": "https://ports.example/year_(2026)",
          "author": [{ "family": "Okoye", "given": "Ada" }, { "literal": "Harbour Board" }],
          "container-title": "Port News", "issued": { "date-parts": [[2026, 3, 4]] }, "accessed": accessed },
        { "id": "2", "type": "webpage", "title": "Freight rates", "URL": "https://rates.example/", "accessed": accessed },
        { "id": "3", "type": "webpage", "title": "港口统计公报", "URL": "https://tongji.example/gb",
          "author": [{ "family": "张", "given": "伟" }, { "literal": "国家统计局" }],
          "issued": { "date-parts": [[2025]] }, "accessed": accessed },
        { "id": "4", "type": "document", "title": "Budget", "archive_location": "plans/budget.xlsx" },
    ])
    .to_string()
}

fn report(markdown: &str) -> Folder {
    Folder::with("r.md", markdown).and(SOURCES, sources())
}

fn converted(markdown: &str, options: &str) -> String {
    let folder = report(markdown);
    folder.ok(&format!("convert r.md out.md {options}"));
    String::from_utf8(folder.bytes("out.md")).unwrap()
}

#[test]
fn each_style_words_people_organisations_unknown_dates_and_files() {
    let folder = Folder::with("stdin", sources());
    let printed = STYLES.map(|style| folder.ok(&format!("cite - --style {style}")).stdout);
    let [apa, mla, chicago, chinese, plain] = &printed;
    assert_has(
        apa,
        &[
            "Okoye, A., & Harbour Board. (2026, March 4). Port yearbook.",
            "(n.d.)",
            "国家统计局. (2025). 港口",
            "budget.xlsx",
        ],
    );
    assert_has(mla, &["Okoye, Ada, and Harbour Board.", "4 Mar. 2026"]);
    assert_has(chicago, &["Okoye, Ada", "2026. “Port Yearbook.”", "公报.” https"]);
    assert_has(chinese, &["张伟, 国家统计局. 港口统计公报[EB/OL]", "[2026-12-30]"]);
    assert_eq!(plain.lines().skip(2).collect::<Vec<_>>(), ["https://tongji.example/gb", "plans/budget.xlsx"]);
    assert!(printed.iter().all(|list| list.lines().count() == 4));
}

#[test]
fn bad_sources_and_options_are_named() {
    Folder::with("s.json", "[{").fails("cite s.json", &["s.json", "not JSON"]);
    Folder::with("s.json", r#"[{"title": "A"}, 7]"#).fails("cite s.json", &["item 2"]);
    Folder::with("s.json", "[]").fails("cite s.json --style ieee", &["ieee", "gb-t-7714"]);
    Folder::with("r.md", "Up [1].").fails("convert r.md r.docx --cite footnotes", &["no sources"]);
    report("Up [1].").fails("convert r.md r.docx --sources none.json", &["none.json"]);
}

#[test]
fn odd_fields_still_give_one_line_for_each_item() {
    let mut random = fastrand::Rng::with_seed(7);
    #[rustfmt::skip]
    let pieces = [
        "a", "Ö", "ß", "İ", "ǆ", "张", " ", "\n", "-", "–", "'", "\"", "“", ".", ",", ":", "1", "0", "99999999999", "van ",
        "😀", "$", "{",
    ];
    let kinds = ["webpage", "document", "book", "article-journal", "report", "odd"];
    let mut item = |index: usize| {
        let mut text = || (0..random.usize(1..6)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        json!({
            "type": kinds[index % kinds.len()], "title": text(), "URL": "https://a.example/", "container-title": text(),
            "author": [{ "family": text(), "given": text() }, { "literal": text() }], "publisher": text(),
            "page": text(), "volume": text(), "issue": text(), "edition": text(), "language": text(),
            "issued": { "date-parts": [[2020, index % 15, index % 40], [2021]] }, "accessed": text(),
        })
    };
    let folder = Folder::with("s.json", Value::from_iter((0..60).map(&mut item)).to_string());
    for style in STYLES {
        assert_eq!(folder.ok(&format!("cite s.json --style {style}")).stdout.lines().count(), 60);
    }
}

#[test]
fn a_document_gets_a_footnote_for_each_place_and_gives_a_source_in_full_once() {
    let folder = report("# Ports\n\nTrade rose [1][2]. It fell [1 unverified].\n\n| A |\n|---|\n| 5 [9] |\n");
    assert_has(&folder.ok("convert r.md r.docx --cite footnotes").stderr, &["r.md: no source is numbered [9]"]);
    let text = folder.ok("read r.docx").stdout;
    assert_has(&text, &["Trade rose.[^1] It fell[^2] **\\[unverified\\]**.", "5[^3] **\\[unverified", "no support"]);
    assert_has(&text, &["(https://rates.example/)", "Okoye, [*Port yearbook*]"]);
    assert_eq!(text.matches("March 4").count(), 1, "{text}");
    folder.ok("check r.docx");
}

#[test]
fn only_marks_in_prose_are_citations() {
    let text = "`x [1]` a[1][2] [1](https://a.example) \\[1] in [2024], [0, 1]\n\n```\n[1]\n```\n";
    assert_eq!(converted(text, ""), text);
    for marks in ["[2][3]", "[2, 3]", "[2-3]", "【2】【3】", "[2] and growth[3]"] {
        for text in [format!("## Up {marks}"), format!("- Up {marks}"), format!("| A |\n|-|\n| {marks} |")] {
            let list = converted(&text, "--style plain");
            assert_has(&list, &["\n[2] [https://rates.example/]", "\n[3] [https://tongji"]);
            assert!(!list.contains("ports.example"), "{list}");
        }
    }
}

#[test]
fn the_authors_list_is_replaced_and_a_second_conversion_changes_nothing() {
    for list in [
        "## References\n\n1. Old yearbook\n2. Old rates\n",
        "---\n\n**Sources:**\n- [1] Old yearbook\n  Old address\n",
        "[1]: https://Old.example/\n",
        "## Sources\n\n| No. | Old |\n|---|---|\n| 1 | Old yearbook |\n",
        "## Sources\n\n[1] Old yearbook\n\nWe also called the port.\n",
    ] {
        let once = converted(&format!("# Ports\n\nUp [1], down [4 unverified] [7].\n\n{list}"), "");
        assert_has(&once, &["down [4 unverified][7 unverified].", "\n[1] Okoye", "\n[4] *Budget*", "\n[7] No source"]);
        assert_eq!((once.matches("Sources").count(), once.contains("Old")), (1, false), "{once}");
        assert_eq!(once.contains("called"), list.contains("called"));
        assert_eq!(converted(&once, ""), once);
    }
    assert_has(&converted("# Growth\n\n## Sources\n\n1. Exports rose [1].\n", ""), &["1. Exports rose [1]."]);
}

#[test]
fn a_chinese_text_gets_chinese_words_and_its_national_style() {
    let once = converted("# 港口\n\n吞吐量增长【3】，运价下降[2 unverified]。\n", "");
    assert_has(&once, &["[2 未核实]。", "## 参考文献", "EB/OL", "“未核实”表示"]);
    assert_eq!(converted(&once, ""), once);
}

#[test]
fn markup_in_a_source_is_text() {
    let title = "![x](a.png) <b>b</b> [^1] **c**\n# d <!-- notes: e -->";
    let sources = json!([{ "id": 1, "title": title, "author": ["# Z"], "URL": "javascript:alert(1)" }]);
    let folder = Folder::with("r.md", "## Up\n\nUp [1].").and("s.json", sources.to_string());
    for (output, form) in [("r.docx", "footnotes"), ("r.pptx", "bibliography")] {
        assert_eq!(folder.ok(&format!("convert r.md {output} --sources s.json --cite {form}")).stderr, "");
        let text = folder.ok(&format!("read {output}")).stdout.replace('\\', "");
        assert_has(&text, &["# Z", &title.replace('\n', " ")]);
        assert!(!text.contains("javascript"));
    }
}

#[test]
fn a_deck_keeps_the_numbers_and_ends_with_its_sources() {
    let folder = report("# Ports\n\n## Trade\n\n- Up [2]\n\n<!-- source: Plan [4] -->\n");
    folder.ok("convert r.md r.pptx");
    let text = folder.ok("read r.pptx").stdout.replace('\\', "");
    assert_has(text.split_once("Sources").unwrap().1, &["[2] ", "rates.example", "[4] ", "plans/budget.xlsx"]);
    folder.ok("check r.pptx");
}

#[test]
fn the_recipe_is_named_after_the_output_and_pictures_stay_beside_the_text() {
    let text = "## Trade\n\nUp [1].\n\n![Map](a%20map.gif)\n";
    let folder = report("").and("in/r.md", text).and("in/a map.gif", b"GIF89a\x01\0\x01\0\0\0\0;;;;;;;;");
    folder.ok("convert in/r.md --toc r.docx --style=mla");
    let hash: String = Sha256::digest(folder.bytes("r.docx")).iter().map(|byte| format!("{byte:02x}")).collect();
    let recipe: Value = serde_json::from_slice(&folder.bytes(&format!("/tmp/sources/reports/{hash}.json"))).unwrap();
    let input = format!("{}/in/r.md", deskhand_process::ROOT);
    assert_eq!(recipe, json!({ "markdown": text, "input": input, "args": ["--style", "mla", "--toc"] }));
}

#[test]
fn marks_stay_text_without_sources_or_when_asked() {
    for (folder, option) in [(Folder::with("r.md", "Up [1]."), ""), (report("Up [1]."), "--cite none")] {
        folder.ok(&format!("convert r.md r.docx {option}"));
        assert_has(&folder.ok("read r.docx").stdout, &[r"Up \[1\]."]);
    }
}

#[test]
fn marks_in_a_table_or_in_many_places_get_a_bibliography() {
    let table = "| A |\n|---|\n| 2.05 [1] |\n";
    for (text, has_notes) in [
        ("Up [1]. ".repeat(15), true),
        ("Up [1]. ".repeat(16), false),
        (table.into(), false),
        ("| A |\n|---|\n| 2 |\n\nUp [1].".into(), true),
    ] {
        let folder = report(&text);
        let said = if has_notes { "are footnotes" } else { "in a bibliography" };
        assert_has(&folder.ok("convert r.md r.docx").stderr, &[said]);
        let read = folder.ok("read r.docx").stdout;
        assert_eq!((read.contains("[^1]"), read.contains("Sources")), (has_notes, !has_notes), "{read}");
    }
}

#[test]
fn a_conversion_counts_its_marks_and_says_when_they_are_checked() {
    let printed = report("Up [1][2]. Down [1].").ok("convert r.md r.docx").stdout;
    assert_has(&printed, &["It cites 2 sources with 3 marks. They are checked when the answer is given.\n"]);
}
