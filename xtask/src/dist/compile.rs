//! Compiles a package for the browser.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::command::Run;
use crate::repo;
use crate::setup::{Tools, WASM};

/// It makes scanning text several times faster. A profile cannot set compiler flags, so it is given here.
const SIMD: &str = r#"--config=target.wasm32-unknown-unknown.rustflags=["-Ctarget-feature=+simd128"]"#;

/// Builds the one binary of `package` and returns its wasm. Its dependencies also get the features that `peer` asks
/// for, so those that were compiled for `peer` serve again.
pub fn binary(tools: &Tools, package: &str, peer: Option<&str>, profile: &str, registry: &str) -> Result<Vec<u8>> {
    eprintln!("Building {package} ({profile})");
    let output = tools
        .command("cargo")
        .args(["build", "--target", WASM, "--profile", profile, "--package", package])
        .args(peer.iter().flat_map(|peer| ["--package", peer, "--bin", package]))
        .args((profile == "shell").then_some(SIMD))
        .arg("--message-format=json-render-diagnostics")
        .env("DESKHAND_NPM_REGISTRY", registry)
        .read()?;
    let mut messages = output.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let path = messages.find_map(|message| message["executable"].as_str().map(String::from));
    repo::read(path.with_context(|| format!("{package} has no binary"))?.as_ref())
}
