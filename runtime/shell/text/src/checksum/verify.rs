//! Checking files against a list of sums.

use deskhand_shell_kit::{Failure, FileErrorKind, Options, Outcome, Process, text};
use futures::StreamExt;

use super::algorithm::{Algorithm, hex};
use crate::input::Inputs;
use crate::words::{about, file_name};

struct Expected<'a> {
    algorithm: Algorithm,
    sum: &'a str,
    path: String,
}

/// With no `allowed` algorithms, each line must name its own.
pub async fn run(process: &Process, options: &Options, allowed: &[Algorithm]) -> Outcome {
    let mut lists = Inputs::new(process, &options.operands);
    while let Some((path, reader)) = lists.next().await {
        let name = file_name(if path == "-" { "standard input" } else { &path });
        if !check_list(process, options, allowed, &name, &text::decode(&reader.all().await?)).await? {
            lists.status = 1;
        }
    }
    Ok(lists.status)
}

async fn check_list(
    process: &Process,
    options: &Options,
    allowed: &[Algorithm],
    name: &str,
    list: &str,
) -> Result<bool, Failure> {
    let is_silent = options.has("s");
    let is_quiet = options.given.iter().any(|(name, _)| matches!(*name, "q" | "quiet"));
    let (mut entries, mut malformed) = (Vec::new(), 0);
    for (index, line) in list.lines().enumerate().filter(|(_, line)| !line.is_empty() && !line.starts_with('#')) {
        if let Some(entry) = parse(line, allowed) {
            entries.push(entry);
            continue;
        }
        malformed += 1;
        if options.has("w") {
            let kind = allowed.last().map_or(String::new(), |algorithm| algorithm.tag() + " ");
            process.warn(&format!("{name}: {}: improperly formatted {kind}checksum line", index + 1)).await;
        }
    }
    if entries.is_empty() {
        process.warn(&format!("{name}: no properly formatted checksum lines found")).await;
        return Ok(false);
    }
    let (mut matched, mut unread, mut different) = (0, 0, 0);
    let mut files = process.inputs(&entries.iter().map(|entry| entry.path.clone()).collect::<Vec<_>>());
    for entry in &entries {
        let Some((path, reader)) = files.next().await else { break };
        let (count, verdict) = match reader {
            Err(error) if error.kind == FileErrorKind::NotFound && options.has("ignore-missing") => continue,
            Err(error) => {
                process.warn(&about(&path, &error)).await;
                (&mut unread, "FAILED open or read")
            }
            Ok(reader) => match hex(&entry.algorithm.digest(reader).await?).eq_ignore_ascii_case(entry.sum) {
                true => (&mut matched, "OK"),
                false => (&mut different, "FAILED"),
            },
        };
        *count += 1;
        if !(is_silent || is_quiet && verdict == "OK") {
            let shown = if path.contains('\n') { format!("\\{}", super::escape(&path)) } else { path };
            process.out.print(&format!("{shown}: {verdict}\n")).await?;
        }
    }
    let warnings = [
        (malformed, "line is", "lines are", "improperly formatted"),
        (unread, "listed file", "listed files", "could not be read"),
        (different, "computed checksum", "computed checksums", "did NOT match"),
    ];
    for (count, one, many, what) in warnings.into_iter().filter(|(count, ..)| *count > 0 && !is_silent) {
        process.warn(&format!("WARNING: {count} {} {what}", if count == 1 { one } else { many })).await;
    }
    if matched == 0 && options.has("ignore-missing") && !is_silent {
        process.warn(&format!("{name}: no file was verified")).await;
    }
    Ok(matched > 0 && unread + different == 0 && !(malformed > 0 && options.has("strict")))
}

fn parse<'a>(line: &'a str, allowed: &[Algorithm]) -> Option<Expected<'a>> {
    let line = line.trim_start();
    let (is_escaped, line) = line.strip_prefix('\\').map_or((false, line), |line| (true, line));
    let tagged = line.split_once('(').and_then(|(tag, rest)| Some((Algorithm::named(tag.trim_end())?, rest)));
    let (algorithm, sum, path) = if let Some((algorithm, rest)) = tagged {
        let (path, sum) = rest.rsplit_once(')')?;
        (algorithm, sum.trim_start().strip_prefix('=')?.trim_start(), path)
    } else {
        let (sum, path) = line.split_once([' ', '\t'])?;
        let algorithm = allowed.iter().find(|algorithm| algorithm.bits() == sum.len() * 4)?;
        (*algorithm, sum, path.strip_prefix([' ', '*']).unwrap_or(path))
    };
    let is_sum = sum.len() * 4 == algorithm.bits() && sum.bytes().all(|digit| digit.is_ascii_hexdigit());
    let unescape = |part: &str| part.replace("\\n", "\n").replace("\\r", "\r");
    let path = if is_escaped { path.split("\\\\").map(unescape).collect::<Vec<_>>().join("\\") } else { path.into() };
    (is_sum && (allowed.is_empty() || allowed.contains(&algorithm))).then_some(Expected { algorithm, sum, path })
}
