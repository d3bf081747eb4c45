//! What `npm install NAME` puts in package.json.

use nodejs_semver::{Range, Version};

use super::sources::Sources;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::location;
use crate::manifest::Manifest;
use crate::package::Kind;
use crate::project::Tool;
use crate::resolve::{NO_GIT, Source};
use crate::spec::{self, Spec, Wanted};

pub struct Addition {
    pub name: String,
    pub kind: Kind,
    /// What is written, such as `^1.2.3`.
    pub saved: String,
    /// What is installed now, such as `1.2.3`.
    pub exact: String,
}

impl Addition {
    pub async fn of(
        call: &Call<'_>,
        sources: &Sources<'_>,
        member: &(String, Manifest),
        operand: &str,
    ) -> Result<Self> {
        let (name, text) = spec::split(operand);
        let is_nameless = !spec::is_valid_name(name) || (text.is_empty() && spec::path_of(operand).is_some());
        let (name, text) = if is_nameless { ("", operand) } else { (name, text) };
        let (name, saved, exact) = match Spec::parse(if is_nameless { "unnamed" } else { name }, text, Some("")) {
            _ if text.starts_with("workspace:") || text.starts_with("catalog:") => {
                (name.into(), text.into(), text.into())
            }
            Spec::Git => return Err(Error::unsupported(NO_GIT)),
            Spec::Folder(_) | Spec::Archive(_) => {
                let (own_name, saved) = by_place(call, sources, &member.1, text).await?;
                (if is_nameless { own_name } else { name.into() }, saved.clone(), saved)
            }
            Spec::Registry { .. } if !is_nameless => {
                let (saved, exact) = by_name(call, sources, &member.1, name, text).await?;
                (name.into(), saved, exact)
            }
            _ => {
                return Err(Error::new(
                    "EINVALIDSPEC",
                    format!("\"{operand}\" names no package. Write NAME, NAME@RANGE or a path"),
                ));
            }
        };
        let options = [
            ("save-dev", Kind::Dev),
            ("save-optional", Kind::Optional),
            ("save-peer", Kind::Peer),
            ("save-prod", Kind::Prod),
        ];
        let asked = options.into_iter().find(|(option, _)| call.config.is_on(option)).map(|(_, kind)| kind);
        let kind = asked.or(member.1.dependency(&name).map(|(kind, _)| kind)).unwrap_or(Kind::Prod);
        Ok(Self { name, kind, saved, exact })
    }
}

/// A typed path starts where the command runs, and a saved one at its package.json.
async fn by_place(call: &Call<'_>, sources: &Sources<'_>, manifest: &Manifest, text: &str) -> Result<(String, String)> {
    let Some(path) = spec::path_of(text).map(|path| call.process.absolute(path)) else {
        return Ok((sources.archive(text).await?.name.clone(), text.into()));
    };
    let location = location::relative(&call.project.root().dir, &path);
    let package = match Spec::parse("unnamed", text, Some("")) {
        Spec::Folder(_) => sources.folder(&location).await?,
        _ => sources.archive(&format!("file:{location}")).await?,
    };
    Ok((package.name.clone(), format!("file:{}", location::relative(&manifest.dir, &path))))
}

async fn by_name(
    call: &Call<'_>,
    sources: &Sources<'_>,
    manifest: &Manifest,
    name: &str,
    typed: &str,
) -> Result<(String, String)> {
    let declared = manifest.dependency(name).map(|(_, text)| text).filter(|_| call.tool == Tool::Npm);
    let text = if typed.is_empty() { declared.unwrap_or_default() } else { typed };
    let Spec::Registry { name: real_name, wanted } = Spec::parse(name, text, Some("")) else {
        return Ok((text.into(), text.into()));
    };
    let range_text = text.strip_prefix("npm:").map_or(text, |alias| spec::split(alias).1);
    let workspaces = call.project.members[1..].iter().map(|(_, member)| member.package());
    let mut own = workspaces.filter(|package| package.name == real_name && wanted.accepts(package.version.as_ref()));
    let package = match (own.next(), call.config.get("tag").filter(|tag| text.is_empty() && *tag != "latest")) {
        (Some(_), _) if call.tool == Tool::Pnpm => return Ok(("workspace:^".into(), "workspace:^".into())),
        (Some(package), _) => package.into(),
        (None, Some(tag)) => sources.published(&real_name, &Wanted::Tag(tag.into())).await?,
        (None, None) => sources.published(&real_name, &wanted).await.map_err(|error| {
            error.with_line(&format!("{} was asked for", format!("{name}@{text}").trim_end_matches('@')))
        })?,
    };
    let Some(version) = &package.version else { return Ok(("*".into(), "*".into())) };
    let prefix = if call.config.is_on("save-exact") { "" } else { call.config.get("save-prefix").unwrap_or("^") };
    let usual = format!("{prefix}{version}");
    let saved = match &wanted {
        // Yarn and pnpm keep what was typed. npm keeps only a range that the usual one would overstep.
        Wanted::Range(_) if call.tool != Tool::Npm && !call.config.is_on("save-exact") => range_text.into(),
        Wanted::Range(range)
            if Version::parse(range_text).is_err()
                && !Range::parse(&usual).is_ok_and(|usual| covers(range, &usual)) =>
        {
            range_text.into()
        }
        _ => usual,
    };
    let aliased = |range: &str| if real_name == name { range.into() } else { format!("npm:{real_name}@{range}") };
    Ok((aliased(&saved), aliased(package.version_text())))
}

fn covers(outer: &Range, inner: &Range) -> bool {
    inner.difference(outer).is_none()
}
