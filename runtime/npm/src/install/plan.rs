//! Decides the tree and the files of an install, and changes nothing.

use std::collections::{BTreeMap, BTreeSet};

use deskhand_shell_kit::system::Snapshot;
use futures::future::try_join_all;

use super::additions::Addition;
use super::sources::Sources;
use super::{Task, links, present, wanted};
use crate::call::Call;
use crate::error::{Error, Result};
use crate::location;
use crate::lock::Lock;
use crate::package::Kind;
use crate::project::{Project, Tool};
use crate::resolve::resolve;
use crate::setup::Setup;
use crate::spec::{self, Spec};
use crate::tree::Tree;

pub struct Plan {
    pub tree: Tree,
    /// Each path and its new text.
    pub files: Vec<(String, String)>,
    setup: Setup,
    /// Whether the tree is what is there already, so that only links may be lacking.
    is_present: bool,
}

impl Plan {
    pub async fn make(call: &Call<'_>, sources: &Sources<'_>, task: Task<'_>, before: &Snapshot) -> Result<Self> {
        let (saved, exact) = edit(call, sources, task).await?;
        let setup = Setup::load(call, &exact).await?;
        let is_frozen = matches!(task, Task::Clean) || call.flags().is_on("frozen-lockfile");
        check_lock_file(call, &setup, task, is_frozen).await?;
        let is_plain = matches!(task, Task::Add([]) | Task::Clean);
        let may_be_on_disk = is_plain && before.packages.is_empty() && !before.hides_disk;
        // With no lock file of npm's to give a tree, the one in place saves asking the registry. None is written for
        // it, since installed packages do not show their hashes.
        let is_unlocked = may_be_on_disk && setup.lock.is_none() && !call.config.is_on("package-lock-only");
        if (is_unlocked || is_plain && setup.policy.tool != Tool::Npm)
            && let Some(tree) = complete_tree(call, &setup, before).await
        {
            return Ok(Self { tree, files: Vec::new(), setup, is_present: true });
        }
        let (mut tree, starts) = (setup.locked_tree(), saved.starts());
        forget(&mut tree, task);
        let mut warnings = resolve(&mut tree, &starts, &setup.policy, sources).await?;
        if let Some(difference) = setup.lock.as_ref().filter(|_| is_frozen).and_then(|lock| lock.difference(&tree)) {
            return Err(Error::usage(format!(
                "package.json and the lock file are not in sync. Run `npm install`\n{difference}"
            )));
        }
        if setup.lock.as_ref().is_some_and(|lock| lock.version == 1 && !lock.describes(&tree)) && !is_frozen {
            sources.fill_in(&mut tree, &setup.policy, true).await?;
            warnings = resolve(&mut tree, &starts, &setup.policy, sources).await?;
        }
        for warning in warnings {
            call.warn(&warning).await;
        }
        for (folder, member) in &saved.members {
            tree.insert(folder, setup.policy.local_node(folder, member.package().into()));
        }
        let files =
            if call.config.is_on("save") && !is_frozen { files(call, &saved, &setup, &tree) } else { Vec::new() };
        if may_be_on_disk
            && setup.lock.as_ref().is_some_and(|lock| lock.difference(&tree).is_none())
            && let Some(tree) = complete_tree(call, &setup, before).await
        {
            return Ok(Self { tree, files, setup, is_present: true });
        }
        Ok(Self { tree, files, setup, is_present: false })
    }

    /// Fetches what the cache lacks, unless this is a dry run.
    pub async fn snapshot(&mut self, call: &Call<'_>, sources: &Sources<'_>, before: &Snapshot) -> Result<Snapshot> {
        if !self.is_present {
            let is_old = self.setup.lock.as_ref().is_some_and(|lock| lock.version == 1);
            sources.fill_in(&mut self.tree, &self.setup.policy, is_old).await?;
        }
        let (tree, mut wanted) = (&self.tree, wanted(call, &self.tree, &BTreeSet::new()));
        let archived = tree
            .installed()
            .filter(|(location, node)| wanted.contains(location) && node.link.is_none() && !node.is_bundled);
        let archived: Vec<_> = archived.map(|(location, node)| (location, &*node.package)).collect();
        let packages: BTreeMap<String, String> = if self.is_present {
            before.packages.clone().into_iter().filter(|(location, _)| wanted.contains(location.as_str())).collect()
        } else if call.config.is_on("dry-run") {
            let key = |listed| crate::integrity::strongest(listed).unwrap_or_default().to_string();
            archived
                .iter()
                .map(|(location, package)| (location.to_string(), key(package.integrity().unwrap_or_default())))
                .collect()
        } else {
            let required = tree.reach(&call.project.starts(), |edge, _, _| !edge.kind.is_optional());
            let mut packages = sources.download(&archived, &required).await?;
            let skipped = archived.iter().filter(|(location, _)| !packages.contains_key(*location));
            wanted = super::wanted(call, tree, &skipped.flat_map(|(location, _)| tree.reliant_on(location)).collect());
            packages.retain(|location, _| wanted.contains(location.as_str()));
            packages
        };
        let links = links::of(tree, &wanted, call.config.is_on("bin-links"));
        Ok(Snapshot { packages, links, hides_disk: !self.is_present || before.hides_disk })
    }
}

/// The project as it will be saved, and as it is to be resolved: with just the versions that were asked for.
async fn edit(call: &Call<'_>, sources: &Sources<'_>, task: Task<'_>) -> Result<(Project, Project)> {
    let (mut saved, mut exact) = (call.project.clone(), call.project.clone());
    for index in call.selected()? {
        let member = &call.project.members[index];
        match task {
            Task::Add(operands) if !operands.is_empty() => {
                for addition in
                    try_join_all(operands.iter().map(|operand| Addition::of(call, sources, member, operand))).await?
                {
                    saved.members[index].1.set_dependency(&addition.name, &addition.saved, addition.kind);
                    // An override may name the saved range, and must not seem to conflict with the version.
                    let is_overridden = !call.project.root().json.get("overrides").get(&addition.name).is_null();
                    let text = if is_overridden { &addition.saved } else { &addition.exact };
                    exact.members[index].1.set_dependency(&addition.name, text, addition.kind);
                }
            }
            Task::Remove([]) => return Err(Error::usage("Must provide a package name to remove")),
            Task::Remove(names) => {
                for project in [&mut saved, &mut exact] {
                    names.iter().for_each(|name| project.members[index].1.remove_dependency(spec::split(name).0));
                }
            }
            _ if call.project.members.len() == 1 => drop(member.1.required()?),
            _ => {}
        }
    }
    Ok((saved, exact))
}

/// Takes out of the tree what must be chosen afresh.
fn forget(tree: &mut Tree, task: Task<'_>) {
    let (Task::Add(names) | Task::Remove(names) | Task::Update(names)) = task else { return };
    let is_named = |name: &str| names.iter().any(|named| spec::split(named).0 == name);
    let is_stale = |location: &str, resolved: Option<&str>| {
        let Some((holder, name)) = location::split(location) else { return false };
        match task {
            Task::Update(_) => names.is_empty() || is_named(name),
            Task::Remove(_) => {
                is_named(name) && tree.edges_to(holder, name).all(|(_, edge)| edge.kind == Kind::OptionalPeer)
            }
            // An archive that is named again may have been packed again.
            _ => resolved
                .and_then(|address| address.strip_prefix("file:")?.rsplit('/').next())
                .is_some_and(|file| names.iter().any(|named| named.ends_with(file))),
        }
    };
    let stale = tree.iter().filter(|(location, node)| !node.is_bundled && is_stale(location, node.package.resolved()));
    let stale: Vec<String> = stale.map(|(location, _)| location.into()).collect();
    stale.iter().for_each(|location| tree.remove(location));
}

async fn check_lock_file(call: &Call<'_>, setup: &Setup, task: Task<'_>, is_frozen: bool) -> Result<()> {
    let tool = setup.policy.tool;
    let (name, file) = (tool.name(), tool.lock_files().last().unwrap_or(&""));
    if is_frozen && setup.lock_file.is_none() {
        return Err(Error::usage(format!("there is no {file} to install from. Run `{name} install`")));
    }
    if tool == Tool::Npm {
        return Ok(());
    }
    if matches!(task, Task::Update(_)) || call.config.is_on("package-lock-only") {
        return Err(Error::unsupported(format!(
            "{file} cannot be rewritten here. Use `{name} add NAME@VERSION`, or ask the user to run this"
        )));
    }
    let mut edges = setup.folders.iter().flat_map(|(_, node)| node.edges.values());
    let is_own = |name: &String| setup.policy.workspaces.contains_key(name);
    let unpinned = edges.find(|edge| {
        !edge.is_pinned && !edge.kind.is_peer() && matches!(edge.spec, Spec::Registry { .. }) && !is_own(&edge.name)
    });
    if let Some(edge) = unpinned.filter(|_| is_frozen) {
        return Err(Error::usage(format!(
            "{file} is out of date: it lacks {}. Run `{name} install` without freezing it",
            edge.describe()
        )));
    }
    if unpinned.is_some() || matches!(task, Task::Remove(_) | Task::Add([_, ..])) {
        call.warn(&format!(
            "{file} is never written here and does not match package.json. Tell the user to run `{name} install`"
        ))
        .await;
    }
    let root = &call.project.root().json;
    let has_patches = !root.get("pnpm").get("patchedDependencies").is_empty()
        || !call.project.settings.get("patchedDependencies").is_empty();
    if has_patches || call.project.members.iter().any(|(_, member)| member.json.compact().contains("\"patch:")) {
        call.warn("this project patches some of its dependencies. They are installed without the patches").await;
    }
    Ok(())
}

async fn complete_tree(call: &Call<'_>, setup: &Setup, before: &Snapshot) -> Option<Tree> {
    let mut tree = present::read(call, setup, before).await;
    tree.installed().next()?;
    present::restore_links(&mut tree, setup);
    present::is_complete(call, setup, &tree).then_some(tree)
}

fn files(call: &Call<'_>, saved: &Project, setup: &Setup, tree: &Tree) -> Vec<(String, String)> {
    let edited =
        saved.members.iter().zip(&call.project.members).filter(|((_, now), (_, before))| now.json != before.json);
    let mut files: Vec<_> = edited.map(|((_, now), _)| (now.path(), now.text())).collect();
    let is_current = setup.lock.as_ref().is_some_and(|lock| lock.describes(tree));
    if setup.policy.tool == Tool::Npm && call.config.is_on("package-lock") && !is_current {
        let text = Lock::print(setup.lock.as_ref(), tree, saved, !call.config.is_on("omit-lockfile-registry-resolved"));
        files.push((saved.path(setup.lock_file.unwrap_or("package-lock.json")), text));
    }
    files
}
