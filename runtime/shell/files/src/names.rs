//! The parts of a path, and how a name is shown.

use deskhand_shell_formats::escapes::{ansi_c_quoted, has_unprintable};
use deskhand_shell_kit::Context;

/// The only user and the only group.
pub const USER: &str = "user";
pub const USER_ID: &str = "1000";

pub fn base(path: &str) -> &str {
    match path.trim_end_matches('/') {
        "" => &path[..path.len().min(1)],
        trimmed => trimmed.rsplit('/').next().unwrap_or(trimmed),
    }
}

pub fn parent(path: &str) -> &str {
    match path.trim_end_matches('/').rsplit_once('/').map(|(dir, _)| dir.trim_end_matches('/')) {
        None | Some("") if path.starts_with('/') => "/",
        dir => dir.unwrap_or("."),
    }
}

/// The paths that lead to `path`, shortest first and ending with itself.
pub fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    let ends = path.trim_end_matches('/').match_indices('/').map(|(at, _)| &path[..at]);
    ends.filter(|dir| !dir.is_empty() && !dir.ends_with('/')).chain([path])
}

/// In quotes, as GNU's messages have it.
pub fn quoted(name: &str) -> String {
    if name.contains('\'') && !name.contains(['"', '$', '`', '\\', '!']) && !has_unprintable(name) {
        return format!("\"{name}\"");
    }
    let (mut out, mut is_escaping) = (String::from("'"), false);
    for c in name.chars().map(String::from) {
        let was_escaping = std::mem::replace(&mut is_escaping, has_unprintable(&c));
        if is_escaping {
            out += if was_escaping { "" } else { "'$'" };
            out += &escape(&c);
        } else if c == "'" {
            out += r"'\''";
        } else {
            out.extend([if was_escaping { "''" } else { "" }, &c]);
        }
    }
    out + "'"
}

pub fn quoted_if_needed(name: &str) -> String {
    let is_special = name.contains(|c| " !\"$&'()*;<=>?[\\^`|".contains(c)) || name.starts_with(['#', '~']);
    if is_special || name.is_empty() || has_unprintable(name) { quoted(name) } else { name.into() }
}

/// As in C, and with a backslash before `also`.
pub fn escaped(name: &str, also: char) -> String {
    let one = |c: char| match c.to_string() {
        text if c == also || c == '\\' => format!("\\{text}"),
        text if has_unprintable(&text) => escape(&text),
        text => text,
    };
    name.chars().map(one).collect()
}

/// With `?` for what cannot be printed.
pub fn masked(name: &str) -> String {
    name.chars().map(|c| if has_unprintable(c.encode_utf8(&mut [0; 4])) { '?' } else { c }).collect()
}

fn escape(character: &str) -> String {
    let quoted = ansi_c_quoted(character);
    quoted[2..quoted.len() - 1].replace(r"\E", r"\033")
}

/// Whether two paths that both exist are one file, as `a` and `A` are on a disk that ignores case.
pub async fn is_same_file(context: &Context, one: &str, other: &str) -> bool {
    let (one, other) = (context.absolute(one), context.absolute(other));
    if one.to_lowercase() != other.to_lowercase() {
        return false;
    }
    for (one, other) in prefixes(&one).zip(prefixes(&other)).filter(|(one, other)| base(one) != base(other)) {
        let names = context.names(parent(one)).await.unwrap_or_default();
        if [one, other].iter().all(|path| names.iter().any(|(name, _)| name == base(path))) {
            return false;
        }
    }
    true
}
