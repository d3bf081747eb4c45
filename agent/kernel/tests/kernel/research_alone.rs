//! Research without the extension.

use deskhand_process::Response;
use deskhand_protocol::{Remedy, SourceState, ToolStatus};
use serde_json::json;

use crate::host::{Desk, Next};
use crate::research::{last_outcome, read, reading};

const PAGE: &str = "<title>Port</title><nav>Menu</nav><p>48,300 boxes. <a href=https://b.test/more>More</a> \
    <a href=http://localhost/admin>Admin</a>";

fn desk() -> Desk {
    let desk = Desk::new(&[]);
    for (url, reached, status) in [
        ("https://a.test/port", "https://a.test/port", 200),
        ("https://a.test/dead", "https://a.test/dead", 404),
        ("https://a.test/inward", "http://localhost/admin", 200),
        ("https://b.test/more", "https://b.test/more", 200),
    ] {
        let headers = vec![("content-type".into(), "text/html; charset=utf-8".into())];
        let response = Response { status, url: reached.into(), headers, body: PAGE.into(), ..Response::default() };
        desk.web.pages.borrow_mut().insert(url.into(), response);
    }
    desk.card_answer.set("deny");
    desk
}

#[test]
fn an_address_from_the_user_or_a_page_is_read_without_a_card() {
    let desk = desk();
    let script = [reading(&["https://a.test/port"]), reading(&["https://b.test/more"]), Next::Say("Done.")];
    desk.ask("See https://a.test/port.", &script);
    let kept = &last_outcome(&desk).sources[0];
    assert!(
        kept.source.title == "Port" && kept.source.number == 2 && kept.text.starts_with("48,300 boxes."),
        "{kept:?}"
    );
    assert!(desk.cards.borrow().is_empty() && desk.notices.borrow().is_empty());
}

#[test]
fn any_other_address_asks_first() {
    for url in ["https://a.test/port?secret=1", "https://b.test/mor", "http://localhost/admin"] {
        let desk = desk();
        desk.ask("See https://a.test/port", &[reading(&["https://a.test/port"]), reading(&[url]), Next::Say("Done.")]);
        assert_eq!((last_outcome(&desk).status, desk.cards.borrow().len()), (ToolStatus::Denied, 1), "{url}");
        assert_eq!(*desk.web.sent.borrow(), ["https://a.test/port"]);
    }
    let desk = desk();
    assert_eq!(read(&desk, &["https://a.test/port"]).status, ToolStatus::Denied);
    desk.ask("See https://a.test/inward", &[reading(&["https://a.test/inward"]), Next::Say("Done.")]);
    assert_eq!(last_outcome(&desk).status, ToolStatus::Denied);
}

#[test]
fn what_cannot_be_done_says_what_the_extension_would_add() {
    let desk = desk();
    desk.card_answer.set("allow");
    let dead = read(&desk, &["https://a.test/dead"]);
    assert!(dead.sources[0].source.state == SourceState::Failed && !dead.text.contains("extension"), "{dead:?}");
    for outcome in [read(&desk, &["https://closed.test/", "tab:3"]), desk.tool("web_search", json!({"query": "port"}))]
    {
        assert!(
            outcome.status == ToolStatus::Error && outcome.text.contains("With it you could search"),
            "{outcome:?}"
        );
    }
    assert_eq!(
        desk.notices.borrow().iter().map(|notice| notice.remedy).collect::<Vec<_>>(),
        [Some(Remedy::InstallExtension)]
    );
}
