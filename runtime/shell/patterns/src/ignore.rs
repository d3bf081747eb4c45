//! The rules of `.gitignore` files.

use std::rc::Rc;

use deskhand_shell_kit::text;

use crate::{Wildcard, WildcardOptions};

const MAX_ALTERNATIVES: usize = 4096;

/// A pattern for a whole path, in which `**` stands for any number of directories.
#[derive(Clone, Debug)]
pub struct PathGlob {
    /// `None` is `**`.
    parts: Vec<Option<Wildcard>>,
}

impl PathGlob {
    pub fn new(pattern: &str, ignores_case: bool) -> Self {
        let options = WildcardOptions { ignores_case, ..WildcardOptions::default() };
        let mut parts: Vec<_> =
            pattern.split('/').map(|part| (part != "**").then(|| Wildcard::with(part, options))).collect();
        // `a/**` is what is inside `a`, and not `a` itself.
        if matches!(parts.last(), Some(None)) {
            parts.push(Some(Wildcard::new("*")));
        }
        Self { parts }
    }

    pub fn is_match(&self, path: &str) -> bool {
        if let [None, Some(name)] = &self.parts[..] {
            return name.is_match(path.rsplit('/').next().unwrap_or(path));
        }
        let (mut parts, mut names) = (self.parts.iter(), path.split('/'));
        let mut retry = None;
        loop {
            let before = names.clone();
            match (parts.next(), names.next()) {
                (None, None) => return true,
                (Some(None), _) => (retry, names) = (Some((parts.clone(), before.clone())), before),
                (Some(Some(part)), Some(name)) if part.is_match(name) => {}
                _ => {
                    let Some((after_stars, skipped)) = &mut retry else { return false };
                    if skipped.next().is_none() {
                        return false;
                    }
                    (parts, names) = (after_stars.clone(), skipped.clone());
                }
            }
        }
    }
}

/// `*.{c,h}` as `*.c` and `*.h`.
pub fn expand_braces(pattern: &str) -> Result<Vec<String>, String> {
    let (mut done, mut pending) = (Vec::new(), vec![pattern.to_string()]);
    while let Some(pattern) = pending.pop() {
        let (mut marks, mut depth, mut in_set) = (Vec::new(), 0, false);
        let mut chars = pattern.char_indices();
        while let Some((at, c)) = chars.next().filter(|_| depth > 0 || marks.is_empty()) {
            match c {
                '\\' => drop(chars.next()),
                '[' | ']' => in_set = c == '[',
                '{' | ',' | '}' if !in_set && (depth > 0 || c == '{') => {
                    depth += usize::from(c == '{');
                    marks.extend((depth == 1).then_some(at));
                    depth -= usize::from(c == '}');
                }
                _ => {}
            }
        }
        match marks[..] {
            _ if depth > 0 => return Err("unclosed alternate group; missing '}' (maybe escape '{' with '[{]'?)".into()),
            _ if done.len() + pending.len() > MAX_ALTERNATIVES => return Err("too many alternatives".into()),
            [open, .., close] => pending.extend(
                marks
                    .windows(2)
                    .map(|at| [&pattern[..open], &pattern[at[0] + 1..at[1]], &pattern[close + 1..]].concat()),
            ),
            _ => done.push(pattern),
        }
    }
    Ok(done)
}

#[derive(Clone, Debug)]
pub struct Rule {
    /// As it was written.
    pub text: String,
    /// Counted from 1.
    pub line: usize,
    /// It starts with `!`.
    pub is_exception: bool,
    only_dirs: bool,
    glob: PathGlob,
}

impl Rule {
    /// `None` for a blank line or a comment.
    pub fn parse(line: &str, ignores_case: bool) -> Option<Self> {
        let trimmed = line.trim_end_matches(' ');
        let text = if trimmed.ends_with('\\') { line.get(..=trimmed.len()).unwrap_or(line) } else { trimmed };
        let is_exception = text.starts_with('!');
        let pattern = &text[usize::from(is_exception)..];
        let only_dirs = pattern.ends_with('/');
        let pattern = &pattern[..pattern.len() - usize::from(only_dirs)];
        let glob = match pattern.contains('/') {
            _ if pattern.is_empty() || text.starts_with('#') => return None,
            true => PathGlob::new(pattern.strip_prefix('/').unwrap_or(pattern), ignores_case),
            false => PathGlob::new(&format!("**/{pattern}"), ignores_case),
        };
        Some(Self { text: text.into(), line: 1, is_exception, only_dirs, glob })
    }
}

/// The rules of one file.
#[derive(Clone, Debug, Default)]
pub struct Rules(pub Vec<Rule>);

impl Rules {
    pub fn parse(file: &[u8], ignores_case: bool) -> Self {
        let numbered = |(index, line)| Some(Rule { line: index + 1, ..Rule::parse(line, ignores_case)? });
        Self(text::decode(file).trim_start_matches('\u{feff}').lines().enumerate().filter_map(numbered).collect())
    }

    /// The last rule that matches `path`, which is relative to the directory of the rules.
    pub fn deciding(&self, path: &str, is_dir: bool) -> Option<&Rule> {
        self.0.iter().rev().find(|rule| (is_dir || !rule.only_dirs) && rule.glob.is_match(path))
    }
}

/// The rules in force in one directory. Cheap to clone, so each directory of a walk can have its own.
///
/// All paths must be of one kind: absolute, or relative to one top directory, which is then `""`.
#[derive(Clone, Debug, Default)]
pub struct Ignore(Option<Rc<Layer>>);

#[derive(Debug)]
struct Layer {
    /// Empty, or with its last `/`.
    dir: String,
    rules: Rules,
    outer: Ignore,
}

impl Ignore {
    /// Adds an ignore file that is in `dir`. It overrules those added before.
    pub fn with(&self, dir: &str, file: &[u8]) -> Self {
        self.with_rules(dir, Rules::parse(file, false))
    }

    pub fn with_rules(&self, dir: &str, rules: Rules) -> Self {
        Self(Some(Rc::new(Layer { dir: deskhand_shell_kit::walk::join(dir, ""), rules, outer: self.clone() })))
    }

    /// Looks at `path` alone: a walk does not enter an ignored directory.
    pub fn is_ignored(&self, path: &str, is_dir: bool) -> bool {
        self.deciding(path, is_dir).is_some_and(|(_, rule)| !rule.is_exception)
    }

    /// The rule that settles `path`, after the directory of its file.
    pub fn deciding(&self, path: &str, is_dir: bool) -> Option<(&str, &Rule)> {
        std::iter::successors(self.0.as_deref(), |layer| layer.outer.0.as_deref())
            .find_map(|layer| Some((&*layer.dir, layer.rules.deciding(path.strip_prefix(&layer.dir)?, is_dir)?)))
    }
}
