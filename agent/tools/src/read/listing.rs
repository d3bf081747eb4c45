//! What a directory holds.

use deskhand_process::ROOT;
use deskhand_workspace::path;

use super::search::{MAX_ENTRIES, is_searched};
use crate::{Context, Outcome, file_error};

/// A tree with no more entries than this is listed whole, which saves the model a call for each directory.
const SMALL_TREE: usize = 100;

pub async fn list(context: Context<'_>, dir: &str) -> Result<String, Outcome> {
    let workspace = context.host.workspace();
    let mut tree = workspace.walk(dir, &is_searched, SMALL_TREE + 1).await.map_err(file_error(dir))?;
    if tree.len() > SMALL_TREE {
        tree = workspace.walk(dir, &|_| false, usize::MAX).await.map_err(file_error(dir))?;
    }
    if tree.is_empty() {
        return Ok("The directory is empty.".into());
    }
    tree.sort();
    let has_sizes = tree.len() <= SMALL_TREE * 5;
    let line = async |(entry, is_dir): &(String, bool)| {
        let shown = path::display(entry);
        if *is_dir {
            format!("{shown}/\n")
        } else if workspace.is_private(entry) {
            format!("{shown} (private)\n")
        } else if has_sizes && let Ok(stat) = workspace.stat(entry).await {
            format!("{shown} ({} bytes)\n", stat.size)
        } else {
            format!("{shown}\n")
        }
    };
    Ok(futures::future::join_all(tree.iter().map(line)).await.concat())
}

/// Says that a file is missing, and names any that the model may have meant.
pub async fn not_found(context: Context<'_>, file: &str) -> Outcome {
    let stem =
        |file: &str| path::name(file).split('.').find(|part| !part.is_empty()).unwrap_or_default().to_lowercase();
    let tree = context.host.workspace().walk(ROOT, &is_searched, MAX_ENTRIES / 20).await.unwrap_or_default();
    let alike: Vec<_> = tree
        .iter()
        .filter(|(other, _)| stem(other) == stem(file))
        .map(|(other, _)| path::display(other))
        .take(5)
        .collect();
    let hint = if alike.is_empty() {
        "Read \".\" to see what the project holds.".into()
    } else {
        format!("Similar: {}.", alike.join(", "))
    };
    Outcome::error(format!("{}: No such file or directory. {hint}", path::display(file)))
}
