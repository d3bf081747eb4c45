use std::cell::RefCell;

use async_trait::async_trait;
use deskhand_bridge::WorkResult;
use deskhand_kernel::{Network, Web};
use deskhand_process::{Request, Response, WebError};
use deskhand_protocol::{Card, ToolStatus};
use deskhand_workspace::Actor;
use futures::executor::block_on;
use serde_json::json;

use crate::host::Desk;

/// Every address answers, except that `/moved` redirects to another site.
struct Sites {
    desk: Desk,
    network: Network,
    sent: RefCell<Vec<String>>,
}

#[async_trait(?Send)]
impl Web for Sites {
    async fn send(&self, request: &Request) -> Result<Option<Response>, WebError> {
        self.sent.borrow_mut().push(request.url.clone());
        let is_moved = request.url.ends_with("/moved");
        let url = if is_moved { "https://b.test/new".into() } else { request.url.clone() };
        Ok((request.follows_redirects || !is_moved).then(|| Response { status: 200, url, ..Response::default() }))
    }
}

impl Sites {
    fn new() -> Self {
        Self { desk: Desk::new(&[]), network: Network::default(), sent: RefCell::default() }
    }

    /// Whether it was answered, and the subjects of the cards that it raised.
    fn fetch(&self, author: &str, method: &str, url: &str, follows_redirects: bool) -> (bool, Vec<String>) {
        let request = Request { method: method.into(), url: url.into(), follows_redirects, ..Request::default() };
        let result = block_on(self.network.fetch(&self.desk, self, &Actor::new(author, "turn"), request));
        let subject = |card| if let Card::Approval { subject, .. } = card { subject } else { panic!("{card:?}") };
        (result.is_ok(), self.desk.cards.take().into_iter().map(subject).collect())
    }
}

#[test]
fn nothing_is_sent_to_a_site_that_the_user_declines() {
    let sites = Sites::new();
    sites.desk.card_answer.set("deny");
    for author in ["model", Actor::USER] {
        assert_eq!(
            sites.fetch(author, "GET", "https://A.test/x?q=1 2", true),
            (false, vec!["GET https://a.test/x?q=1%202".into()])
        );
    }
    assert_eq!(sites.fetch("model", "GET", "file:///a", false), (false, vec![]));
    assert!(sites.sent.borrow().is_empty());
}

#[test]
fn a_yes_covers_one_conversation_and_does_not_cover_sending() {
    let sites = Sites::new();
    let cards = |author, method| sites.fetch(author, method, "https://a.test/", false).1.len();
    assert_eq!([cards("one", "GET"), cards("one", "GET"), cards("two", "GET")], [1, 0, 1]);
    assert_eq!([cards("one", "POST"), cards("one", "POST")], [1, 0]);
    assert_eq!([cards(Actor::USER, "GET"), cards(Actor::USER, "POST")], [1, 0]);
}

#[test]
fn a_redirect_is_asked_about_before_it_is_followed_and_before_its_answer_is_read() {
    let sites = Sites::new();
    sites.fetch("model", "GET", "https://a.test/", false);
    assert_eq!(sites.fetch("model", "GET", "https://a.test/here", true), (true, vec![]));
    assert_eq!(sites.fetch("model", "GET", "https://a.test/moved", false), (false, vec![]));
    let asked = vec!["GET https://a.test/moved".into(), "https://b.test/new".into()];
    assert_eq!(sites.fetch("model", "GET", "https://a.test/moved", true), (true, asked));
}

#[test]
fn a_site_refused_in_the_browser_is_closed_to_commands_until_the_task_ends() {
    let sites = Sites::new();
    sites.fetch("script", "GET", "https://b.test/", false);
    sites.desk.extension.gives(WorkResult { refused_sites: vec!["https://b.test".into()], ..WorkResult::default() });
    sites.desk.tool("page_read", json!({}));
    assert_eq!(sites.fetch("script", "GET", "https://B.test:443/x", true), (false, vec![]));
    assert_eq!(sites.sent.borrow().len(), 1);
    assert_eq!(
        sites.fetch("script", "GET", "https://a.test/moved", true),
        (false, vec!["GET https://a.test/moved".into()])
    );
    assert!(sites.fetch(Actor::USER, "GET", "https://b.test/", false).0);
    sites.desk.browsing.end_script(&sites.desk);
    assert!(sites.fetch("script", "GET", "https://b.test/", false).0);
}

#[test]
fn a_site_refused_to_a_command_is_not_opened_in_the_browser() {
    let sites = Sites::new();
    sites.desk.extension.gives(WorkResult::default());
    let open = |url: &str| sites.desk.tool("page_open", json!({"url": url})).status;
    sites.desk.card_answer.set("deny");
    sites.fetch("script", "GET", "https://a.test/", false);
    assert_eq!([open("a.test/b"), open("https://b.test/")], [ToolStatus::Denied, ToolStatus::Ok]);
    assert_eq!(sites.desk.extension.work().len(), 1);
    sites.desk.card_answer.set("allow");
    sites.fetch("script", "GET", "https://a.test/", false);
    assert_eq!(open("a.test/b"), ToolStatus::Ok);
}
