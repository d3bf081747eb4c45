use deskhand_bridge::{File, WorkResult};
use deskhand_kernel::{Event, Stored};
use deskhand_models::{Native, Reply};
use deskhand_protocol::{Format, Item};
use futures::executor::block_on;
use serde_json::json;

use crate::extension::page;
use crate::host::Desk;
use crate::host::Next::{Call, Calls, Say};

/// Each is about 5 KB.
fn view(number: usize) -> WorkResult {
    let elements = format!("[7] link \"item of view {number}.\" costs 4,321\n").repeat(130);
    WorkResult { is_view: true, ..page(&format!("Clicked in view {number}.\n{elements}")) }
}

fn browse(desk: &Desk, results: Vec<WorkResult>) {
    let mut script: Vec<_> = (1..=results.len()).map(|part| Call("page_read", json!({"part": part}))).collect();
    script.push(Say("Seen."));
    desk.extension.gives_in_turn(results);
    desk.ask("Browse.", &script);
}

fn last_request(desk: &Desk) -> String {
    desk.requests.borrow().last().unwrap()["messages"].to_string()
}

fn drops(desk: &Desk) -> usize {
    desk.conversation.events().iter().filter(|event| matches!(event, Event::ViewsDropped { .. })).count()
}

#[test]
fn old_views_leave_in_batches_and_their_reports_stay() {
    let desk = Desk::new(&[]);
    browse(&desk, (1..=30).map(view).collect());
    let requests = desk.requests.borrow();
    let messages = |index: usize| requests[index]["messages"].as_array().unwrap();
    let rewrites = (1..requests.len()).filter(|at| !messages(*at).starts_with(messages(at - 1))).count();
    assert!(rewrites == drops(&desk) && (4..=6).contains(&rewrites), "{rewrites}");
    assert!(requests.iter().all(|request| request["messages"].to_string().len() < 55_000));
    let sent = last_request(&desk);
    assert!(sent.contains("Clicked in view 1.") && !sent.contains("item of view 1."));
    assert!(sent.contains("item of view 29.") && sent.contains("item of view 30."));
}

#[test]
fn the_transcript_and_the_evidence_check_keep_what_the_model_lost() {
    let desk = Desk::new(&[]);
    let first = WorkResult { content: view(1).content.replace("4,321", "9,876"), ..view(1) };
    browse(&desk, [first].into_iter().chain((2..=9).map(view)).collect());
    let answer = desk.ask("How much?", &[Say("It costs 9,876.")]);
    assert!(!last_request(&desk).contains("9,876") && answer.ending.evidence[0].holds);
    let has_it = |item: &Item| matches!(item, Item::Step(step) if step.result.as_ref().unwrap().text.contains("9,876"));
    assert!(desk.conversation.items().iter().any(has_it));
    let stored: Vec<_> = desk.stored.borrow().iter().map(|json| Stored::decode(json).unwrap()).collect();
    assert_eq!(stored, *desk.conversation.events());
}

#[test]
fn text_and_views_that_the_model_has_yet_to_see_are_kept() {
    let desk = Desk::new(&[]);
    browse(&desk, (1..=10).map(|number| WorkResult { is_view: false, ..view(number) }).collect());
    desk.extension.gives_in_turn((11..=20).map(view));
    desk.ask("All at once.", &[Calls(vec![("page_read", json!({})); 10]), Say("Seen.")]);
    assert!(drops(&desk) == 0 && last_request(&desk).contains("item of view 11."));
}

#[test]
fn old_screenshots_leave_too() {
    let desk = Desk::new(&[]);
    let shot = |number| File { media_type: "image/png".into(), base64: format!("shot{number}x"), ..File::default() };
    browse(&desk, (1..=7).map(|number| WorkResult { screenshot: Some(shot(number)), ..page("Shop") }).collect());
    assert!(!last_request(&desk).contains("shot1x") && last_request(&desk).contains("shot7x"));
}

#[test]
fn thinking_from_before_a_drop_is_not_replayed() {
    let desk = Desk::new(&[]);
    desk.ask("Hi.", &[Say("Hello.")]);
    let blocks = json!({"reasoning_content": "signed thought"});
    let native = Native { format: Format::OpenaiChat, model: "m".into(), blocks, omitted: Default::default() };
    let reply = Reply { text: "More.".into(), native: Some(native), ..Reply::default() };
    block_on(desk.conversation.append(&desk, Event::Replied(reply))).unwrap();
    browse(&desk, vec![view(1)]);
    assert!(last_request(&desk).contains("signed thought"));
    browse(&desk, (2..=9).map(view).collect());
    assert!(!last_request(&desk).contains("signed thought"));
}

#[test]
fn a_result_stored_before_there_were_page_tools_loads() {
    let json = r#"{"version":1,"ms":0,"event":{"tool-ended":{"call":"a","outcome":{"status":"ok","text":"b"},"read":[],"written":[]}}}"#;
    assert!(
        matches!(Stored::decode(json), Ok(Event::ToolEnded(ended)) if ended.outcome == deskhand_tools::Outcome::ok("b"))
    );
}
