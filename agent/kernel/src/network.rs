//! A program's requests: each is checked against what the user has allowed, and asked about if it is not.

use std::cell::RefCell;
use std::collections::HashMap;

use async_trait::async_trait;
use deskhand_policy::{Address, AddressError, Grants, Need};
use deskhand_process::{Request, Response, WebError};
use deskhand_protocol::{Card, Message};
use deskhand_workspace::Actor;
use futures::lock::Mutex;

use crate::Host;

const SHOWN_BODY_BYTES: usize = 2_000;
const DECLINED: &str = "the user did not allow this request. Do not try another way; ask what they would prefer";
const REFUSED_IN_BROWSER: &str =
    "the user refused something at this site in the browser. Do not try another way; ask what they would prefer";
const REDIRECTED: &str = "the site redirects, and a browser does not show where to. Add -L to follow it";

#[async_trait(?Send)]
pub trait Web {
    /// `None` if the answer is a redirect that the request does not follow.
    async fn send(&self, request: &Request) -> Result<Option<Response>, WebError>;
}

/// Grants last while the project is open, and are kept apart for each conversation and for the user.
#[derive(Default)]
pub struct Network {
    grants: RefCell<HashMap<String, Grants>>,
    /// Requests that go out together then share one card.
    asking: Mutex<()>,
}

impl Network {
    pub fn forget(&self, author: &str) {
        self.grants.borrow_mut().remove(author);
    }

    pub async fn fetch(
        &self,
        host: &dyn Host,
        web: &dyn Web,
        actor: &Actor,
        request: Request,
    ) -> Result<Response, WebError> {
        let address = Address::parse(&request.url).map_err(refusal)?;
        check_not_refused(host, actor, &address)?;
        let request = Request { url: address.to_string(), ..request };
        let need = Need::of(&request.method, request.follows_redirects);
        // Most addresses do not redirect, and a read can be made twice, so there may be nothing to ask.
        if need.redirects
            && !need.sends
            && self.covers(actor, &address, Need::default())
            && !self.covers(actor, &address, need)
        {
            let direct = Request { follows_redirects: false, ..request.clone() };
            if let Some(response) = web.send(&direct).await? {
                return Ok(response);
            }
        }
        self.ensure(host, actor, &address, need, || request_card(&address, &request, need)).await?;
        let response = web.send(&request).await?.ok_or_else(|| WebError::Hidden(REDIRECTED.into()))?;
        let reached = Address::parse(&response.url).map_err(refusal)?;
        self.ensure(host, actor, &reached, Need::default(), || redirect_card(&reached)).await.map(|()| response)
    }

    /// Reads a page for research. One that `is_given` needs no card, and opens its site to nothing else.
    pub(crate) async fn fetch_page(
        &self,
        host: &dyn Host,
        actor: &Actor,
        url: &str,
        is_given: bool,
    ) -> Result<Response, WebError> {
        let address = Address::parse(url).map_err(refusal)?;
        let request =
            Request { method: "GET".into(), url: address.to_string(), follows_redirects: true, ..Request::default() };
        if !is_given {
            return self.fetch(host, host.web(), actor, request).await;
        }
        check_not_refused(host, actor, &address)?;
        let response = host.web().send(&request).await?.ok_or_else(|| WebError::Hidden(REDIRECTED.into()))?;
        let reached = Address::parse(&response.url).map_err(refusal)?;
        check_not_refused(host, actor, &reached)?;
        if reached.is_local() && reached.site() != address.site() {
            self.ensure(host, actor, &reached, Need::default(), || redirect_card(&reached)).await?;
        }
        Ok(response)
    }

    fn covers(&self, actor: &Actor, address: &Address, need: Need) -> bool {
        self.grants.borrow().get(&actor.author).is_some_and(|grants| grants.covers(address, need))
    }

    pub(crate) async fn ensure(
        &self,
        host: &dyn Host,
        actor: &Actor,
        address: &Address,
        need: Need,
        card: impl FnOnce() -> Card,
    ) -> Result<(), WebError> {
        check_not_refused(host, actor, address)?;
        if self.covers(actor, address, need) {
            return Ok(());
        }
        let _asking = self.asking.lock().await;
        let is_declined = !self.covers(actor, address, need) && host.ask(card()).await != "allow";
        host.browsing().note_answer(host, actor, address.site(), is_declined);
        if is_declined {
            return Err(WebError::Denied(DECLINED.into()));
        }
        // The user writes their own commands, so only the site can surprise them.
        let need = if actor.is_model() { need } else { Need { sends: true, redirects: true } };
        self.grants.borrow_mut().entry(actor.author.clone()).or_default().grant(address, need);
        Ok(())
    }
}

pub(crate) fn check_not_refused(host: &dyn Host, actor: &Actor, address: &Address) -> Result<(), WebError> {
    let is_refused = host.browsing().is_refused_in_browser(host, actor, &address.site());
    if is_refused { Err(WebError::Denied(REFUSED_IN_BROWSER.into())) } else { Ok(()) }
}

fn redirect_card(reached: &Address) -> Card {
    Card::Approval {
        title: Message::new("approve-redirected").with("site", reached.site()).with("place", place(reached)),
        subject: reached.to_string(),
    }
}

fn request_card(address: &Address, request: &Request, need: Need) -> Card {
    let title = Message::new(if need.sends { "approve-send" } else { "approve-read" })
        .with("site", address.site())
        .with("place", place(address))
        .with("redirects", if need.redirects { "yes" } else { "no" });
    let mut subject = format!("{} {address}", request.method);
    request.headers.iter().for_each(|(name, value)| subject += &format!("\n{name}: {value}"));
    if !request.body.is_empty() {
        let (shown, rest) = request.body.split_at(request.body.len().min(SHOWN_BODY_BYTES));
        subject += &format!("\n\n{}", String::from_utf8_lossy(shown));
        if !rest.is_empty() {
            subject += &format!("… (+{} B)", rest.len());
        }
    }
    Card::Approval { title, subject }
}

pub(crate) fn place(address: &Address) -> &'static str {
    if address.is_local() { "local" } else { "public" }
}

pub(crate) fn refusal(error: AddressError) -> WebError {
    WebError::BadRequest(
        match error {
            AddressError::Malformed => {
                "the address is malformed. Quote it, and write a host beyond ASCII in its xn-- form"
            }
            AddressError::NotWeb => "only http and https addresses can be fetched",
            AddressError::HasCredentials => "the address holds a user name. Give it with -u instead",
        }
        .into(),
    )
}
