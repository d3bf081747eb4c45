//! `npm init`. There is nobody to answer questions, so it always takes the defaults.

use deskhand_shell_kit::FileOp;

use super::exec;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::json::Json;
use crate::manifest::Manifest;
use crate::{location, spec};

pub async fn run(call: &Call<'_>, operands: &[String]) -> Result<i32> {
    if let Some((initializer, args)) = operands.split_first() {
        return exec::run(call, &[&[creator(initializer)], args].concat()).await;
    }
    let workspaces = call.flags().all("workspace");
    if workspaces.is_empty() {
        create(call, call.project.members[call.project.here].1.clone()).await?;
    }
    let mut root = call.project.root().clone();
    for folder in workspaces.iter().map(|path| location::join("", path)) {
        root.required()?;
        let path = call.project.path(&folder);
        call.process
            .change(FileOp::MakeDir { path: path.clone(), parents: true })
            .await
            .map_err(Error::about(&path))?;
        create(call, Manifest::read(call.process, &path).await?).await?;
        let project = crate::project::Project::find(call.process, &root.dir, true).await?;
        if !project.starts().contains(&folder.as_str()) {
            match root.json.member("workspaces") {
                Json::List(patterns) => patterns.push(folder.into()),
                absent @ Json::Null => *absent = Json::List(vec![folder.into()]),
                _ => return Err(Error::usage(format!("add {folder} to the workspaces of {}", root.path()))),
            }
            root.write(call.process).await?;
        }
    }
    Ok(0)
}

async fn create(call: &Call<'_>, mut manifest: Manifest) -> Result<()> {
    let name = manifest.name().trim_start_matches(['.', '_']).to_lowercase().replace(' ', "-");
    let name =
        call.config.get("scope").map_or(name.clone(), |scope| format!("@{}/{name}", scope.trim_start_matches('@')));
    let defaults = [
        ("name", Json::from(name)),
        ("version", "1.0.0".into()),
        ("description", "".into()),
        ("main", "index.js".into()),
        ("scripts", Json::from_iter([("test", "echo \"Error: no test specified\" && exit 1")])),
        ("keywords", Json::List(Vec::new())),
        ("author", "".into()),
        ("license", "ISC".into()),
        ("type", "commonjs".into()),
    ];
    for (key, value) in defaults {
        manifest.json.members().entry(key.into()).or_insert(value);
    }
    manifest.write(call.process).await?;
    call.say(&format!("Wrote to {}:\n\n{}\n\n", manifest.path(), manifest.json.pretty())).await
}

/// `vite@5` stands for `create-vite@5`, `@a/b` for `@a/create-b`, and `@a` for `@a/create`.
fn creator(initializer: &str) -> String {
    let name = spec::split(initializer).0;
    let version = &initializer[name.len()..];
    match name.split_once('/') {
        Some((scope, bare)) => format!("{scope}/create-{bare}{version}"),
        None if name.starts_with('@') => format!("{name}/create{version}"),
        None => format!("create-{name}{version}"),
    }
}
