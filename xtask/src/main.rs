//! `cargo xtask`: sets up, builds, serves, tests and measures Deskhand, with no need for a Unix shell.

mod check;
mod command;
mod dist;
mod llama;
mod repo;
mod serve;
mod setup;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use pico_args::Arguments;

use crate::command::Run;
use crate::dist::Mode;
use crate::repo::Repo;
use crate::serve::Server;
use crate::setup::Tools;

const HELP: &str = "\
Usage: cargo xtask TASK

  run   [--quick] [--port N]     Build the app and serve it on this computer
  dist  [--quick] [--out DIR]    Write the site to DIR (default: dist/site), and the extension beside it
        [--only-extension]       Write just the extension
  test  [--quick] [STAGE]        Run every check, or one stage of them:
            format                 rustfmt
            clippy                 Clippy, for this computer and for wasm
            native                 The Rust tests
            js                     ESLint and TypeScript
            browser [WORD]         The site, then the files in tests/browser with WORD in their name
  bench [--quick] [PART]         Measure everything, or one of: sizes, files, search, office, node, npm, pages, research
  llama [--quick]                Test the app against a real llama-server (needs micromamba)

Each task installs what it needs, or prints the command that does.
--quick leaves the page, the engine and the extension unoptimised, so that an edit builds much sooner.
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
    let wants_help = args.contains(["-h", "--help"]);
    let mode = if args.contains("--quick") { Mode::Quick } else { Mode::Release };
    let Some(task) = args.subcommand()?.filter(|task| task != "help" && !wants_help) else {
        print!("{HELP}");
        return Ok(());
    };
    let repo = Repo::find()?;
    let mut tools = Tools::new(&repo);
    match task.as_str() {
        "run" => {
            let port = args.opt_value_from_str("--port")?;
            refuse_rest(args)?;
            // Before the build, so that a port in use is reported at once.
            let server = Server::bind(port)?;
            dist::build(&repo, &mut tools, mode, &repo.site())?;
            server.serve(&repo.site())
        }
        "dist" => {
            let out: Option<PathBuf> = args.opt_value_from_str("--out")?;
            let build = if args.contains("--only-extension") { dist::build_extension } else { dist::build };
            refuse_rest(args)?;
            build(&repo, &mut tools, mode, &out.unwrap_or_else(|| repo.site()))
        }
        "test" => {
            let stage = args.subcommand()?;
            let word = if stage.as_deref() == Some("browser") { args.subcommand()? } else { None };
            refuse_rest(args)?;
            check::run(&repo, &mut tools, mode, stage.as_deref(), word.as_deref())
        }
        "bench" => {
            let part = args.subcommand()?;
            refuse_rest(args)?;
            prepare_browser(&repo, &mut tools, mode)?;
            tools.command("node").arg("tests/bench/main.mjs").args(part).run()
        }
        "llama" => refuse_rest(args).and_then(|()| llama::run(&repo, &mut tools, mode)),
        _ => bail!("there is no task `{task}`\n\n{HELP}"),
    }
}

fn refuse_rest(args: Arguments) -> Result<()> {
    let rest = args.finish();
    ensure!(rest.is_empty(), "`{}` is not expected here\n\n{HELP}", rest[0].display());
    Ok(())
}

/// Gets a browser, the judges and a site ready. `DESKHAND_SITE` names a site to use in place of a new build.
fn prepare_browser(repo: &Repo, tools: &mut Tools, mode: Mode) -> Result<()> {
    tools.need_test_programs()?;
    match env::var_os("DESKHAND_SITE").filter(|site| !site.is_empty()) {
        Some(_) => Ok(()),
        None => dist::build(repo, tools, mode, &repo.site()),
    }
}
