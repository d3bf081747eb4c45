//! Builds the static site and the extension.

mod bindgen;
mod compile;
mod extension;
mod fonts;
mod licences;
mod node;
mod output;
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

impl Mode {
    fn page_profile(self) -> &'static str {
        if self == Self::Quick { "page-quick" } else { "page" }
    }
}

/// Each program that runs in a worker of its own, from the package `NAME-worker`, and its cargo profile.
const PROGRAMS: [(&str, &str); 4] = [("shell", "shell"), ("node", "node"), ("office", "programs"), ("pdf", "pdf")];
const TEMPLATES: [&str; 2] = ["index.html", "404.html"];

/// Writes the site to `out`, and the extension beside it.
pub fn build(repo: &Repo, tools: &mut Tools, mode: Mode, out: &Path) -> Result<()> {
    output::check_replaceable(out, output::SITE)?;
    let extension_out = extension::folder_beside(out)?;
    tools.need_wasm()?;
    tools.need_clang()?;
    tools.need_npm_packages()?;
    let page = mode.page_profile();
    let mut site = Site::default();
    let font_addresses = fonts::add(repo, &mut site)?;
    let viewer = viewer::add(repo, &mut site, &font_addresses)?;
    let node_glue = node::add(repo, tools, &mut site)?;
    licences::add(repo, tools, &mut site)?;
    let registry = registry::default(tools)?;
    let cache = repo.cache.join("bindgen");
    // One cargo call for each package, since packages that are built together get each other's features.
    let mut module = |name: &str, package: &str, profile: &str| {
        let mut wasm = compile::binary(tools, package, None, profile, &registry)?;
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
    let extension = extension::gather(repo, tools, mode, &registry)?;
    site.add(extension::ZIP, extension::zip(&extension, mode)?)?;
    site.replace(out)?;
    output::replace(&extension_out, output::EXTENSION, &extension)
}

/// Writes the extension beside `site`, and leaves the site and its zip as they are.
pub fn build_extension(repo: &Repo, tools: &mut Tools, mode: Mode, site: &Path) -> Result<()> {
    let out = extension::folder_beside(site)?;
    tools.need_wasm()?;
    tools.need_npm_packages()?;
    output::replace(&out, output::EXTENSION, &extension::gather(repo, tools, mode, &registry::default(tools)?)?)
}

struct ModuleUrls {
    script: String,
    wasm: String,
}

fn add_module(site: &mut Site, name: &str, Module { glue, wasm }: Module) -> Result<ModuleUrls> {
    let wasm = site.add_asset(name, "wasm", wasm)?;
    let script = glue + &bindgen::start(&wasm);
    Ok(ModuleUrls { script: site.add_asset(name, "js", script.into_bytes())?, wasm })
}

fn join_styles(dir: &Path) -> Result<Vec<u8>> {
    let sheets = repo::list(dir)?.into_iter().filter(|path| path.extension().is_some_and(|ending| ending == "css"));
    Ok(sheets.map(|path| repo::read(&path)).collect::<Result<Vec<_>>>()?.join(&b'\n'))
}
