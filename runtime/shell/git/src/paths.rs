//! Pathspecs, and paths as they are typed and printed.

use deskhand_shell_diffs::quoting;
use deskhand_shell_kit::system::absolute;
use deskhand_shell_patterns::{PathGlob, Wildcard};

use crate::Result;
use crate::repo::Repo;

#[derive(Clone)]
pub struct Pattern {
    /// From the root. In lower case if case is ignored.
    pub text: String,
    glob: Glob,
    ignores_case: bool,
    excludes: bool,
}

#[derive(Clone)]
enum Glob {
    None,
    AcrossSlashes(Wildcard),
    ByName(PathGlob),
}

impl Pattern {
    fn hits(&self, path: &str) -> bool {
        let path = if self.ignores_case { &path.to_ascii_lowercase() } else { path };
        self.text.is_empty()
            || path.strip_prefix(&self.text).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            || match &self.glob {
                Glob::None => false,
                Glob::AcrossSlashes(wildcard) => wildcard.is_match(path),
                Glob::ByName(glob) => glob.is_match(path),
            }
    }
}

#[derive(Clone, Default)]
pub struct Paths(pub Vec<Pattern>);

impl Paths {
    pub fn exactly(path: &str) -> Self {
        Self(vec![Pattern { text: path.into(), glob: Glob::None, ignores_case: false, excludes: false }])
    }

    pub fn matches(&self, path: &str) -> bool {
        let is_hit = |excludes| self.0.iter().any(|pattern| pattern.excludes == excludes && pattern.hits(path));
        (self.0.iter().all(|pattern| pattern.excludes) || is_hit(false)) && !is_hit(true)
    }

    /// Whether anything in a directory might match. `dir` ends with a slash.
    pub fn enters(&self, dir: &str) -> bool {
        let leads_there = |Pattern { text, ignores_case, .. }: &Pattern| {
            let fixed = text.split(['*', '?', '[']).next().unwrap_or(text);
            *ignores_case || text.starts_with(dir) || dir.starts_with(fixed)
        };
        self.0.iter().all(|pattern| pattern.excludes) || self.0.iter().any(leads_there)
    }
}

impl Repo<'_> {
    pub fn on_disk(&self, path: &str) -> String {
        absolute(&self.root, path)
    }

    pub fn path_of(&self, typed: &str) -> Result<String> {
        let path = self.files.absolute(typed) + "/";
        let inside = path
            .strip_prefix(&format!("{}/", self.root.trim_end_matches('/')))
            .ok_or(format!("'{typed}' is outside repository at '{}'", self.root))?;
        Ok(inside.trim_end_matches('/').into())
    }

    pub fn paths(&self, words: &[String]) -> Result<Paths> {
        words.iter().map(|word| self.pattern(word)).collect::<Result<_>>().map(Paths)
    }

    /// For the commands that look no further than the current directory unless told to.
    pub fn paths_or_here(&self, words: &[String]) -> Result<Paths> {
        let mut paths = self.paths(words)?;
        if paths.0.iter().all(|pattern| pattern.excludes) {
            paths.0.extend(Paths::exactly(self.prefix.trim_end_matches('/')).0);
        }
        Ok(paths)
    }

    fn pattern(&self, word: &str) -> Result<Pattern> {
        let (magic, typed): (Vec<&str>, _) = match word.strip_prefix(':') {
            Some(rest) if let Some((names, typed)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) => {
                (names.split(',').collect(), typed)
            }
            Some(rest) => {
                let typed = rest.trim_start_matches(['/', '!', '^']);
                let signs = rest[..rest.len() - typed.len()].chars();
                (signs.map(|sign| if sign == '/' { "top" } else { "exclude" }).collect(), typed.trim_start_matches(':'))
            }
            None => (Vec::new(), word),
        };
        if let Some(name) = magic.iter().find(|name| !["top", "exclude", "glob", "icase", "literal"].contains(name)) {
            return Err(format!("the pathspec magic '{name}' is not available").into());
        }
        let has = |name| magic.contains(&name);
        let text = if has("top") { self.path_of(&self.on_disk(typed))? } else { self.path_of(typed)? };
        let text = if has("icase") { text.to_ascii_lowercase() } else { text };
        let glob = match () {
            () if has("literal") => Glob::None,
            () if has("glob") => Glob::ByName(PathGlob::new(&text, false)),
            () => Glob::AcrossSlashes(Wildcard::new(&text)),
        };
        Ok(Pattern { text, glob, ignores_case: has("icase"), excludes: has("exclude") })
    }

    /// A path of the repository as seen from the current directory.
    pub fn relative(&self, path: &str) -> String {
        let (mut prefix, mut ups) = (self.prefix.as_str(), String::new());
        while !path.starts_with(prefix) {
            prefix = &prefix[..prefix[..prefix.len() - 1].rfind('/').map_or(0, |slash| slash + 1)];
            ups += "../";
        }
        Some(ups + &path[prefix.len()..]).filter(|path| !path.is_empty()).unwrap_or("./".into())
    }

    pub fn quote(&self, path: &str) -> String {
        quoting::quote(path, false, self.keeps_non_ascii)
    }

    /// A path that ends a record, which `-z` ends with a NUL and leaves unquoted.
    pub fn path_record(&self, path: &str, uses_nul: bool) -> String {
        if uses_nul { format!("{path}\0") } else { self.quote(path) + "\n" }
    }
}
