//! What a dependency asks for: the text after its name.

use nodejs_semver::{Range, Version};

use crate::location;

#[derive(Clone, Debug)]
pub enum Spec {
    /// `name` differs from the dependency's own for an alias.
    Registry {
        name: String,
        wanted: Wanted,
    },
    /// A location in the project.
    Folder(String),
    /// A web address, or `file:` and a location.
    Archive(String),
    Git,
    /// With the reason.
    Unusable(String),
}

#[derive(Clone, Debug)]
pub enum Wanted {
    Any,
    Range(Range),
    Tag(String),
}

impl Wanted {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if ["", "*"].contains(&text) {
            return Some(Self::Any);
        }
        let is_tag = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.!~*'()".contains(&byte));
        Range::parse(respelled(text)).ok().map(Self::Range).or_else(|| is_tag.then(|| Self::Tag(text.into())))
    }

    /// A tag moves, so it stays content with the version that it once gave.
    pub fn accepts(&self, version: Option<&Version>) -> bool {
        match self {
            Self::Range(range) => version.is_some_and(|version| range.satisfies(version)),
            Self::Any | Self::Tag(_) => true,
        }
    }
}

/// npm reads `~=1.2` as `~1.2`, and has no version above `*`, just as none is below it. The library differs on both.
fn respelled(range: &str) -> String {
    let range = range.replace("~>", "~").replace("~=", "~").replace("^=", "^");
    let is_wildcard = |rest: &str| rest.trim_start().starts_with(['*', 'x', 'X']);
    range
        .char_indices()
        .map(|(at, sign)| if sign == '>' && is_wildcard(&range[at + 1..]) { '<' } else { sign })
        .collect()
}

impl Spec {
    /// `folder` is the location that paths start from. A package from a registry has none.
    pub fn parse(name: &str, text: &str, folder: Option<&str>) -> Self {
        let text = text.trim();
        if !is_valid_name(name) {
            return Self::Unusable("that is not a valid package name".into());
        }
        if let Some(alias) = text.strip_prefix("npm:") {
            let is_own_range =
                !alias.contains('@') && matches!(Wanted::parse(alias), Some(Wanted::Range(_) | Wanted::Any));
            let (name, wanted) = if is_own_range { (name, alias) } else { split(alias) };
            return Self::from_registry(name, wanted);
        }
        if is_git(text) {
            return Self::Git;
        }
        if is_address(text) {
            return Self::Archive(text.into());
        }
        match (path_of(text), folder) {
            (Some(path), Some(folder)) => {
                let location = location::join(folder, &path.replace('\\', "/"));
                if is_archive(path) { Self::Archive(format!("file:{location}")) } else { Self::Folder(location) }
            }
            (Some(_), None) => Self::Unusable("a published package cannot depend on a path here".into()),
            (None, _) => Self::from_registry(name, text),
        }
    }

    fn from_registry(name: &str, text: &str) -> Self {
        match Wanted::parse(text) {
            Some(wanted) if is_valid_name(name) => Self::Registry { name: name.into(), wanted },
            _ => Self::Unusable("that is not a version, range, tag, alias, path or archive".into()),
        }
    }
}

/// Splits `@scope/name@range` at its second `@`.
pub fn split(text: &str) -> (&str, &str) {
    match text.match_indices('@').find(|(at, _)| *at > 0) {
        Some((at, _)) => (&text[..at], &text[at + 1..]),
        None => (text, ""),
    }
}

/// A name becomes part of a path and of an address, so it must lead nowhere else in either.
pub fn is_valid_name(name: &str) -> bool {
    let is_part = |part: &str| {
        let is_plain = part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.!~*'()".contains(&byte));
        is_plain && !["", ".", "..", "node_modules"].contains(&part)
    };
    match name.strip_prefix('@') {
        Some(scoped) => scoped.split_once('/').is_some_and(|(scope, name)| is_part(scope) && is_part(name)),
        None => is_part(name) && !name.starts_with('.'),
    }
}

pub fn is_address(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}

pub fn is_git(text: &str) -> bool {
    let place = text.split('#').next().unwrap_or(text);
    let has_scheme = ["git:", "git+", "git@", "github:", "gitlab:", "bitbucket:", "gist:", "ssh:"]
        .iter()
        .any(|start| text.starts_with(start));
    let is_shorthand = place.matches('/').count() == 1 && !place.contains([':', '@', ' ']) && path_of(place).is_none();
    has_scheme || is_shorthand || (is_address(place) && place.ends_with(".git"))
}

pub fn path_of(text: &str) -> Option<&str> {
    let is_bare = text.starts_with(['.', '/']) || (is_archive(text) && !text.contains(':'));
    ["file:", "link:", "portal:"].iter().find_map(|scheme| text.strip_prefix(scheme)).or(is_bare.then_some(text))
}

fn is_archive(path: &str) -> bool {
    [".tgz", ".tar.gz", ".tar"].iter().any(|end| path.ends_with(end))
}
