//! Bookmarks, found by tag. The browser has no tags, so those that were given are kept by address.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Data, tags};
use crate::chrome::{self, Json};
use crate::failure::{Failure, Result};

const KEY: &str = "bookmark-tags";
const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
struct Given {
    version: u32,
    tags: BTreeMap<String, Vec<String>>,
}

/// Each bookmark with the names of the folders that the user made around it.
fn flatten(tree: &Value) -> Vec<(&Value, Vec<&str>)> {
    let mut pending: Vec<_> = tree[0]["children"].items().iter().rev().map(|root| (root, Vec::new())).collect();
    let mut found = Vec::new();
    while let Some((node, folders)) = pending.pop() {
        for child in node["children"].items() {
            match child["url"] {
                Value::Null => pending.push((child, [&folders[..], &[child.text("title")]].concat())),
                _ => found.push((child, folders.clone())),
            }
        }
    }
    found
}

impl Data<'_> {
    pub(super) async fn bookmarks(&self, action: &str) -> Result<()> {
        let mut given: Given = chrome::load("local", KEY).await.unwrap_or_default();
        if given.version > VERSION {
            return Err(Failure::error(
                "The bookmarks' tags are of a later version. Ask the user to update the extension.",
            ));
        }
        let tree = chrome::call("chrome.bookmarks.getTree", json!([])).await?;
        let all = flatten(&tree);
        let wanted: Vec<_> = self.ask.tags.iter().map(|tag| tags::normalise(tag)).collect();
        let meant = || {
            let found = all.iter().map(|(it, _)| *it).find(|it| it["id"] == self.id() || it["url"] == self.ask.url);
            found.ok_or_else(|| Failure::error("No bookmark has that id or address. List them again."))
        };
        let url = match action {
            "" | "list" => {
                let line = |(bookmark, folders): &(&Value, Vec<&str>)| {
                    let mut tags = tags::automatic(bookmark.text("url"), bookmark.text("title"), folders);
                    tags.extend(given.tags.get(bookmark.text("url")).into_iter().flatten().cloned());
                    let page = self.page(bookmark).filter(|_| wanted.iter().all(|tag| tags.contains(tag)))?;
                    Some(format!("id {}: {page} #{}", bookmark.text("id"), Vec::from_iter(tags).join(" #")))
                };
                return self.list(all.iter().filter_map(line).collect());
            }
            "add" => {
                let (url, title) = self.page_to_save().await?;
                self.change("chrome.bookmarks.create", json!([{"url": url, "title": title}])).await?;
                self.job.say(format!("Tagged #{}", Vec::from_iter(tags::automatic(&url, &title, &[])).join(" #")));
                url
            }
            "tag" => {
                self.job.note("Done.");
                meant()?.text("url").into()
            }
            "remove" => {
                let bookmark = meant()?;
                self.approve_removal(bookmark.text("title"), bookmark.text("url")).await?;
                return self.change("chrome.bookmarks.remove", json!([bookmark["id"]])).await.map(drop);
            }
            _ => return Err(Failure::error("The actions for bookmarks are list, add, tag and remove.")),
        };
        given.version = VERSION;
        given.tags.entry(url).or_default().extend(wanted);
        Ok(chrome::store("local", KEY, &given).await.map(drop)?)
    }
}
