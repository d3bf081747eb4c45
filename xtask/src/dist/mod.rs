//! Builds the static site.

mod bindgen;
mod compile;
mod fonts;
mod licences;
mod node;
mod patches;
mod registry;
mod site;
mod stacks;
mod template;
mod viewer;

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value};

use self::bindgen::Module;
use self::site::Site;
use crate::repo::{self, Repo};
use crate::setup::Tools;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Release,
    Quick,
}

/// Each program that runs in a worker of its own, from the package `NAME-worker`, and its cargo profile.
const PROGRAMS: [(&str, &str); 4] = [("shell", "shell"), ("node", "node"), ("office", "programs"), ("pdf", "pdf")];
const TEMPLATES: [&str; 2] = ["index.html", "404.html"];

pub fn build(repo: &Repo, tools: &mut Tools, mode: Mode, out: &Path) -> Result<()> {
    site::check_replaceable(out)?;
    tools.need_wasm()?;
    tools.need_clang()?;
    tools.need_npm_packages()?;
    let page = if mode == Mode::Quick { "page-quick" } else { "page" };
    let mut site = Site::default();
    let font_addresses = fonts::add(repo, &mut site)?;
    let viewer = viewer::add(repo, &mut site, &font_addresses)?;
    let node_glue = node::add(repo, tools, &mut site)?;
    licences::add(repo, tools, &mut site)?;
    let registry = registry::default(tools)?;
    let cache = repo.cache.join("bindgen");
    // One cargo call for each package, since packages that are built together get each other's features.
    let mut module = |name: &str, package: &str, profile: &str| {
        let mut wasm = compile::binary(tools, package, profile, &registry)?;
        if name == "node" {
            wasm = stacks::chain(repo, &mut site, &wasm)?;
        }
        let mut module = bindgen::generate(&wasm, profile == "page-quick", &cache)?;
        match name {
            "node" => module.glue += &node_glue,
            "pdf" => module.glue += &format!("self.assets = {font_addresses};\n"),
            "office" => module.glue += &format!("self.painter = '{viewer}painter.js';\n"),
            "ui" => module.glue += &format!("self.deskhandViewer = '{viewer}pane.js';\n"),
            _ => {}
        }
        add_module(&mut site, name, module)
    };
    let ui = module("ui", "deskhand-ui", page)?;
    let mut workers = Map::from_iter([("engine".into(), module("engine", "deskhand-engine", page)?.script.into())]);
    for (name, profile) in PROGRAMS {
        workers.insert(name.into(), module(name, &format!("{name}-worker"), profile)?.script.into());
    }

    let public = repo.root.join("public");
    let styles = site.add_asset("styles", "css", join_styles(&public.join("styles"))?)?;
    let workers = Value::from(workers).to_string();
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
