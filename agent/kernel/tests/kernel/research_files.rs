//! Files as sources, and the copies of sources in `/tmp`.

use deskhand_bridge::Verb;
use deskhand_protocol::{Access, SOURCES_FILE, ToolStatus};
use futures::executor::block_on;
use serde_json::{Value, json};

use crate::host::{Desk, Next, bash};
use crate::research::{desk, last_outcome, read, reading};

fn copy(desk: &Desk, file: &str) -> Option<String> {
    block_on(desk.workspace.peek(file)).ok().map(|bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn the_users_files_are_sources_unless_private() {
    let desk = desk(&[("notes.md", "Sales were 410."), ("deck.pptx", "PKCosts were 300."), (".env", "KEY=hush")]);
    let outcome = read(&desk, &["./notes.md", "deck.pptx", ".env", "gone.md", "notes.md"]);
    let kept: Vec<_> = outcome.sources.iter().map(|kept| (kept.source.address.as_str(), kept.text.as_str())).collect();
    assert_eq!(kept, [("notes.md", "Sales were 410."), ("deck.pptx", "Costs were 300.")]);
    assert!(!outcome.text.contains("hush") && desk.extension.work().is_empty());
}

#[test]
fn a_file_that_the_model_wrote_changed_or_moved_is_no_source() {
    let desk = desk(&[("old.md", "Old."), ("dir/kept.md", "Kept.")]);
    let writes = [bash("save dir/new.md 99"), bash("save old.md 99"), bash("mv dir moved"), bash("save /tmp/a.md 99")];
    desk.ask("Write.", &[&writes[..], &[Next::Say("Done.")]].concat());
    desk.ask("Cite.", &[reading(&["moved/new.md", "moved/../old.md", "/tmp/a.md"]), Next::Say("Done.")]);
    let outcome = last_outcome(&desk);
    assert!(outcome.status == ToolStatus::Denied && outcome.sources.is_empty(), "{outcome:?}");
    desk.tool("write", json!({"path": "script.md", "content": "99"}));
    assert_eq!(read(&desk, &["script.md"]).status, ToolStatus::Denied);
}

#[test]
fn copies_follow_the_running_conversation_and_are_nobodys_work() {
    let desk = desk(&[]);
    desk.configure(|project| project.access = Access::ReadOnly);
    let search = Next::Call("read", json!({"path": "/tmp/sources", "find": "48,300"}));
    let pages = reading(&["https://a.test/1", "https://a.test/paper"]);
    let answer = desk.ask("Look.", &[pages, search, Next::Say("Done.")]);
    assert!(desk.last_message().starts_with("/tmp/sources/1.md:4: In 2025"), "{}", desk.last_message());
    assert!(answer.ending.files_read.is_empty() && desk.workspace.changes() == Default::default());
    assert!(desk.stored.borrow().iter().all(|event| !event.contains(r#""written":[""#)));
    let items: Value = serde_json::from_str(&copy(&desk, SOURCES_FILE).unwrap()).unwrap();
    assert_eq!((&items[0]["id"], &items[0]["issued"]), (&json!("1"), &json!({"date-parts": [[2026, 1]]})));

    read(&desk, &["https://other.test/1"]);
    assert!(
        copy(&desk, "/tmp/sources/1.md").unwrap().contains("other.test") && copy(&desk, "/tmp/sources/2.md").is_none()
    );
    desk.configure(|project| project.access = Access::Review);
    desk.ask("Again.", &[bash("cat /tmp/sources/2.md"), bash("save /tmp/sources/1.md forged"), Next::Say("Done.")]);
    assert!(copy(&desk, "/tmp/sources/1.md").unwrap().contains("https://a.test/1"));
}

#[test]
fn a_file_source_is_folder_content_and_a_copy_of_a_page_is_not() {
    let desk = desk(&[("notes.md", "Project Heron")]);
    let search = Next::Call("read", json!({"path": "/tmp/sources", "find": "48,300"}));
    let typing = |value| json!({"action": "type", "ref": 1, "value": value});
    let act = Next::Call("page_act", json!({"actions": [typing("48,300 containers"), typing("Heron")]}));
    let script =
        [reading(&["https://a.test/1", "notes.md"]), search, bash("cat /tmp/sources/1.md"), act, Next::Say("Done.")];
    desk.ask("Look.", &script);
    assert!(matches!(desk.extension.work()[0].1, Verb::Gather(ref urls) if urls.len() == 1));
    assert_eq!(
        desk.extension.last_actions().iter().map(|action| action.is_from_folder).collect::<Vec<_>>(),
        [false, true]
    );
}
