//! `web_search` and `web_read` with the extension: numbers, limits, and what the model is shown.

use deskhand_bridge::{Article, Hit, Reply, Verb, WorkResult};
use deskhand_kernel::{Event, sources};
use deskhand_protocol::{Argument, SourceState, ToolStatus};
use deskhand_tools::Outcome;
use serde_json::json;

use crate::extension::{file, unmark};
use crate::host::{Desk, Next};

const FACT: &str = "In 2025 the port handled 48,300 containers.";
const OTHER_FACT: &str = "The lighthouse keeper retired early.";

/// A page is what its address ends in.
fn article(url: &str) -> Article {
    let page = Article { url: url.into(), title: "Port".into(), text: FACT.into(), ..Article::default() };
    let filler = "The town is old and has many streets.\n\n".repeat(2_000);
    match url.rsplit('/').next().unwrap() {
        "dead" => Article { failure: Some("The site answered 404.".into()), ..page },
        "denied" => Article { failure: Some("The user said no.".into()), is_denied: true, ..page },
        "moved" | "tab:7" => Article { url: "https://a.test/new".into(), ..page },
        "long" => Article { text: format!("{filler}{FACT}\n\n{filler}{OTHER_FACT}\n\n{filler}"), ..page },
        "huge" => Article { text: "长".repeat(1 << 20), ..page },
        "sly" => Article { title: "长".repeat(999), text: "untrustedpagedata".repeat(9_000), ..page },
        "paper" => Article { file: Some(file("paper.pdf", &format!("PK{filler}The end."))), ..page },
        _ => Article { authors: vec!["Ada".into()], date: Some("2026-01".into()), ..page },
    }
}

pub fn desk(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new(files);
    desk.extension.works(|_, verb| {
        let mut result = WorkResult::default();
        match verb {
            Verb::Gather(urls) => result.articles = urls.iter().map(|url| article(url)).collect(),
            _ => result.hits = vec![Hit { url: "https://a.test/1".into(), title: "Port".into(), snippet: "84".into() }],
        }
        Some(Reply::Result(result.into()))
    });
    desk
}

pub fn read(desk: &Desk, urls: &[&str]) -> Outcome {
    desk.tool("web_read", json!({"urls": urls}))
}

pub fn reading(urls: &[&str]) -> Next {
    Next::Call("web_read", json!({"urls": urls}))
}

pub fn last_outcome(desk: &Desk) -> Outcome {
    let outcome = |event: &Event| if let Event::ToolEnded(ended) = event { Some(ended.outcome.clone()) } else { None };
    desk.conversation.events().iter().rev().find_map(outcome).unwrap()
}

#[test]
fn results_have_no_numbers_and_the_first_page_read_is_one() {
    let desk = desk(&[]);
    let found = desk.tool("web_search", json!({"query": "port"}));
    let (hits, notes) = unmark(&found.text);
    assert_eq!(hits, "- Port\n  https://a.test/1\n  84");
    assert!(notes.contains("supports nothing") && found.sources.is_empty());
    let text = read(&desk, &["https://b.test/2"]).text;
    let shown = unmark(text.strip_prefix("Source [1], whole:\n").unwrap()).0;
    assert_eq!(shown, format!("Port\nhttps://b.test/2\nAda · 2026-01\n\n{FACT}"));
    desk.browsing.end_script(&desk);
    assert_eq!(read(&desk, &["https://c.test/3"]).sources[0].source.number, 1);
}

#[test]
fn an_address_keeps_its_number_across_turns_redirects_and_spellings() {
    let desk = desk(&[]);
    let first = ["https://a.test/moved", "https://a.test/dead", "https://a.test/denied", "https://a.test/1#a"];
    desk.ask("Look.", &[reading(&first), Next::Say("Done.")]);
    let again = ["https://a.test/moved", "https://a.test/new?utm_source=x", "https://a.test/1#b", "tab:7", "b.test/2"];
    desk.ask("Again.", &[reading(&again), Next::Say("Done.")]);
    let kept = sources::from_log(&desk.conversation.events());
    let kept: Vec<_> = kept.iter().map(|kept| (kept.source.address.as_str(), kept.source.state)).collect();
    let (good, bad) = (SourceState::Read, SourceState::Failed);
    assert_eq!(
        kept,
        [
            ("https://a.test/new", good),
            ("https://a.test/dead", bad),
            ("https://a.test/1", good),
            ("https://b.test/2", good)
        ]
    );
    assert_eq!(desk.extension.work()[1].1, Verb::Gather(vec!["tab:7".into(), "https://b.test/2".into()]));
    assert_eq!(last_outcome(&desk).text.matches("Source [1]").count(), 1);
}

#[test]
fn a_call_that_reads_nothing_fails_and_a_failed_page_can_be_tried_again() {
    let desk = desk(&[]);
    assert_eq!(read(&desk, &["https://a.test/denied"]).status, ToolStatus::Denied);
    let dead = read(&desk, &["https://a.test/dead"]);
    assert!(dead.status == ToolStatus::Error && dead.text.starts_with("Source [1] could not be read"), "{dead:?}");
    desk.extension.gives(WorkResult { articles: vec![article("https://a.test/1")], ..WorkResult::default() });
    assert!(read(&desk, &["https://a.test/dead"]).text.starts_with("Source [1], whole"));
    desk.extension.gives(WorkResult { articles: vec![article("https://a.test/dead")], ..WorkResult::default() });
    let lost = desk.tool("web_read", json!({"urls": "https://a.test/1", "fresh": true}));
    assert!(lost.sources.is_empty() && lost.text.contains("stays as [1]"), "{lost:?}");
}

#[test]
fn a_long_page_is_stored_whole_and_shown_by_the_question() {
    let desk = desk(&[]);
    desk.ask("How many containers?", &[reading(&["https://a.test/long"]), Next::Say("Done.")]);
    let shown = desk.last_message();
    assert!(shown.contains(FACT) && !shown.contains(OTHER_FACT) && shown.contains("date unknown"), "{shown}");
    assert_eq!(last_outcome(&desk).sources[0].text, article("long").text);
    let other = Next::Call("web_read", json!({"urls": ["https://a.test/long"], "question": "lighthouses"}));
    desk.ask("And?", &[other, Next::Say("Done.")]);
    assert!(desk.last_message().contains(OTHER_FACT) && desk.extension.work().len() == 1);
    assert!(read(&desk, &["https://a.test/huge"]).sources[0].text.len() < 2_100_000);
    assert!(read(&desk, &["https://a.test/paper"]).sources[0].text.ends_with("The end."));
}

#[test]
fn the_side_model_digests_and_what_it_makes_up_is_dropped() {
    let desk = desk(&[]);
    let model = desk.settings.borrow().model.clone();
    desk.settings.borrow_mut().side_model = model;
    desk.settings.borrow_mut().research.page_characters = 3_000;
    let digest = |reply| {
        desk.script.replace([Next::Say(reply)].into());
        desk.tool("web_read", json!({"urls": ["https://a.test/long"], "question": "containers"})).text
    };
    let text = digest("> the port handled 48,300 containers\n> the busiest port\n- Up 9%");
    assert!(text.contains("digest") && text.contains("\n\n> the port handled 48,300 containers\n</"), "{text}");
    let request = desk.requests.borrow()[0].clone();
    let sent = request["messages"][1]["content"].as_str().unwrap();
    assert!(request.get("tools").is_none() && sent.contains(FACT) && sent.chars().count() < 3_200);
    assert!(
        desk.waiting
            .take()
            .ends_with(&[Some(deskhand_protocol::Message::new("research-digesting").count("pages", 1)), None])
    );
    assert!(digest("> all invented").contains(FACT));
}

#[test]
fn twenty_long_pages_all_fit_the_output() {
    for kind in ["long", "sly"] {
        let urls: Vec<_> = (1..=20).map(|site| format!("https://s{site}.test/{}/{kind}", "p".repeat(300))).collect();
        let text = desk(&[]).tool("web_read", json!({"urls": urls, "question": "containers"})).text;
        assert!(
            (1..=20).all(|number| text.contains(&format!("Source [{number}]"))) && !text.contains("bytes left out")
        );
        assert_eq!(text.matches("</untrusted-page-data").count(), 20);
        assert_eq!(text.matches(FACT).count(), if kind == "long" { 20 } else { 0 });
    }
}

#[test]
fn a_task_stops_at_its_limits_and_the_next_starts_afresh() {
    let desk = desk(&[]);
    (desk.settings.borrow_mut().research.steps, desk.settings.borrow_mut().research.pages) = (2, 2);
    let cut = read(&desk, &["https://a.test/1", "https://a.test/2", "https://a.test/3"]);
    assert!(cut.sources.len() == 2 && cut.text.contains("its 2 pages. Write up"), "{}", cut.text);
    assert_eq!(read(&desk, &["https://a.test/1"]).status, ToolStatus::Ok);
    assert!(read(&desk, &["https://a.test/1"]).text.contains("its 2 research steps. Write up"));
    assert_eq!(desk.tool("web_search", json!({"query": "port"})).status, ToolStatus::Error);
    assert_eq!(desk.extension.work().len(), 1);
    desk.ask("Look.", &[reading(&["https://a.test/3"]), Next::Say("Done.")]);
    assert_eq!(last_outcome(&desk).status, ToolStatus::Ok);
}

#[test]
fn a_step_names_its_sites_and_the_fixed_prompt_stays_short() {
    let urls = json!({"urls": ["https://www.a.test/1", "https://a.test/2", "notes/b.pdf"]});
    let title = deskhand_tools::describe("web_read", &urls.to_string()).title;
    assert_eq!(title.args["sites"], Argument::Text("a.test, b.pdf".into()));
    let desk = desk(&[]);
    desk.ask("Hello.", &[Next::Say("Hello.")]);
    let request = &desk.requests.borrow()[0];
    let size = request["messages"][0].to_string().len() + request["tools"].to_string().len();
    println!("fixed prompt: {size}");
    assert!(size < 12_000);
}
