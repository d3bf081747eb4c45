//! `cat`, and the pagers, which have no screen to page.

use deskhand_shell_kit::{Outcome, Process};

use crate::input::{Inputs, filter_lines, without_end};
use crate::words::{file_name, put_number};

pub async fn run(process: &Process) -> Outcome {
    let spec = "A|show-all b|number-nonblank e E|show-ends n|number s|squeeze-blank t T|show-tabs u v|show-nonprinting";
    let options = process.options("[OPTION]... [FILE]...", spec).await?;
    if options.given.iter().all(|(name, _)| *name == "u") {
        return copy(process, &options.operands).await;
    }
    let any = |names: &[&str]| options.last_of(names).is_some();
    let (shows_ends, shows_tabs, shows_all) =
        (any(&["A", "e", "E"]), any(&["A", "t", "T"]), any(&["A", "e", "t", "v"]));
    let (numbers, numbers_empty, squeezes) = (any(&["n", "b"]), !any(&["b"]), any(&["s"]));
    let (mut count, mut is_mid_line, mut was_empty) = (0, false, false);
    filter_lines(process, &options.operands, b'\n', |line, out| {
        let text = without_end(line, b'\n');
        let (is_empty, is_ended) = (text.is_empty() && !is_mid_line, text.len() < line.len());
        if std::mem::replace(&mut was_empty, is_empty) && is_empty && squeezes {
            return;
        }
        if numbers && !is_mid_line && (numbers_empty || !is_empty) {
            count += 1;
            put_number(out, count, 6);
            out.push(b'\t');
        }
        is_mid_line = !is_ended;
        if shows_all || shows_tabs {
            for &byte in text {
                if if byte == b'\t' { shows_tabs } else { shows_all } { show(byte, out) } else { out.push(byte) }
            }
        } else {
            out.extend_from_slice(text);
        }
        if is_ended && shows_ends {
            if !text.is_empty() && out.pop_if(|last| *last == b'\r').is_some() {
                show(b'\r', out);
            }
            out.push(b'$');
        }
        out.extend_from_slice(&line[text.len()..]);
    })
    .await
}

pub async fn page(process: &Process) -> Outcome {
    let spec = "R|RAW-CONTROL-CHARS r|raw-control-chars S|chop-long-lines F|quit-if-one-screen X|no-init \
                N|LINE-NUMBERS n i|ignore-case I e E f K m M q d";
    let mut options = process.options("[FILE]...\nPrints the files whole, as cat does.", spec).await?;
    options.operands.retain(|operand| !operand.starts_with('+'));
    copy(process, &options.operands).await
}

async fn copy(process: &Process, paths: &[String]) -> Outcome {
    let mut inputs = Inputs::new(process, paths);
    while let Some((path, mut reader)) = inputs.next().await {
        if process.out.stream().device().path() == Some(&process.absolute(&path)) && !reader.is_at_end().await? {
            process.warn(&format!("{}: input file is output file", file_name(&path))).await;
            inputs.status = 1;
            continue;
        }
        while let Some(chunk) = reader.chunk().await? {
            process.out.write(chunk).await?;
        }
    }
    Ok(inputs.status)
}

fn show(byte: u8, out: &mut Vec<u8>) {
    if !byte.is_ascii() {
        out.extend_from_slice(b"M-");
    }
    match byte & 0x7f {
        control @ (..b' ' | 0x7f) => out.extend([b'^', control ^ 0x40]),
        plain => out.push(plain),
    }
}
