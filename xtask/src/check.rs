//! The stages of `cargo xtask test`.

use std::thread;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::command::Run;
use crate::dist::Mode;
use crate::repo::{self, Repo};
use crate::setup::{Tools, WASM};

type Stage<'a> = &'a dyn Fn(&mut Tools) -> Result<()>;

/// Ends a browser test file that hangs.
const FILE_TIMEOUT_MS: u32 = 15 * 60 * 1000;

/// Runs the stage named `only`, or all. It goes on after a failure, so that one run shows everything that is wrong.
pub fn run(repo: &Repo, tools: &mut Tools, mode: Mode, only: Option<&str>, word: Option<&str>) -> Result<()> {
    let stages: [(&str, Stage); _] = [
        ("format", &format),
        ("js", &js),
        ("clippy", &clippy),
        ("native", &native),
        ("browser", &|tools| browser(repo, tools, mode, word.unwrap_or_default())),
    ];
    let mut summary = Vec::new();
    let mut failed = Vec::new();
    for (name, stage) in stages.iter().filter(|(name, _)| only.is_none_or(|only| only == *name)) {
        eprintln!("\n== {name}");
        let started = Instant::now();
        let result = stage(tools);
        let verdict = result.as_ref().map_or_else(|error| format!("FAILED: {error:#}"), |()| "ok".into());
        summary.push(format!("{name:8}{:5} s  {verdict}", started.elapsed().as_secs()));
        failed.extend(result.is_err().then_some(*name));
    }
    ensure!(!summary.is_empty(), "the stages are {}", stages.map(|(name, _)| name).join(", "));
    eprintln!("\n{}", summary.join("\n"));
    ensure!(failed.is_empty(), "these stages failed: {}", failed.join(", "));
    Ok(())
}

fn format(tools: &mut Tools) -> Result<()> {
    tools.need_component("rustfmt", "fmt")?;
    tools.command("cargo").args(["fmt", "--all", "--check"]).run()
}

fn js(tools: &mut Tools) -> Result<()> {
    tools.need_npm_packages()?;
    tools.command("npm").args(["exec", "--no", "--", "eslint", "--max-warnings=0"]).run()?;
    tools.command("npm").args(["exec", "--no", "--", "tsc"]).run()
}

fn clippy(tools: &mut Tools) -> Result<()> {
    tools.need_wasm()?;
    tools.need_clang()?;
    tools.need_component("clippy", "clippy")?;
    for scope in [&["--all-targets"][..], &["--exclude", "xtask", "--target", WASM]] {
        tools.command("cargo").args(["clippy", "--workspace"]).args(scope).args(["--", "--deny", "warnings"]).run()?;
    }
    Ok(())
}

fn native(tools: &mut Tools) -> Result<()> {
    // Some Rust tests have LibreOffice or Bash judge their output.
    tools.need_test_programs()?;
    tools.command("cargo").args(["test", "--workspace", "--no-fail-fast"]).run()
}

fn browser(repo: &Repo, tools: &mut Tools, mode: Mode, word: &str) -> Result<()> {
    let paths = repo::list(&repo.root.join("tests").join("browser"))?;
    let names = paths.iter().filter_map(|path| path.file_name()?.to_str());
    let chosen = names.filter(|name| name.ends_with(".test.mjs") && name.contains(word));
    let files: Vec<_> = chosen.map(|name| format!("tests/browser/{name}")).collect();
    ensure!(!files.is_empty(), "no file in tests/browser is named *{word}*.test.mjs");
    crate::prepare_browser(repo, tools, mode)?;
    let mut node = tools.command("node");
    node.args(["--test", "--test-reporter=spec", &format!("--test-timeout={FILE_TIMEOUT_MS}")]);
    // Node would leave one core idle, which on a small machine is half of them.
    node.arg(format!("--test-concurrency={}", thread::available_parallelism().map_or(1, usize::from)));
    if mode == Mode::Quick {
        // Tells the test of the size budget that this build is not held to it.
        node.env("DESKHAND_QUICK", "1");
    }
    node.args(files).run()
}
