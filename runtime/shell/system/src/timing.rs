//! `sleep` and `timeout`.

use std::pin::pin;

use deskhand_shell_kit::{Machine, Outcome, Process};
use futures::future::{Either, select};

/// A browser's timer fires at once if it is set for longer.
const LONGEST_TIMER_MS: u64 = i32::MAX as u64;
const TIMED_OUT: i32 = 124;
const KILL: i32 = 9;
const SIGNALS: [&str; 15] =
    ["HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM", "TERM"];

fn milliseconds(text: &str) -> Result<u64, String> {
    let units = [('s', 1.0), ('m', 60.0), ('h', 3600.0), ('d', 86_400.0)];
    let (number, scale) =
        units.iter().find_map(|(unit, scale)| Some((text.strip_suffix(*unit)?, *scale))).unwrap_or((text, 1.0));
    let seconds = number.parse().ok().filter(|seconds: &f64| *seconds >= 0.0);
    seconds.map(|seconds| (seconds * scale * 1000.0).ceil() as u64).ok_or(format!("invalid time interval ‘{text}’"))
}

async fn wait(machine: &Machine, mut ms: u64) {
    while ms > LONGEST_TIMER_MS {
        machine.sleep(LONGEST_TIMER_MS as u32).await;
        ms -= LONGEST_TIMER_MS;
    }
    machine.sleep(ms as u32).await;
}

pub async fn sleep(process: &Process) -> Outcome {
    let options = process.options("NUMBER[s|m|h|d]...", "").await?;
    let parts = options.operands.iter().map(|text| milliseconds(text)).collect::<Result<Vec<_>, _>>()?;
    wait(&process.machine, parts.into_iter().reduce(u64::saturating_add).ok_or("missing operand")?).await;
    Ok(0)
}

pub async fn timeout(process: &Process) -> Outcome {
    let usage = "DURATION COMMAND [ARGUMENT]...\nThe command is ended at once: it cannot trap the signal.";
    let options = process.options(usage, "+ s|signal= k|kill-after= preserve-status foreground v|verbose").await?;
    let Some((duration, command_line @ [name, ..])) = options.operands.split_first() else {
        return Err("missing operand".into());
    };
    let (ms, signal) = (milliseconds(duration)?, options.value("s").unwrap_or("TERM").to_uppercase());
    options.value("k").map(milliseconds).transpose()?;
    let is_asked =
        |(number, name): &(i32, &str)| signal.trim_start_matches("SIG") == *name || signal == number.to_string();
    let (number, signal) = (1..).zip(SIGNALS).find(is_asked).ok_or(format!("‘{signal}’: invalid signal"))?;
    let limit = wait(&process.machine, if ms == 0 { u64::MAX } else { ms });
    if let Either::Left((status, _)) =
        select(pin!(process.context.clone().launch(command_line.to_vec())), pin!(limit)).await
    {
        return Ok(status);
    }
    if options.has("v") {
        process.warn(&format!("sending signal {signal} to command ‘{name}’")).await;
    }
    Ok(if number == KILL || options.has("preserve-status") { 128 + number } else { TIMED_OUT })
}
