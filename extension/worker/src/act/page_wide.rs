//! Actions on a page as a whole.

use deskhand_bridge::stored::Choice;
use deskhand_page::view::{cut, fold};
use deskhand_policy::judge_dialog;
use deskhand_protocol::Message;
use serde_json::json;

use super::approve::{ask_to_send, risk_card};
use super::{Done, Step};
use crate::cards::{self, Wording};
use crate::chrome::{self, Json};
use crate::failure::{Failure, Result};
use crate::guard::sites::{self, Route, site_of};
use crate::tab::Handle;
use crate::{secrets, state, tabs};

const WAIT_MS: f64 = 30_000.0;

impl Step<'_> {
    pub(super) async fn scroll(&mut self) -> Result<Done> {
        let target = self.action.target.map(|number| self.resolve(number)).transpose()?;
        let (right, down) = match (fold(self.value()).as_str(), target) {
            ("", Some(id)) => {
                self.on(id, "reveal", json!(["center"])).await?;
                return Ok(format!("Scrolled to {}", self.label(id)).into());
            }
            ("" | "down", _) => (0.0, 0.85),
            ("up", _) => (0.0, -0.85),
            ("right", _) => (0.85, 0.0),
            ("left", _) => (-0.85, 0.0),
            ("bottom" | "end", _) => (0.0, 1e5),
            ("top", _) => (0.0, -1e5),
            _ => return Err(Failure::error("The value of a scroll is down, up, left, right, top or bottom.")),
        };
        let node = target.map_or_else(|| self.tab.top(), |id| self.handle(id));
        let scrolled = self.tab.on(&node, "scroll", json!([right, down])).await?;
        Ok(match (scrolled[0].as_i64(), scrolled[1].as_i64()) {
            (Some(0), _) => "It scrolls no further that way".into(),
            (_, Some(..=1)) => "Scrolled, to the end of what has loaded".into(),
            _ => "Scrolled".to_string(),
        }
        .into())
    }

    pub(super) async fn answer_dialog(&mut self) -> Result<Done> {
        let none = "The browser has no dialog open. A dialog within the page has buttons to click.";
        let dialog = self.tab.with(|tab| tab.dialog.clone()).ok_or_else(|| Failure::error(none))?;
        let answer = fold(self.value());
        let says_yes = matches!(answer.as_str(), "accept" | "ok" | "yes" | "true" | "confirm");
        let accepts = says_yes || (dialog.kind == "prompt" && !matches!(answer.as_str(), "dismiss" | "cancel"));
        if answer.is_empty() {
            return Err(Failure::error("Give the value accept or dismiss, or the text for a prompt."));
        }
        let mut reply = json!({"accept": accepts});
        if accepts && dialog.kind == "prompt" && answer != "accept" {
            if secrets::is_placeholder(self.value()) {
                return Err(Failure::denied("A password goes only into a password field."));
            }
            self.disclose(None).await?;
            reply["promptText"] = self.value().into();
        }
        let allowed = self.tab.live(|live| live.allowed.take());
        if let Some(risk) = judge_dialog(&dialog.message).filter(|_| accepts) {
            let site = site_of(&dialog.url);
            let card = risk_card(&risk, &site).fact(Message::new("card-page-asks"), cut(&dialog.message, 1_000));
            if allowed != Some(risk.kind) || risk.amount.is_some() {
                ask_to_send(self.job, card, &site, vec![format!("dialog {site} {}", dialog.message)]).await?;
            }
            if self.tab.with(|tab| tab.dialog.as_ref().is_none_or(|now| now.message != dialog.message)) {
                return Err(Failure::error("The dialog was answered meanwhile. Read the page again."));
            }
            self.sends_to = Some(site);
        }
        self.job.commit().await?;
        self.tab.with(|tab| tab.dialog = None);
        self.tab.send(None, "Page.handleJavaScriptDialog", reply).await?;
        Ok(if accepts { "Accepted the dialog" } else { "Dismissed the dialog" }.to_string().into())
    }

    pub(super) async fn go(&mut self, steps: i64) -> Result<Done> {
        self.tab.check_no_dialog()?;
        let history = self.tab.send(None, "Page.getNavigationHistory", json!({})).await?;
        let index = history["currentIndex"].as_i64().and_then(|at| usize::try_from(at + steps).ok());
        let entry = index.and_then(|at| history["entries"].get(at)).filter(|entry| entry["url"] != "about:blank");
        let entry =
            entry.ok_or_else(|| Failure::error("This tab has no page that way. Use page_open or page_tabs."))?;
        sites::admit(self.job, entry.text("url"), Route::Followed).await?;
        self.job.commit().await?;
        self.tab.input(None, "Page.navigateToHistoryEntry", vec![json!({"entryId": entry["id"]})]).await?;
        Ok(if steps < 0 { "Went back" } else { "Went forward" }.to_string().into())
    }

    /// Asks for the address anew, since the browser's own reload would post a form again.
    pub(super) async fn reload(&mut self) -> Result<Done> {
        self.tab.check_no_dialog()?;
        let url = self.tab.url().await;
        self.job.commit().await?;
        self.tab.input(None, "Page.navigate", vec![json!({"url": url.split('#').next()})]).await?;
        if url.contains('#') {
            self.tab.input(None, "Page.navigate", vec![json!({"url": url})]).await?;
        }
        Ok("Reloaded".to_string().into())
    }

    pub(super) async fn wait(&mut self) -> Result<Done> {
        let (wanted, started) = (self.value().trim(), chrome::now());
        let seconds = if wanted.is_empty() {
            Some(1.0)
        } else {
            wanted.parse::<f64>().ok().filter(|it| (0.0..=60.0).contains(it))
        };
        if let Some(seconds) = seconds {
            chrome::sleep((seconds * 1000.0) as u32).await;
            return Ok(format!("Waited {seconds} s").into());
        }
        let phrase = fold(wanted);
        while chrome::now() - started < WAIT_MS {
            let now = self.tab.look(self.job).await?;
            if now.entries.iter().any(|entry| fold(&entry.text).contains(&phrase)) {
                return Ok(format!("The page shows {wanted:?}").into());
            }
            chrome::sleep(300).await;
        }
        Err(Failure::error("That text did not appear in 30 seconds. Read the page to see what did."))
    }

    pub(super) async fn highlight(&mut self) -> Result<Done> {
        let (page, passage) = (&self.outline.page, self.value().trim());
        for frame in &page.frames {
            let found = self.tab.on(&Handle::of(page, frame.document), "highlight", json!([passage])).await;
            if found.is_ok_and(|found| found == true) && !passage.is_empty() {
                return Ok("Highlighted it".to_string().into());
            }
        }
        if passage.is_empty() {
            return Ok("Cleared the highlights".to_string().into());
        }
        Err(Failure::error("That passage is not on the page. Give it word for word."))
    }

    pub(super) async fn run_script(&mut self) -> Result<Done> {
        let (page, site) = (&self.outline.page, self.site(0));
        if self.job.grants(|grants| grants.refused_sites.contains(&site)) {
            return Err(Failure::denied(
                "The user has refused something on this site, so no script runs here in this task.",
            ));
        }
        if page.nodes.iter().any(|node| node.is_password() && !node.value.is_empty()) {
            return Err(Failure::denied("A password is filled in on this page, so no script runs here."));
        }
        let card = cards::card(Message::new("card-script"))
            .explained(Message::new("card-script-why"))
            .fact(Message::new("card-site"), &site)
            .fact(Message::new("card-script-text"), self.value());
        self.job.ask_or_refuse(card, &site, Vec::new()).await?;
        if site_of(&self.tab.url().await) != site {
            return Err(Failure::error("The tab went to another site meanwhile, so the script did not run."));
        }
        self.job.commit().await?;
        let run = json!({"expression": self.value(), "returnByValue": true, "awaitPromise": true, "replMode": true, "timeout": 20_000});
        let ran = self.tab.send(None, "Runtime.evaluate", run).await?;
        if let Some(thrown) = ran["exceptionDetails"].as_object() {
            let words = thrown
                .get("exception")
                .map(|it| it["description"].as_str().map_or(it["value"].to_string(), String::from));
            return Err(Failure::error("The script threw. Its value is that of its last expression.")
                .quoting(words.unwrap_or_default()));
        }
        Ok(format!("The script gave {}", ran["result"]["value"]).into())
    }

    /// Only the firewall binds the user's own browsing. The site where they end is checked when it is read.
    pub(super) async fn hand_over(&mut self) -> Result<Done> {
        struct HandedOver(crate::tab::Tab);
        impl Drop for HandedOver {
            fn drop(&mut self) {
                self.0.with(|tab| tab.is_handed_over = false);
                self.0.decorate();
            }
        }
        let site = site_of(&self.tab.url().await);
        let card = cards::card(Message::new("card-hand-over"))
            .explained(Message::new("card-hand-over-why"))
            .fact(Message::new("card-site"), &site)
            .choice(Choice::Allow, Message::new("card-continue"))
            .choice(Choice::Deny, Message::new("card-give-up"));
        let marks = vec![format!("hand over {site}")];
        self.job.check_not_refused(&marks)?;
        let _handed_over = HandedOver(self.tab);
        self.tab.with(|tab| tab.is_handed_over = true);
        state::save().await;
        chrome::fire("chrome.tabs.sendMessage", json!([self.tab.0, "finish"]));
        self.tab.facts().await.iter().for_each(tabs::bring_forward);
        self.job.ask_or_refuse(card, "", marks).await?;
        Ok("The user has done their part".to_string().into())
    }
}
