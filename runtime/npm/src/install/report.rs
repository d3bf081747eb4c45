//! What an install says when it is done.

use std::collections::{BTreeMap, BTreeSet};

use deskhand_shell_kit::system::Snapshot;

use crate::call::Call;
use crate::error::Result;
use crate::json::Json;
use crate::package::INSTALL_SCRIPTS;
use crate::tree::Tree;

const MAX_NAMED: usize = 8;

pub struct Changes {
    added: Vec<String>,
    changed: Vec<String>,
    removed: usize,
}

impl Changes {
    pub fn between(before: &Snapshot, after: &Snapshot) -> Self {
        let places = |snapshot: &Snapshot| -> BTreeMap<String, String> {
            let links = snapshot.links.iter().filter(|(location, _)| !location.contains("node_modules/.bin/"));
            snapshot.packages.iter().chain(links).map(|(location, what)| (location.clone(), what.clone())).collect()
        };
        let (before, after) = (places(before), places(after));
        let removed = before.keys().filter(|location| !after.contains_key(*location)).count();
        let different = after.into_iter().filter(|(location, what)| before.get(location) != Some(what));
        let (changed, added) =
            different.map(|(location, _)| location).partition(|location| before.contains_key(location));
        Self { added, changed, removed }
    }

    pub async fn warn(&self, call: &Call<'_>, tree: &Tree) {
        let fresh = || {
            self.added
                .iter()
                .chain(&self.changed)
                .filter_map(|location| tree.get(location))
                .filter(|node| node.link.is_none())
        };
        let notices = fresh().filter_map(|node| {
            Some(format!("deprecated {}: {}", node.package.id(), node.package.entry.get("deprecated").text()?))
        });
        for notice in notices.collect::<BTreeSet<_>>() {
            call.warn(&notice).await;
        }
        if call.config.is_on("ignore-scripts") {
            return;
        }
        let scripted =
            fresh().filter(|node| node.package.entry.get("hasInstallScript").is_true()).map(|node| node.package.id());
        let scripted: Vec<String> = scripted.collect::<BTreeSet<_>>().into_iter().collect();
        if !scripted.is_empty() {
            let more = if scripted.len() > MAX_NAMED {
                format!(" and {} more", scripted.len() - MAX_NAMED)
            } else {
                String::new()
            };
            let names = scripted[..scripted.len().min(MAX_NAMED)].join(", ");
            call.warn(&format!(
                "install scripts never run here. These have one, and may lack what it builds: {names}{more}"
            ))
            .await;
        }
        for (folder, member) in &call.project.members {
            for script in INSTALL_SCRIPTS
                .iter()
                .chain(&["prepare"])
                .filter(|script| !member.json.get("scripts").get(script).is_empty())
            {
                let place = if folder.is_empty() { String::new() } else { format!(" -w {folder}") };
                call.warn(&format!(
                    "the project's {script} script was not run. If it is needed: npm run {script}{place}"
                ))
                .await;
            }
        }
    }

    pub async fn print(&self, call: &Call<'_>, ms: u64) -> Result<()> {
        let counts = [("added", self.added.len()), ("removed", self.removed), ("changed", self.changed.len())];
        if call.config.is_on("json") {
            return call
                .print(
                    &counts
                        .map(|(verb, count)| (verb, Json::Number(count.into())))
                        .into_iter()
                        .collect::<Json>()
                        .pretty(),
                )
                .await;
        }
        let phrase =
            |(verb, count): (&str, usize)| format!("{verb} {count} package{}", if count == 1 { "" } else { "s" });
        let phrases: Vec<String> = counts.into_iter().filter(|(_, count)| *count > 0).map(phrase).collect();
        let summary = match phrases.split_last() {
            None => "up to date".into(),
            Some((only, [])) => only.clone(),
            Some((last, earlier)) => format!("{}, and {last}", earlier.join(", ")),
        };
        let time = if ms < 1000 { format!("{ms}ms") } else { format!("{}s", (ms + 500) / 1000) };
        call.say(&format!("\n{summary} in {time}\n")).await
    }
}
