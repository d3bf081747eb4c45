//! What the options of `diff` ask for.

use deskhand_shell_kit::{Failure, Options, Process};
use deskhand_shell_patterns::{Regex, Syntax, Wildcard};

use super::formats::Formats;
use crate::edits::{Comparison, Ignoring, Spaces, Style};

pub const OPTIONS: &str = "normal q|brief s|report-identical-files c C= context=? u U= unified=? e|ed n|rcs \
    y|side-by-side W|width= left-column suppress-common-lines p|show-c-function F|show-function-line= L|label= \
    t|expand-tabs T|initial-tab tabsize= suppress-blank-empty r|recursive no-dereference N|new-file \
    P|unidirectional-new-file ignore-file-name-case no-ignore-file-name-case x|exclude= X|exclude-from= \
    S|starting-file= from-file= to-file= i|ignore-case E|ignore-tab-expansion Z|ignore-trailing-space \
    b|ignore-space-change w|ignore-all-space B|ignore-blank-lines I|ignore-matching-lines= a|text strip-trailing-cr \
    D|ifdef= old-group-format= new-group-format= changed-group-format= unchanged-group-format= line-format= \
    old-line-format= new-line-format= unchanged-line-format= d|minimal horizon-lines= H|speed-large-files binary \
    color=? #";

pub enum Layout {
    Normal,
    Unified,
    Context,
    Ed,
    Rcs,
    SideBySide,
    Formatted(Box<Formats>),
}

pub struct Settings {
    pub options: Options,
    pub layout: Layout,
    pub context: usize,
    pub comparison: Comparison,
    pub ignored_lines: Vec<Regex>,
    pub function_lines: Vec<Regex>,
    pub excluded: Vec<Wildcard>,
    pub width: usize,
    pub tab_size: usize,
    pub is_coloured: bool,
}

impl Settings {
    pub async fn new(process: &Process, options: Options) -> Result<Self, Failure> {
        let any = |names: &[&str]| options.last_of(names).is_some();
        let mut layouts: Vec<Layout> = [
            (any(&["normal"]), Layout::Normal),
            (any(&["u", "U", "unified"]), Layout::Unified),
            (any(&["c", "C", "context"]), Layout::Context),
            (any(&["e"]), Layout::Ed),
            (any(&["n"]), Layout::Rcs),
            (any(&["y"]), Layout::SideBySide),
        ]
        .into_iter()
        .filter_map(|(is_given, layout)| is_given.then_some(layout))
        .chain(Formats::new(&options).map(|formats| Layout::Formatted(formats.into())))
        .collect();
        if layouts.len() > 1 {
            return Err("conflicting output style options".into());
        } else if options.values("L").count() > 2 {
            return Err("too many file label options".into());
        }
        let layout = layouts.pop().unwrap_or(if options.has("p") { Layout::Context } else { Layout::Normal });
        let context = if matches!(layout, Layout::Unified | Layout::Context) { context_length(&options)? } else { 0 };
        let positive = |name, usual| match options.number::<u16>(name)? {
            Some(0) => Err(Failure::from("a width or a tab size must be above 0")),
            number => Ok(number.map_or(usual, usize::from)),
        };
        let (width, tab_size) = (positive("W", 130)?, positive("tabsize", 8)?);
        let spaces = [("w", Spaces::All), ("b", Spaces::Amount), ("Z", Spaces::Trailing)];
        let ignoring = Ignoring {
            case: options.has("i"),
            spaces: spaces.into_iter().find(|(name, _)| options.has(name)).map_or(Spaces::None, |(_, spaces)| spaces),
            tab_size: options.has("E").then_some(tab_size),
        };
        let horizon = options.number("horizon-lines")?.unwrap_or(0).max(context);
        let c_function = options.has("p").then_some("^[[:alpha:]$_]");
        let mut excluded: Vec<String> = options.values("x").map(String::from).collect();
        for path in options.values("X") {
            let patterns = process.input(path).await.map_err(Failure::about(path))?.all().await?;
            excluded.extend(deskhand_shell_kit::text::decode(&patterns).lines().map(|line| line.trim_end().into()));
        }
        let is_coloured = match options.value("color") {
            Some("always") => true,
            Some("never") => false,
            Some("auto") | None => options.has("color") && process.out.stream().device().is_terminal(),
            Some(other) => return Err(format!("invalid color '{other}'").into()),
        };
        Ok(Self {
            comparison: Comparison { style: Style::Gnu { horizon }, ignoring, is_minimal: options.has("d") },
            ignored_lines: options.values("I").map(basic_regex).collect::<Result<_, _>>()?,
            function_lines: options.values("F").chain(c_function).map(basic_regex).collect::<Result<_, _>>()?,
            excluded: excluded.iter().map(|pattern| Wildcard::new(pattern)).collect(),
            layout,
            context,
            width,
            tab_size,
            is_coloured,
            options,
        })
    }

    /// Whether texts with different bytes may still count as the same.
    pub fn is_lenient(&self) -> bool {
        self.comparison.ignoring != Ignoring::default() || self.options.has("B") || !self.ignored_lines.is_empty()
    }

    /// Whether the lines that two files share are printed too.
    pub fn prints_everything(&self) -> bool {
        match self.layout {
            _ if self.options.has("q") => false,
            Layout::SideBySide => !self.options.has("suppress-common-lines"),
            Layout::Formatted(_) => true,
            _ => false,
        }
    }
}

fn basic_regex(pattern: &str) -> Result<Regex, Failure> {
    Ok(Regex::new(pattern, Syntax::Basic)?)
}

fn context_length(options: &Options) -> Result<usize, Failure> {
    let mut lengths = Vec::new();
    for (name, value) in &options.given {
        match (*name, value) {
            ("U" | "C" | "unified" | "context", Some(value)) => {
                let length: u64 = value.parse().map_err(|_| format!("invalid context length '{value}'"))?;
                lengths.push(length.min(1 << 30) as usize);
            }
            ("u" | "c" | "unified" | "context", None) if !options.has("#") => lengths.push(3),
            _ => {}
        }
    }
    Ok(lengths.into_iter().chain(options.number::<u16>("#")?.map(usize::from)).max().unwrap_or(3))
}
