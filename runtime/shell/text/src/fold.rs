//! `fold`. As in GNU's, each byte is a column.

use deskhand_shell_kit::{Outcome, Process};

use crate::input::Inputs;
use crate::words::width;

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... [FILE]...", "b|bytes s|spaces w|width= #").await?;
    let width = width(&options, options.last_of(&["w", "#"]).unwrap_or("w"), "number of columns")?.unwrap_or(80);
    let (counts_bytes, breaks_at_blanks) = (options.has("b"), options.has("s"));
    let advance = |column: usize, byte: &u8| match byte {
        b'\x08' if !counts_bytes => column.saturating_sub(1),
        b'\r' if !counts_bytes => 0,
        b'\t' if !counts_bytes => column + 8 - column % 8,
        _ => column + 1,
    };
    let mut inputs = Inputs::new(process, &options.operands);
    while let Some((_, mut reader)) = inputs.next().await {
        let (mut line, mut column) = (Vec::new(), 0);
        while let Some(chunk) = reader.chunk().await? {
            for byte in chunk {
                while *byte != b'\n' && advance(column, byte) > width && !line.is_empty() {
                    let blank = line.iter().rposition(|byte| breaks_at_blanks && matches!(byte, b' ' | b'\t'));
                    process.out.buffer().extend(line.drain(..blank.map_or(line.len(), |at| at + 1)).chain([b'\n']));
                    column = line.iter().fold(0, advance);
                }
                line.push(*byte);
                column = advance(column, byte);
                if *byte == b'\n' {
                    process.out.buffer().append(&mut line);
                    column = 0;
                }
            }
            process.out.send_if_full().await?;
        }
        process.out.write(&line).await?;
    }
    Ok(inputs.status)
}
