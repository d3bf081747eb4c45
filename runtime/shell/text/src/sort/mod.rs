//! `sort`. Each line's keys are turned once into bytes that compare as the keys do.

mod encode;
mod key;
mod table;

use std::cmp::Ordering;

use deskhand_shell_kit::{Failure, FileErrorKind, MAX_HELD_BYTES, Options, Outcome, Process, Writer, text};
use futures::StreamExt;

use crate::input::{line_end, listed_operands, operand};
use crate::words::{about, choice, file_name};
use key::Keys;
use table::Table;

const SPEC: &str = "b|ignore-leading-blanks d|dictionary-order f|ignore-case g|general-numeric-sort \
    i|ignore-nonprinting M|month-sort h|human-numeric-sort n|numeric-sort R|random-sort r|reverse V|version-sort sort= \
    c C check=? k|key= m|merge o|output= s|stable t|field-separator= u|unique z|zero-terminated files0-from= \
    random-source= S|buffer-size= T|temporary-directory= parallel= batch-size= compress-program=";

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... [FILE]...\nText sorts by its bytes, as with LC_ALL=C.", SPEC).await?;
    let keys = Keys::parse(&options, crate::shuf::generator(process, &options).await?.u64(..))?;
    let (end, is_unique) = (line_end(&options), options.has("u"));
    let checks = options.last_of(&["c", "C", "check"]).is_some();
    if checks && let Some(extra) = options.operands.get(1) {
        return Err(format!("extra operand '{extra}' not allowed with -c").into());
    }
    let (bytes, file_ends) = read_all(process, &listed_operands(process, &options).await?, end).await?;
    let table = Table::new(bytes, end, &keys)?;
    if checks {
        return check(process, &options, &table).await;
    }
    let order = if options.has("m") { table.merged(&file_ends) } else { table.sorted() };
    let out = match options.value("o") {
        Some(path) => {
            let created = process.create(path, false).await;
            Writer::new(created.map_err(|error| format!("open failed: {}", about(path, &error)))?)
        }
        None => process.out.clone(),
    };
    let mut previous = None;
    for index in order {
        if is_unique && previous.replace(index).is_some_and(|previous| table.compare(previous, index).is_eq()) {
            continue;
        }
        out.buffer().extend_from_slice(table.line_with_end(index));
        if out.is_full() {
            out.send().await?;
        }
    }
    if options.has("o") {
        out.finish().await?;
    }
    Ok(0)
}

/// The files joined, and where each one ends.
async fn read_all(process: &Process, paths: &[String], end: u8) -> Result<(Vec<u8>, Vec<usize>), Failure> {
    let (mut all, mut file_ends) = (Vec::new(), Vec::new());
    let mut inputs = process.inputs(paths);
    while let Some((path, reader)) = inputs.next().await {
        let reader = reader.map_err(|error| {
            let failed = if error.kind == FileErrorKind::IsDir { "read failed" } else { "cannot read" };
            format!("{failed}: {}", about(&path, &error))
        })?;
        let bytes = reader.all().await?;
        if all.len() + bytes.len() > MAX_HELD_BYTES {
            return Err(Failure::too_large("the input"));
        }
        if all.is_empty() {
            all = bytes
        } else {
            all.extend(bytes)
        }
        if all.last().is_some_and(|last| *last != end) {
            all.reserve_exact(1);
            all.push(end);
        }
        file_ends.push(all.len());
    }
    Ok((all, file_ends))
}

async fn check(process: &Process, options: &Options, table: &Table<'_>) -> Outcome {
    let mode = options.value("check").map(|mode| choice(mode, "check", &["diagnose-first", "quiet", "silent"]));
    let is_quiet = mode.transpose()?.is_some_and(|mode| mode != "diagnose-first") || options.has("C");
    let worst_allowed = if options.has("u") { Ordering::Less } else { Ordering::Equal };
    let Some(index) = (1..table.len()).find(|index| table.compare(index - 1, *index) > worst_allowed) else {
        return Ok(0);
    };
    if !is_quiet {
        let (name, line) = (file_name(operand(options, 0)), text::decode(table.line(index)));
        process.warn(&format!("{name}:{}: disorder: {line}", index + 1)).await;
    }
    Ok(1)
}
