//! `touch`.

use deskhand_shell_formats::time;
use deskhand_shell_kit::{FileErrorKind, FileOp, Outcome, Process};

use crate::names::quoted;
use crate::report::{IN_FLIGHT, cannot, each};

const USAGE: &str = "FILE...\nOnly a file with changes that are not yet applied, or one in /tmp, can be given a time.";

pub async fn run(process: &Process) -> Outcome {
    let spec = "a c|no-create d|date= f h|no-dereference m r|reference= t= time=";
    let options = process.options(USAGE, spec).await?;
    let mut when = time::now(process);
    if let Some(path) = options.value("r") {
        let stat = process.stat(path).await.map_err(cannot("failed to get attributes of", path))?;
        when = time::at_ms(stat.modified_ms, when.time_zone());
    }
    let invalid = |text| format!("invalid date format {}", quoted(text));
    if let Some(text) = options.value("d") {
        when = time::parse_date(text, &when).ok_or_else(|| invalid(text))?;
    }
    if let Some(text) = options.value("t") {
        when = written_out(text).and_then(|date| time::parse_date(&date, &when)).ok_or_else(|| invalid(text))?;
    }
    if options.operands.is_empty() {
        return Err("missing file operand".into());
    }
    let (ms, is_chosen) = (time::to_ms(&when), options.last_of(&["r", "d", "t"]).is_some());
    let is_access = options.has("a") || matches!(options.value("time"), Some("atime" | "access" | "use"));
    let one = async |path: &String| {
        let is_new = match process.stat(path).await {
            _ if path == "-" || process.device(path).is_some() => return Ok(String::new()),
            Err(error) if error.kind != FileErrorKind::NotFound => return Err(cannot("cannot touch", path)(error)),
            Err(_) if options.has("c") => return Ok(String::new()),
            found => found.is_err(),
        };
        if is_new {
            process.create(path, true).await.map_err(cannot("cannot touch", path))?;
        }
        if (is_chosen || !is_new) && (options.has("m") || !is_access) {
            let change = FileOp::SetModified { path: process.absolute(path), ms };
            process.change(change).await.map_err(cannot("setting times of", path))?;
            if is_chosen && process.stat(path).await.is_ok_and(|stat| stat.modified_ms != ms) {
                let reason = "the browser cannot set a time on disk. Use a copy in /tmp";
                return Err(format!("setting times of {}: {reason}", quoted(path)));
            }
        }
        Ok(String::new())
    };
    each(process, IN_FLIGHT, options.operands.iter().map(&one)).await
}

/// `[[CC]YY]MMDDhhmm[.ss]` as `-d` would take it.
fn written_out(stamp: &str) -> Option<String> {
    let (digits, second) = stamp.split_once('.').unwrap_or((stamp, "00"));
    let is_numeric = digits.bytes().chain(second.bytes()).all(|byte| byte.is_ascii_digit());
    if !is_numeric || second.len() != 2 || ![8, 10, 12].contains(&digits.len()) {
        return None;
    }
    let (year, rest) = digits.split_at(digits.len() - 8);
    let [month, day, hour, minute] = [0, 2, 4, 6].map(|at| &rest[at..at + 2]);
    Some(format!("{hour}:{minute}:{second} {month}/{day}{}{year}", if year.is_empty() { "" } else { "/" }))
}
