//! Turns rustc's wasm into a module that a browser can load, and remembers the result.

use std::cmp::Reverse;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;
use xxhash_rust::xxh64::xxh64;

use crate::repo;

/// Enough for the eight modules of a quick and a release build, and some edits between the two.
const CACHED_MODULES: usize = 32;

pub struct Module {
    pub glue: String,
    pub wasm: Vec<u8>,
}

/// `keep_names` makes stack traces readable, at the cost of a much larger module.
pub fn generate(input: &[u8], keep_names: bool, cache: &Path) -> Result<Module> {
    // The input names its wasm-bindgen version, and this file holds the options.
    let seed = xxh64(include_bytes!("bindgen.rs"), keep_names.into());
    let entry = cache.join(format!("{:016x}", xxh64(input, seed)));
    if !entry.is_dir() {
        fs::create_dir_all(cache)?;
        let staged = tempfile::tempdir_in(cache)?;
        Bindgen::new()
            .input_bytes("module", input.to_vec())
            .web(true)?
            .omit_default_module_path(true)
            .remove_name_section(!keep_names)
            .remove_producers_section(true)
            .generate(staged.path())?;
        inline_snippets(staged.path())?;
        // If another build got there first, its entry is the same.
        fs::rename(staged.path(), &entry).or_else(|error| if entry.is_dir() { Ok(()) } else { Err(error) })?;
    }
    fs::write(entry.join("used"), "at this file's modification time")?;
    let glue = repo::read_text(&entry.join("module.js"))?;
    let wasm = repo::read(&entry.join("module_bg.wasm"))?;
    drop_least_used(cache)?;
    Ok(Module { glue, wasm })
}

/// The line that makes a module's glue start it.
pub fn start(wasm_url: &str) -> String {
    // A rejected promise stays inside a worker; `reportError` raises an error event on its `Worker`.
    format!("\n__wbg_init({{ module_or_path: '{wasm_url}' }}).catch((error) => reportError(error));\n")
}

/// The site ships one script for each module, so the JavaScript that a crate brings along goes into the glue.
fn inline_snippets(folder: &Path) -> Result<()> {
    let mut glue = String::new();
    for line in repo::read_text(&folder.join("module.js"))?.lines() {
        let Some((import, path)) = line.split_once("./snippets/").filter(|_| line.starts_with("import ")) else {
            glue += &format!("{line}\n");
            continue;
        };
        let snippet = repo::read_text(&folder.join("snippets").join(path.trim_end_matches(['\'', '"', ';'])))?;
        let exported = snippet.split("export function ").skip(1).filter_map(|rest| rest.split('(').next());
        let exports = exported.collect::<Vec<_>>().join(", ");
        let binding = import["import ".len()..].split(" from ").next().context("an import has no binding")?;
        let binding = binding.trim_start_matches("* as ").replace(" as ", ": ");
        let body = snippet.replace("export function ", "function ");
        glue += &format!("const {binding} = (() => {{\n{body}\nreturn {{ {exports} }};\n}})();\n");
    }
    Ok(fs::write(folder.join("module.js"), glue)?)
}

fn drop_least_used(cache: &Path) -> Result<()> {
    let last_use = |entry: &Path| fs::metadata(entry.join("used")).and_then(|used| used.modified()).ok();
    let entries = repo::list(cache)?.into_iter();
    let mut entries: Vec<_> = entries.filter_map(|entry| Some((Reverse(last_use(&entry)?), entry))).collect();
    entries.sort();
    for (_, entry) in entries.iter().skip(CACHED_MODULES) {
        // Another build may be removing it too.
        let _ = fs::remove_dir_all(entry);
    }
    Ok(())
}
