//! `npm run`: the scripts of package.json.

use std::rc::Rc;

use deskhand_shell_kit::Context;

use super::exec;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::install;
use crate::json::Json;
use crate::manifest::Manifest;
use crate::project::{Project, Tool, upwards};
use crate::registry::NODE_VERSION;

const LIFECYCLE: &str = "prepare prepublishOnly install pack publish restart start stop test uninstall version";

pub async fn run(call: &Call<'_>, command: &str, operands: &[String]) -> Result<i32> {
    let mut selected = call.selected()?;
    let Some((name, args)) = operands.split_first() else { return list(call, &selected).await };
    for option in &call.flags().unknown {
        call.warn(&format!(
            "--{option} was taken as a setting. To give it to the script: npm run {name} -- --{option}"
        ))
        .await;
    }
    adopt(call).await;
    let is_sweep =
        call.tool != Tool::Npm && (call.flags().is_on("recursive") || !call.flags().all("filter").is_empty());
    if call.tool != Tool::Npm {
        selected = dependencies_first(&call.project, selected);
    }
    let (mut status, mut has_run) = (0, false);
    for index in &selected {
        let member = call.project.members[*index].1.required()?;
        let Some(script) = script_of(call, member, name).await else {
            if call.flags().is_on("if-present") || is_sweep {
                continue;
            }
            if call.tool != Tool::Npm && exec::is_installed(call, member, name).await {
                return Ok(context(call, member, "exec").launch(operands.to_vec()).await);
            }
            let place = if *index == 0 { String::new() } else { format!(" in {}", member.name()) };
            let message =
                format!("Missing script: \"{name}\"{place}\nTo see a list of scripts, run: {} run", call.tool.name());
            status = crate::call::finish(call.process, call.tool, Err(Error::usage(message))).await?;
            continue;
        };
        has_run = true;
        match run_with_hooks(call, member, command, name, &script, args).await? {
            0 => {}
            failed if call.tool != Tool::Npm || selected.len() == 1 => return Ok(failed),
            failed => {
                call.warn(&format!("the script `{name}` of {} failed with status {failed}", member.name())).await;
                status = failed;
            }
        }
    }
    if is_sweep && !has_run && !call.flags().is_on("if-present") {
        return Err(Error::usage(format!("None of the selected packages has a \"{name}\" script")));
    }
    Ok(status)
}

/// A script can do without, so a failure here is only told.
pub async fn adopt(call: &Call<'_>) {
    if let Err(error) = install::adopt(call).await {
        call.warn(&format!("the commands in node_modules could not be linked: {}", error.message())).await;
    }
}

async fn script_of(call: &Call<'_>, member: &Manifest, name: &str) -> Option<String> {
    match (member.json.get("scripts").get(name).text(), name) {
        (Some(script), _) => Some(script.into()),
        (None, "env") => Some("env".into()),
        (None, "start") => {
            call.process.stat(&format!("{}/server.js", member.dir)).await.ok().map(|_| "node server.js".into())
        }
        _ => None,
    }
}

async fn run_with_hooks(
    call: &Call<'_>,
    member: &Manifest,
    command: &str,
    name: &str,
    script: &str,
    args: &[String],
) -> Result<i32> {
    let hook = |event: String| {
        let script = member.json.get("scripts").get(&event).text().filter(|_| !call.config.is_on("ignore-scripts"))?;
        Some((event, script, &[][..]))
    };
    for (event, script, args) in
        [hook(format!("pre{name}")), Some((name.into(), script, args)), hook(format!("post{name}"))]
            .into_iter()
            .flatten()
    {
        let shown = [&[script.trim().replace('\n', "\n> ")], args].concat().join(" ");
        let id = member.json.get("name").text().zip(member.json.get("version").text());
        let id = id.map_or(String::new(), |(name, version)| format!("{name}@{version} "));
        match call.tool {
            Tool::Yarn => call.say(&format!("$ {shown}\n")).await?,
            _ => call.say(&format!("\n> {id}{event}\n> {shown}\n\n")).await?,
        }
        call.process.out.send().await?;
        let mut context = context(call, member, command);
        Rc::make_mut(&mut context.env)
            .extend([("npm_lifecycle_event".into(), event), ("npm_lifecycle_script".into(), script.into())]);
        let quoted = args.iter().map(|arg| format!(" '{}'", arg.replace('\'', "'\\''")));
        let line = quoted.fold(script.trim_end().to_string(), |line, arg| line + &arg);
        match context.launch(vec!["/bin/sh".into(), "-c".into(), line]).await {
            0 => {}
            status => return Ok(status),
        }
    }
    Ok(0)
}

/// What a script or a package's command starts with: in the package's folder, and with every `.bin` above on PATH.
pub fn context(call: &Call<'_>, member: &Manifest, command: &str) -> Context {
    let mut context = call.process.context.clone();
    let bins = upwards(&member.dir).map(|dir| format!("{dir}/node_modules/.bin:"));
    let path = bins.collect::<String>() + context.variable("PATH").unwrap_or("/usr/bin:/bin");
    let (tool, env) = (call.tool, Rc::make_mut(&mut context.env));
    env.retain(|name, _| !name.starts_with("npm_package_"));
    let fixed = [
        ("PATH", path),
        ("PWD", member.dir.clone()),
        ("INIT_CWD", call.process.cwd.to_string()),
        ("NODE", "/usr/bin/node".into()),
        ("npm_command", command.into()),
        ("npm_config_local_prefix", call.project.root().dir.clone()),
        ("npm_config_user_agent", format!("{}/{} node/v{NODE_VERSION} linux x64", tool.name(), tool.version())),
        ("npm_execpath", format!("/usr/bin/{}", tool.name())),
        ("npm_node_execpath", "/usr/bin/node".into()),
        ("npm_package_json", member.path()),
    ];
    env.extend(fixed.map(|(name, value)| (name.into(), value)));
    for name in call.flags().unknown.iter().map(String::as_str).chain(["loglevel", "registry"]) {
        let value = call.flags().get(name).map(|value| if value == "false" { "" } else { value });
        env.extend(value.map(|value| (format!("npm_config_{}", name.replace('-', "_")), value.into())));
    }
    let mut waiting = Vec::from(
        ["name", "version", "config", "engines", "bin"].map(|key| (format!("npm_package_{key}"), member.json.get(key))),
    );
    while let Some((name, value)) = waiting.pop() {
        match value {
            Json::Null => {}
            Json::Object(_) => waiting.extend(value.entries().map(|(key, value)| (format!("{name}_{key}"), value))),
            _ => drop(env.insert(name, value.text().map_or_else(|| value.compact(), String::from))),
        }
    }
    context.cwd = member.dir.as_str().into();
    context
}

fn dependencies_first(project: &Project, mut waiting: Vec<usize>) -> Vec<usize> {
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let needs = |index: usize, other: usize| {
            index != other && project.members[index].1.dependency(project.members[other].1.name()).is_some()
        };
        let ready = waiting.iter().position(|index| !waiting.iter().any(|other| needs(*index, *other)));
        ordered.push(waiting.remove(ready.unwrap_or(0)));
    }
    ordered
}

async fn list(call: &Call<'_>, selected: &[usize]) -> Result<i32> {
    for index in selected {
        let member = call.project.members[*index].1.required()?;
        let (scripts, id) = (member.json.get("scripts"), member.package().id());
        if call.config.is_on("json") {
            call.print(&scripts.text_entries().collect::<Json>().pretty()).await?;
            continue;
        }
        let is_lifecycle = |name: &str| {
            LIFECYCLE
                .split(' ')
                .any(|event| ["", "pre", "post"].iter().any(|when| name.strip_prefix(when) == Some(event)))
        };
        let (lifecycle, others): (Vec<_>, Vec<_>) = scripts.text_entries().partition(|(name, _)| is_lifecycle(name));
        let second = if lifecycle.is_empty() {
            format!("Scripts available in {id} via `npm run`:")
        } else {
            "available via `npm run`:".into()
        };
        for (heading, scripts) in [(format!("Lifecycle scripts included in {id}:"), lifecycle), (second, others)] {
            if !scripts.is_empty() {
                call.print(
                    &scripts
                        .iter()
                        .fold(heading + "\n", |text, (name, script)| text + &format!("  {name}\n    {script}\n")),
                )
                .await?;
            }
        }
    }
    Ok(0)
}
