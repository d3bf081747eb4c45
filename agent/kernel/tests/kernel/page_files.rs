use deskhand_bridge::{Download, MAX_FILE_BYTES, Rows, WorkResult};
use deskhand_protocol::{Access, ToolStatus};
use deskhand_tools::Outcome;
use deskhand_workspace::path;
use futures::executor::block_on;
use serde_json::json;

use crate::extension::{file, page, unmark};
use crate::host::Desk;

fn text(desk: &Desk, file: &str) -> String {
    String::from_utf8(block_on(desk.workspace.peek(&path::from_project(file))).unwrap()).unwrap()
}

/// `table` has a line for each row, the header first, with `|` between cells.
fn show_rows(desk: &Desk, table: &str) {
    let mut rows = table.lines().map(|line| line.split('|').map(String::from).collect());
    let rows = Some(Rows { header: rows.next().unwrap(), rows: rows.collect() });
    desk.extension.gives(WorkResult { rows, ..page("Table 1") });
}

fn append(desk: &Desk, table: &str) -> Outcome {
    show_rows(desk, table);
    desk.tool("page_read", json!({"mode": "rows", "path": "out/a.csv", "append": true}))
}

fn bring(desk: &Desk, downloads: &[(&str, &str, Option<usize>)], is_for_reading: bool) {
    let download =
        |&(name, content, action): &(&str, &str, _)| Download { file: file(name, content), action, is_for_reading };
    desk.extension.gives(WorkResult { downloads: downloads.iter().map(download).collect(), ..page("Files") });
}

#[test]
fn twenty_pages_become_one_file_without_passing_through_the_model() {
    let desk = Desk::new(&[]);
    let mut last = String::new();
    for page in 0..20 {
        let rows: String = (1..=25).map(|row| format!("\n{:03}|Item, {row}", page * 25 + row)).collect();
        last = append(&desk, &format!("Id|Name{rows}")).text;
    }
    let expected =
        ("Table 1\nId | Name\n476 | Item, 1\n477 | Item, 2", "Added 25 rows to out/a.csv, which now has 500.");
    assert_eq!(unmark(&last), expected);
    let saved = text(&desk, "out/a.csv");
    assert!(saved.starts_with("Id,Name\n001,\"Item, 1\"\n") && saved.lines().count() == 501);
}

#[test]
fn rows_are_added_by_the_names_of_their_columns() {
    let desk = Desk::new(&[("out/a.csv", "Id,Name,Name\r\n1,=A2,b")]);
    assert!(append(&desk, "name|Città|Name|Id\nc|Roma|d|2").text.ends_with("It gained 1 column."));
    assert_eq!(text(&desk, "out/a.csv"), "\u{FEFF}Id,Name,Name,Città\r\n1,=A2,b,\r\n2,c,d,Roma\r\n");
    append(&desk, "Id\n3");
    assert!(text(&desk, "out/a.csv").ends_with("Roma\r\n3,,,\r\n"));
    assert!(append(&desk, "Menu\nHome").text.contains("share no column"));
}

#[test]
fn a_list_that_did_not_move_on_or_only_grew_adds_no_row_twice() {
    let desk = Desk::new(&[]);
    append(&desk, "Id\n1\n2");
    assert!(append(&desk, "Id\n1\n2\n3\n4").text.contains("Added 2 rows"));
    let again = append(&desk, "Id\n3\n4");
    assert!(again.status == ToolStatus::Error && again.text.contains("has not moved on. It has 4 rows"));
    assert!(append(&desk, "Id\n2\n5").text.contains("already had 1 of the added rows"));
    assert_eq!(text(&desk, "out/a.csv"), "Id\n1\n2\n3\n4\n2\n5\n");
}

#[test]
fn a_cell_from_a_page_does_not_start_like_a_formula() {
    let desk = Desk::new(&[("a.tsv", "old")]);
    show_rows(&desk, "=A|B\n=cmd()|-5.5\n@SUM(1)|+1 555\n-2+cmd()|007");
    assert!(desk.tool("page_read", json!({"path": "a.tsv"})).text.contains("in place of what it held"));
    assert_eq!(text(&desk, "a.tsv"), " =A\tB\n =cmd()\t-5.5\n @SUM(1)\t+1 555\n -2+cmd()\t007\n");
}

#[test]
fn without_a_path_the_first_rows_are_shown() {
    let desk = Desk::new(&[]);
    show_rows(&desk, &(0..=30).map(|row| format!("r{row}\n")).collect::<String>());
    let outcome = desk.tool("page_read", json!({"mode": "rows"}));
    let (data, notes) = unmark(&outcome.text);
    assert!(
        data.ends_with("r20") && notes.contains("first 20 of 30 rows") && desk.workspace.changes().draft.is_empty()
    );
}

#[test]
fn downloads_go_where_their_action_says_and_replace_nothing() {
    let desk = Desk::new(&[("downloads/Bill.pdf", "old"), ("mine.pdf", "old")]);
    let files = [
        ("bill.pdf", "a", Some(0)),
        ("../.env", "b", Some(1)),
        ("x", "c", Some(2)),
        ("AGENTS.md", "d", Some(3)),
        ("e.txt", "e", Some(9)),
    ];
    bring(&desk, &files, false);
    let actions = ["", "bills/2026", "mine.pdf", "."].map(|path| json!({"action": "download", "ref": 1, "path": path}));
    let outcome = desk.tool("page_act", json!({"actions": actions}));
    let saved = ["downloads/bill-2.pdf", "bills/2026/env", "mine-2.pdf", "download-AGENTS.md", "downloads/e.txt"];
    assert_eq!(saved.map(|file| text(&desk, file)), ["a", "b", "c", "d", "e"]);
    assert_eq!(["downloads/Bill.pdf", "mine.pdf"].map(|file| text(&desk, file)), ["old", "old"]);
    let (data, notes) = unmark(&outcome.text);
    assert!(saved.iter().all(|file| data.contains(file)) && notes == "Saved 5 files, as named above.");
}

#[test]
fn a_document_in_a_tab_is_read_as_a_page_is() {
    let desk = Desk::new(&[]);
    bring(&desk, &[("terms.pdf", "PKPay in 30 days.\nNo returns.", None)], true);
    assert!(unmark(&desk.tool("page_read", json!({"mode": "text"})).text).0.ends_with("30 days.\nNo returns."));
    let found = desk.tool("page_read", json!({"mode": "text", "find": "returns"})).text;
    assert!(found.contains("/tmp/downloads/terms.pdf\n2: No returns.") && !found.contains("30 days"), "{found}");
    assert!(desk.workspace.changes().draft.is_empty());
}

#[test]
fn a_read_only_project_refuses_to_save_before_anything_is_done() {
    let desk = Desk::new(&[]);
    desk.configure(|project| project.access = Access::ReadOnly);
    bring(&desk, &[("a.txt", "a", Some(0))], false);
    let download = json!({"actions": [{"action": "click", "ref": 1}, {"action": "download", "ref": 2}]});
    assert_eq!(desk.tool("page_act", download).status, ToolStatus::Denied);
    assert_eq!(desk.tool("page_read", json!({"mode": "rows", "path": "a.csv"})).status, ToolStatus::Denied);
    assert!(desk.extension.calls().is_empty());
    assert_eq!(desk.tool("page_act", json!({"action": "click", "ref": 1})).status, ToolStatus::Ok);
    assert_eq!(text(&desk, "/tmp/downloads/a.txt"), "a");
}

#[test]
fn an_upload_carries_its_files_with_their_types() {
    let desk = Desk::new(&[("cv.PDF", "cv"), ("a, b.csv", "1"), ("c", "")]);
    desk.extension.gives(page("a"));
    let uploaded = |arguments| {
        desk.tool("page_act", arguments);
        let files = desk.extension.last_actions().remove(0).files;
        files.into_iter().map(|file| format!("{} {} {}", file.name, file.media_type, file.base64)).collect::<Vec<_>>()
    };
    let both = ["cv.PDF application/pdf Y3Y=", "c application/octet-stream "];
    assert_eq!(uploaded(json!({"action": "upload", "ref": 1, "value": "cv.PDF, c"})), both);
    assert_eq!(uploaded(json!({"action": "upload", "ref": 1, "path": ["cv.PDF", "c"]})), both);
    assert_eq!(uploaded(json!({"action": "upload", "ref": 1, "path": "a, b.csv"})), ["a, b.csv text/csv MQ=="]);
}

#[test]
fn a_private_missing_or_oversized_upload_stops_the_whole_call() {
    let desk = Desk::new(&[(".env", "KEY=1"), ("small.txt", "ab")]);
    desk.machine.put("large.bin", &vec![0; MAX_FILE_BYTES - 1]);
    desk.extension.gives(page("a"));
    for (path, expected) in [("a/../.env", "private"), ("absent.txt", "No such file"), ("large.bin", "40 MB")] {
        let actions = ["small.txt", path].map(|path| json!({"action": "upload", "ref": 1, "path": path}));
        let outcome = desk.tool("page_act", json!({"actions": actions}));
        assert!(outcome.status != ToolStatus::Ok && outcome.text.contains(expected), "{}", outcome.text);
    }
    assert!(desk.extension.calls().is_empty());
}
