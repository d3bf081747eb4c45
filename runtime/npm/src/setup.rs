//! What is known of a project's packages before anything is fetched: its rules, its lock file and its own folders.

use std::rc::Rc;

use crate::call::Call;
use crate::error::{Error, Result};
use crate::json::Json;
use crate::location;
use crate::lock::Lock;
use crate::manifest::Manifest;
use crate::overrides::Overrides;
use crate::pins::Pins;
use crate::policy::{Peers, Policy};
use crate::project::{Project, Tool};
use crate::spec::{self, Spec};
use crate::tree::Tree;

pub struct Setup {
    pub policy: Policy,
    pub lock: Option<Lock>,
    /// The name of the lock file that is there, of whichever tool.
    pub lock_file: Option<&'static str>,
    /// Only the root, the workspaces and the folders that they depend on.
    pub folders: Tree,
}

impl Setup {
    pub async fn load(call: &Call<'_>, project: &Project) -> Result<Self> {
        let (tool, file) = project.tool(call.process, call.tool).await?;
        let file = file.filter(|_| tool != Tool::Npm || call.config.is_on("package-lock"));
        let (mut lock, mut pins) = (None, Pins::default());
        if let Some((name, bytes)) = &file {
            let invalid = |reason| {
                Error::new("ELOCKPARSE", format!("Invalid {name}: {reason}. Repair it, or remove it to start afresh"))
            };
            match tool {
                Tool::Npm => lock = Some(Lock::parse(bytes).map_err(invalid)?),
                Tool::Yarn => pins = Pins::of_yarn(&String::from_utf8_lossy(bytes)).map_err(invalid)?,
                Tool::Pnpm => pins = Pins::of_pnpm(&String::from_utf8_lossy(bytes)).map_err(invalid)?,
            }
        }
        let mut policy =
            Policy { tool, pins, peers: peers(call, tool), overrides: overrides(project, tool)?, ..Policy::default() };
        for (folder, member) in project.members[1..].iter().filter(|(_, member)| spec::is_valid_name(member.name())) {
            if let Some(other) =
                policy.workspaces.insert(member.name().into(), folder.clone()).filter(|_| tool != Tool::Pnpm)
            {
                let message =
                    format!("the workspaces {other} and {folder} are both named {}. Rename one", member.name());
                return Err(Error::new("EDUPLICATEWORKSPACE", message));
            }
        }
        policy.catalogs = project.settings.get("catalogs").clone();
        if project.settings.get("catalog").is_object() {
            policy.catalogs.set("default", project.settings.get("catalog").clone());
        }
        let folders = folders(call, project, &policy, lock.as_ref()).await?;
        Ok(Self { policy, lock, lock_file: file.map(|(name, _)| name), folders })
    }

    pub fn locked_tree(&self) -> Tree {
        let mut tree = self.folders.clone();
        self.lock.iter().for_each(|lock| lock.fill(&mut tree, &self.policy));
        self.policy.spread_scopes(&mut tree);
        tree
    }
}

fn peers(call: &Call<'_>, tool: Tool) -> Peers {
    match tool {
        Tool::Npm if call.config.is_on("legacy-peer-deps") => Peers::Ignored,
        Tool::Npm if !call.config.is_on("force") => Peers::Strict,
        Tool::Npm | Tool::Pnpm => Peers::Lenient,
        Tool::Yarn => Peers::Provided,
    }
}

fn overrides(project: &Project, tool: Tool) -> Result<Overrides> {
    let root = &project.root().json;
    let lists = match tool {
        Tool::Npm => return Overrides::of_npm(root),
        Tool::Yarn => vec![root.get("resolutions")],
        Tool::Pnpm => {
            vec![root.get("resolutions"), root.get("pnpm").get("overrides"), project.settings.get("overrides")]
        }
    };
    Overrides::of_chains(root, lists.into_iter().flat_map(Json::text_entries))
}

async fn folders(call: &Call<'_>, project: &Project, policy: &Policy, lock: Option<&Lock>) -> Result<Tree> {
    let mut tree = Tree::default();
    let mut waiting = Vec::new();
    for (folder, member) in &project.members {
        tree.insert(folder, policy.local_node(folder, Rc::new(member.package())));
        waiting.push(folder.clone());
    }
    let mut wanted: Vec<String> = lock.into_iter().flat_map(Lock::folders).map(String::from).collect();
    loop {
        for edges in waiting.drain(..).filter_map(|folder| Some(tree.get(&folder)?.edges.clone())) {
            wanted.extend(
                edges
                    .values()
                    .filter_map(|edge| if let Spec::Folder(folder) = &edge.spec { Some(folder.clone()) } else { None }),
            );
        }
        let Some(folder) = wanted.pop() else { return Ok(tree) };
        if tree.get(&folder).is_none()
            && location::is_local(&folder)
            && call.process.stat(&project.path(&folder)).await.is_ok()
        {
            let manifest = Manifest::read(call.process, &project.path(&folder)).await?;
            tree.insert(&folder, policy.local_node(&folder, Rc::new(manifest.package())));
            waiting.push(folder);
        }
    }
}
