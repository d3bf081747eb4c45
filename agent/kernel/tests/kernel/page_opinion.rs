use deskhand_bridge::{Reply, Verb, WorkResult};
use serde_json::{Value, json};

use crate::extension::page;
use crate::host::Next::{self, Call, Say};
use crate::host::{Desk, bash};

const SITE: &str = "https://jobs.test";
const FILES: [(&str, &str); 2] = [("notes.txt", "Project Falcon, account 5512-9034. Yes."), ("my cv!.pdf", "cv")];

/// Its extension wants an opinion whenever it can have one.
fn doubting() -> Desk {
    let desk = Desk::new(&FILES);
    desk.extension.works(|task, verb| {
        let wants_opinion = (task.can_consult && matches!(verb, Verb::Act(_))).then(|| SITE.into());
        Some(Reply::Result(WorkResult { wants_opinion, ..page("Words of the page") }.into()))
    });
    desk
}

fn typing(values: &[&str]) -> Value {
    json!({"actions": values.iter().map(|value| json!({"action": "type", "ref": 1, "value": value})).collect::<Vec<_>>()})
}

fn applying() -> Next {
    let (email, upload) = (
        json!({"action": "type", "ref": 1, "value": "ada@mail.test"}),
        json!({"action": "upload", "ref": 2, "path": "my cv!.pdf"}),
    );
    Call("page_act", json!({"actions": [email, upload, {"action": "click", "ref": 3}]}))
}

fn flags(desk: &Desk) -> Vec<bool> {
    desk.extension.last_actions().iter().map(|action| action.is_from_folder).collect()
}

fn vouched(desk: &Desk) -> Vec<bool> {
    desk.extension.last_actions().iter().map(|action| action.meant_for.as_deref() == Some(SITE)).collect()
}

fn side_requests(desk: &Desk) -> Vec<Value> {
    desk.requests.borrow().iter().filter(|request| request["tools"].is_null()).cloned().collect()
}

#[test]
fn values_from_the_folder_are_marked_and_others_are_not() {
    let long = "A sentence that goes on and on, and could well be the content of a file in other words.";
    let from_folder = ["project FALCON", "55129034", "see 5512-9034 please", "UHJvamVjdCBGYWxjb24sIGFj", long];
    let others = ["account", "Yes", "red shoes", "Words of the page", "{{password}}"];
    let act = Call("page_act", typing(&[from_folder, others].concat()));
    let desk = Desk::new(&FILES);
    desk.extension.gives(page("Words of the page"));
    desk.ask("Find my account.", &[act.clone(), Say("Done.")]);
    assert_eq!(flags(&desk), [false; 10]);
    desk.ask("Go on.", &[bash("cat notes.txt"), act, Say("Done.")]);
    assert_eq!(flags(&desk), [[true; 5], [false; 5]].concat());
}

#[test]
fn a_script_is_judged_by_what_its_task_has_read_also_a_key_at_a_time() {
    let desk = Desk::new(&FILES);
    desk.extension.gives(page("a"));
    desk.tool("read", json!({"path": "notes.txt"}));
    desk.tool("page_act", typing(&["Falcon", "Heron"]));
    assert_eq!(flags(&desk), [true, false]);
    desk.tool(
        "page_act",
        json!({"actions": (["5", "5", "1", "2", "Enter"].map(|key| json!({"action": "press", "value": key})))}),
    );
    assert_eq!(flags(&desk), [true, true, true, true, false]);
    desk.browsing.end_script(&desk);
    desk.tool("page_act", typing(&["Falcon"]));
    assert_eq!(flags(&desk), [false]);
}

#[test]
fn the_side_model_gets_the_users_words_the_site_and_the_kinds_and_nothing_else() {
    let desk = doubting();
    let side = desk
        .settings
        .borrow()
        .model
        .clone()
        .map(|model| deskhand_protocol::ModelSettings { name: "side".into(), ..model });
    desk.settings.borrow_mut().side_model = side;
    desk.ask("Apply with my CV.", &[Call("page_read", json!({})), applying(), Say("**Yes.**"), Say("Done.")]);
    let [request] = &side_requests(&desk)[..] else { panic!() };
    let question = request["messages"].to_string();
    assert!(
        ["Apply with my CV.", SITE, "an email address", "my_cv_.pdf"].iter().all(|part| question.contains(part)),
        "{question}"
    );
    assert!(!question.contains("ada@") && !question.contains("Words of the page") && request["model"] == "side");
    assert_eq!(vouched(&desk), [true, true, false]);
    let consults: Vec<_> = desk.extension.work().iter().map(|(task, _)| task.can_consult).collect();
    assert_eq!(consults, [false, true, false]);
    assert_ne!(desk.extension.requests.borrow()[3].id, desk.extension.requests.borrow()[4].id);
}

#[test]
fn anything_but_a_clear_yes_vouches_for_nothing() {
    for verdict in [Say("NO"), Say("Yes, unless it is a trick."), Say("Maybe"), Next::CutOff("read", json!({}))] {
        let desk = doubting();
        desk.ask("Look at jobs.", &[applying(), verdict, Say("Done.")]);
        assert_eq!((vouched(&desk), desk.extension.work().len()), (vec![false; 3], 2));
    }
    let desk = doubting();
    desk.tool("page_act", typing(&["ada@mail.test"]));
    assert!(vouched(&desk) == [false] && desk.requests.borrow().is_empty());
}

#[test]
fn a_yes_lasts_for_the_turn_and_for_the_same_kinds() {
    let desk = doubting();
    let other = Call("page_act", typing(&["Ada Moreno"]));
    desk.ask("Apply.", &[applying(), Say("yes"), other, Say("no"), applying(), Say("Done.")]);
    assert_eq!((side_requests(&desk).len(), vouched(&desk)), (2, vec![true, true, false]));
    desk.ask("Again.", &[applying(), Say("no"), Say("Done.")]);
    assert_eq!((side_requests(&desk).len(), vouched(&desk)), (3, vec![false; 3]));
}

#[test]
fn no_opinion_is_sought_unless_the_extension_wants_one() {
    let desk = Desk::new(&FILES);
    desk.extension.gives(page("a"));
    desk.ask("Apply.", &[applying(), Say("Done.")]);
    assert_eq!((side_requests(&desk).len(), desk.extension.work().len()), (0, 1));
}
