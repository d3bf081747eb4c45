//! The files that git does not track, and the rules that ignore some of them.

use std::collections::BTreeSet;

use deskhand_shell_patterns::{Ignore, Rules};
use futures::future::join_all;

use crate::paths::Paths;
use crate::repo::Repo;

#[derive(Clone, Copy, Default)]
pub struct Scope {
    /// Otherwise a directory with nothing tracked in it stands for its files.
    pub lists_each: bool,
    pub wants_ignored: bool,
    pub skips_rules: bool,
    pub counts_empty_dirs: bool,
}

#[derive(Default)]
pub struct Others {
    pub untracked: BTreeSet<String>,
    pub ignored: BTreeSet<String>,
}

/// Each directory above `path`, from the outermost, with its slash.
pub fn dirs_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..=at])
}

fn has_any_in(paths: &BTreeSet<String>, dir: String) -> bool {
    paths.range(dir.clone()..).next().is_some_and(|path| path.starts_with(&dir))
}

impl Repo<'_> {
    fn ignores_case(&self) -> bool {
        self.config.flag("core.ignorecase") == Some(true)
    }

    /// The ignore files that are in no directory of the work tree, the weakest first.
    pub fn exclude_files(&self) -> Vec<String> {
        let configured = self.config.get("core.excludesfile").map(String::from);
        configured.into_iter().chain([format!("{}/info/exclude", self.common_dir)]).collect()
    }

    pub async fn ignore_rules(&self, file: &str) -> Rules {
        Rules::parse(&self.files.read(&self.on_disk(file)).await.unwrap_or_default(), self.ignores_case())
    }

    pub async fn others(&self, paths: &Paths, scope: Scope) -> Others {
        let ignores_case = self.ignores_case();
        let fold = |path: &str| if ignores_case { path.to_lowercase() } else { path.into() };
        let tracked: BTreeSet<String> = self.index.keys().map(|path| fold(path)).collect();
        let is_new = |dir: &str| !has_any_in(&tracked, fold(dir));
        let stands_for_files = |dir: &str| !scope.lists_each && is_new(dir) && paths.matches(dir);
        let mut outer = Ignore::default();
        for file in self.exclude_files().iter().filter(|_| !scope.skips_rules) {
            outer = outer.with_rules("", self.ignore_rules(file).await);
        }
        let (mut found, mut level) = (Others::default(), vec![(String::new(), outer, false)]);
        while !level.is_empty() {
            let list = async |dir: &str| self.files.names(&self.on_disk(dir)).await.unwrap_or_default();
            let listed = join_all(level.iter().map(|(dir, ..)| list(dir))).await;
            for ((dir, mut rules, is_in_ignored), mut names) in std::mem::take(&mut level).into_iter().zip(listed) {
                let has = |wanted: &str| names.iter().any(|(name, _)| name == wanted);
                let is_settled = match is_in_ignored {
                    true => scope.counts_empty_dirs || names.iter().any(|(_, is_dir)| !is_dir),
                    false => scope.counts_empty_dirs && !scope.wants_ignored,
                };
                if !dir.is_empty() && ((is_settled && stands_for_files(&dir)) || (has(".git") && is_new(&dir))) {
                    names = vec![(String::new(), false)];
                } else if has(".gitignore") && !scope.skips_rules {
                    let own = self.ignore_rules(&format!("{dir}.gitignore")).await;
                    rules = rules.with_rules(dir.trim_end_matches('/'), own);
                }
                for (name, is_dir) in names {
                    let path = format!("{dir}{name}");
                    if name == ".git" || tracked.contains(&fold(&path)) {
                        continue;
                    }
                    let is_ignored = is_in_ignored || (!name.is_empty() && rules.is_ignored(&path, is_dir));
                    if is_ignored && !scope.wants_ignored {
                        continue;
                    } else if is_dir {
                        level
                            .extend(Some((path + "/", rules.clone(), is_ignored)).filter(|next| paths.enters(&next.0)));
                    } else if paths.matches(&path) {
                        if is_ignored { &mut found.ignored } else { &mut found.untracked }.insert(path);
                    }
                }
            }
        }
        let gather = |files: &BTreeSet<String>, fits: &dyn Fn(&str) -> bool| {
            files.iter().map(|path| dirs_of(path).find(|dir| fits(dir)).unwrap_or(path).to_string()).collect()
        };
        let mut ignored: BTreeSet<_> =
            gather(&found.ignored, &|dir| stands_for_files(dir) && !has_any_in(&found.untracked, dir.into()));
        // `ls-files --directory` also lists the files that make a directory count as ignored.
        ignored.extend(found.ignored.iter().filter(|_| scope.counts_empty_dirs).cloned());
        Others { untracked: gather(&found.untracked, &stands_for_files), ignored }
    }
}
