use deskhand_office_testing::assert_has;

use crate::{Folder, deck, parts, patched, slide, text};

const DECK: &str = "## One\nSales in **20**25 and 2025 rose\n## Two\n| a | b |\n| - | - |\n| 1 | 2 |\n\
                    ## Three\n![](dot.gif)\n<!-- notes: Hi -->";

fn edit(folder: &Folder, operations: &str) -> String {
    folder.ok(&format!("edit a.pptx '[{operations}]'")).stderr
}

fn titles(folder: &Folder) -> Vec<String> {
    text(folder, "a.pptx")
        .lines()
        .filter_map(|line| Some(line.strip_prefix("## Slide")?.split_once(": ")?.1.into()))
        .collect()
}

#[test]
fn a_replacement_crosses_runs_and_touches_only_its_slide() {
    let folder = deck(DECK);
    let before = parts(&folder, "a.pptx");
    edit(&folder, r#"{"op": "replace", "find": "2025", "with": "R&D"}"#);
    assert_has(&slide(&folder, 1), &[r#"b="1" lang="en-US"/><a:t>R&amp;D<"#, "<a:t> and R&amp;D rose<"]);
    let changed: Vec<_> =
        parts(&folder, "a.pptx").into_iter().filter(|part| !before.contains(part)).map(|part| part.0).collect();
    assert_eq!(changed, ["ppt/slides/slide1.xml"]);
}

#[test]
fn shapes_cells_and_notes_take_new_text_in_their_old_format() {
    let folder = deck(DECK);
    edit(
        &folder,
        r#"{"op": "set_text", "slide": 1, "shape": 3, "text": "- A\n  - [B](https://example.com)"},
           {"op": "set_text", "slide": 1, "shape": "title", "text": "1. First"},
           {"op": "set_cell", "slide": 2, "row": 1, "column": 2, "text": 2026},
           {"op": "set_notes", "slide": 1, "text": "New"}, {"op": "set_notes", "slide": 3, "text": "Bye"}"#,
    );
    let text = text(&folder, "a.pptx");
    assert_has(&text, &["Slide 1: 1. First", "- A\n  - [B](https://example.com)", "| a | 2026 |", "New", "Bye"]);
    assert!(!text.contains("Hi"));
    assert_has(&slide(&folder, 2), &[r#"<a:schemeClr val="bg1"/></a:solidFill></a:rPr><a:t>2026"#]);
    folder.ok("check a.pptx");
}

#[test]
fn longer_text_shrinks_and_far_too_much_is_reported() {
    let folder = deck(DECK);
    let lines =
        |count| format!(r#"{{"op": "set_text", "slide": 1, "shape": 3, "text": "{}"}}"#, r"- a\n".repeat(count));
    assert_eq!(edit(&folder, &lines(12)), "");
    assert_has(&slide(&folder, 1), &["fontScale"]);
    assert_has(&edit(&folder, &lines(30)), &["warning: slide 1: shape 3", "overflows"]);
}

#[test]
fn slides_are_added_moved_and_deleted_with_their_sections_and_parts() {
    let section = |ids: &[u32]| {
        let entries: String = ids.iter().map(|id| format!(r#"<s:sldId id="{id}"/>"#)).collect();
        format!("<s:section><s:sldIdLst>{entries}</s:sldIdLst></s:section>")
    };
    let list = format!(
        r#"<p:extLst><p:ext><s:sectionLst xmlns:s="s">{}{}</s:sectionLst></p:ext></p:extLst>"#,
        section(&[256]),
        section(&[257, 258])
    );
    let folder = patched(deck(DECK), "ppt/presentation.xml", "</p:presentation>", &(list + "</p:presentation>"));
    edit(
        &folder,
        r###"{"op": "add_slides", "after": 1, "markdown": "# New\n- a"}, {"op": "delete_slide", "slide": 4},
             {"op": "move_slide", "slide": 1, "to": 3}"###,
    );
    assert_eq!(titles(&folder), ["New", "Two", "One"]);
    assert_has(&folder.part("a.pptx", "ppt/presentation.xml"), &[&(section(&[259]) + &section(&[257, 256]))]);
    assert!(!parts(&folder, "a.pptx").iter().any(|(name, _)| name.contains("media") || name.contains("notesSlide")));
    folder.ok("check a.pptx");
}

#[test]
fn one_bad_operation_stops_them_all() {
    let folder = deck(DECK);
    for (operation, phrase) in [
        (r#"{"op": "replace", "find": "absent", "with": ""}"#, "was not found"),
        (r#"{"op": "delete_slide", "slide": 0}"#, "no slide 0"),
        (r#"{"op": "move_slide", "slide": 1, "to": 3}"#, "has 2 slides"),
        (r#"{"op": "set_text", "slide": 1, "shape": 99, "text": ""}"#, r#"2 "Title""#),
        (r#"{"op": "set_cell", "slide": 2, "row": 3, "column": 1, "text": ""}"#, "no row 3"),
        (r#"{"op": "rotate"}"#, "add_slides"),
    ] {
        folder.fails(
            &format!(r#"edit a.pptx '[{{"op": "delete_slide", "slide": 3}}, {operation}]'"#),
            &["operation 2", phrase],
        );
    }
}
