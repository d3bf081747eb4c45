//! Commands that tune a real machine. Here there is nothing to tune, so they only run what they are given.

use deskhand_shell_kit::{Failure, Outcome, Process};

async fn launch(process: &Process, command_line: Vec<String>) -> Outcome {
    if command_line.is_empty() {
        Err("missing operand".into())
    } else {
        Ok(process.context.clone().launch(command_line).await)
    }
}

pub async fn nohup(process: &Process) -> Outcome {
    launch(process, process.options("COMMAND [ARGUMENT]...\nIt does not outlive the script.", "+").await?.operands)
        .await
}

pub async fn nice(process: &Process) -> Outcome {
    let options = process
        .options("[-n NUMBER] COMMAND [ARGUMENT]...\nAll commands have one priority.", "+ n|adjustment= #")
        .await?;
    if options.number::<i32>("n")?.is_none() && options.operands.is_empty() {
        return process.out.print("0\n").await.map(|()| 0);
    }
    launch(process, options.operands).await
}

pub async fn stdbuf(process: &Process) -> Outcome {
    let usage = "-oL COMMAND [ARGUMENT]...\nEvery command here sends its output before it waits for input.";
    launch(process, process.options(usage, "+ i|input= o|output= e|error=").await?.operands).await
}

pub async fn sync(process: &Process) -> Outcome {
    let options = process.options("[FILE]...", "d|data f|file-system").await?;
    process.machine.system().await;
    for path in &options.operands {
        process.stat(path).await.map_err(Failure::about(path))?;
    }
    Ok(0)
}
