//! Pressing one key, which can do all that a click can.

use deskhand_page::{Id, Node};
use deskhand_policy::{Gesture, Risk, RiskKind};
use deskhand_protocol::Message;

use super::approve::{risk_card, send_mark};
use super::keys::Key;
use super::{Done, Step};
use crate::cards::Wording;
use crate::failure::{Failure, Result};

impl Step<'_> {
    pub(super) async fn press(&mut self) -> Result<Done> {
        let unknown = "That is not a key. Give one such as Enter, Escape, ArrowDown or Control+a; for text use type.";
        let key = Key::parse(self.value()).ok_or_else(|| Failure::error(unknown))?;
        if key.pastes() {
            return Err(Failure::denied("The clipboard is the user's, so nothing is pasted. Use type."));
        }
        let focused = match self.action.target {
            Some(_) => Some(self.focus_within(self.target()?).await?),
            None => self.focused().await?,
        };
        self.disclose(focused).await?;
        self.approve_key(&key, focused).await?;
        self.job.commit().await?;
        self.strike(&key, None).await?;
        let place = focused.filter(|id| self.outline.page.is_operable(*id)).map(|id| format!(" in {}", self.label(id)));
        Ok(format!("Pressed {}{}", self.value(), place.unwrap_or_default()).into())
    }

    pub(super) async fn strike(&self, key: &Key, command: Option<&str>) -> Result<()> {
        self.tab.input(None, "Input.dispatchKeyEvent", key.events(command)).await
    }

    /// Puts the keyboard in the element, or in the control that holds it or that it holds.
    async fn focus_within(&self, id: Id) -> Result<Id> {
        let page = &self.outline.page;
        self.check_enabled(id)?;
        let takes_keys = |id: &Id| page.nodes[*id].is_control() || page.nodes[*id].attribute("tabindex").is_some();
        let others =
            page.ancestry(id).skip(1).filter(takes_keys).take(1).chain(page.subtree(id).filter(takes_keys).take(2));
        for candidate in [id].into_iter().chain(others) {
            if self.focus(candidate).await? {
                return Ok(candidate);
            }
        }
        Err(Failure::passing("It does not take the keyboard. Click it instead, or press with no ref.")
            .quoting(self.line(id)))
    }

    /// `None` if it is somewhere that cannot be seen into from the top document.
    async fn focused(&self) -> Result<Option<Id>> {
        let page = &self.outline.page;
        let Some(id) = self.tab.focused().await?.and_then(|backend| page.by_backend(None, backend)) else {
            return Ok(None);
        };
        if page.nodes[id].tag == "body" || page.nodes[id].is_control() {
            return Ok(Some(id));
        }
        let inner: Vec<_> = page.subtree(id).skip(1).filter(|id| page.is_operable(*id)).collect();
        for candidate in inner.iter().take(60) {
            if self.on(*candidate, "hasFocus", serde_json::json!([])).await? == true {
                return Ok(Some(*candidate));
            }
        }
        Ok((inner.len() <= 60).then_some(id))
    }

    async fn approve_key(&mut self, key: &Key, focused: Option<Id>) -> Result<()> {
        let (is_enter, is_space) = (key.key == "Enter", key.key == " ");
        let deletes = matches!(key.key.as_str(), "Delete" | "Backspace" | "#");
        let Some(id) = focused else {
            let is_harmless = !(is_enter || is_space || deletes);
            return if is_harmless {
                Ok(())
            } else {
                Err(Failure::error("Give the ref of the element to press that key in."))
            };
        };
        let page = &self.outline.page;
        let node = &page.nodes[id];
        let chosen =
            node.attribute("aria-activedescendant").and_then(|name| page.by_id(id, name)).filter(|it| page.shows(*it));
        let unjudged = match chosen {
            _ if deletes && !node.is_editable() => Some(RiskKind::Delete),
            _ if is_enter && key.is_shortcut() && !node.is_field() => Some(RiskKind::Send),
            _ if key.is_site_shortcut() => Some(RiskKind::Authorise),
            // A dialog may take Enter from anywhere as its main button.
            _ if (is_enter || is_space) && !node.is_control() && self.shows_dialog() => {
                return Err(Failure::error("A dialog is open. Click one of its buttons instead."));
            }
            Some(chosen) if is_enter || (is_space && !node.is_editable()) => {
                // A page may let the same Enter go on to submit the form.
                let submits = is_enter && node.tag == "input" && page.form_of(id).is_some();
                self.approve(chosen, Gesture::Click).await?;
                return if submits { self.approve(id, Gesture::Enter).await } else { Ok(()) };
            }
            _ if node.tag == "body" => None,
            _ if is_enter && node.is_field() && !node.is(&["button"]) => return self.approve(id, Gesture::Enter).await,
            _ if is_enter || (is_space && !node.is_editable()) => return self.approve(id, Gesture::Click).await,
            _ => None,
        };
        let Some(kind) = unjudged else { return Ok(()) };
        let (site, path) = (self.site(id), self.path(id));
        let place = if node.tag == "body" { page.title().into() } else { page.name(id) };
        let card = risk_card(&Risk { kind, amount: None, label_differs: false }, &site)
            .fact(Message::new("card-key"), self.value())
            .fact(Message::new("card-concerns"), &place)
            .fact(Message::new("card-fields"), page.value(id));
        let mark = if kind == RiskKind::Send { send_mark(path, "") } else { format!("key {path} {place}") };
        self.approve_card(card, site, mark).await
    }

    fn shows_dialog(&self) -> bool {
        let is_dialog = |node: &Node| node.is_dialog() || node.has("aria-modal", "true");
        self.outline.page.nodes.iter().any(|node| node.is_visible && is_dialog(node))
    }
}
