//! `cut`. As in GNU's, `-c` counts bytes.

use std::ops::Range;

use deskhand_shell_kit::{Outcome, Process, text};

use crate::input::{filter_lines, line_end, without_end};
use crate::words::quoted;

const SPEC: &str =
    "b|bytes= c|characters= d|delimiter= f|fields= n complement s|only-delimited output-delimiter= z|zero-terminated";

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("OPTION... [FILE]...", SPEC).await?;
    let lists: Vec<_> = ["b", "c", "f"].into_iter().flat_map(|name| options.values(name)).collect();
    let by_fields = options.has("f");
    let mut ranges = match lists[..] {
        [] => return Err("you must specify a list of bytes, characters, or fields".into()),
        [list] => parse_list(list, by_fields)?,
        _ => return Err("only one list may be specified".into()),
    };
    if options.has("complement") {
        let starts = [0].into_iter().chain(ranges.iter().map(|range| range.end));
        let ends = ranges.iter().map(|range| range.start).chain([usize::MAX]);
        ranges = starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect();
    }
    let (end, needs_delimiter) = (line_end(&options), options.has("s"));
    let delimiter = match options.value("d").map(text::encode).as_deref() {
        Some(_) if !by_fields => return Err("an input delimiter may be specified only when operating on fields".into()),
        None => b'\t',
        Some([]) => 0,
        Some([byte]) => *byte,
        Some(_) => return Err("the delimiter must be a single character".into()),
    };
    if needs_delimiter && !by_fields {
        return Err("suppressing non-delimited lines makes sense\n\tonly when operating on fields".into());
    }
    let joiner = match options.value("output-delimiter") {
        Some("") => vec![0],
        Some(joiner) => text::encode(joiner).into(),
        None => Vec::from_iter(by_fields.then_some(delimiter)),
    };
    if by_fields && delimiter == end {
        return cut_lines(process, &options.operands, &ranges, end, &joiner).await;
    }
    filter_lines(process, &options.operands, end, |line, out| {
        let line = without_end(line, end);
        if !by_fields {
            for (index, range) in ranges.iter().take_while(|range| range.start < line.len()).enumerate() {
                out.extend_from_slice(if index > 0 { &joiner } else { &[] });
                out.extend_from_slice(&line[range.start..range.end.min(line.len())]);
            }
        } else if line.contains(&delimiter) {
            join_chosen(line.split(|byte| *byte == delimiter), &ranges, &joiner, out);
        } else if needs_delimiter {
            return;
        } else {
            out.extend_from_slice(line);
        }
        out.push(end);
    })
    .await
}

/// With the end of a line as the delimiter, the fields are the file's lines.
async fn cut_lines(process: &Process, paths: &[String], ranges: &[Range<usize>], end: u8, joiner: &[u8]) -> Outcome {
    let mut inputs = crate::input::Inputs::new(process, paths);
    while let Some((_, reader)) = inputs.next().await {
        let bytes = reader.all().await?;
        join_chosen(crate::input::lines(&bytes, end), ranges, joiner, &mut process.out.buffer());
        process.out.write(&[end][..bytes.len().min(1)]).await?;
    }
    Ok(inputs.status)
}

fn join_chosen<'a>(
    mut fields: impl Iterator<Item = &'a [u8]>,
    ranges: &[Range<usize>],
    joiner: &[u8],
    out: &mut Vec<u8>,
) {
    let (mut passed, mut is_first) = (0, true);
    for range in ranges {
        for field in fields.by_ref().skip(range.start - passed).take(range.len()) {
            if !std::mem::take(&mut is_first) {
                out.extend_from_slice(joiner);
            }
            out.extend_from_slice(field);
        }
        passed = range.end;
    }
}

/// Ranges from 0, in order and without overlaps.
fn parse_list(list: &str, by_fields: bool) -> Result<Vec<Range<usize>>, String> {
    let (things, thing) =
        if by_fields { ("fields", "field value") } else { ("byte/character positions", "byte/character position") };
    let position = |text: &str| match text.parse::<u64>() {
        Ok(0) => Err(format!("{things} are numbered from 1")),
        Ok(position) => Ok(usize::try_from(position).unwrap_or(usize::MAX)),
        Err(_) if text.is_empty() => Err(format!("{things} are numbered from 1")),
        Err(_) => Err(format!("invalid {thing} {}", quoted(text.trim_start_matches(|c: char| c.is_ascii_digit())))),
    };
    let mut ranges = Vec::new();
    for item in list.split([',', ' ', '\t']) {
        let (first, last) = match item.split_once('-') {
            None => (position(item)?, position(item)?),
            Some(("", "")) => return Err("invalid range with no endpoint: -".into()),
            Some(("", last)) => (1, position(last)?),
            Some((first, "")) => (position(first)?, usize::MAX),
            Some((first, last)) => (position(first)?, position(last)?),
        };
        if last < first {
            return Err("invalid decreasing range".into());
        }
        ranges.push(first - 1..last);
    }
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    Ok(ranges)
}
