//! `yes`.

use deskhand_shell_kit::{Outcome, Process, text};

const BLOCK_BYTES: usize = 8 << 10;

pub async fn run(process: &Process) -> Outcome {
    let words = process.options("[STRING]...", "").await?.operands;
    let line = if words.is_empty() { "y\n".into() } else { words.join(" ") + "\n" };
    let block = text::encode(&line).repeat(BLOCK_BYTES.div_ceil(line.len()));
    loop {
        process.out.write(&block).await?;
        process.machine.breathe().await;
    }
}
