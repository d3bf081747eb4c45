//! The project that a command is about: its root, its workspaces, and the tool whose lock file it keeps.

use deskhand_shell_kit::Context;
use deskhand_shell_kit::system::absolute;
use deskhand_shell_patterns::{Wildcard, WildcardOptions, expand_braces};
use futures::future::try_join_all;

use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::json::Json;
use crate::location::{self, MODULES};
use crate::manifest::{Manifest, read_if_there};
use crate::yaml;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Npm,
    Yarn,
    Pnpm,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Npm => "npm",
            Self::Yarn => "yarn",
            Self::Pnpm => "pnpm",
        }
    }

    /// The release whose commands these follow.
    pub fn version(self) -> &'static str {
        match self {
            Self::Npm => "11.19.1",
            Self::Yarn => "1.22.22",
            Self::Pnpm => "10.18.0",
        }
    }

    pub fn lock_files(self) -> &'static [&'static str] {
        match self {
            Self::Npm => &["npm-shrinkwrap.json", "package-lock.json"],
            Self::Yarn => &["yarn.lock"],
            Self::Pnpm => &["pnpm-lock.yaml"],
        }
    }
}

#[derive(Clone)]
pub struct Project {
    /// The root and then the workspaces, each with its location.
    pub members: Vec<(String, Manifest)>,
    /// The member that the command was started in.
    pub here: usize,
    /// pnpm-workspace.yaml.
    pub settings: Json,
}

impl Project {
    pub fn of(root: Manifest) -> Self {
        Self { members: vec![(String::new(), root)], here: 0, settings: Json::Null }
    }

    /// With `is_exact`, `start` is the package's folder whether or not it has a package.json yet.
    pub async fn find(context: &Context, start: &str, is_exact: bool) -> Result<Self> {
        let mut nearest = start;
        for dir in upwards(start).filter(|_| !is_exact) {
            let is_there = async |name| context.stat(&absolute(dir, name)).await.is_ok();
            if is_there("package.json").await || is_there(MODULES).await {
                nearest = dir;
                break;
            }
        }
        let own = Self::at(context, nearest).await?;
        for dir in upwards(nearest).skip(1).filter(|_| own.members.len() == 1) {
            // A broken file further up is no concern of a project that it does not include.
            let Ok(outer) = Self::at(context, dir).await else { continue };
            if let Some(here) = outer.members.iter().position(|(_, member)| member.dir == nearest) {
                return Ok(Self { here, ..outer });
            }
        }
        Ok(own)
    }

    async fn at(context: &Context, root: &str) -> Result<Self> {
        let mut project = Self::of(Manifest::read(context, root).await?);
        let path = absolute(root, "pnpm-workspace.yaml");
        if let Some(bytes) = read_if_there(context, &path).await? {
            let invalid = |reason| Error::new("EYAMLPARSE", format!("Invalid {path}: {reason}"));
            project.settings = yaml::parse(&String::from_utf8_lossy(&bytes)).map_err(invalid)?;
        }
        let declared = project.root().json.get("workspaces");
        let lists = [project.settings.get("packages"), declared.get("packages"), declared];
        let patterns: Vec<&str> = lists.into_iter().flat_map(Json::texts).collect();
        let folders = workspace_folders(context, root, &patterns).await;
        let read = async |folder: String| {
            Manifest::read(context, &absolute(root, &folder)).await.map(|manifest| (folder, manifest))
        };
        let members = try_join_all(folders.into_iter().map(read)).await?;
        project.members.extend(members.into_iter().filter(|(_, manifest)| manifest.exists));
        Ok(project)
    }

    pub fn root(&self) -> &Manifest {
        &self.members[0].1
    }

    pub fn path(&self, location: &str) -> String {
        absolute(&self.root().dir, location)
    }

    pub fn starts(&self) -> Vec<&str> {
        self.members.iter().map(|(location, _)| location.as_str()).collect()
    }

    /// The tool and its lock file, if it has one. Where there are several, that of the tool in use counts.
    pub async fn tool(&self, context: &Context, in_use: Tool) -> Result<(Tool, Option<(&'static str, Vec<u8>)>)> {
        let tools = [Tool::Npm, Tool::Pnpm, Tool::Yarn];
        let named = self.root().json.get("packageManager").text().unwrap_or_default();
        let declared = tools.into_iter().find(|tool| named.starts_with(tool.name()));
        for tool in declared.into_iter().chain([in_use]).chain(tools) {
            for file in tool.lock_files() {
                if let Some(bytes) = read_if_there(context, &self.path(file)).await? {
                    return Ok((tool, Some((file, bytes))));
                }
            }
        }
        Ok((declared.unwrap_or(if self.settings.is_null() { in_use } else { Tool::Pnpm }), None))
    }

    /// The members that the options name, as indexes, or else the one that the command was started in.
    pub fn selected(&self, context: &Context, flags: &Flags) -> Result<Vec<usize>> {
        let filters: Vec<&String> = flags.all("workspace").iter().chain(flags.all("filter")).collect();
        let (excluded, included): (Vec<&String>, Vec<&String>) =
            filters.iter().partition(|filter| filter.starts_with('!'));
        if filters.is_empty() && !flags.is_on("workspaces") && !(flags.is_on("recursive") && self.members.len() > 1) {
            return Ok(vec![if flags.is_on("workspace-root") { 0 } else { self.here }]);
        }
        let matching = |filter: &str| -> Vec<usize> {
            let (name, path) =
                (Wildcard::new(filter), Wildcard::new(&context.absolute(filter.trim_matches(['{', '}']))));
            let is_match = |(location, manifest): &(String, Manifest)| {
                name.is_match(manifest.name())
                    || (!flags.all("filter").is_empty()
                        && manifest.name().split_once('/').is_some_and(|(_, bare)| bare == filter))
                    || path.is_match(&manifest.dir)
                    || location::is_within(location, &location::join("", filter))
            };
            (1..self.members.len()).filter(|index| is_match(&self.members[*index])).collect()
        };
        let mut chosen: Vec<usize> = if included.is_empty() { (1..self.members.len()).collect() } else { Vec::new() };
        for filter in included {
            let found = matching(filter);
            if found.is_empty() {
                let names: Vec<&str> = self.members[1..].iter().map(|(_, member)| member.name()).collect();
                return Err(Error::new(
                    "ENOWORKSPACE",
                    format!("No workspaces found: {filter}. The project has [{}]", names.join(", ")),
                ));
            }
            chosen = [chosen.clone(), found.into_iter().filter(|index| !chosen.contains(index)).collect()].concat();
        }
        excluded.iter().for_each(|filter| chosen.retain(|index| !matching(&filter[1..]).contains(index)));
        if chosen.is_empty() {
            return Err(Error::new("ENOWORKSPACE", "No workspaces found!"));
        }
        Ok(flags.is_on("include-workspace-root").then_some(0).into_iter().chain(chosen).collect())
    }
}

/// A directory and those above it, short of `/`.
pub fn upwards(dir: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(dir), |dir| {
        dir.rsplit_once('/').map(|(parent, _)| parent).filter(|parent| !parent.is_empty())
    })
}

async fn workspace_folders(context: &Context, root: &str, patterns: &[&str]) -> Vec<String> {
    let mut folders: Vec<String> = Vec::new();
    for pattern in patterns.iter().flat_map(|pattern| expand_braces(pattern).unwrap_or_default()) {
        let found = matching_folders(context, root, &location::join("", pattern.trim_start_matches('!'))).await;
        if pattern.starts_with('!') {
            folders.retain(|folder| !found.contains(folder));
        } else {
            let fresh = found.into_iter().filter(|folder| !folder.is_empty() && !folders.contains(folder));
            folders.extend(fresh.collect::<Vec<_>>());
        }
    }
    folders
}

async fn matching_folders(context: &Context, root: &str, pattern: &str) -> Vec<String> {
    let mut found = vec![String::new()];
    for part in pattern.split('/') {
        let wildcard =
            Wildcard::with(part, WildcardOptions { hides_dot: true, extglob: true, ..WildcardOptions::default() });
        let mut waiting = std::mem::take(&mut found);
        while let Some(folder) = waiting.pop() {
            let names = context.names(&absolute(root, &folder)).await.unwrap_or_default();
            let matches = names.iter().filter(|(name, is_dir)| *is_dir && name != MODULES && wildcard.is_match(name));
            let matches = matches.map(|(name, _)| location::join(&folder, name));
            if part == "**" {
                waiting.extend(matches);
                found.push(folder);
            } else {
                found.extend(matches);
            }
        }
        found.sort();
        found.dedup();
    }
    found
}
