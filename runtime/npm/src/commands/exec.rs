//! `npx`: a package's command, from the project or else from a scratch install.

use std::rc::Rc;

use deskhand_shell_kit::system::TMP;

use super::scripts;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::install::{self, OWN_COMMAND, Task};
use crate::manifest::Manifest;
use crate::project::{Project, Tool, upwards};
use crate::spec::{self, Spec, Wanted};
use crate::{integrity, package};

pub async fn run(call: &Call<'_>, operands: &[String]) -> Result<i32> {
    scripts::adopt(call).await;
    let mut status = 0;
    for index in call.selected()? {
        match run_in(call, index, operands).await? {
            0 => {}
            failed => status = failed,
        }
    }
    Ok(status)
}

async fn run_in(call: &Call<'_>, index: usize, operands: &[String]) -> Result<i32> {
    let member = &call.project.members[index].1;
    let mut context = scripts::context(call, member, "exec");
    if index == call.project.here {
        context.cwd = call.process.cwd.clone();
    }
    let mut packages = call.flags().all("package").to_vec();
    let mut words = call
        .flags()
        .get("call")
        .map_or_else(|| operands.to_vec(), |line| vec!["/bin/sh".into(), "-c".into(), line.into()]);
    let Some(first) = words.first_mut() else {
        return Err(Error::usage("name a command or a package, as in `npx tsc`"));
    };
    let is_only_local = call.tool != Tool::Npm && call.flags().get("yes") == Some("false");
    let is_own = ["node", "npm", OWN_COMMAND].contains(&first.as_str()) || first.starts_with('/');
    let is_package = packages.is_empty() && !is_own && !is_only_local && !is_installed(call, member, first).await;
    if let Some((_, file)) =
        package::bins(member.name(), &member.json).into_iter().find(|(name, _)| is_package && name == first)
    {
        *first = format!("{}/{file}", member.dir);
    } else if is_package {
        packages.push(first.clone());
    }
    let (mut found, mut missing) = (None, Vec::new());
    for operand in &packages {
        match in_project(call, member, operand).await {
            Some(manifest) => found = Some(manifest),
            None => missing.push(operand.clone()),
        }
    }
    if !missing.is_empty() {
        let (dir, manifest) = install_aside(call, &missing).await?;
        let path = format!("{dir}/node_modules/.bin:{}", context.variable("PATH").unwrap_or_default());
        Rc::make_mut(&mut context.env).insert("PATH".into(), path);
        found = Some(manifest);
    }
    if let Some(manifest) = found.filter(|_| is_package) {
        *first = main_command(&manifest)?;
    }
    let env = Rc::make_mut(&mut context.env);
    env.extend([("npm_lifecycle_event".into(), "npx".into()), ("PWD".into(), context.cwd.to_string())]);
    Ok(context.launch(words).await)
}

pub async fn is_installed(call: &Call<'_>, member: &Manifest, command: &str) -> bool {
    for dir in upwards(&member.dir).filter(|_| !command.contains('/')) {
        if call.process.stat(&format!("{dir}/node_modules/.bin/{command}")).await.is_ok_and(|stat| !stat.is_dir) {
            return true;
        }
    }
    command == OWN_COMMAND
}

async fn in_project(call: &Call<'_>, member: &Manifest, operand: &str) -> Option<Manifest> {
    let (name, text) = spec::split(operand);
    let Spec::Registry { wanted: wanted @ (Wanted::Any | Wanted::Range(_)), .. } = Spec::parse(name, text, None) else {
        return None;
    };
    for dir in upwards(&member.dir) {
        let manifest = Manifest::read(call.process, &format!("{dir}/node_modules/{name}")).await.ok()?;
        if manifest.exists {
            return wanted.accepts(manifest.package().version.as_ref()).then_some(manifest);
        }
    }
    None
}

/// Gives the scratch folder, and the package.json of one of the packages.
async fn install_aside(call: &Call<'_>, operands: &[String]) -> Result<(String, Manifest)> {
    let dir = format!("{TMP}/.npx/{}", integrity::short_name(&format!("{} {operands:?}", call.config.root)));
    let mut config = call.config.clone();
    config.flags = Flags::default();
    for name in ["registry", "loglevel", "legacy-peer-deps", "force", "offline"] {
        call.flags().get(name).inspect(|value| config.flags.set(name, value));
    }
    [("save", "true"), ("save-prod", "true")].into_iter().for_each(|(name, value)| config.flags.set(name, value));
    let aside = Call {
        process: call.process,
        tool: Tool::Npm,
        config,
        project: Project::of(Manifest::read(call.process, &dir).await?),
    };
    let is_settled = |operand: &String| {
        let (name, text) = spec::split(operand);
        matches!(Spec::parse(name, text, None), Spec::Registry { wanted: Wanted::Any | Wanted::Range(_), .. })
    };
    let is_there = aside.project.root().exists && !install::snapshot(&aside).await?.packages.is_empty();
    if !(is_there && operands.iter().all(is_settled)) {
        if call.flags().get("yes") == Some("false") {
            return Err(Error::new(
                "ENOTINSTALLED",
                format!("{} is not installed, and installing was ruled out", operands.join(", ")),
            ));
        }
        if !call.flags().is_on("yes") {
            call.warn(&format!(
                "exec The following package was not found and will be installed: {}",
                operands.join(", ")
            ))
            .await;
        }
        install::install(&aside, Task::Add(operands)).await?;
    }
    let saved = Manifest::read(call.process, &dir).await?;
    let name = saved.json.get("dependencies").entries().next().map_or("", |(name, _)| name);
    let manifest = Manifest::read(call.process, &format!("{dir}/node_modules/{name}")).await?;
    Ok((dir, manifest))
}

/// Its only command, or the one that has its name.
fn main_command(manifest: &Manifest) -> Result<String> {
    let commands = package::bins(manifest.name(), &manifest.json);
    let only = commands.first().filter(|(_, file)| commands.iter().all(|(_, other)| other == file));
    let named = commands.iter().find(|(name, _)| manifest.name().rsplit('/').next() == Some(name));
    named.or(only).map(|(name, _)| name.clone()).ok_or_else(|| {
        let (name, names) =
            (manifest.name(), commands.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", "));
        Error::usage(format!(
            "could not determine executable to run: {name} has [{names}]. Use `npx -p {name} COMMAND`"
        ))
    })
}
