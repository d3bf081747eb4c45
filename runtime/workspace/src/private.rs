//! The files whose contents are kept from the model.

use fast_glob::glob_match;

use crate::path;

#[derive(Default)]
pub struct PrivateFiles {
    rules: Vec<Rule>,
}

struct Rule {
    glob: String,
    /// A pattern with a slash matches from the project's root; one without matches a name at any depth.
    anchored: bool,
    /// A pattern that starts with `!` makes an exception to those before it.
    exempts: bool,
}

impl PrivateFiles {
    pub fn new(patterns: &[String]) -> Self {
        let rule = |pattern: &String| {
            let pattern = path::fold(pattern.trim()).replace('\\', "/");
            let glob = pattern.trim_start_matches('!').trim_end_matches('/');
            Rule {
                anchored: glob.contains('/'),
                glob: glob.trim_start_matches("./").trim_start_matches('/').into(),
                exempts: pattern.starts_with('!'),
            }
        };
        Self { rules: patterns.iter().map(rule).collect() }
    }

    /// Case is ignored on every disk, since hiding too much is the safer mistake.
    pub fn covers(&self, absolute: &str) -> bool {
        let Some(relative) = path::in_project(absolute).map(path::fold) else { return false };
        let prefixes = || relative.match_indices('/').map(|(slash, _)| &relative[..slash]).chain([relative.as_str()]);
        let matches = |rule: &&Rule| {
            prefixes().any(|prefix| {
                let subject = if rule.anchored { prefix } else { path::name(prefix) };
                subject == rule.glob || glob_match(&rule.glob, subject)
            })
        };
        !relative.is_empty() && self.rules.iter().rev().find(matches).is_some_and(|rule| !rule.exempts)
    }
}

#[cfg(test)]
mod tests {
    use super::PrivateFiles;

    #[test]
    fn patterns_work_as_in_gitignore() {
        let private = PrivateFiles::new(
            &[".env*", "!.env.example", "hr/pay/", "secrets", "pay [final].csv", "données/"].map(String::from),
        );
        let covered = |path: &str| private.covers(&format!("/workspace/{path}"));
        assert!(
            [".env", "api/.ENV.local", "hr/pay/june.csv", "a/secrets/b.txt", "Pay [final].csv", "donne\u{301}es/a"]
                .into_iter()
                .all(covered)
        );
        assert!(![".env.example", "env.js", "old/hr/pay/june.csv", "secrets.md"].into_iter().any(covered));
    }
}
