//! Which files rg passes over: by glob, by ignore file, by type, and for being hidden.

use deskhand_shell_kit::walk::join;
use deskhand_shell_kit::{Context, Failure, Options, Process, text};
use deskhand_shell_patterns::{Ignore, Rule, Rules, Wildcard, expand_braces};

use super::types::Types;
use super::{is_on, unrestricted};

/// From the strongest to the weakest: the name in a listing, and the file to read.
const SOURCES: [(&str, &str); 4] =
    [(".rgignore", ".rgignore"), (".ignore", ".ignore"), (".gitignore", ".gitignore"), (".git", ".git/info/exclude")];
const FIRST_OF_GIT: usize = 2;

pub struct Filter {
    cwd: String,
    globs: Rules,
    given: Rules,
    /// Each pattern, and whether it selects.
    types: Vec<(Wildcard, bool)>,
    reads: [bool; SOURCES.len()],
    pub reads_parents: bool,
    requires_git: bool,
    ignores_case: bool,
    shows_hidden: bool,
}

/// The ignore files in force in a directory.
#[derive(Clone, Default)]
pub struct Scope {
    ignores: [Ignore; SOURCES.len()],
    is_in_git: bool,
}

/// Unlike Git, rg reads `{a,b}` in each of its patterns.
pub fn rules(line: &str, ignores_case: bool) -> Result<Vec<Rule>, String> {
    if line.rsplit_once('[').is_some_and(|(before, after)| !before.ends_with('\\') && !after.contains(']')) {
        return Err(format!("error parsing glob '{line}': unclosed character class; missing ']'"));
    }
    let patterns = expand_braces(line).map_err(|why| format!("error parsing glob '{line}': {why}"))?;
    Ok(patterns.iter().filter_map(|pattern| Rule::parse(pattern, ignores_case)).collect())
}

fn file_rules(file: &[u8], ignores_case: bool) -> Vec<Rule> {
    let file = text::decode(file);
    file.trim_start_matches('\u{feff}').lines().flat_map(|line| rules(line, ignores_case).unwrap_or_default()).collect()
}

impl Filter {
    pub async fn read(process: &Process, options: &Options, known: &Types<'_>) -> Result<Self, Failure> {
        let ignores_case = options.has("ignore-file-case-insensitive");
        let (mut globs, mut given, mut types) = (Vec::new(), Vec::new(), Vec::new());
        for (name, ignores_case) in [("g", options.has("glob-case-insensitive")), ("iglob", true)] {
            for glob in options.values(name) {
                globs.extend(rules(glob, ignores_case)?);
            }
        }
        for path in options.values("ignore-file").filter(|_| !options.has("no-ignore-files")) {
            given.extend(file_rules(&process.read(path).await.map_err(Failure::about(path))?, ignores_case));
        }
        for (option, value) in &options.given {
            if let ("t" | "T", Some(name)) = (*option, value) {
                types.extend(known.patterns(name)?.into_iter().map(|pattern| (pattern, *option == "t")));
            }
        }
        let reads_any = !is_on(options, &["no-ignore", "u"], "ignore");
        let (dot, git) = (reads_any && !options.has("no-ignore-dot"), reads_any && !options.has("no-ignore-vcs"));
        Ok(Self {
            cwd: join(&process.cwd, ""),
            globs: Rules(globs),
            given: Rules(given),
            types,
            reads: [dot, dot, git, git && !options.has("no-ignore-exclude")],
            reads_parents: reads_any && !options.has("no-ignore-parent"),
            requires_git: !options.has("no-require-git"),
            ignores_case,
            shows_hidden: is_on(options, &["."], "no-hidden") || unrestricted(options) > 1,
        })
    }

    /// Reads the ignore files that the listing of `dir`, an absolute path, shows.
    pub async fn enter(&self, context: &Context, outer: &Scope, dir: &str, names: &[(String, bool)]) -> Scope {
        let has = |wanted: &str| names.iter().any(|(name, _)| name == wanted);
        let mut scope = outer.clone();
        if has(".git") || has(".jj") {
            scope.is_in_git = true;
            if self.requires_git {
                scope.ignores[FIRST_OF_GIT..].fill(Ignore::default());
            }
        }
        for (index, (name, file)) in SOURCES.into_iter().enumerate() {
            let counts = self.reads[index] && (index < FIRST_OF_GIT || scope.is_in_git || !self.requires_git);
            if counts
                && has(name)
                && let Ok(file) = context.read(&join(dir, file)).await
            {
                scope.ignores[index] =
                    scope.ignores[index].with_rules(dir, Rules(file_rules(&file, self.ignores_case)));
            }
        }
        scope
    }

    pub fn takes(&self, scope: &Scope, shown: &str, absolute: &str, is_dir: bool) -> bool {
        let relative = shown.strip_prefix("./").or_else(|| shown.strip_prefix(&self.cwd)).unwrap_or(shown);
        match self.globs.deciding(relative, is_dir) {
            Some(glob) => return !glob.is_exception,
            None if !is_dir && self.globs.0.iter().any(|glob| !glob.is_exception) => return false,
            None => {}
        }
        let in_tree = scope.ignores.iter().find_map(|ignore| Some(ignore.deciding(absolute, is_dir)?.1));
        let rule = in_tree.or_else(|| self.given.deciding(relative, is_dir));
        let name = shown.rsplit('/').next().unwrap_or(shown);
        let by_type = self.types.iter().rev().find(|(pattern, _)| !is_dir && pattern.is_match(name));
        match (rule.map(|rule| rule.is_exception), by_type.map(|(_, selects)| *selects)) {
            (Some(false), _) | (_, Some(false)) => false,
            (_, None) if !is_dir && self.types.iter().any(|(_, selects)| *selects) => false,
            (None, None) => self.shows_hidden || !name.starts_with('.'),
            _ => true,
        }
    }
}
