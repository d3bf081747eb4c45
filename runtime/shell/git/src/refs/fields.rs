//! The `%(field)`s by which refs are printed and sorted.

use deskhand_shell_kit::text;

use crate::Result;
use crate::color::{Palette, escape_for};
use crate::dates::date;
use crate::objects::{Commit, Id, Kind};
use crate::repo::{Repo, short_name};

const FIELDS: &str = "refname objectname objecttype HEAD symref upstream subject body contents color, and author, \
    committer, tagger or creator with name, email or date";

#[derive(Clone, Copy)]
pub struct Ref<'a> {
    pub name: &'a str,
    pub id: Id,
}

fn unavailable<T>(field: &str) -> Result<T> {
    Err(format!("the field %({field}) is not available. There are {FIELDS}").into())
}

fn styled_name(name: &str, style: &str) -> Option<String> {
    match style {
        "" => Some(name.into()),
        "short" if name.starts_with("refs/remotes/") => Some(short_name(name).trim_end_matches("/HEAD").into()),
        "short" => Some(short_name(name).into()),
        _ => {
            let count = style.trim_start_matches('l').strip_prefix("strip=")?.parse().ok()?;
            Some(name.split('/').skip(count).collect::<Vec<_>>().join("/"))
        }
    }
}

impl Ref<'_> {
    pub async fn field(self, repo: &Repo<'_>, field: &str) -> Result<String> {
        let (name, style) = field.split_once(':').unwrap_or((field, ""));
        let styled = |name: &str| styled_name(name, style).map_or_else(|| unavailable(field), Ok);
        let branch = self.name.strip_prefix("refs/heads/").unwrap_or_default();
        match (name, style) {
            ("refname", _) => styled(self.name),
            ("symref", _) => styled(repo.links.get(self.name).map_or("", String::as_str)),
            ("HEAD", "") => Ok(if repo.branch() == Some(branch) { "*" } else { " " }.into()),
            ("upstream", "track" | "track,nobracket" | "trackshort") => {
                let Some(tracking) = repo.tracking(branch).await? else { return Ok(String::new()) };
                let sign = |[ahead, behind]: [usize; 2]| ["=", ">", "<", "<>"][ahead.min(1) + 2 * behind.min(1)];
                Ok(match tracking.gap(Palette::default()) {
                    _ if style == "trackshort" => tracking.distance.map_or("", sign).into(),
                    gap if style == "track" && !gap.is_empty() => format!("[{gap}]"),
                    gap => gap,
                })
            }
            ("upstream", _) => styled(&repo.upstream(branch).unwrap_or_default()),
            _ if let Some(name) = name.strip_prefix('*') => match repo.peel(self.id).await?.0 {
                target if target == self.id => Ok(String::new()),
                target => object_field(repo, target, name, style).await,
            },
            _ => object_field(repo, self.id, name, style).await,
        }
    }

    pub async fn formatted(self, repo: &Repo<'_>, mut template: &str, palette: Palette) -> Result<String> {
        let mut out = String::new();
        while let Some((plain, rest)) = template.split_once('%') {
            out += plain;
            template = if let Some((field, after)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
                out += &match field.strip_prefix("color:") {
                    Some(_) if !palette.is_on => String::new(),
                    Some(words) => escape_for(words).map_or_else(|| unavailable(field), Ok)?,
                    None => self.field(repo, field).await?,
                };
                after
            } else if let Some(byte) = rest.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
                out += &text::decode(&[byte]);
                &rest[2..]
            } else {
                out.push('%');
                rest.strip_prefix('%').unwrap_or(rest)
            };
        }
        Ok(out + template + "\n")
    }

    /// Text and numbers in turn, so that `v10` may follow `v9`.
    pub async fn sort_key(self, repo: &Repo<'_>, key: &str) -> Result<Vec<(String, Option<u64>)>> {
        let field = match key.strip_prefix("version:").or(key.strip_prefix("v:")) {
            Some(field) => field.into(),
            None if key.ends_with("date") => format!("{key}:unix"),
            None => return Ok(vec![(self.field(repo, key).await?, None)]),
        };
        let (value, mut parts) = (self.field(repo, &field).await?, Vec::new());
        let mut rest = value.as_str();
        while !rest.is_empty() {
            let (words, after) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
            rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
            let number = after[..after.len() - rest.len()].parse().ok();
            // The zero stands for the digits, against the letter that another name has in their place.
            parts.push((format!("{words}{}", if number.is_some() { "0" } else { "" }), number));
        }
        Ok(parts)
    }
}

async fn object_field(repo: &Repo<'_>, id: Id, name: &str, style: &str) -> Result<String> {
    match (name, style) {
        ("objectname", "") => return Ok(id.to_string()),
        ("objectname", "short") => return repo.store.short(id).await,
        _ => {}
    }
    let object = repo.store.read(id).await?;
    let has_message = matches!(object.kind, Kind::Commit | Kind::Tag);
    let commit = Commit::parse(id, &object.data).filter(|_| has_message).unwrap_or_default();
    let role = ["author", "committer", "tagger", "creator"].into_iter().find(|role| name.starts_with(role));
    let person = match (role, object.kind) {
        (Some("author"), Kind::Commit) | (Some("tagger" | "creator"), Kind::Tag) => Some(&commit.author),
        (Some("committer" | "creator"), Kind::Commit) => Some(&commit.committer),
        _ => None,
    };
    Ok(match (&name[role.map_or(0, str::len)..], style, person) {
        ("objecttype", "", _) => object.kind.name().into(),
        ("subject", "", _) | ("contents", "subject", _) => commit.subject(),
        ("body", "", _) | ("contents", "body", _) => commit.subject_and_body().1,
        ("contents", "", _) => commit.message.clone(),
        ("name" | "email" | "date", _, None) if role.is_some() => String::new(),
        ("name", "", Some(person)) => person.name.clone(),
        ("email", "", Some(person)) => format!("<{}>", person.email),
        ("date", _, Some(person)) => date(repo, person, if style.is_empty() { "default" } else { style })?,
        _ => return unavailable(&[name, style].join(if style.is_empty() { "" } else { ":" })),
    })
}
