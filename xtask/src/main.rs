//! `cargo xtask`: sets up, builds, serves, tests and measures Deskhand, with no need for a Unix shell.

mod command;
mod dist;
mod repo;
mod setup;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use pico_args::Arguments;

use crate::dist::Mode;
use crate::repo::Repo;

const HELP: &str = "\
Usage: cargo xtask TASK

  dist [--quick] [--out DIR]   Write the site to DIR (default: dist/site)

--quick leaves the page and the engine unoptimised, so that an edit builds in seconds.
";

fn main() -> ExitCode {
    match run(Arguments::from_env()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(mut args: Arguments) -> Result<()> {
    match args.subcommand()?.as_deref() {
        Some("dist") => {
            let mode = if args.contains("--quick") { Mode::Quick } else { Mode::Release };
            let out: Option<PathBuf> = args.opt_value_from_str("--out")?;
            let repo = Repo::find()?;
            dist::build(&repo, &setup::Rust::with_wasm(&repo)?, mode, &out.unwrap_or_else(|| repo.site()))
        }
        None => {
            print!("{HELP}");
            Ok(())
        }
        Some(task) => bail!("there is no task `{task}`\n\n{HELP}"),
    }
}
