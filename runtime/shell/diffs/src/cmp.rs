//! `cmp`.

use deskhand_shell_formats::size;
use deskhand_shell_kit::{Failure, Outcome, Process};

use crate::put;

const USAGE: &str = "[OPTION]... FILE1 [FILE2 [SKIP1 [SKIP2]]]";
const OPTIONS: &str = "b|c|print-bytes|print-chars i|ignore-initial= l|verbose n|bytes= s|quiet|silent";

pub async fn run(process: &Process) -> Outcome {
    let options = process.options(USAGE, OPTIONS).await?;
    let (is_quiet, lists, shows_bytes) = (options.has("s"), options.has("l"), options.has("b"));
    let (names, skip_operands) = match &options.operands[..] {
        _ if is_quiet && lists => return Err("options -l and -s are incompatible".into()),
        [] => return Err("missing operand after 'cmp'".into()),
        [only] => ([only.as_str(), "-"], &[][..]),
        [_, _, _, _, extra, ..] => return Err(format!("extra operand '{extra}'").into()),
        [first, second, skips @ ..] => ([first.as_str(), second], skips),
    };
    let mut skips = match options.value("i") {
        Some(value) => {
            let (first, second) = value.split_once(':').unwrap_or((value, value));
            [count(first, "ignore-initial")?, count(second, "ignore-initial")?]
        }
        None => [0, 0],
    };
    for (skip, operand) in skips.iter_mut().zip(skip_operands) {
        *skip = count(operand, "ignore-initial")?.max(*skip);
    }
    let limit = options.value("n").map_or(Ok(u64::MAX), |value| count(value, "bytes"))?;

    let (mut readers, mut longest) = (Vec::new(), limit.min(i64::MAX as u64));
    for (name, mut skip) in names.into_iter().zip(skips) {
        let refused = |error| if is_quiet { Failure::Status(2) } else { Failure::about(name)(error) };
        let mut reader = process.input(name).await.map_err(refused)?;
        if lists && name != "-" && process.device(name).is_none() {
            longest = longest.min(process.stat(name).await.map_err(refused)?.size.saturating_sub(skip));
        }
        while skip > 0 && !reader.is_at_end().await? {
            let length = skip.min(reader.buffered().len() as u64);
            reader.consume(length as usize);
            skip -= length;
        }
        readers.push(reader);
    }
    if names[0] == names[1] && skips[0] == skips[1] {
        return Ok(0);
    }

    let width = longest.to_string().len();
    let (mut compared, mut line_ends, mut is_between_lines, mut status) = (0, 0, true, 0);
    while compared < limit {
        let ended = [readers[0].is_at_end().await?, readers[1].is_at_end().await?];
        if ended[0] && ended[1] {
            break;
        } else if ended[0] || ended[1] {
            let place = match compared {
                0 => "which is empty".into(),
                _ if lists => format!("after byte {compared}"),
                _ if is_between_lines => format!("after byte {compared}, line {line_ends}"),
                _ => format!("after byte {compared}, in line {}", line_ends + 1),
            };
            let message = format!("EOF on {} {place}", names[usize::from(ended[1])]);
            if !is_quiet {
                process.warn(&message).await;
            }
            return Ok(1);
        }
        let (left, right) = (readers[0].buffered(), readers[1].buffered());
        let length = (limit - compared).min(left.len().min(right.len()).min(1 << 16) as u64) as usize;
        let (left, right) = (&left[..length], &right[..length]);
        let searched = if left == right { 0 } else { length };
        for at in (0..searched).filter(|at| left[*at] != right[*at]) {
            let (number, a, b, mut out) = (compared + at as u64 + 1, left[at], right[at], process.out.buffer());
            status = 1;
            if lists && shows_bytes {
                put!(out, "{number:width$} {a:3o} {:4} {b:3o} {}\n", visible(a), visible(b));
            } else if lists {
                put!(out, "{number:width$} {a:3o} {b:3o}\n");
            } else {
                let line = line_ends + memchr::memchr_iter(b'\n', &left[..at]).count() + 1;
                let bytes =
                    if shows_bytes { format!(" is {a:3o} {} {b:3o} {}", visible(a), visible(b)) } else { "".into() };
                if !is_quiet {
                    put!(out, "{} {} differ: byte {number}, line {line}{bytes}\n", names[0], names[1]);
                }
                return Ok(1);
            }
        }
        line_ends += memchr::memchr_iter(b'\n', left).count();
        is_between_lines = left.ends_with(b"\n");
        compared += length as u64;
        readers.iter_mut().for_each(|reader| reader.consume(length));
        process.out.send_if_full().await?;
    }
    Ok(status)
}

fn count(value: &str, option: &str) -> Result<u64, Failure> {
    let parsed = match value.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => size::parse(value),
    };
    parsed.ok_or_else(|| format!("invalid --{option} value '{value}'").into())
}

fn visible(byte: u8) -> String {
    match byte {
        128.. => format!("M-{}", visible(byte - 128)),
        ..32 | 127 => format!("^{}", char::from(byte ^ 64)),
        _ => char::from(byte).into(),
    }
}
