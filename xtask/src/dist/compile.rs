//! Compiles a package for the browser.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::command::Run;
use crate::repo;
use crate::setup::{Tools, WASM};

/// Builds `package` and returns the wasm of the binaries in `names`.
pub fn binaries<const N: usize>(tools: &Tools, package: &str, profile: &str, names: [&str; N]) -> Result<[Vec<u8>; N]> {
    eprintln!("Building {package} ({profile})");
    let output = tools
        .command("cargo")
        .args(["build", "--target", WASM, "--profile", profile, "--package", package])
        .arg("--message-format=json-render-diagnostics")
        .read()?;
    let messages: Vec<Value> = output.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let mut binaries = [const { Vec::new() }; N];
    for (binary, name) in binaries.iter_mut().zip(names) {
        let mut about_it = messages.iter().filter(|message| message["target"]["name"] == name);
        let path = about_it.find_map(|message| message["executable"].as_str());
        *binary = repo::read(path.with_context(|| format!("{package} has no binary named {name}"))?.as_ref())?;
    }
    Ok(binaries)
}
