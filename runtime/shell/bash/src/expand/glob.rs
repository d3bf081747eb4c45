//! Matching words against file names.

use std::future::ready;

use deskhand_shell_kit::text;
use deskhand_shell_patterns::{Wildcard, WildcardOptions};
use futures::{StreamExt, stream};

use super::Fields;
use crate::interpreter::{Interpreter, Ran};
use crate::options::Flag;

const IN_FLIGHT: usize = 64;

struct Entry {
    path: String,
    name_at: usize,
    is_dir: bool,
}

impl Entry {
    fn name(&self) -> &str {
        &self.path[self.name_at..]
    }
}

impl Interpreter {
    pub(super) async fn expand_globs(&mut self, fields: &mut Fields) -> Ran<()> {
        let mut globs = std::mem::take(&mut fields.globs).into_iter().peekable();
        let Some(first) = globs.peek().map(|(at, _)| *at).filter(|_| !self.has(Flag::NOGLOB)) else { return Ok(()) };
        for (at, word) in (first..).zip(fields.words.split_off(first)) {
            let paths = match globs.next_if(|(place, _)| *place == at) {
                Some((_, pattern)) => self.wait_for(self.glob(&pattern)).await?,
                None => None,
            };
            match paths {
                Some(paths) if paths.is_empty() && self.has(Flag::FAILGLOB) => {
                    return self.fail(format_args!("no match: {word}"));
                }
                Some(paths) if !paths.is_empty() || self.has(Flag::NULLGLOB) => {
                    paths.into_iter().for_each(|path| fields.push_word(path));
                    self.check_words(fields)?;
                }
                _ => fields.words.push(word),
            }
        }
        Ok(())
    }

    /// The paths that match, in order. `None` if the pattern has no wildcard.
    pub async fn glob(&self, pattern: &str) -> Option<Vec<String>> {
        let ignored = self.variables.text("GLOBIGNORE").unwrap_or_default();
        let options = WildcardOptions {
            extglob: self.has(Flag::EXTGLOB),
            ignores_case: self.has(Flag::NOCASEGLOB),
            hides_dot: !self.has(Flag::DOTGLOB) && ignored.is_empty(),
            is_path: true,
        };
        let mut segments: Vec<_> = pattern.split('/').collect();
        let is_recursive = |segment: &str| segment == "**" && self.has(Flag::GLOBSTAR);
        segments.dedup_by(|a, b| is_recursive(a) && is_recursive(b));
        let literal = |segment| Wildcard::with(segment, WildcardOptions { ignores_case: false, ..options }).literal();
        if segments.iter().all(|segment| literal(segment).is_some()) {
            return None;
        }
        // Each path ends with a slash, until the last segment.
        let (mut paths, mut are_known) = (vec![String::new()], false);
        for (at, segment) in segments.iter().enumerate() {
            let slash = if at + 1 < segments.len() { "/" } else { "" };
            if let Some(name) = literal(segment) {
                paths.iter_mut().for_each(|path| path.extend([&name, slash]));
                are_known &= name.is_empty();
            } else if is_recursive(segment) {
                (paths, are_known) = (self.descendants(paths, slash.is_empty(), options.hides_dot).await, true);
            } else {
                let wildcard = Wildcard::with(segment, options);
                let entries = self.entries_of(paths).await.into_iter().flat_map(|(_, entries)| entries);
                let fitting =
                    entries.filter(|entry| (entry.is_dir || slash.is_empty()) && wildcard.is_match(entry.name()));
                (paths, are_known) = (fitting.map(|entry| entry.path + slash).collect(), true);
            }
        }
        if !are_known {
            let check = |path: String| async move { self.context.stat(&path).await.is_ok().then_some(path) };
            paths = stream::iter(paths).map(check).buffered(IN_FLIGHT).filter_map(ready).collect().await;
        }
        let options = WildcardOptions { hides_dot: false, ..options };
        let ignored: Vec<_> = ignored.split_terminator(':').map(|pattern| Wildcard::with(pattern, options)).collect();
        paths.retain(|path| !path.is_empty() && !ignored.iter().any(|pattern| pattern.is_match(path)));
        paths.sort_unstable_by(|a, b| text::encode(a).cmp(&text::encode(b)));
        Some(paths)
    }

    /// Each directory that can be read, with what it holds.
    async fn entries_of(&self, directories: Vec<String>) -> Vec<(String, Vec<Entry>)> {
        let list = |directory: String| async move {
            let names = self.context.names(if directory.is_empty() { "." } else { &directory }).await.ok()?;
            let entry = |(name, is_dir)| Entry { path: format!("{directory}{name}"), name_at: directory.len(), is_dir };
            Some((directory.clone(), names.into_iter().map(entry).collect()))
        };
        stream::iter(directories).map(list).buffered(IN_FLIGHT).filter_map(ready).collect().await
    }

    /// What `**` matches: the directories and those below them, and at the end of a pattern the files too.
    async fn descendants(&self, mut level: Vec<String>, is_last: bool, hides_dot: bool) -> Vec<String> {
        let (mut found, mut is_top) = (Vec::new(), true);
        while !level.is_empty() {
            for (directory, entries) in self.entries_of(std::mem::take(&mut level)).await {
                found.extend((is_top || !is_last).then_some(directory));
                for entry in entries.into_iter().filter(|entry| !(hides_dot && entry.name().starts_with('.'))) {
                    level.extend(entry.is_dir.then(|| format!("{}/", entry.path)));
                    found.extend(is_last.then_some(entry.path));
                }
            }
            is_top = false;
        }
        found
    }
}
