//! The card before an action that cannot be undone.

use deskhand_bridge::stored::Card;
use deskhand_bridge::{Sent, Submission};
use deskhand_page::view::cut;
use deskhand_page::{Id, control, tidy};
use deskhand_policy::{Address, Control, Gesture, Risk, RiskKind, judge};
use deskhand_protocol::{Message, ToolStatus};
use serde_json::json;

use super::Step;
use super::keys::Key;
use crate::cards::{self, Wording, digest};
use crate::chrome::Json;
use crate::failure::{Failure, Result};
use crate::guard::sites::{address_mark, site_of};
use crate::work::Job;

const SHOWN_FIELDS: usize = 40;
const CHANGED: &str = "The page changed while the user was asked, so nothing was done. Read it again.";

pub fn risk_card(risk: &Risk, site: &str) -> Card {
    let title = match risk.kind {
        RiskKind::Pay => Message::new("card-pay"),
        RiskKind::Order => Message::new("card-order"),
        RiskKind::Send => Message::new("card-send"),
        RiskKind::Publish => Message::new("card-publish"),
        RiskKind::Share => Message::new("card-share"),
        RiskKind::Install => Message::new("card-install"),
        RiskKind::Delete => Message::new("card-delete"),
        RiskKind::Authorise => Message::new("card-authorise"),
        RiskKind::Account => Message::new("card-account"),
        RiskKind::Password => Message::new("card-sign-in"),
        RiskKind::Form => Message::new("card-form"),
        RiskKind::Unlabelled => Message::new("card-unlabelled"),
        RiskKind::Chat => Message::new("card-chat"),
    };
    let card = cards::card(title).fact(Message::new("card-site"), site);
    let warning = risk.label_differs.then(|| Message::new("card-label-differs"));
    Card { warning, ..card.fact(Message::new("card-amount"), risk.amount.clone().unwrap_or_default()) }
}

/// Asks, and notes a refusal for the evidence check.
pub async fn ask_to_send(job: &Job, card: Card, site: &str, marks: Vec<String>) -> Result<()> {
    let answer = job.ask_or_refuse(card, site, marks).await;
    if answer.as_ref().is_err_and(|failure| failure.status == ToolStatus::Denied) {
        let refusal = Submission { site: site.into(), outcome: Sent::Refused, shown: String::new() };
        job.result(|result| result.submissions.push(refusal));
    }
    answer.map(drop)
}

/// Opening a link's address does what clicking it would.
pub async fn approve_link(job: &Job, risk: &Risk, label: &str, address: &str) -> Result<()> {
    let site = site_of(address);
    let card =
        risk_card(risk, &site).fact(Message::new("card-control"), label).fact(Message::new("card-address"), address);
    ask_to_send(job, card, &site, vec![address_mark(address), link_mark(address)]).await
}

/// Another query does not make it another deed.
fn link_mark(address: &str) -> String {
    format!("link {}", address.split('?').next().unwrap_or_default())
}

/// A button and a shortcut that send from the same place are one deed.
pub fn send_mark(path: &str, row: &str) -> String {
    format!("send {path} {row}")
}

fn listed(fields: &[(String, String)]) -> String {
    let lines = fields.iter().take(SHOWN_FIELDS).map(|(label, value)| match label.as_str() {
        "" => cut(value, 2_000),
        label => format!("{}: {}", cut(label, 60), cut(value, 2_000)),
    });
    let rest = (fields.len() > SHOWN_FIELDS).then(|| format!("… +{}", fields.len() - SHOWN_FIELDS));
    lines.chain(rest).collect::<Vec<_>>().join("\n")
}

impl Step<'_> {
    /// After an Allow it fails as passing, so that the action starts over and finds the page still as it was shown.
    pub(super) async fn approve(&mut self, id: Id, gesture: Gesture) -> Result<()> {
        let page = &self.outline.page;
        let exact = self.tab.accessible(page, [id].into_iter()).await.remove(&id).map(|exact| exact.name);
        let name = exact.filter(|name| !name.is_empty()).unwrap_or_else(|| page.name(id));
        let has_modifier = gesture == Gesture::Enter && Key::named(self.value()).is_shortcut();
        let risk = judge(&Control { has_modifier, ..control::describe(page, id, &name, gesture) });
        let (site, form) = (self.site(id), control::submitted_form(page, id, gesture));
        let marks = self.marks(id, &name, form, risk.as_ref());
        self.job.check_not_refused(&marks)?;
        if let Some(form) = form.filter(|_| page.nodes[id].attribute("formnovalidate").is_none()) {
            let objections = self.on(form, "objections", json!([])).await?;
            self.objections = objections.items().iter().filter_map(|it| it.as_str().map(tidy)).collect();
        }
        let Some(risk) = risk else { return Ok(()) };
        let fields = self.fields(id);
        let card = self.card(id, &name, gesture, form, &risk).fact(Message::new("card-fields"), listed(&fields));
        let state = digest(&(json!(card).to_string(), fields, &marks));
        if self.approved.contains(&state) {
            self.sends_to = Some(site);
            self.tab.live(|live| live.allowed = Some(risk.kind));
            return Ok(());
        }
        if self.approved.len() > 1 {
            return Err(Failure::error(
                "The page keeps changing while the user is asked, so nothing was done. Read it again.",
            ));
        }
        let warning = card.warning.clone().or((!self.approved.is_empty()).then(|| Message::new("card-changed")));
        // The next look starts from this ref, and so finds this element or none.
        self.number(id);
        crate::state::save().await;
        ask_to_send(self.job, Card { warning, ..card }, &site, marks).await?;
        self.approved.push(state);
        Err(Failure::passing(CHANGED))
    }

    /// As [`Self::approve`], for a key or an option, which has no control to judge. A changed card is not shown again.
    pub(super) async fn approve_card(&mut self, card: Card, site: String, mark: String) -> Result<()> {
        let state = digest(&json!(card).to_string());
        match self.approved.first() {
            None => {
                ask_to_send(self.job, card, &site, vec![mark]).await?;
                self.approved.push(state);
                Err(Failure::passing(CHANGED))
            }
            Some(shown) if *shown == state => {
                self.sends_to = Some(site);
                Ok(())
            }
            Some(_) => Err(Failure::error(CHANGED)),
        }
    }

    /// The address of an element's frame, without its query.
    pub(super) fn path(&self, id: Id) -> &str {
        self.outline.page.frame_of(id).url.split(['?', '#']).next().unwrap_or_default()
    }

    /// The label and value of each field that the action is about.
    fn fields(&self, id: Id) -> Vec<(String, String)> {
        let page = &self.outline.page;
        let scope = control::scope(page, id);
        let belongs = |id: &Id| page.subtree(scope).contains(id) || page.form_of(*id) == Some(scope);
        let fields =
            (0..page.nodes.len()).filter(|id| page.nodes[*id].is_field() && belongs(id) && page.is_operable(*id));
        let shown = |id: Id| match page.is_checked(id) {
            Some(is_checked) => if is_checked { "✓" } else { "" }.into(),
            None if page.nodes[id].is_password() => page.value(id).repeat(6),
            None => page.value(id),
        };
        fields.map(|id| (page.name(id), shown(id))).filter(|(_, value)| !value.is_empty()).collect()
    }

    fn card(&self, id: Id, name: &str, gesture: Gesture, form: Option<Id>, risk: &Risk) -> Card {
        let (page, site) = (&self.outline.page, self.site(id));
        let control =
            if gesture == Gesture::Enter { Message::new("card-enter-in") } else { Message::new("card-control") };
        let visible = if risk.label_differs { page.text_of(id, 200) } else { String::new() };
        let destination =
            page.address(id, "formaction").or_else(|| page.address(form?, "action")).map(|url| site_of(&url));
        let question = page.closest(id, |node| node.is_dialog()).map(|dialog| cut(&page.text_of(dialog, 1_000), 240));
        risk_card(risk, &site)
            .fact(control, cut(name, 200))
            .fact(Message::new("card-looks-like"), visible)
            .fact(Message::new("card-concerns"), question.or_else(|| self.outline.distinction(id)).unwrap_or_default())
            .fact(Message::new("card-within"), Some(site_of(page.url())).filter(|top| *top != site).unwrap_or_default())
            .fact(
                Message::new("card-sent-to"),
                destination.filter(|to| *to != site && to != "null").unwrap_or_default(),
            )
    }

    /// The ways of telling that another action would do the same.
    fn marks(&self, id: Id, name: &str, form: Option<Id>, risk: Option<&Risk>) -> Vec<String> {
        let (page, site) = (&self.outline.page, self.site(id));
        let row = self.outline.distinction(id).unwrap_or_default();
        let link = page.closest(id, |node| node.attribute("href").is_some_and(|href| !href.starts_with('#')));
        let address = link.and_then(|link| Address::parse(&page.address(link, "href")?).ok());
        let form = form.map(|form| {
            let names: Vec<_> = page.subtree(form).filter_map(|id| page.nodes[id].attribute("name")).collect();
            format!("form {site} {:?} {names:?} {row}", page.address(form, "action"))
        });
        let path = self.path(id);
        let deed = risk.map(|risk| match risk.kind {
            RiskKind::Pay | RiskKind::Order => format!("buy {path} {row}"),
            RiskKind::Send | RiskKind::Chat | RiskKind::Publish => send_mark(path, &row),
            _ => format!("control {path} {name} {row}"),
        });
        let link = address.as_ref().filter(|_| risk.is_some()).map(|address| link_mark(&address.to_string()));
        address.map(address_mark).into_iter().chain(link).chain(form).chain(deed).collect()
    }
}
