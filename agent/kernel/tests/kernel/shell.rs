use deskhand_kernel::{Conversation, Stored};
use serde_json::json;

use crate::host::{Desk, Next, bash};

#[test]
fn the_shell_stays_where_it_was_left_across_turns_and_reloads() {
    let mut desk = Desk::new(&[]);
    desk.ask("Go in.", &[bash("cd /workspace/docs"), Next::Say("Done.")]);
    let events = desk.stored.borrow().iter().map(|json| Stored::decode(json).unwrap()).collect();
    desk.conversation = Conversation::new("conversation".into(), events);
    desk.ask("Where are you?", &[bash("pwd"), Next::Say("Here.")]);
    assert_eq!(desk.last_message(), "/workspace/docs\n[the shell is in /workspace/docs]");
    assert_eq!(desk.stored.borrow().iter().filter(|json| json.contains("\"shell\":")).count(), 1);
}

#[test]
fn a_script_that_runs_out_of_time_keeps_what_it_printed() {
    let text = Desk::new(&[]).tool("bash", json!({"script": "hang so far", "timeout": 1})).text;
    assert!(
        text.starts_with("so far\n[stderr]\nThe script was stopped") && text.ends_with("[exit code 124]"),
        "{text}"
    );
}
