//! `strings`.

use deskhand_shell_kit::{Outcome, Process, text};

use crate::input::Inputs;
use crate::words::{choice, put, width};

const SPEC: &str =
    "a|all d|data f|print-file-name n|bytes= t|radix= o e|encoding= w|include-all-whitespace s|output-separator= #";

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... [FILE]...", SPEC).await?;
    let shortest = width(&options, options.last_of(&["n", "#"]).unwrap_or("n"), "minimum string length")?.unwrap_or(4);
    let radix = options
        .value("t")
        .or(options.has("o").then_some("o"))
        .map(|radix| choice(radix, "radix", &["o", "d", "x"]))
        .transpose()?;
    let encoding = choice(options.value("e").unwrap_or("s"), "encoding", &["s", "S", "b", "l", "B", "L"])?;
    // The size of a character, and which of its bytes is not zero.
    let (size, low) = match encoding {
        "b" => (2, 1),
        "l" => (2, 0),
        "B" => (4, 3),
        "L" => (4, 0),
        _ => (1, 0),
    };
    let (takes_white_space, takes_high) = (options.has("w"), encoding == "S");
    let is_text = |unit: &[u8]| {
        let is_shown = match unit[low] {
            b'\t' | b' '..=b'~' => true,
            b'\n'..=b'\r' => takes_white_space,
            byte => takes_high && !byte.is_ascii(),
        };
        is_shown && unit.iter().enumerate().all(|(at, byte)| at == low || *byte == 0)
    };
    let separator = text::encode(options.value("s").unwrap_or("\n"));
    let mut inputs = Inputs::new(process, &options.operands);
    while let Some((path, mut reader)) = inputs.next_or(|path, error| format!("'{path}': {error}")).await {
        let label = if options.has("f") {
            format!("{}: ", if path == "-" { "{standard input}" } else { &path })
        } else {
            String::new()
        };
        let (mut run, mut offset) = (Vec::new(), 0u64);
        let end_run = |run: &mut Vec<u8>, end: u64| {
            if run.len() >= shortest {
                let (start, out) = (end - (run.len() * size) as u64, &mut *process.out.buffer());
                out.extend_from_slice(&text::encode(&label));
                match radix {
                    Some("o") => put!(out, "{start:7o} "),
                    Some("x") => put!(out, "{start:7x} "),
                    Some(_) => put!(out, "{start:7} "),
                    None => {}
                }
                out.append(run);
                out.extend_from_slice(&separator);
            }
            run.clear();
        };
        while reader.fill().await? {
            let mut at = 0;
            while let Some(unit) = reader.buffered().get(at..at + size) {
                if is_text(unit) {
                    run.push(unit[low]);
                    at += size;
                } else {
                    end_run(&mut run, offset + at as u64);
                    at += 1;
                }
            }
            reader.consume(at);
            offset += at as u64;
            if run.len() > deskhand_shell_kit::MAX_HELD_BYTES {
                return Err(deskhand_shell_kit::Failure::too_large("one string"));
            }
        }
        end_run(&mut run, offset);
    }
    Ok(inputs.status)
}
