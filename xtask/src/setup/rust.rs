//! The parts of Rust that a default installation may lack.

use std::path::Path;

use anyhow::{Context, Result};

use super::Tools;
use crate::command::Run;

pub const WASM: &str = "wasm32-unknown-unknown";

const VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

impl Tools<'_> {
    pub fn need_wasm(&mut self) -> Result<()> {
        self.need_from_rustup(["target", "add", WASM], |tools| {
            let libraries = tools.probe("rustc", &["--print", "target-libdir", "--target", WASM]);
            libraries.is_some_and(|path| Path::new(&path).is_dir())
        })
    }

    /// `component` is what provides `cargo SUBCOMMAND`.
    pub fn need_component(&mut self, component: &str, subcommand: &str) -> Result<()> {
        let is_there = |tools: &Self| tools.probe("cargo", &[subcommand, "--version"]).is_some();
        self.need_from_rustup(["component", "add", component], is_there)
    }

    /// A standard library fits only the compiler that built it, so the fallback is a whole toolchain.
    fn need_from_rustup(&mut self, args: [&str; 3], is_there: impl Fn(&Self) -> bool) -> Result<()> {
        let environment = format!("rust-at-least-{VERSION}");
        if !is_there(self) {
            self.prefer_conda(&environment)?;
        }
        if is_there(self) || (self.command("rustup").args(args).run().is_ok() && is_there(self)) {
            return Ok(());
        }
        self.install_from_conda(&environment, &[&format!("rust>={VERSION}"), &format!("rust-std-{WASM}>={VERSION}")])
            .with_context(|| format!("Rust lacks {}; run `rustup {}`", args[2], args.join(" ")))
    }
}
