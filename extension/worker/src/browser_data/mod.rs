//! What the browser itself keeps. Each kind is off until the user switches it on.

mod bookmarks;
mod changes;
mod tags;

use deskhand_bridge::stored::{BROWSER_DATA, Settings};
use deskhand_page::view::{cut, fold};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::chrome::{self, Json};
use crate::failure::{Failure, Result};
use crate::guard::sites;
use crate::settings;
use crate::work::Job;

const LISTED: usize = 100;
const DAY_MS: f64 = 86_400_000.0;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Ask {
    kind: String,
    action: String,
    query: String,
    id: Value,
    url: String,
    title: String,
    tags: Vec<String>,
    days: Option<u32>,
}

struct Data<'a> {
    job: &'a Job,
    settings: Settings,
    ask: Ask,
}

pub async fn run(job: &Job, mut args: Value) -> Result<()> {
    args.as_object_mut().into_iter().for_each(|args| args.retain(|_, value| !value.is_null()));
    let ask: Ask =
        serde_json::from_value(args).map_err(|error| Failure::error(format!("The arguments are wrong: {error}.")))?;
    let Some((kind, permission)) = BROWSER_DATA.iter().find(|(kind, _)| *kind == ask.kind) else {
        return Err(Failure::error(format!("The kinds are: {}.", BROWSER_DATA.map(|(kind, _)| kind).join(", "))));
    };
    let settings = settings::load().await;
    let is_permitted =
        chrome::call("chrome.permissions.contains", json!([{"permissions": Vec::from_iter(permission)}])).await?;
    if !settings.browser_data.contains(&ask.kind) || is_permitted != true {
        return Err(Failure::denied(format!(
            "Access to {kind} is off. The user can switch it on in the extension's settings."
        )));
    }
    let data = Data { job, settings, ask };
    match (*kind, data.ask.action.as_str()) {
        ("clear", _) => data.clear().await,
        ("bookmarks", action) => data.bookmarks(action).await,
        (_, "" | "list") => data.list(data.lines(kind).await?),
        ("closed", "restore") => data.restore().await,
        ("extensions", action @ ("enable" | "disable")) => data.switch_extension(action == "enable").await,
        ("reading_list", "add") => data.add_to_reading_list().await,
        ("reading_list", "remove") => data.remove("chrome.readingList.removeEntry").await,
        ("history", "remove") => data.remove("chrome.history.deleteUrl").await,
        _ => Err(Failure::error(format!("That action does not apply to {kind}."))),
    }
}

fn day(ms: &Value) -> String {
    let date = js_sys::Date::new(&ms.as_f64().unwrap_or_default().into());
    format!(
        "{}-{:02}-{:02} {:02}:{:02}",
        date.get_full_year(),
        date.get_month() + 1,
        date.get_date(),
        date.get_hours(),
        date.get_minutes()
    )
}

impl Data<'_> {
    fn id(&self) -> String {
        self.ask.id.as_str().map_or_else(|| self.ask.id.to_string(), String::from)
    }

    fn since(&self) -> f64 {
        self.ask.days.map_or(0.0, |days| (chrome::now() - f64::from(days) * DAY_MS).max(0.0))
    }

    /// The firewall hides a site here too.
    fn page(&self, item: &Value) -> Option<String> {
        sites::check(&self.settings, item.text("url")).ok()?;
        Some(format!("{} · {}", cut(item.text("title"), 100), cut(item.text("url"), 300)))
    }

    fn list(&self, mut lines: Vec<String>) -> Result<()> {
        let query = fold(&self.ask.query);
        lines.retain(|line| query.split(' ').all(|word| fold(line).contains(word)));
        lines.iter().take(LISTED).for_each(|line| self.job.say(line));
        self.job.note(match lines.len() {
            0 => "Nothing matches.".into(),
            count if count > LISTED => format!("These are the first {LISTED} of {count}. Narrow it with query."),
            _ => String::new(),
        });
        Ok(())
    }

    async fn lines(&self, kind: &str) -> Result<Vec<String>> {
        let (path, args) = match kind {
            "windows" | "groups" => ("chrome.tabs.query", json!([{}])),
            "closed" => ("chrome.sessions.getRecentlyClosed", json!([])),
            "history" => (
                "chrome.history.search",
                json!([{"text": self.ask.query, "startTime": self.since() as u64, "maxResults": 1_000}]),
            ),
            "downloads" => ("chrome.downloads.search", json!([{"orderBy": ["-startTime"], "limit": 1_000}])),
            "reading_list" => ("chrome.readingList.query", json!([{}])),
            _ => ("chrome.management.getAll", json!([])),
        };
        let (found, groups) =
            (chrome::call(path, args).await?, chrome::call("chrome.tabGroups.query", json!([{}])).await?);
        let line = |item: &Value| match kind {
            "windows" => Some(format!("window {}, tab {}: {}", item["windowId"], item["id"], self.page(item)?)),
            "groups" => {
                let group = groups.items().iter().find(|group| group["id"] == item["groupId"])?;
                Some(format!(
                    "group {:?} ({}), tab {}: {}",
                    group.text("title"),
                    group.text("color"),
                    item["id"],
                    self.page(item)?
                ))
            }
            "closed" => {
                let closed = if item["tab"].is_null() { &item["window"] } else { &item["tab"] };
                let pages: Vec<_> =
                    [closed].into_iter().chain(closed["tabs"].items()).filter_map(|tab| self.page(tab)).collect();
                (!pages.is_empty()).then(|| format!("id {}: {}", closed.text("sessionId"), pages.join("; ")))
            }
            "history" => Some(format!("{} {}", day(&item["lastVisitTime"]), self.page(item)?)),
            "downloads" => {
                let (name, url) = (item.text("filename").rsplit(['/', '\\']).next()?, item.text("url"));
                let is_recent = js_sys::Date::parse(item.text("startTime")) >= self.since();
                let line =
                    format!("{} {name}, {} bytes, {}", item.text("startTime"), item["fileSize"], item.text("state"));
                (is_recent && sites::may_show_frame(self.job, &self.settings, url, url))
                    .then(|| format!("{line} · {}", sites::site_of(url)))
            }
            "reading_list" => {
                Some(format!("{} ({})", self.page(item)?, if item["hasBeenRead"] == true { "read" } else { "unread" }))
            }
            _ => Some(format!(
                "id {}: {} ({})",
                item.text("id"),
                item.text("name"),
                if item["enabled"] == true { "on" } else { "off" }
            )),
        };
        Ok(found.items().iter().filter_map(line).collect())
    }
}
