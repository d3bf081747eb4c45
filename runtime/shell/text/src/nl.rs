//! `nl`.

use deskhand_shell_kit::{Failure, Outcome, Process, text};
use deskhand_shell_patterns::Regex;

use crate::input::{filter_lines, without_end};
use crate::words::{basic_regex, number, pad, put, quoted, width};

const SPEC: &str = "b|body-numbering= d|section-delimiter= f|footer-numbering= h|header-numbering= i|line-increment= \
    l|join-blank-lines= n|number-format= p|no-renumber s|number-separator= v|starting-line-number= w|number-width=";

enum Style {
    All,
    NotEmpty,
    Nothing,
    Matching(Regex),
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... [FILE]...", SPEC).await?;
    let style = |option, section, default| match options.value(option).unwrap_or(default) {
        "a" => Ok(Style::All),
        "t" => Ok(Style::NotEmpty),
        "n" => Ok(Style::Nothing),
        style if style.starts_with('p') => basic_regex(&style[1..]).map(Style::Matching),
        style => Err(Failure::Said(format!("invalid {section} numbering style: {}", quoted(style)))),
    };
    // By how many delimiters start the section.
    let styles = [style("f", "footer", "n")?, style("b", "body", "t")?, style("h", "header", "n")?];
    let first: i64 = number(&options, "v", "starting line number")?.unwrap_or(1);
    let step: i64 = number(&options, "i", "line number increment")?.unwrap_or(1);
    let joined: u64 = number(&options, "l", "line number of blank lines")?.unwrap_or(1);
    let width = width(&options, "w", "line number field width")?.unwrap_or(6).min(u16::MAX.into());
    let separator = text::encode(options.value("s").unwrap_or("\t"));
    let format = options.value("n").unwrap_or("rn");
    if !["ln", "rn", "rz"].contains(&format) {
        return Err(format!("invalid line numbering format: {}", quoted(format)).into());
    }
    let delimiter = options.value("d").unwrap_or("\\:");
    let delimiter = if delimiter.len() == 1 { format!("{delimiter}:") } else { delimiter.into() };
    let markers = [1, 2, 3].map(|count| text::encode(&delimiter).repeat(count));
    let (mut section, mut next, mut blanks) = (1, first, 0);
    let mut failure = None;
    let status = filter_lines(process, &options.operands, b'\n', |line, out| {
        let line = without_end(line, b'\n');
        if let Some(started) = markers.iter().position(|marker| !line.is_empty() && marker == line) {
            (section, next) = (started, if options.has("p") { next } else { first });
            return out.push(b'\n');
        }
        blanks = if line.is_empty() { blanks + 1 } else { 0 };
        let is_numbered = match &styles[section] {
            Style::All => blanks % joined.max(1) == 0,
            Style::NotEmpty => !line.is_empty(),
            Style::Nothing => false,
            Style::Matching(regex) => regex.is_match(line).map_err(|error| failure = Some(error)) == Ok(true),
        };
        if is_numbered {
            match format {
                "ln" => put!(out, "{next:<width$}"),
                "rz" => put!(out, "{next:0width$}"),
                _ => put!(out, "{next:width$}"),
            }
            out.extend_from_slice(&separator);
            next = next.saturating_add(step);
        } else {
            pad(out, width + separator.len());
        }
        out.extend_from_slice(line);
        out.push(b'\n');
    })
    .await?;
    failure.map_or(Ok(status), |error| Err(error.into()))
}
