//! What rg is to look for, and what it is to tell.

use deskhand_shell_kit::{Failure, Options, Process, text};
use deskhand_shell_patterns::{Dialect, Extent, Regex, Syntax};

use super::{bad_flag, is_on, number};
use crate::select::Selection;

const TRY_PERL: &str =
    "Consider enabling PCRE2 with the --pcre2 flag, which can handle backreferences\nand look-around.";
const TRY_MULTILINE: &str = "Consider enabling multiline mode with the --multiline flag (or -U for short).\n\
    When multiline mode is enabled, new line characters can be matched.";

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Lines,
    Json,
    Count,
    CountMatches,
    FilesWith,
    FilesWithout,
    Files,
}

pub struct Settings {
    pub regex: Regex,
    pub mode: Mode,
    pub selection: Selection,
    /// A match may cover several lines, so each file is searched whole.
    pub spans_lines: bool,
    pub knows_crlf: bool,
    pub has_context: bool,
    pub has_stats: bool,
    pub is_quiet: bool,
}

impl Settings {
    /// Takes the pattern out of the operands.
    pub async fn read(process: &Process, options: &mut Options) -> Result<Self, Failure> {
        let inverts = options.has("v");
        let mode = match options.last_of(&["c", "count-matches", "l", "files-without-match", "json"]) {
            _ if options.has("files") => Mode::Files,
            Some("count-matches") if inverts => Mode::Count,
            Some("c") if !options.has("o") => Mode::Count,
            Some("c" | "count-matches") => Mode::CountMatches,
            Some("l") => Mode::FilesWith,
            Some("json") => Mode::Json,
            Some(_) => Mode::FilesWithout,
            None => Mode::Lines,
        };
        let (is_quiet, has_stats) = (options.has("q"), options.has("stats") || mode == Mode::Json);
        let prints_lines = matches!(mode, Mode::Lines | Mode::Json) && !is_quiet;
        let passes_all = options.last_of(&["A", "B", "C", "passthru"]) == Some("passthru") && prints_lines;
        let context = |name| -> Result<usize, String> {
            Ok(number(options, name)?.or(number(options, "C")?).filter(|_| prints_lines && !passes_all).unwrap_or(0))
        };
        let (before, after) = (context("B")?, context("A")?);
        let needs_one = !has_stats && (is_quiet || matches!(mode, Mode::FilesWith | Mode::FilesWithout));
        let max_count = number(options, "m")?.map_or(u64::MAX, |count| count as u64);
        let selection = Selection {
            end: if options.has("null-data") { 0 } else { b'\n' },
            inverts,
            before,
            after,
            passes_all,
            marks_late_matches: !passes_all,
            max_count: if needs_one { max_count.min(1) } else { max_count },
        };
        let patterns = if mode == Mode::Files { Vec::new() } else { patterns(process, options).await? };
        let mut regex = compile(&patterns, options, is_on(options, &["U"], "no-multiline") || selection.end == 0)?;
        let spans_lines = is_on(options, &["U"], "no-multiline") && regex.may_span_lines();
        if is_on(options, &["U"], "no-multiline") && !spans_lines {
            regex = compile(&patterns, options, false)?;
        }
        let knows_crlf = is_on(options, &["crlf"], "no-crlf");
        Ok(Self {
            regex,
            mode,
            selection,
            spans_lines,
            knows_crlf,
            has_context: before.max(after) > 0,
            has_stats,
            is_quiet,
        })
    }
}

async fn patterns(process: &Process, options: &mut Options) -> Result<Vec<String>, Failure> {
    let mut patterns: Vec<String> = options.values("e").map(String::from).collect();
    for path in options.values("f") {
        let list = process.input(path).await.map_err(Failure::about(path))?.all().await?;
        patterns.extend(text::decode(&list).lines().map(String::from));
    }
    if !options.has("e") && !options.has("f") {
        if options.operands.is_empty() {
            return Err("ripgrep requires at least one pattern to execute a search".into());
        }
        patterns.push(options.operands.remove(0));
    }
    Ok(patterns)
}

fn compile(patterns: &[String], options: &Options, is_multiline: bool) -> Result<Regex, String> {
    let is_fixed = is_on(options, &["F"], "no-fixed-strings");
    let dots_match_all = options.has("multiline-dotall") && options.has("U");
    let written = |pattern: &String| match (is_fixed, dots_match_all) {
        (true, _) => Regex::escape(pattern),
        (_, true) => format!("(?s){pattern}"),
        _ => pattern.clone(),
    };
    let patterns: Vec<String> = patterns.iter().map(written).collect();
    let dialect = Dialect {
        syntax: Syntax::Rust,
        ignores_case: match options.last_of(&["s", "i", "S"]) {
            Some("S") => is_lower_case(&patterns),
            last => last == Some("i"),
        },
        is_strict: false,
        is_multiline,
        is_by_line: !is_multiline,
        knows_crlf: is_on(options, &["crlf"], "no-crlf"),
        is_bytes: is_on(options, &["no-unicode"], "unicode"),
        extent: match options.last_of(&["w", "x"]) {
            Some("w") => Extent::Words,
            Some(_) => Extent::Whole,
            None => Extent::Any,
        },
    };
    let perl = || Regex::any_of(&patterns, Dialect { syntax: Syntax::UnicodePerl, ..dialect });
    let engine = match options.last_of(&["P", "no-pcre2", "engine", "auto-hybrid-regex"]) {
        Some("P") => "pcre2",
        Some("auto-hybrid-regex") => "auto",
        Some("engine") => options.value("engine").unwrap_or_default(),
        _ => "default",
    };
    match engine {
        "pcre2" => perl().map_err(|why| format!("PCRE2: error compiling pattern: {why}")),
        "auto" => Regex::any_of(&patterns, dialect).or_else(|why| perl().or(Err(why))),
        "default" => Regex::any_of(&patterns, dialect).map_err(|why| match why {
            _ if why.contains("backreferences") || why.contains("look-around") => format!("{why}\n\n{TRY_PERL}"),
            _ if why.starts_with("the literal") => format!("{why}\n\n{TRY_MULTILINE}"),
            _ => why,
        }),
        other => Err(bad_flag("engine", format!("unrecognized regex engine '{other}'"))),
    }
}

/// For `--smart-case`: there is a literal, and none is a capital. Escapes and the names of groups are not literals.
fn is_lower_case(patterns: &[String]) -> bool {
    let mut has_literal = false;
    for pattern in patterns {
        let mut chars = pattern.chars().peekable();
        while let Some(c) = chars.next() {
            match c {
                '\\' => match chars.next() {
                    Some('p' | 'P' | 'x' | 'u') if chars.next() == Some('{') => drop(chars.find(|c| *c == '}')),
                    Some(escaped) => has_literal |= !escaped.is_alphabetic(),
                    None => {}
                },
                '(' if chars.peek() == Some(&'?') => drop(chars.find(|c| ">:)=!".contains(*c))),
                '[' if chars.peek() == Some(&':') => drop(chars.find(|c| *c == ']')),
                '{' => drop(chars.find(|c| *c == '}')),
                _ if c.is_uppercase() => return false,
                _ => has_literal |= !"^$.*+?|()[]".contains(c),
            }
        }
    }
    has_literal
}
