//! Every command that changes what is installed. Nothing shows until the last step, which is all or nothing.

mod additions;
mod links;
mod plan;
pub mod present;
mod report;
mod sources;

use std::collections::{BTreeMap, BTreeSet};

use deskhand_shell_kit::FileOp;
use deskhand_shell_kit::system::Snapshot;

use crate::call::Call;
use crate::error::{Error, Result};
use crate::location::MODULES;
use crate::manifest::read_if_there;
use crate::package::Kind;
use crate::setup::Setup;
use crate::tree::Tree;
pub use links::OWN_COMMAND;
use plan::Plan;
use report::Changes;
use sources::Sources;

#[derive(Clone, Copy)]
pub enum Task<'a> {
    /// With no operands, whatever package.json asks for.
    Add(&'a [String]),
    Remove(&'a [String]),
    /// With no names, everything.
    Update(&'a [String]),
    /// Just what the lock file says, into an empty `node_modules`.
    Clean,
}

pub async fn run(call: &Call<'_>, task: Task<'_>) -> Result<i32> {
    let started = call.process.machine.host.now_ms();
    let changes = install(call, task).await?;
    changes.print(call, call.process.machine.host.now_ms().saturating_sub(started)).await?;
    Ok(0)
}

pub async fn install(call: &Call<'_>, task: Task<'_>) -> Result<Changes> {
    let (sources, before) = (Sources::new(call), snapshot(call).await?);
    let mut plan = Plan::make(call, &sources, task, &before).await?;
    let is_dry = call.config.is_on("dry-run");
    if call.config.is_on("package-lock-only") {
        commit(call, if is_dry { &[] } else { &plan.files }, None).await?;
        return Ok(Changes::between(&before, &before));
    }
    let after = plan.snapshot(call, &sources, &before).await?;
    let is_clean = matches!(task, Task::Clean);
    let changes = Changes::between(if is_clean && after.hides_disk { &EMPTY } else { &before }, &after);
    if !is_dry {
        commit(call, &plan.files, (is_clean || after != before).then_some((after, is_clean))).await?;
        changes.warn(call, &plan.tree).await;
    }
    Ok(changes)
}

static EMPTY: Snapshot = Snapshot { packages: BTreeMap::new(), links: BTreeMap::new(), hides_disk: false };

pub async fn snapshot(call: &Call<'_>) -> Result<Snapshot> {
    call.process.machine.system().await.snapshot(&call.project.root().dir).await.map_err(Error::about(MODULES))
}

/// Lets scripts use a `node_modules` that the user installed, by supplying the links that the browser hides in it.
pub async fn adopt(call: &Call<'_>) -> Result<()> {
    let before = snapshot(call).await?;
    let is_ours = before.hides_disk || !before.packages.is_empty();
    if is_ours
        || call.process.stat(&call.project.path(MODULES)).await.is_err()
        || !before.links.is_empty() && !present::has_unlinked_command(call, &before).await
    {
        return Ok(());
    }
    let setup = Setup::load(call, &call.project).await?;
    let mut tree = present::read(call, &setup, &before).await;
    present::restore_links(&mut tree, &setup);
    let links = links::of(&tree, &tree.iter().map(|(location, _)| location).collect(), true);
    commit(call, &[], (links != before.links).then_some((Snapshot { links, ..before }, false))).await
}

/// The locations to fill: all but what is omitted or `lost`, and what is optional and made for some platform.
fn wanted<'a>(call: &'a Call<'_>, tree: &'a Tree, lost: &BTreeSet<String>) -> BTreeSet<&'a str> {
    let starts = call.project.starts();
    let needed_outright = tree.reach(&starts, |edge, _, _| edge.kind != Kind::OptionalPeer);
    tree.reach(&starts, |edge, location, node| {
        let is_native = edge.kind.is_optional() && node.package.is_for_a_platform();
        // Being an optional peer does not bring back a package that is omitted on its own account.
        let is_incidental = edge.kind == Kind::OptionalPeer && needed_outright.contains(location);
        !call.config.omits(edge.kind) && !is_native && !is_incidental && !lost.contains(location)
    })
}

/// Writes the files and switches the snapshot. If any of that fails, the files are put back.
async fn commit(call: &Call<'_>, files: &[(String, String)], switch: Option<(Snapshot, bool)>) -> Result<()> {
    let (process, root) = (call.process, &call.project.root().dir);
    let mut replaced = Vec::new();
    let steps = async {
        if process.stat(root).await.is_err() {
            process.change(FileOp::MakeDir { path: root.clone(), parents: true }).await.map_err(Error::about(root))?;
        }
        for (path, text) in files {
            let earlier = read_if_there(process, path).await?;
            process.write(path, text.clone().into_bytes()).await.map_err(Error::about(path))?;
            replaced.push((path, earlier));
        }
        let Some((snapshot, is_clean)) = switch else { return Ok(()) };
        process.machine.system().await.switch_snapshot(root, snapshot, is_clean).await.map_err(Error::about(MODULES))
    };
    let Err(mut error) = steps.await else { return Ok(()) };
    for (path, earlier) in replaced {
        let undo = earlier.map_or(FileOp::Remove { path: path.clone(), recursive: false }, |bytes| {
            FileOp::Write(path.clone(), bytes)
        });
        if let Err(failure) = process.change(undo).await {
            error = error.with_line(&format!("{path} could not be put back: {failure}"));
        }
    }
    Err(error)
}
