//! Personal data and the folder's content go to a site only if the user meant them to.

use deskhand_bridge::stored::Choice;
use deskhand_bridge::{Action, ActionKind};
use deskhand_page::view::cut;
use deskhand_page::{Id, Outline};
use deskhand_policy::{is_personal_field, personal_data};
use deskhand_protocol::Message;

use super::keys::Key;
use super::{Step, site_at};
use crate::cards::{self, Wording, digest};
use crate::failure::{Failure, Result};
use crate::guard::sites::site_of;
use crate::work::Job;
use crate::{state, tabs};

struct Disclosure {
    site: String,
    field: String,
    what: String,
    digest: u64,
}

/// What the action would give away that nobody has vouched for.
fn unvouched(job: &Job, outline: &Outline, action: &Action, target: Option<Id>) -> Option<Disclosure> {
    let (value, id) = (action.value.as_deref().unwrap_or_default(), target.unwrap_or(0));
    let (node, field) = (&outline.page.nodes[id], target.map(|id| outline.page.name(id)).unwrap_or_default());
    let attribute = |name| node.attribute(name).unwrap_or_default();
    let is_sensitive = match action.action {
        ActionKind::Upload => true,
        ActionKind::Type if node.is_password() || value.trim().is_empty() => false,
        _ if action.is_from_folder => true,
        ActionKind::Type if is_personal_field(&field, attribute("name"), attribute("autocomplete")) => true,
        ActionKind::Type | ActionKind::Select | ActionKind::Dialog => !personal_data(value).is_empty(),
        ActionKind::Press
            if node.is_editable() && value.rsplit('+').next().is_some_and(|key| key.chars().count() == 1) =>
        {
            let so_far = outline.page.value(id) + value.rsplit('+').next().unwrap_or_default();
            !Key::named(value).is_shortcut() && !personal_data(&so_far).is_empty()
        }
        _ => false,
    };
    let site = match target {
        None => match tabs::current(job).and_then(|tab| tab.with(|tab| tab.dialog.clone())) {
            Some(dialog) => site_of(&dialog.url),
            None => site_at(outline, 0),
        },
        Some(id) => site_at(outline, id),
    };
    let names: Vec<_> = action.files.iter().map(|file| file.name.as_str()).collect();
    let what = if action.action == ActionKind::Upload { names.join(", ") } else { value.into() };
    let digest = digest(&(&what, Vec::from_iter(action.files.iter().map(|file| &file.base64))));
    let is_allowed =
        job.grants(|grants| grants.any_data.contains(&site) || grants.data.contains(&(site.clone(), digest)));
    (is_sensitive && !is_allowed && action.meant_for.as_ref() != Some(&site)).then_some(Disclosure {
        site,
        field,
        what,
        digest,
    })
}

fn foreseen(job: &Job, outline: &Outline, actions: &[Action]) -> Vec<Disclosure> {
    let resolve = |number| state::thread(&job.thread, |thread| thread.refs.resolve(outline, number)).ok();

    let disclosure = |action: &Action| unvouched(job, outline, action, Some(resolve(action.target?)?));
    actions.iter().filter_map(disclosure).collect()
}

/// The site for which the app should get a second opinion before anything is done.
pub fn wants_opinion(job: &Job, outline: &Outline, actions: &[Action]) -> Option<String> {
    let first = foreseen(job, outline, actions).into_iter().next().filter(|_| job.task().can_consult)?;
    job.check_not_refused(&[mark(&first.site)]).is_ok().then_some(first.site)
}

fn mark(site: &str) -> String {
    format!("data {site}")
}

impl Step<'_> {
    /// One card covers the rest of the call too. After it the action starts over, on the page as it then is.
    pub(super) async fn disclose(&self, target: Option<Id>) -> Result<()> {
        let Some(first) = unvouched(self.job, &self.outline, self.action, target) else { return Ok(()) };
        let site = first.site.clone();
        let later = foreseen(self.job, &self.outline, &self.remaining[1..]).into_iter().filter(|it| it.site == site);
        let all: Vec<_> = [first].into_iter().chain(later).collect();
        let line = |it: &Disclosure| match it.field.as_str() {
            "" => cut(&it.what, 4_000),
            field => format!("{}: {}", cut(field, 60), cut(&it.what, 4_000)),
        };
        let card = cards::card(Message::new("card-data"))
            .explained(Message::new("card-data-why"))
            .fact(Message::new("card-site"), &site)
            .fact(Message::new("card-entered"), all.iter().map(line).collect::<Vec<_>>().join("\n"))
            .choice(Choice::Task, Message::new("card-allow-any-data"));
        let choice = self.job.ask_or_refuse(card, &site, vec![mark(&site)]).await?.choice;
        self.job.grants(|grants| {
            grants.data.extend(all.iter().map(|it| (site.clone(), it.digest)));
            grants.any_data.extend((choice == Choice::Task).then_some(site));
        });
        state::save().await;
        if target.is_none() {
            return Ok(());
        }
        Err(Failure::passing("The page changed while the user was asked, so nothing was entered. Read it again."))
    }
}
