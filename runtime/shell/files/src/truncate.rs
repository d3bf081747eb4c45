//! `truncate`.

use deskhand_shell_formats::size;
use deskhand_shell_kit::{FileError, FileErrorKind, MAX_HELD_BYTES, Outcome, Process};

use crate::names::quoted;
use crate::report::{cannot, each, required};

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("-s [+-<>/%]SIZE FILE...", "c|no-create r|reference= s|size=").await?;
    options.last_of(&["r", "s"]).ok_or("you must specify either '--size' or '--reference'")?;
    let wanted = options.value("s").unwrap_or("+0").trim_start();
    let (operator, amount) = wanted.split_at(usize::from(wanted.starts_with(['+', '-', '<', '>', '/', '%'])));
    let amount = size::parse(amount).ok_or(format!("Invalid number: {}", quoted(wanted)))?;
    if amount == 0 && matches!(operator, "/" | "%") {
        return Err("division by zero".into());
    }
    let reference = match options.value("r") {
        Some(path) => Some(process.stat(path).await.map_err(cannot("cannot stat", path))?.size),
        None => None,
    };
    let one = async |path: &String| {
        let failed = |error| format!("cannot open {} for writing: {error}", quoted(path));
        let old = match process.stat(path).await {
            Ok(stat) => stat.size,
            Err(error) if error.kind != FileErrorKind::NotFound => return Err(failed(error)),
            Err(_) if options.has("c") => return Ok(String::new()),
            Err(_) => 0,
        };
        let from = reference.unwrap_or(old);
        let new = match operator {
            "+" => from.saturating_add(amount),
            "-" => from.saturating_sub(amount),
            "<" => from.min(amount),
            ">" => from.max(amount),
            "/" => from / amount * amount,
            "%" => from.div_ceil(amount).saturating_mul(amount),
            _ => amount,
        };
        let new = held(new).map_err(failed)?;
        let mut bytes = if old == 0 || new == 0 { Vec::new() } else { process.read(path).await.map_err(failed)? };
        bytes.resize(new, 0);
        process.write(path, bytes).await.map_err(failed).map(|()| String::new())
    };
    each(process, 1, required(&options.operands)?.iter().map(&one)).await
}

/// The size of a file that is to be made in memory, if it may be.
pub fn held(size: u64) -> Result<usize, FileError> {
    let refusal =
        || FileError::new(FileErrorKind::Full, format!("File too large: the limit is {} MB", MAX_HELD_BYTES >> 20));
    usize::try_from(size).ok().filter(|size| *size <= MAX_HELD_BYTES).ok_or_else(refusal)
}
