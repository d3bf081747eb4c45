//! `ls`.

mod layout;
mod settings;

use std::cmp::Reverse;

use deskhand_shell_kit::walk::{Listing, Walk, join};
use deskhand_shell_kit::{FileError, Outcome, Process, Stat};
use futures::{StreamExt, stream};
use settings::{SPEC, Settings};

use crate::order::version_key;
use crate::report::{IN_FLIGHT, cannot};

const USAGE: &str = "[FILE]...\nA file has one time, when it was modified, and one owner. A directory's size is 0.";

#[derive(Clone)]
struct Item {
    name: String,
    path: String,
    /// Only `is_dir` is filled in unless the settings need more.
    stat: Stat,
}

enum Section {
    Heading(String),
    Contents(String, Result<Vec<Item>, FileError>),
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options(USAGE, SPEC).await?;
    let settings = &Settings::new(process, &options)?;
    let operands = if options.operands.is_empty() { vec![".".into()] } else { options.operands.clone() };
    let (mut items, mut status) = (Vec::new(), 0);
    let mut stats =
        stream::iter(&operands).map(|path| async move { (path, process.stat(path).await) }).buffered(IN_FLIGHT);
    while let Some((path, stat)) = stats.next().await {
        match stat {
            Ok(stat) => items.push(Item { name: path.clone(), path: path.clone(), stat }),
            Err(error) => {
                process.warn(&cannot("cannot access", path)(error)).await;
                status = 2;
            }
        }
    }
    sort(&mut items, settings);
    let (dirs, files): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| item.stat.is_dir && !options.has("d"));
    process.out.print(&layout::render(&files, settings)).await?;
    let (has_headings, mut is_first) = (operands.len() > 1 || options.has("R"), files.is_empty());
    let headings = dirs.into_iter().map(|dir| Section::Heading(dir.path)).collect();
    let mut sections = Walk::new(headings, |section| match section {
        Section::Heading(path) => Some(Box::pin(sections_of(process, settings, path.clone())) as Listing<_>),
        Section::Contents(..) => None,
    });
    while let Some(section) = sections.next().await {
        let text = match section {
            Section::Heading(path) if has_headings => {
                format!("{}{}:\n", if std::mem::take(&mut is_first) { "" } else { "\n" }, settings.quoted(&path))
            }
            Section::Heading(_) => continue,
            Section::Contents(_, Ok(items)) => layout::total(&items, settings) + &layout::render(&items, settings),
            Section::Contents(path, Err(error)) => {
                process.warn(&cannot("cannot open directory", &path)(error)).await;
                status = 2;
                continue;
            }
        };
        process.out.print(&text).await?;
    }
    Ok(status)
}

async fn sections_of(process: &Process, settings: &Settings<'_>, path: String) -> Vec<Section> {
    let items = read(process, settings, &path).await;
    let is_entered = |item: &&Item| item.stat.is_dir && settings.options.has("R") && !matches!(&*item.name, "." | "..");
    let mut sections: Vec<_> =
        items.iter().flatten().filter(is_entered).map(|dir| Section::Heading(dir.path.clone())).collect();
    sections.insert(0, Section::Contents(path, items));
    sections
}

async fn read(process: &Process, settings: &Settings<'_>, dir: &str) -> Result<Vec<Item>, FileError> {
    let item = |name: String, stat| Item { path: join(dir, &name), name, stat };
    let mut items: Vec<_> = if settings.needs_stats() {
        process.list(dir).await?.into_iter().map(|entry| item(entry.name, entry.stat)).collect()
    } else {
        process
            .names(dir)
            .await?
            .into_iter()
            .map(|(name, is_dir)| item(name, Stat { is_dir, ..Stat::default() }))
            .collect()
    };
    for name in ["..", "."].into_iter().filter(|name| settings.shows(name)) {
        items.insert(0, item(name.into(), process.stat(&join(dir, name)).await?));
    }
    items.retain(|item| settings.shows(&item.name));
    sort(&mut items, settings);
    Ok(items)
}

fn sort(items: &mut [Item], settings: &Settings) {
    if settings.order == "none" {
        return;
    }
    items.sort_by(|one, other| one.name.cmp(&other.name));
    match settings.order {
        "time" => items.sort_by_key(|item| Reverse(item.stat.modified_ms)),
        "size" => items.sort_by_key(|item| Reverse(item.stat.size)),
        "width" => items.sort_by_key(|item| item.name.chars().count()),
        "version" => items.sort_by_cached_key(|item| version_key(&item.name)),
        "extension" => items.sort_by_cached_key(|item| item.name.rfind('.').map(|dot| item.name[dot..].to_string())),
        _ => {}
    }
    if settings.options.has("r") {
        items.reverse();
    }
    if settings.options.has("group-directories-first") {
        items.sort_by_key(|item| !item.stat.is_dir);
    }
}
