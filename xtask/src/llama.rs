//! `cargo xtask llama`: the app against a real llama-server and a tiny model, both kept in the cache.

use std::process::Command;

use anyhow::{Context, Result};

use crate::command::Run;
use crate::dist::Mode;
use crate::repo::Repo;
use crate::setup::Tools;

const CONDA_PACKAGES: [&str; 3] = ["llama.cpp=9222=cpu*", "python=3.12", "pip"];
const PYTHON_PACKAGES: [&str; 3] = ["gguf==0.19.0", "huggingface_hub==2.8.0", "numpy==2.4.6"];

pub fn run(repo: &Repo, tools: &mut Tools, mode: Mode) -> Result<()> {
    crate::prepare_browser(repo, tools, mode)?;
    let prefix = repo.cache.join("llama");
    let model = prefix.join("smollm2-135m-instruct.gguf");
    let in_environment = |program: &str| -> Command {
        let mut command = tools.command("micromamba");
        command.args(["run", "--prefix"]).arg(&prefix).arg(program);
        command
    };
    // The model is made last, so it stands for the whole installation.
    if !model.exists() {
        let create = ["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"];
        let installed = tools.command("micromamba").args(create).arg(&prefix).args(CONDA_PACKAGES).run();
        installed.context("llama.cpp is installed with micromamba, which must be on the PATH")?;
        in_environment("python").args(["-m", "pip", "install", "--quiet"]).args(PYTHON_PACKAGES).run()?;
        in_environment("python").arg("tests/llama/make_model.py").arg(&model).run()?;
    }
    in_environment("node").args(["--test", "tests/llama/llama.test.mjs"]).env("DESKHAND_LLAMA_MODEL", &model).run()
}
