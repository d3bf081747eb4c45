//! Matching with back-references and lookaround, under a budget.

use std::borrow::Cow;
use std::ops::Range;

use fancy_regex::{BytesMode, Expr, LookAround, RegexBuilder};

use super::automaton::Automaton;
use super::translation::Translation;
use super::{Captures, Dialect, Syntax};

const MAX_BACKTRACKS: usize = 20_000_000;
/// The engine has no `\b` for ASCII alone.
const ASCII_BOUNDARY: &str = "(?:(?<![[:word:]])(?=[[:word:]])|(?<=[[:word:]])(?![[:word:]]))";
const SUBSTITUTE: u8 = 0x1A;
const ANYTHING: &str = "(?s-u:.)*";

pub struct Backtracker {
    regex: fancy_regex::Regex,
    /// Matches in each line that the pattern does, and in some others. It is far quicker.
    sieve: Option<Automaton>,
    is_bytes: bool,
}

impl Backtracker {
    pub fn new(translation: &Translation) -> Result<Self, String> {
        let dialect = translation.dialect;
        let source = translation
            .source
            .replace(r"(?-u:\b)", ASCII_BOUNDARY)
            .replace(r"(?-u:\B)", &format!("(?!{ASCII_BOUNDARY})"));
        let is_high = |after: &str| dialect.is_bytes && after.starts_with(['8', '9', 'A', 'B', 'C', 'D', 'E', 'F']);
        if source.contains("(?-u:") || source.split(r"\x").skip(1).any(is_high) {
            return Err("a raw byte above 127 cannot be used with back-references or lookaround. Use . or iconv".into());
        }
        let regex = RegexBuilder::new(&source)
            .bytes_mode(if dialect.is_bytes { BytesMode::Ascii } else { BytesMode::UnicodeBytes })
            .case_insensitive(dialect.ignores_case)
            .multi_line(dialect.is_multiline)
            .leftmost_longest(dialect.takes_longest())
            .backtrack_limit(MAX_BACKTRACKS)
            .build()
            .map_err(|error| match error {
                // Its position is in the translation, which the user has not seen.
                fancy_regex::Error::ParseError(_, fault) => fault.to_string(),
                error => error.to_string(),
            })?;
        let sieve = Expr::parse_tree(&source).ok().filter(|_| dialect.is_by_line).and_then(|tree| {
            let mut loose = String::new();
            loosen(&tree.expr, (true, true), &mut loose)?;
            Automaton::new(&loose, Dialect { syntax: Syntax::Perl, ..dialect }).ok()
        });
        Ok(Self { regex, sieve, is_bytes: dialect.is_bytes })
    }

    /// The engine loses its way in bad UTF-8, so each search takes a haystack from here. Places in it are the same.
    pub fn mended<'a>(&self, haystack: &'a [u8]) -> Cow<'a, [u8]> {
        if self.is_bytes || str::from_utf8(haystack).is_ok() {
            return haystack.into();
        }
        let chunks = haystack.utf8_chunks();
        chunks.flat_map(|chunk| chunk.valid().bytes().chain(chunk.invalid().iter().map(|_| SUBSTITUTE))).collect()
    }

    pub fn group_count(&self) -> usize {
        self.regex.captures_len() - 1
    }

    pub fn group_named(&self, name: &str) -> Option<usize> {
        self.regex.capture_names().position(|known| known == Some(name))
    }

    /// A place in the first line that might have a match.
    pub fn candidate(&self, lines: &[u8], at: usize) -> Option<usize> {
        self.sieve.as_ref().map_or(Some(at), |sieve| sieve.earliest_end(lines, at))
    }

    pub fn is_match(&self, haystack: &[u8]) -> Result<bool, String> {
        self.regex.is_match(haystack).map_err(gave_up)
    }

    pub fn find_at(&self, haystack: &[u8], at: usize) -> Result<Option<Range<usize>>, String> {
        Ok(self.regex.find_from_pos(haystack, at).map_err(gave_up)?.map(|found| found.start()..found.end()))
    }

    pub fn captures_at(&self, haystack: &[u8], at: usize, captures: &mut Captures) -> Result<(), String> {
        if let Some(found) = self.regex.captures_from_pos(haystack, at).map_err(gave_up)? {
            captures.0.extend(found.iter().map(|group| group.map(|group| group.start()..group.end())));
        }
        Ok(())
    }
}

fn gave_up(_: fancy_regex::Error) -> String {
    "exceeded the limit on backtracking. Simplify the pattern, or do without back-references and lookaround".into()
}

/// Writes a regular pattern that matches at least where `expr` does. At an edge of the whole pattern, what lookaround
/// needs can be matched as text.
fn loosen(expr: &Expr, edges: (bool, bool), out: &mut String) -> Option<()> {
    out.push_str("(?:");
    match expr {
        Expr::Concat(parts) => {
            for (index, part) in parts.iter().enumerate() {
                loosen(part, (edges.0 && index == 0, edges.1 && index + 1 == parts.len()), out)?;
            }
        }
        Expr::Alt(branches) => {
            for (index, branch) in branches.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { "|" });
                loosen(branch, edges, out)?;
            }
        }
        Expr::Group(inner) => loosen(inner, edges, out)?,
        Expr::AtomicGroup(inner) => loosen(inner, edges, out)?,
        Expr::Repeat { child, lo, hi, .. } => {
            loosen(child, (false, false), out)?;
            out.push_str(&if *hi == usize::MAX { format!("{{{lo},}}") } else { format!("{{{lo},{hi}}}") });
        }
        Expr::LookAround(inner, LookAround::LookBehind) if edges.0 => loosen(inner, (false, false), out)?,
        Expr::LookAround(inner, LookAround::LookAhead) if edges.1 => loosen(inner, (false, false), out)?,
        Expr::LookAround(..) | Expr::KeepOut | Expr::Assertion(_) | Expr::Empty => {}
        Expr::Backref { .. } => out.push_str(ANYTHING),
        Expr::Any { .. } | Expr::Literal { .. } | Expr::Delegate { .. } => expr.to_str(out, 0),
        _ => return None,
    }
    out.push(')');
    Some(())
}
