//! Builds the static site.

mod bindgen;
mod compile;
mod site;
mod template;

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use self::bindgen::Module;
use self::site::Site;
use crate::repo::{self, Repo};
use crate::setup::Tools;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Release,
    Quick,
}

const TEMPLATES: [&str; 2] = ["index.html", "404.html"];

pub fn build(repo: &Repo, tools: &mut Tools, mode: Mode, out: &Path) -> Result<()> {
    site::check_replaceable(out)?;
    tools.need_wasm()?;
    let page = if mode == Mode::Quick { "page-quick" } else { "page" };
    // One cargo call for each package, since packages that are built together get each other's features.
    let [ui] = compile::binaries(tools, "deskhand-ui", page, ["deskhand-ui"])?;
    let [engine] = compile::binaries(tools, "deskhand-engine", page, ["deskhand-engine"])?;
    let [shell, office] = compile::binaries(tools, "deskhand-worker", "programs", ["shell-worker", "office-worker"])?;

    let mut site = Site::default();
    let cache = repo.cache.join("bindgen");
    let keep_names = mode == Mode::Quick;
    let ui = add_module(&mut site, "ui", bindgen::generate(&ui, keep_names, &cache)?)?;
    let engine = add_module(&mut site, "engine", bindgen::generate(&engine, keep_names, &cache)?)?;
    let shell = add_module(&mut site, "shell", bindgen::generate(&shell, false, &cache)?)?;
    let office = add_module(&mut site, "office", bindgen::generate(&office, false, &cache)?)?;

    let public = repo.root.join("public");
    let styles = site.add_asset("styles", "css", join_styles(&public.join("styles"))?)?;
    let workers = json!({ "engine": engine.script, "shell": shell.script, "office": office.script }).to_string();
    let values = [("ui", &*ui.script), ("ui_wasm", &ui.wasm), ("styles", &styles), ("assets", &workers)];
    for name in TEMPLATES {
        let page = template::fill(&repo::read_text(&public.join(name))?, &values);
        site.add(name, page.with_context(|| format!("in public/{name}"))?.into_bytes())?;
    }
    for path in repo::list(&public)? {
        if !path.ends_with("styles") && !TEMPLATES.iter().any(|name| path.ends_with(name)) {
            site.copy(&public, &path)?;
        }
    }
    site.replace(out)?;
    eprintln!("Wrote {}", out.display());
    Ok(())
}

struct ModuleUrls {
    script: String,
    wasm: String,
}

fn add_module(site: &mut Site, name: &str, Module { glue, wasm }: Module) -> Result<ModuleUrls> {
    let wasm = site.add_asset(name, "wasm", wasm)?;
    // A rejected promise stays inside a worker; `reportError` raises an error event on its `Worker`.
    let script = format!("{glue}\n__wbg_init({{ module_or_path: '{wasm}' }}).catch((error) => reportError(error));\n");
    Ok(ModuleUrls { script: site.add_asset(name, "js", script.into_bytes())?, wasm })
}

fn join_styles(dir: &Path) -> Result<Vec<u8>> {
    let sheets = repo::list(dir)?.into_iter().filter(|path| path.extension().is_some_and(|ending| ending == "css"));
    Ok(sheets.map(|path| repo::read(&path)).collect::<Result<Vec<_>>>()?.join(&b'\n'))
}
