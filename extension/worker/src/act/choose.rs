//! Options, checkboxes and switches.

use std::collections::HashSet;

use deskhand_page::view::fold;
use deskhand_page::{Id, Kind, Outline, Page};
use deskhand_policy::{RiskKind, judge_link};
use deskhand_protocol::Message;
use serde_json::json;

use super::approve::risk_card;
use super::keys::Key;
use super::{Done, Expected, Step};
use crate::cards::Wording;
use crate::chrome;
use crate::failure::{Failure, Result};

const OPTION_ROLES: [&str; 6] = ["option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem", "radio"];

/// The label itself, or else the only one that is like it.
fn best<T: Copy>(choices: &[(T, String)], wanted: &str) -> Option<T> {
    let (exact, wanted) = (wanted.trim(), fold(wanted));
    let only = |test: &dyn Fn(&str) -> bool| {
        let mut found = choices.iter().filter(|(_, label)| test(&fold(label)));
        found.next().filter(|_| found.next().is_none())
    };
    let same = choices
        .iter()
        .find(|(_, label)| label == exact)
        .or_else(|| choices.iter().find(|(_, label)| fold(label) == wanted));
    let has_words =
        |label: &str| !wanted.is_empty() && label.split(|it: char| !it.is_alphanumeric()).any(|word| word == wanted);
    let begins = |label: &str| label.strip_prefix(&wanted).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
    same.or_else(|| only(&begins)).or_else(|| only(&has_words)).map(|(choice, _)| *choice)
}

impl Step<'_> {
    pub(super) async fn check(&mut self) -> Result<Done> {
        let id = self.target()?;
        let wanted = !matches!(fold(self.value()).as_str(), "false" | "off" | "no" | "0" | "unchecked");
        let not_checkable =
            || Failure::error("It is not a checkbox, radio button or switch. Use click.").quoting(self.line(id));
        if self.outline.page.is_checked(id).ok_or_else(not_checkable)? != wanted {
            self.click_on(id, "left", 1).await?;
            self.tab.with(|tab| tab.has_input = true);
        }
        Ok(Done { line: format!("Set {}", self.label(id)), expected: Some(Expected::Checked(wanted)) })
    }

    pub(super) async fn select(&mut self) -> Result<Done> {
        let id = self.target()?;
        self.check_enabled(id)?;
        self.disclose(Some(id)).await?;
        if self.outline.page.nodes[id].tag == "select" {
            self.select_native(id).await
        } else {
            self.select_custom(id).await
        }
    }

    async fn select_native(&mut self, id: Id) -> Result<Done> {
        let page = &self.outline.page;
        let (options, is_multiple) = (page.options(id), page.nodes[id].attribute("multiple").is_some());
        let labels: Vec<_> = options.iter().map(|option| page.option_label(*option)).enumerate().collect();
        let by_value =
            |wanted: &str| options.iter().position(|option| page.nodes[*option].attribute("value") == Some(wanted));
        let is_exact = |wanted: &str| labels.iter().any(|(_, label)| fold(label) == fold(wanted));
        let find = |wanted: &str| by_value(wanted).filter(|_| !is_exact(wanted)).or_else(|| best(&labels, wanted));
        let wanted: Vec<_> = if is_multiple { self.value().lines().collect() } else { vec![self.value()] };
        let Some(indexes) = wanted.into_iter().map(find).collect::<Option<Vec<_>>>() else {
            // The list may still be loading.
            return Err(Failure::passing("It has no such option.").quoting(format!(
                "{} {}",
                self.label(id),
                page.option_list(id, 60)
            )));
        };
        if indexes.iter().any(|index| page.is_disabled(options[*index])) {
            return Err(Failure::error("That option is disabled."));
        }
        self.approve_option(id, indexes.first().map_or("", |index| &labels[*index].1)).await?;
        let page = &self.outline.page;
        let has_keyboard = self.focus(id).await?;
        self.job.commit().await?;
        self.tab.with(|tab| tab.has_input = true);
        let mut is_set = !is_multiple && page.nodes[options[indexes[0]]].is_checked;
        let letter = indexes.first().and_then(|index| labels[*index].1.chars().next());
        if let Some(letter) = letter.filter(|_| has_keyboard && indexes.len() == 1 && !is_set && options.len() > 1) {
            // From the option before it, its first letter picks it with one real change event, on every system.
            self.on(id, "blur", json!([])).await?;
            self.focus(id).await?;
            // Typing does not find an emoji, but an arrow does, except on macOS.
            let (from, key) = match indexes[0] {
                index if letter.len_utf16() == 1 => ((index + options.len() - 1) % options.len(), Key::of(letter)),
                0 => (1, Key::named("ArrowUp")),
                index => (index - 1, Key::named("ArrowDown")),
            };
            self.on(id, "choose", json!([[from], false])).await?;
            self.strike(&key, None).await?;
            // The page may have gone on to another by now.
            is_set = self.on(id, "chosen", json!([])).await.ok().is_none_or(|chosen| chosen == indexes[0]);
        }
        if !is_set {
            self.on(id, "choose", json!([indexes, true])).await?;
        }
        let chosen: Vec<_> =
            labels.iter().filter(|(index, _)| indexes.contains(index)).map(|(_, label)| label.as_str()).collect();
        Ok(Done { line: format!("Selected in {}", self.label(id)), expected: Some(Expected::Value(chosen.join(", "))) })
    }

    /// With no form to send it, a list of commands may carry one out as soon as it is chosen.
    async fn approve_option(&mut self, id: Id, option: &str) -> Result<()> {
        use RiskKind::{Account, Delete, Publish, Share};
        let page = &self.outline.page;
        let has_button =
            page.form_of(id).is_some_and(|form| page.subtree(form).any(|it| page.nodes[it].role() == "button"));
        let risk = judge_link(option, "")
            .filter(|risk| !has_button && matches!(risk.kind, Account | Delete | Publish | Share));
        let Some(risk) = risk else { return Ok(()) };
        let (site, row) = (self.site(id), self.outline.distinction(id).unwrap_or_else(|| page.name(id)));
        let card = risk_card(&risk, &site)
            .fact(Message::new("card-control"), option)
            .fact(Message::new("card-concerns"), &row);
        let mark = format!("option {site} {option} {row}");
        self.approve_card(card, site, mark).await
    }

    /// Opens the list, or types into it, and clicks the option once it shows.
    async fn select_custom(&mut self, id: Id) -> Result<Done> {
        let (label, page) = (self.label(id), &self.outline.page);
        let before: HashSet<_> = self.outline.entries.iter().map(|entry| page.nodes[entry.node].backend).collect();
        let list =
            ["aria-controls", "aria-owns"].iter().find_map(|name| page.by_id(id, page.nodes[id].attribute(name)?));
        let own: HashSet<_> = page.subtree(list.unwrap_or(id)).map(|id| page.nodes[id].backend).collect();
        let is_open = page.nodes[id].has("aria-expanded", "true");
        let is_offered = |page: &Page, id: Id| {
            let node = &page.nodes[id];
            let is_in_open_list = is_open
                && (node.role() == "option" || node.attribute("aria-selected").is_some() && node.role() != "tab");
            is_in_open_list || own.contains(&node.backend) || !before.contains(&node.backend)
        };
        let mut option = best(&offered(&self.outline, &is_offered), self.value());
        if option.is_none() {
            match page
                .subtree(id)
                .find(|id| page.nodes[*id].is_editable() && page.nodes[*id].attribute("readonly").is_none())
            {
                Some(field) => drop(self.enter_text(field, self.value()).await?),
                None => self.click_on(id, "left", 1).await?,
            }
        }
        for _ in 0..8 {
            if let Some(found) = option {
                let (name, clicked) = (self.outline.page.name(found), self.click_on(found, "left", 1).await);
                if !clicked.as_ref().is_err_and(|failure| failure.is_passing) {
                    self.tab.with(|tab| tab.has_input = true);
                    return clicked.map(|()| format!("Selected {name:?} in {label}").into());
                }
            }
            chrome::sleep(150).await;
            self.tab.settle().await;
            self.outline = self.tab.look(self.job).await?;
            option = best(&offered(&self.outline, &is_offered), self.value());
        }
        let shown: Vec<_> =
            offered(&self.outline, &is_offered).into_iter().take(20).map(|(id, _)| self.line(id)).collect();
        Err(Failure::error("No one option has that label. Click one of those on offer, or try other words.")
            .quoting(shown.join("\n")))
    }
}

/// Options that have a role if there are any, and otherwise whatever can be clicked.
fn offered(outline: &Outline, is_offered: &dyn Fn(&Page, Id) -> bool) -> Vec<(Id, String)> {
    let page = &outline.page;
    // A virtualised list may keep options of no size for screen readers.
    let has_size = |id: Id| outline.place_of(id).width >= 1.0;
    let all = || {
        outline.entries.iter().filter(|it| it.kind != Kind::Region && is_offered(page, it.node) && has_size(it.node))
    };
    let is_option = |id: Id| OPTION_ROLES.contains(&page.nodes[id].role());
    let has_roles = all().any(|entry| is_option(entry.node));
    let fits = |id: Id| if has_roles { is_option(id) } else { !page.nodes[id].is_field() };
    all().filter(|entry| fits(entry.node)).map(|entry| (entry.node, entry.text.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::best;

    #[test]
    fn an_option_is_found_by_its_label_and_never_by_a_guess() {
        let labels = ["1000", "100 rows", "Paris, France", "Paris, Texas", "Lyon, France", "lyon"];
        let choices: Vec<_> = labels.iter().map(|label| (*label, label.to_string())).collect();
        assert_eq!(best(&choices, "100"), Some("100 rows"));
        assert_eq!(best(&choices, " Lyon "), Some("lyon"));
        assert_eq!(best(&choices, "texas"), Some("Paris, Texas"));
        assert_eq!([best(&choices, "Paris"), best(&choices, "10"), best(&choices, "")], [None; 3]);
    }
}
