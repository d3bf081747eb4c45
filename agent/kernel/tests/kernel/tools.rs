use deskhand_protocol::{Access, Card, ToolStatus};
use futures::executor::block_on;
use serde_json::json;

use crate::host::Desk;

fn auto(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new(files);
    desk.configure(|project| project.access = Access::Auto);
    desk
}

#[test]
fn edit_and_write_keep_the_encoding_mark_and_line_ends() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let desk = auto(&[]);
    desk.machine.put("a.txt", &utf16("\u{FEFF}one\r\ntwo\r\n"));
    desk.tool("edit", json!({"path": "a.txt", "old": "one\ntwo", "new": "één\ntwee"}));
    assert_eq!(desk.machine.tree.borrow()["a.txt"], Some(utf16("\u{FEFF}één\r\ntwee\r\n")));
    desk.tool("write", json!({"path": "a.txt", "content": "drie\n"}));
    assert_eq!(desk.machine.tree.borrow()["a.txt"], Some(utf16("\u{FEFF}drie\r\n")));
}

#[test]
fn each_error_names_the_next_move() {
    let desk = auto(&[("src/app.js", "a = 1;\n  a = 1;\nend"), (".env", "KEY=1")]);
    for (tool, arguments, expected) in [
        ("edit", json!({"path": "src/app.js", "old": "a = 1;", "new": "b"}), "occurs 2 times. Include nearby lines"),
        ("edit", json!({"path": "src/app.js", "old": "a=1;", "new": "b"}), "different spacing"),
        ("edit", json!({"path": ".env", "old": "KEY", "new": "b"}), "private"),
        ("write", json!({"path": ".env", "content": ""}), "private"),
        ("write", json!({"path": "../x", "content": ""}), "outside the project"),
        ("write", json!({"path": "a.xlsx", "content": "a,b"}), "office --help"),
        ("write", json!({"path": "a.txt"}), "missing field `content`"),
        ("read", json!({"path": "app.ts"}), "Similar: src/app.js"),
        ("grep", json!({}), "The tools are: read, write"),
    ] {
        let outcome = desk.tool(tool, arguments);
        assert!(outcome.status == ToolStatus::Error && outcome.text.contains(expected), "{tool}: {}", outcome.text);
    }
    assert!(desk.workspace.changes().applied.is_empty());
}

#[test]
fn a_search_skips_dependencies_and_private_files_and_says_so() {
    let desk = auto(&[
        ("a/needle.txt", "hay"),
        ("b.js", "x\nNEEDLE(1)"),
        ("node_modules/c.js", "needle"),
        (".env", "needle=secret"),
    ]);
    let found = desk.tool("read", json!({"path": ".", "find": "needle"})).text;
    assert!(
        found.starts_with("a/needle.txt\nb.js:2: NEEDLE(1)\n[Not searched") && found.ends_with(".env, node_modules/]"),
        "{found}"
    );
    assert!(desk.tool("read", json!({"path": "b.js", "find": "^x$|needle\\("})).text.contains("1: x\n2: NEEDLE"));
}

#[test]
fn an_image_goes_to_the_model_as_one() {
    let desk = auto(&[]);
    desk.machine.put("chart", b"\x89PNG");
    let images = desk.tool("read", json!({"path": "chart"})).images;
    assert_eq!((images[0].media_type.as_str(), images[0].base64.as_str()), ("image/png", "iVBORw=="));
}

#[test]
fn long_output_is_cut_in_the_middle_and_kept_whole() {
    let long: String = (0..20_000).map(|line| format!("line {line}\n")).collect();
    let desk = auto(&[("long.txt", &long)]);
    let text = desk.tool("bash", json!({"script": "cat long.txt"})).text;
    assert!(
        text.len() < 15_000
            && text.starts_with("line 0\n")
            && text.ends_with("line 19999")
            && text.contains("/tmp/output-1.txt")
    );
    assert_eq!(block_on(desk.workspace.peek("/tmp/output-1.txt")).unwrap(), long.trim_end().as_bytes());
}

#[test]
fn a_declined_command_does_not_run() {
    let desk = auto(&[]);
    desk.configure(|project| project.ask_before_commands = true);
    desk.card_answer.set("deny");
    assert_eq!(
        desk.tool("bash", json!({"script": "save a.txt x", "purpose": "Look around"})).status,
        ToolStatus::Denied
    );
    assert!(matches!(&desk.cards.borrow()[..], [Card::Approval { subject, .. }] if subject == "save a.txt x"));
    assert_eq!(desk.machine.text("a.txt"), None);
}

#[test]
fn the_model_learns_when_its_change_did_not_reach_the_folder() {
    let desk = auto(&[("a.txt", "old")]);
    desk.machine.locked.borrow_mut().insert("a.txt".into());
    let outcome = desk.tool("write", json!({"path": "a.txt", "content": "new"}));
    assert!(outcome.status == ToolStatus::Error && outcome.text.contains("could not be written to the folder"));
    assert_eq!(desk.workspace.changes().draft.len(), 1);
}
