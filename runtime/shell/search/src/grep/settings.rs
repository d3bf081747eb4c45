//! What grep's options ask for.

use std::collections::HashSet;
use std::ops::Range;

use deskhand_shell_kit::{Failure, Options, Process, text};
use deskhand_shell_patterns::{Dialect, Extent, Regex, Syntax};
use memchr::memchr;

use crate::select::Selection;

#[derive(Clone, Copy, PartialEq)]
pub enum Report {
    Lines,
    Count,
    FilesWith,
    FilesWithout,
    Nothing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Binary {
    Mentioned,
    Text,
    Skipped,
}

pub struct Settings {
    matcher: Matcher,
    pub selection: Selection,
    pub report: Report,
    pub binary: Binary,
    pub has_context: bool,
    pub has_colors: bool,
    pub is_bytes: bool,
}

enum Matcher {
    Regex(Regex),
    /// `-Fx` is how scripts compare long lists, which would make a huge automaton.
    Lines(HashSet<Vec<u8>>),
}

impl Settings {
    /// Takes the pattern out of the operands.
    pub async fn read(process: &Process, options: &mut Options) -> Result<Self, Failure> {
        let syntax = syntax(process.name, options)?;
        let context = |names: &[&str]| {
            let given = options.given.iter().rev().find(|(name, _)| names.contains(name));
            let parse = |value: &str| count(value).ok_or(format!("{value}: invalid context length argument"));
            given.and_then(|(_, value)| value.as_deref()).map(parse).transpose()
        };
        let (around, before, after) = (context(&["C", "#"])?, context(&["B"])?, context(&["A"])?);
        let max_count = match options.value("m") {
            Some(negative) if negative.strip_prefix('-').and_then(count).is_some() => usize::MAX,
            value => value.map_or(Some(usize::MAX), count).ok_or("invalid max count")?,
        } as u64;
        let report = match options.last_of(&["l", "L"]) {
            _ if options.has("q") => Report::Nothing,
            Some("l") => Report::FilesWith,
            Some(_) => Report::FilesWithout,
            None if options.has("c") => Report::Count,
            None => Report::Lines,
        };
        let shown = |lines: Option<usize>| lines.or(around).filter(|_| report == Report::Lines).unwrap_or(0);
        let mut selection = Selection {
            end: if options.has("z") { 0 } else { b'\n' },
            inverts: options.has("v"),
            before: shown(before),
            after: shown(after),
            passes_all: false,
            marks_late_matches: false,
            max_count: if matches!(report, Report::Lines | Report::Count) { max_count } else { max_count.min(1) },
        };
        let binary = match (options.last_of(&["a", "I", "binary-files"]), options.value("binary-files")) {
            (Some("a"), _) | (Some("binary-files"), Some("text")) => Binary::Text,
            (Some("I"), _) | (_, Some("without-match")) => Binary::Skipped,
            (_, None | Some("binary")) => Binary::Mentioned,
            _ => return Err("unknown binary-files type".into()),
        };
        let has_colors = match options.value("color").unwrap_or(if options.has("color") { "auto" } else { "never" }) {
            "always" | "yes" | "force" => true,
            "never" | "no" | "none" => false,
            "auto" | "tty" | "if-tty" => process.out.stream().device().is_terminal(),
            other => return Err(format!("invalid argument '{other}' for '--color'. Use always, never or auto").into()),
        };
        let patterns = patterns(process, options).await?;
        let dialect = Dialect {
            ignores_case: options.last_of(&["i", "no-ignore-case"]) == Some("i"),
            is_strict: true,
            is_by_line: selection.end == b'\n',
            extent: match (options.has("x"), options.has("w")) {
                (true, _) => Extent::Whole,
                (_, true) => Extent::Words,
                _ => Extent::Any,
            },
            ..Dialect::from(syntax).in_locale_of(process)
        };
        if syntax == Syntax::Perl && patterns.len() > 1 {
            return Err("the -P option only supports a single pattern".into());
        }
        let selects_none = if selection.inverts { patterns == [""] } else { patterns.is_empty() };
        if selects_none && (!selection.inverts || dialect.extent == Extent::Any) {
            selection.max_count = 0;
        }
        let is_list = syntax == Syntax::Fixed && dialect.extent == Extent::Whole && !dialect.ignores_case;
        let matcher = match is_list && !has_colors && !options.has("o") {
            true => Matcher::Lines(patterns.iter().map(|line| text::encode(line).into()).collect()),
            false => Matcher::Regex(Regex::any_of(&patterns, dialect)?),
        };
        let has_context = around.or(before).or(after).is_some();
        Ok(Self { matcher, selection, report, binary, has_context, has_colors, is_bytes: dialect.is_bytes })
    }

    pub fn regex(&self) -> Option<&Regex> {
        if let Matcher::Regex(regex) = &self.matcher { Some(regex) } else { None }
    }

    pub fn find_line(&self, block: &[u8], mut at: usize) -> Result<Option<Range<usize>>, String> {
        let lines = match &self.matcher {
            Matcher::Regex(regex) => return regex.find_line(block, at, self.selection.end),
            Matcher::Lines(lines) => lines,
        };
        while at < block.len() {
            let end = memchr(self.selection.end, &block[at..]).map_or(block.len(), |length| at + length);
            if lines.contains(&block[at..end]) {
                return Ok(Some(at..end));
            }
            at = end + 1;
        }
        Ok(None)
    }
}

/// A number that is too large is as good as endless.
fn count(value: &str) -> Option<usize> {
    let digits = value.trim_start().trim_start_matches('+');
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| digits.parse().unwrap_or(usize::MAX))
}

fn syntax(command: &str, options: &Options) -> Result<Syntax, Failure> {
    let choices = [
        ("E", "egrep", Syntax::Egrep),
        ("F", "fgrep", Syntax::Fixed),
        ("P", "", Syntax::Perl),
        ("G", "", Syntax::Basic),
    ];
    let mut chosen = choices.into_iter().filter(|(option, name, _)| options.has(option) || *name == command);
    match (chosen.next(), chosen.next()) {
        (_, Some(_)) => Err("conflicting matchers specified".into()),
        (only, None) => Ok(only.map_or(Syntax::Basic, |(.., syntax)| syntax)),
    }
}

async fn patterns(process: &Process, options: &mut Options) -> Result<Vec<String>, Failure> {
    let mut lists: Vec<String> = options.values("e").map(String::from).collect();
    for path in options.values("f") {
        let list = process.input(path).await.map_err(Failure::about(path))?.all().await?;
        if !list.is_empty() {
            lists.push(text::decode(list.strip_suffix(b"\n").unwrap_or(&list)).into());
        }
    }
    if !options.has("e") && !options.has("f") {
        if options.operands.is_empty() {
            let usage = "Usage: grep [OPTION]... PATTERNS [FILE]...\nTry 'grep --help' for more information.\n";
            process.print_error(usage).await;
            return Err(Failure::Status(2));
        }
        lists.push(options.operands.remove(0));
    }
    let mut seen = HashSet::new();
    Ok(lists
        .iter()
        .flat_map(|list| list.split('\n'))
        .filter(|pattern| seen.insert(*pattern))
        .map(String::from)
        .collect())
}
