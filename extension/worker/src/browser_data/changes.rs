//! Changes to the browser's data. All that cannot be undone ask first.

use deskhand_bridge::EXTENSION_ID;
use deskhand_protocol::Message;
use serde_json::{Value, json};

use super::Data;
use crate::cards::{self, Wording};
use crate::chrome::{self, Json};
use crate::failure::{Failure, Result};
use crate::guard::sites;
use crate::tabs;

impl Data<'_> {
    pub(super) async fn change(&self, path: &str, args: Value) -> Result<Value> {
        self.job.commit().await?;
        let changed = chrome::call(path, args).await;
        let changed =
            changed.map_err(|words| Failure::error("The browser refused it. List them again.").quoting(words))?;
        self.job.note("Done.");
        Ok(changed)
    }

    pub(super) async fn restore(&self) -> Result<()> {
        if !self.lines("closed").await?.iter().any(|line| line.starts_with(&format!("id {}:", self.id()))) {
            return Err(Failure::error("No closed tab has that id. List them again."));
        }
        self.change("chrome.sessions.restore", json!([self.id()])).await.map(drop)
    }

    pub(super) async fn switch_extension(&self, is_on: bool) -> Result<()> {
        if self.id() == EXTENSION_ID {
            return Err(Failure::denied("Deskhand's extension does not switch itself."));
        }
        let unknown = |_| Failure::error("No extension has that id. List them again.");
        let extension = chrome::call("chrome.management.get", json!([self.id()])).await.map_err(unknown)?;
        let title = if is_on { Message::new("card-extension-on") } else { Message::new("card-extension-off") };
        let card = cards::card(title).fact(Message::new("card-extension"), extension.text("name"));
        self.job.ask_or_refuse(card, "", vec![format!("extension {}", self.id())]).await?;
        self.change("chrome.management.setEnabled", json!([self.id(), is_on])).await.map(drop)
    }

    /// The address and title to save: those of the worked tab unless given. One that no tab shows needs a yes.
    pub(super) async fn page_to_save(&self) -> Result<(String, String)> {
        let open = chrome::call("chrome.tabs.query", json!([{}])).await?;
        let is_meant = |tab: &&Value| match self.ask.url.as_str() {
            "" => tabs::current(self.job).is_some_and(|current| tab["id"] == current.0),
            url => tab["url"] == url,
        };
        let tab = open.items().iter().find(is_meant);
        let url = tab.map_or(self.ask.url.as_str(), |tab| tab.text("url"));
        sites::check(&self.settings, url)?;
        if tab.is_none() {
            let card = cards::card(Message::new("card-save")).fact(Message::new("card-address"), url);
            self.job.ask_or_refuse(card, "", vec![sites::address_mark(url)]).await?;
        }
        let titles = [self.ask.title.as_str(), tab.map_or("", |tab| tab.text("title"))];
        Ok((url.into(), titles.into_iter().find(|title| !title.is_empty()).unwrap_or(url).into()))
    }

    pub(super) async fn add_to_reading_list(&self) -> Result<()> {
        let (url, title) = self.page_to_save().await?;
        self.change("chrome.readingList.addEntry", json!([{"url": url, "title": title, "hasBeenRead": false}]))
            .await
            .map(drop)
    }

    pub(super) async fn approve_removal(&self, title: &str, url: &str) -> Result<()> {
        sites::check(&self.settings, url)?;
        let card = cards::card(Message::new("card-remove"))
            .fact(Message::new("card-page"), title)
            .fact(Message::new("card-address"), url);
        self.job.ask_or_refuse(card, "", vec![format!("remove {url}")]).await.map(drop)
    }

    pub(super) async fn remove(&self, path: &str) -> Result<()> {
        self.approve_removal("", &self.ask.url).await?;
        self.change(path, json!([{"url": self.ask.url}])).await.map(drop)
    }

    /// Sites' storage is not among the kinds, since the app's projects are in it.
    pub(super) async fn clear(&self) -> Result<()> {
        let kinds = [
            ("history", Message::new("card-clear-history")),
            ("downloads", Message::new("card-clear-downloads")),
            ("cache", Message::new("card-clear-cache")),
            ("cookies", Message::new("card-clear-cookies")),
        ];
        let chosen: Vec<_> = kinds.into_iter().filter(|(kind, _)| self.ask.query.contains(kind)).collect();
        if chosen.is_empty() {
            return Err(Failure::error(
                "Say in query which to clear: history, downloads, cache or cookies. Limit it with days.",
            ));
        }
        let title = match self.ask.days {
            Some(days) => Message::new("card-clear-days").count("days", days as usize),
            None => Message::new("card-clear-all"),
        };
        let card = cards::card(title).explained(Message::new("card-clear-why"));
        let card = chosen.iter().fold(card, |card, (_, label)| card.fact(label.clone(), "✓"));
        self.job.ask_or_refuse(card, "", vec!["clear".into()]).await?;
        let kinds: serde_json::Map<_, _> = chosen.iter().map(|(kind, _)| (kind.to_string(), true.into())).collect();
        self.change("chrome.browsingData.remove", json!([{"since": self.since()}, kinds])).await.map(drop)
    }
}
