//! `csplit`. It plans every piece before it writes one, so a failure leaves nothing to remove.

use std::ops::Range;

use deskhand_shell_formats::printf::Spec;
use deskhand_shell_kit::{Failure, Outcome, Process, text};
use deskhand_shell_patterns::Regex;

use crate::input::{lines_with_ends, operand, without_end};
use crate::split::MAX_PIECES;
use crate::words::{about, basic_regex, cannot_open, quoted, width};

const SPEC: &str =
    "b|suffix-format= f|prefix= k|keep-files suppress-matched n|digits= s|q|quiet|silent z|elide-empty-files";

struct Pattern<'a> {
    text: &'a str,
    regex: Option<Regex>,
    /// The line, or the offset from the match.
    number: i64,
    /// `None` for as often as it can be.
    times: Option<u64>,
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... FILE PATTERN...", SPEC).await?;
    let patterns =
        parse_patterns(options.operands.get(1..).filter(|patterns| !patterns.is_empty()).ok_or("missing operand")?)?;
    let default_format = format!("%0{}d", width(&options, "n", "number")?.unwrap_or(2));
    let format = options.value("b").unwrap_or(&default_format);
    let (before, conversion) = format.split_once('%').ok_or("missing % conversion specification in suffix")?;
    let spec = Spec::parse(conversion.as_bytes()).ok().filter(|(spec, _)| b"diuoxX".contains(&spec.conversion));
    let (spec, spec_length) = spec.ok_or("invalid conversion specifier in suffix")?;
    let path = operand(&options, 0);
    let bytes = process.input(path).await.map_err(|error| cannot_open(path, &error))?.all().await?;
    let lines: Vec<_> = lines_with_ends(&bytes, b'\n').collect();
    let mut pieces = Vec::new();
    let planned = plan(&lines, &patterns, options.has("suppress-matched"), &mut pieces);
    for (index, piece) in pieces.into_iter().filter(|piece| !(piece.is_empty() && options.has("z"))).enumerate() {
        let contents = lines[piece].concat();
        let size = contents.len();
        if planned.is_ok() || options.has("k") {
            let mut number = Vec::new();
            spec.unsigned(&mut number, index as u64);
            let prefix = options.value("f").unwrap_or("xx");
            let name = format!("{prefix}{before}{}{}", text::decode(&number), &conversion[spec_length..]);
            process.write(&name, contents).await.map_err(|error| about(&name, &error))?;
        }
        if !options.has("s") {
            process.out.print(&format!("{size}\n")).await?;
        }
    }
    planned.map(|()| 0).map_err(Failure::Said)
}

fn parse_patterns(args: &[String]) -> Result<Vec<Pattern<'_>>, Failure> {
    let mut patterns: Vec<Pattern> = Vec::new();
    for text in args {
        let invalid = || Failure::Said(format!("{}: invalid pattern", quoted(text)));
        if let Some(count) = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            let more = (count != "*").then(|| count.parse::<u32>().map_err(|_| invalid())).transpose()?;
            patterns.last_mut().ok_or_else(invalid)?.times = more.map(|more| u64::from(more) + 1);
        } else if let Some(mark) = text.chars().next().filter(|mark| matches!(mark, '/' | '%')) {
            let (regex, offset) =
                text[1..].rsplit_once(mark).ok_or(format!("{text}: closing delimiter '{mark}' missing"))?;
            let number = if offset.is_empty() { 0 } else { offset.parse::<i32>().map_err(|_| invalid())?.into() };
            patterns.push(Pattern { text, regex: Some(basic_regex(regex)?), number, times: Some(1) });
        } else {
            let number = text.parse::<u32>().ok().filter(|line| *line > 0).ok_or_else(invalid)?.into();
            if let Some(earlier) = patterns.iter().rfind(|earlier| earlier.regex.is_none() && earlier.number > number) {
                return Err(format!(
                    "line number {} is smaller than preceding line number, {}",
                    quoted(text),
                    earlier.number
                )
                .into());
            }
            patterns.push(Pattern { text, regex: None, number, times: Some(1) });
        }
    }
    Ok(patterns)
}

fn plan(lines: &[&[u8]], patterns: &[Pattern], suppresses: bool, pieces: &mut Vec<Range<usize>>) -> Result<(), String> {
    let (mut start, mut searched) = (0, 0);
    for pattern in patterns {
        for turn in 0..pattern.times.unwrap_or(u64::MAX).min(MAX_PIECES) {
            let mut keep = |piece| pieces.extend((!pattern.text.starts_with('%')).then_some(piece));
            let failure = |why| {
                let when = if turn > 0 { format!(" on repetition {turn}") } else { String::new() };
                Err(format!("{}: {why}{when}", quoted(pattern.text)))
            };
            let stop = match &pattern.regex {
                None => (pattern.number * (turn as i64 + 1) - 1).max(start as i64),
                Some(regex) => {
                    let test = |line: usize| {
                        regex
                            .is_match(without_end(lines[line], b'\n'))
                            .map(|is_match| is_match.then_some(line))
                            .transpose()
                    };
                    let Some(found) = (searched.max(start)..lines.len()).find_map(test).transpose()? else {
                        keep(start..lines.len());
                        return if pattern.times.is_none() { Ok(()) } else { failure("match not found") };
                    };
                    searched = found + 1 + pattern.number.max(0) as usize;
                    found as i64 + pattern.number
                }
            };
            let kept = stop.clamp(start as i64, lines.len() as i64) as usize;
            keep(start..kept);
            if kept as i64 != stop || pattern.regex.is_none() && kept == lines.len() {
                return failure("line number out of range");
            }
            start = (kept + usize::from(suppresses)).min(lines.len());
        }
    }
    pieces.push(start..lines.len());
    Ok(())
}
