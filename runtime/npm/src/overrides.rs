//! Rules that replace what a dependency asks for: npm's `overrides`, Yarn's `resolutions` and pnpm's own.

use nodejs_semver::Range;

use crate::error::{Error, Result};
use crate::json::Json;
use crate::package::Kind;
use crate::spec::{self, Wanted};

/// The innermost rule that the way to a package has passed, as an index. Rules nested in it or around it apply.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scope(Option<usize>);

#[derive(Default)]
pub struct Overrides {
    rules: Vec<Rule>,
}

struct Rule {
    within: Scope,
    name: String,
    only: Option<Range>,
    replacement: Option<String>,
}

impl Overrides {
    pub fn of_npm(root: &Json) -> Result<Self> {
        let mut overrides = Self::default();
        overrides.add_nested(root.get("overrides"), Scope::default(), root)?;
        for kind in Kind::SECTIONS {
            for (name, text) in root.get(kind.section()).text_entries() {
                if let (Some(other), _) = overrides.apply(Scope::default(), name, text)
                    && other != text
                {
                    let message = format!(
                        "Override for {name}@{text} conflicts with direct dependency. \
                        Make them the same, or set the override to \"${name}\""
                    );
                    return Err(Error::new("EOVERRIDE", message));
                }
            }
        }
        Ok(overrides)
    }

    /// Each key is a chain of packages, as `a/**/b` or `a>b@1`.
    pub fn of_chains<'a>(root: &Json, chains: impl Iterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let mut nested = Json::object();
        for (chain, replacement) in chains {
            let innermost = links(chain).iter().fold(&mut nested, |rules, link| rules.member(link));
            innermost.set(".", replacement);
        }
        let mut overrides = Self::default();
        overrides.add_nested(&nested, Scope::default(), root)?;
        Ok(overrides)
    }

    fn add_nested(&mut self, rules: &Json, within: Scope, root: &Json) -> Result<()> {
        for (key, value) in rules.entries().filter(|(key, _)| *key != ".") {
            let (name, only) = spec::split(key);
            let only = only.trim_start_matches("npm:");
            let replacement = match value.text().or(value.get(".").text()).or(Some(only)) {
                Some("" | "*") | None => None,
                Some(reference) if reference.starts_with('$') => {
                    let mut sections = Kind::SECTIONS.into_iter().rev();
                    let found = sections.find_map(|kind| root.get(kind.section()).get(&reference[1..]).text());
                    let message = format!("Unable to resolve reference {reference} in the overrides of package.json");
                    Some(found.ok_or_else(|| Error::new("EOVERRIDE", message))?.into())
                }
                Some(text) => Some(text.into()),
            };
            let only = if let Some(Wanted::Range(range)) = Wanted::parse(only) { Some(range) } else { None };
            self.rules.push(Rule { within, name: name.into(), only, replacement });
            self.add_nested(value, Scope(Some(self.rules.len() - 1)), root)?;
        }
        Ok(())
    }

    /// What replaces `text`, if anything does, and the scope of the package that it leads to.
    pub fn apply(&self, scope: Scope, name: &str, text: &str) -> (Option<&str>, Scope) {
        let fits = |rule: &Rule| match (&rule.only, Wanted::parse(text)) {
            (Some(only), Some(Wanted::Range(range))) => only.allows_any(&range),
            _ => true,
        };
        let in_scope =
            |within| self.rules.iter().position(|rule| rule.within == within && rule.name == name && fits(rule));
        let Some(index) = self.outwards(scope).find_map(in_scope) else { return (None, scope) };
        let has_rules = self.rules.iter().any(|rule| rule.within == Scope(Some(index)));
        (self.rules[index].replacement.as_deref(), if has_rules { Scope(Some(index)) } else { scope })
    }

    /// A package that is reached in two scopes takes the narrower.
    pub fn is_narrower(&self, scope: Scope, than: Scope) -> bool {
        self.outwards(scope).skip(1).any(|outer| outer == than)
    }

    fn outwards(&self, scope: Scope) -> impl Iterator<Item = Scope> {
        std::iter::successors(Some(scope), |scope| Some(self.rules[scope.0?].within))
    }
}

fn links(chain: &str) -> Vec<String> {
    let mut links = vec![String::new()];
    let mut rest = chain;
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        let Some(link) = links.last_mut() else { break };
        let ends_scope = link.starts_with('@') && !link.contains('/');
        let is_comparison = link.ends_with(['@', ' ', '|']);
        if (c == '/' && !ends_scope) || (c == '>' && !is_comparison) {
            links.push(String::new());
        } else {
            link.push(c);
        }
    }
    links.retain(|link| link != "**");
    // No real chain is this long, and each link nests one level deeper.
    links.truncate(64);
    links
}
