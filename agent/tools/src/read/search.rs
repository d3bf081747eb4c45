//! Finding text in a file, or in the names and text of the files below a directory.

use deskhand_workspace::path;
use deskhand_workspace::text::Text;
use futures::{StreamExt, stream};
use regex_lite::{Regex, RegexBuilder};

use super::is_office_file;
use crate::output::excerpt;
use crate::{Context, Outcome, file_error};

/// The most files and directories that a search looks at.
pub const MAX_ENTRIES: usize = 100_000;
const MAX_FILE_BYTES: u64 = 20 << 20;
const MAX_MATCHES: usize = 2_000;
const EXCERPT_BYTES: usize = 300;
const SKIPPED: [&str; 16] = [
    ".git",
    ".hg",
    ".svn",
    "node_modules",
    "bower_components",
    "vendor",
    ".venv",
    "venv",
    "__pycache__",
    "target",
    "dist",
    "build",
    ".next",
    ".nuxt",
    ".cache",
    "coverage",
];

/// False for version control, dependencies and build output.
pub fn is_searched(dir: &str) -> bool {
    !SKIPPED.contains(&path::name(dir))
}

/// Matches the query as plain text, and also as a regular expression if it is one.
struct Query {
    plain: String,
    pattern: Option<Regex>,
}

impl Query {
    fn new(query: &str) -> Self {
        let is_pattern = query.contains(['\\', '|', '*', '+', '?', '[', '^', '$', '{']);
        let pattern = is_pattern.then(|| RegexBuilder::new(query).case_insensitive(true).build().ok()).flatten();
        Self { plain: query.to_lowercase(), pattern }
    }

    fn position(&self, line: &str) -> Option<usize> {
        line.to_lowercase().find(&self.plain).or_else(|| Some(self.pattern.as_ref()?.find(line)?.start()))
    }

    fn matches<'a>(&'a self, text: &'a str) -> impl Iterator<Item = String> + 'a {
        text.lines().zip(1..).filter_map(|(line, number): (&str, usize)| {
            let position = self.position(line)?;
            let start =
                if line.len() > EXCERPT_BYTES { line.floor_char_boundary(position.saturating_sub(100)) } else { 0 };
            Some(format!("{number}: {}{}\n", if start > 0 { "…" } else { "" }, excerpt(&line[start..], EXCERPT_BYTES)))
        })
    }
}

pub fn in_text(text: &str, query: &str) -> String {
    let found: String = Query::new(query).matches(text).collect();
    if found.is_empty() { "No line matches.".into() } else { found }
}

enum Searched {
    Lines(Vec<String>),
    Skipped(String),
}

pub async fn in_directory(context: Context<'_>, dir: &str, query: &str) -> Result<String, Outcome> {
    let (workspace, query) = (context.host.workspace(), &Query::new(query));
    let mut tree = workspace.walk(dir, &is_searched, MAX_ENTRIES).await.map_err(file_error(dir))?;
    tree.sort();
    let named = tree.iter().filter(|(entry, _)| query.position(path::name(entry)).is_some());
    let mut lines: Vec<_> =
        named.map(|(entry, is_dir)| format!("{}{}\n", path::display(entry), if *is_dir { "/" } else { "" })).collect();
    let search = |(file, is_dir): (String, bool)| async move {
        let shown = path::display(&file);
        if is_dir {
            return if is_searched(&file) {
                Searched::Lines(Vec::new())
            } else {
                Searched::Skipped(format!("{shown}/"))
            };
        }
        let is_small = workspace.stat(&file).await.is_ok_and(|stat| stat.size <= MAX_FILE_BYTES);
        let bytes = if is_small && !workspace.is_private(&file) && !is_office_file(&file) {
            workspace.peek(&file).await.ok()
        } else {
            None
        };
        let Some(bytes) = bytes else { return Searched::Skipped(shown.into()) };
        let text = Text::decode(&bytes).map(|text| text.content).unwrap_or_default();
        let lines: Vec<_> = query.matches(&text).take(MAX_MATCHES).map(|line| format!("{shown}:{line}")).collect();
        if !lines.is_empty() {
            context.actor.note_read(&file);
        }
        Searched::Lines(lines)
    };
    let is_whole = tree.len() < MAX_ENTRIES;
    let (mut results, mut skipped) = (stream::iter(tree).map(search).buffered(32), Vec::new());
    while lines.len() < MAX_MATCHES
        && let Some(result) = results.next().await
    {
        match result {
            Searched::Lines(found) => lines.extend(found),
            Searched::Skipped(name) => skipped.push(name),
        }
    }
    if lines.len() >= MAX_MATCHES || !is_whole {
        lines.push("[The search stopped early. Narrow `path` or `find`.]\n".into());
    } else if lines.is_empty() {
        lines.push("No match.\n".into());
    }
    if !skipped.is_empty() {
        let names = excerpt(&skipped.join(", "), 600);
        lines.push(format!(
            "[Not searched, being dependencies, build output, Office files, private or very large: {names}]\n"
        ));
    }
    Ok(lines.concat())
}
