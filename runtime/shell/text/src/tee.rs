//! `tee`.

use deskhand_shell_kit::{Failure, Outcome, Process};

use crate::words::about;

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... [FILE]...", "a|append i|ignore-interrupts p output-error=?").await?;
    let outlives_pipes = options.has("p") || options.has("output-error");
    let mut status = 0;
    let mut outputs = vec![process.stream(1)];
    for path in &options.operands {
        match process.create(path, options.has("a")).await {
            Ok(stream) => outputs.push(stream),
            Err(error) => {
                process.warn(&about(path, &error)).await;
                status = 1;
            }
        }
    }
    let mut input = process.stdin();
    while !outputs.is_empty()
        && let Some(chunk) = input.chunk().await?
    {
        let mut is_broken = false;
        for output in std::mem::take(&mut outputs) {
            match output.write(chunk).await {
                Ok(()) => outputs.push(output),
                Err(Failure::Said(message)) => {
                    process.warn(&message).await;
                    status = 1;
                }
                Err(_) => is_broken = true,
            }
        }
        if is_broken && !outlives_pipes {
            return Err(Failure::BrokenPipe);
        }
    }
    for output in outputs {
        output.device().flush().await?;
    }
    Ok(status)
}
