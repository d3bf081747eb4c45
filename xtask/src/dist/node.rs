//! What the node worker loads: Node's built-in modules, the services that it borrows, and esbuild.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value};

use super::site::Site;
use crate::command::Run;
use crate::repo::{self, Repo};
use crate::setup::Tools;

/// Adds them, with the licences of the npm packages inside them. Returns the end of the worker's script.
pub fn add(repo: &Repo, tools: &Tools, site: &mut Site) -> Result<String> {
    let built = tempfile::tempdir()?;
    let (builtins, services) = (built.path().join("builtins.json"), built.path().join("services"));
    let bundle = |script: &str, out: &Path| tools.command("node").arg(script).arg(out).read();
    let packages =
        bundle("runtime/node/js/build.mjs", &builtins)? + &bundle("runtime/worker/node/bundle.mjs", &services)?;
    let installed = repo.root.join("node_modules");
    for package in packages.lines().chain(["esbuild-wasm"]).collect::<BTreeSet<_>>() {
        let name = package.trim_start_matches('@').replace('/', "-");
        site.add(format!("licences/{name}.txt"), notice(&installed.join(package))?.into_bytes())?;
    }

    let mut addresses = Map::new();
    let mut add = |key: String, name: &str, extension, path: &Path| -> Result<()> {
        addresses.insert(key, site.add_asset(&format!("node-{name}"), extension, repo::read(path)?)?.into());
        Ok(())
    };
    add("builtins".into(), "builtins", "json", &builtins)?;
    add("esbuild.wasm".into(), "esbuild", "wasm", &installed.join("esbuild-wasm/esbuild.wasm"))?;
    for path in repo::list(&services)? {
        let name = path.file_stem().and_then(|name| name.to_str()).context("a service has no usable name")?;
        add(format!("borrowed/{name}"), name, "js", &path)?;
    }
    let glue = repo::read_text(&repo.root.join("runtime/worker/node/glue.js"))?;
    Ok(format!("self.assets = {};\nself.runWork = run_work;\n{glue}", Value::from(addresses)))
}

/// A package's licence files or, where it ships none, what its manifest says.
fn notice(package: &Path) -> Result<String> {
    let is_notice = |path: &&std::path::PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        path.is_file() && ["licen", "copying", "notice"].iter().any(|start| name.starts_with(start))
    };
    let texts =
        repo::list(package)?.iter().filter(is_notice).map(|path| repo::read_text(path)).collect::<Result<Vec<_>>>()?;
    if !texts.is_empty() {
        return Ok(texts.join("\n\n"));
    }
    let manifest: Value = serde_json::from_slice(&repo::read(&package.join("package.json"))?)?;
    let licence = manifest["license"].as_str().with_context(|| format!("{} has no licence", package.display()))?;
    let author = manifest["author"].as_str().or(manifest["author"]["name"].as_str()).unwrap_or("its authors");
    Ok(format!("{}, by {author}, is under the licence {licence}.\n", manifest["name"].as_str().unwrap_or_default()))
}
