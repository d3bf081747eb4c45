use std::cell::RefCell;

use async_trait::async_trait;
use deskhand_kernel::{Network, Web, npm_config};
use deskhand_process::{RegistryRequest, Request, Response, WebError};
use deskhand_workspace::Actor;
use futures::executor::block_on;

use crate::host::Desk;

const NPMRC: &str = "@team:registry=https://private.test/team/\n//private.test/team/:_authToken=s3cret\nfund=false";

/// Every registry refuses a token by quoting it. `/closed` has no CORS, and `/moved/HOST` redirects.
struct Registries {
    desk: Desk,
    network: Network,
    sent: RefCell<Vec<Request>>,
}

#[async_trait(?Send)]
impl Web for Registries {
    async fn send(&self, request: &Request) -> Result<Option<Response>, WebError> {
        self.sent.borrow_mut().push(request.clone());
        if request.url.ends_with("/closed") {
            return Err(WebError::Hidden("CORS".into()));
        }
        let moved = request.url.split_once("/moved/").map(|(_, host)| format!("https://{host}/?signature=s3cret"));
        let quoted = format!("{:?}", request.headers);
        Ok(Some(Response {
            status: if request.headers.is_empty() { 200 } else { 401 },
            url: moved.unwrap_or(request.url.clone()),
            headers: request.headers.clone(),
            body: quoted.clone().into(),
            reason: quoted,
        }))
    }
}

impl Registries {
    fn new() -> Self {
        let desk = Desk::new(&[(".npmrc", NPMRC), ("app/.npmrc", "fund=true")]);
        desk.settings.borrow_mut().npm_registry = Some("https://chosen.test/npm".into());
        Self { desk, network: Network::default(), sent: RefCell::default() }
    }

    /// The result, and how many cards it raised. Neither may hold the token.
    fn get(&self, url: &str) -> (Result<Response, WebError>, usize) {
        let request = RegistryRequest { url: url.into(), root: "/tmp/npx".into(), ..RegistryRequest::default() };
        let result = block_on(self.network.fetch_registry(&self.desk, self, &Actor::new("model", "turn"), request));
        let cards = self.desk.cards.take();
        let body = result.as_ref().map(|response| String::from_utf8_lossy(&response.body));
        assert!(!format!("{result:?} {body:?} {cards:?}").contains("s3cret"), "{url}");
        (result, cards.len())
    }
}

#[test]
fn only_the_registry_in_the_settings_needs_no_card() {
    let registries = Registries::new();
    registries.desk.card_answer.set("deny");
    let tried = |url| {
        let (result, cards) = registries.get(url);
        (result.is_ok(), cards)
    };
    assert_eq!(tried("https://chosen.test/npm/@a%2fb"), (true, 0));
    for other in ["https://chosen.test/npm2/a", "https://chosen.test/npm/../a", "http://chosen.test/npm/a"] {
        assert_eq!(tried(other), (false, 1), "{other}");
    }
    assert_eq!(registries.sent.borrow().len(), 1);
    assert_eq!(tried("https://chosen.test/npm/moved/archives.test"), (true, 0));
    assert_eq!(tried("https://chosen.test/npm/moved/printer.local"), (false, 1));
    let plain = Request { method: "GET".into(), url: "https://chosen.test/npm/a".into(), ..Request::default() };
    assert!(
        block_on(registries.network.fetch(&registries.desk, &registries, &Actor::new("model", ""), plain)).is_err()
    );
}

#[test]
fn a_token_is_sent_to_its_prefix_and_never_comes_back() {
    let registries = Registries::new();
    let sent = |url| (registries.get(url).1, registries.sent.take().remove(0).headers);
    assert_eq!(sent("https://private.test/team/a"), (1, vec![("authorization".into(), "Bearer s3cret".into())]));
    assert_eq!(sent("https://private.test/other/a"), (0, vec![]));
    assert_eq!(sent("http://private.test/team/a"), (1, vec![]));
    assert_eq!(sent("https://chosen.test/npm/a"), (0, vec![]));
    let Err(WebError::Hidden(cause)) = registries.get("https://private.test/team/closed").0 else { panic!() };
    assert!(cause.contains("https://private.test") && cause.contains("CORS") && cause.contains("Authorization"));
}

#[test]
fn a_program_learns_the_settings_but_no_secret() {
    let config = block_on(npm_config(&Registries::new().desk, "/workspace/app"));
    assert_eq!(config.registry, "https://chosen.test/npm/");
    let expected = [("@team:registry", "https://private.test/team/"), ("fund", "true")];
    assert_eq!(config.npmrc, expected.map(|(key, value)| (key.into(), value.into())).into());
}
