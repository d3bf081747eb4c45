//! Reading the lines with which test runners end.

use super::super::prose::is_in;
use super::Verdict;

/// Lines of one summary are at most this far apart.
const SUMMARY_GAP: usize = 4;
const FAILURES: [&str; 6] =
    ["npm error", "npm ERR!", "ELIFECYCLE", "error Command failed", "FAIL ", "The script was stopped after"];
const NO_TESTS: [&str; 2] = ["No tests found", "No test files found"];

/// `None` if there is no summary. With several runs in `script`, only the last summary counts.
pub fn verdict(output: &str, script: &str, is_only_run: bool) -> Option<Verdict> {
    let lines = output.lines().map(str::trim).enumerate();
    // What the script itself holds, it can have printed itself.
    let found: Vec<_> =
        lines.filter_map(|(at, line)| Some((at, read(line).filter(|_| !script.contains(line))?))).collect();
    let last = found.chunk_by(|a, b| is_only_run || b.0 - a.0 <= SUMMARY_GAP).last()?;
    [Verdict::Failed, Verdict::Passed, Verdict::Unknown]
        .into_iter()
        .find(|kind| last.iter().any(|line| line.1 == *kind))
}

fn read(line: &str) -> Option<Verdict> {
    let words: Vec<_> = line.split([' ', ',', ':', '|']).filter(|word| !word.is_empty()).take(16).collect();
    let count = |number: &str| number.parse::<u32>().ok();
    let judge = |kind: &str, count: u32| match kind {
        "pass" | "passed" | "passing" => Some(if count > 0 { Verdict::Passed } else { Verdict::Unknown }),
        _ => (count > 0 && is_in(kind, "fail failed failing cancelled error errors")).then_some(Verdict::Failed),
    };
    match words[..] {
        _ if FAILURES.iter().any(|start| line.starts_with(start)) => Some(Verdict::Failed),
        _ if NO_TESTS.iter().any(|start| line.starts_with(start)) => Some(Verdict::Unknown),
        // node:test and TAP.
        ["#" | "ℹ", kind, number] => judge(kind, count(number)?),
        // Jest and Vitest.
        ["Tests" | "Errors" | "Snapshots", ref counts @ ..] | ["Test", "Suites" | "Files", ref counts @ ..] => {
            let kinds: Vec<_> = counts.windows(2).filter_map(|pair| judge(pair[1], count(pair[0])?)).collect();
            kinds.iter().find(|kind| **kind == Verdict::Failed).or(kinds.first()).copied()
        }
        // Mocha, then AVA.
        [number, kind @ ("passing" | "failing"), ..] | [number, "test" | "tests", kind] => judge(kind, count(number)?),
        _ => None,
    }
}

/// The number on the last line that starts with `label`.
pub fn echoed_status(output: &str, label: &str) -> Option<u32> {
    output.lines().rev().find_map(|line| {
        let rest = line.strip_prefix(label)?;
        // With no label, only a line that is a number can be the status.
        let digits =
            if label.is_empty() { rest } else { rest.split(|letter: char| !letter.is_ascii_digit()).next()? };
        digits.parse().ok()
    })
}

pub fn without_colours(output: &str) -> String {
    let mut parts = output.split("\x1b[");
    let first = parts.next();
    first
        .into_iter()
        .chain(parts.map(|part| part.split_once(char::is_alphabetic).map_or("", |(_, rest)| rest)))
        .collect()
}
