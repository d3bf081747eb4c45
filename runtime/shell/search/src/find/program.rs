//! An expression of find, laid out as steps that each say where to go next.

use std::cmp::Ordering;

use deskhand_shell_kit::walk::Found;
use deskhand_shell_kit::{Stat, Writer, text};
use deskhand_shell_patterns::{Regex, Wildcard};

use super::format::Format;

/// What most Linux file systems report.
const DIRECTORY_BYTES: u64 = 4096;

pub struct Program {
    pub steps: Vec<Step>,
    pub start: usize,
    pub min_depth: usize,
    pub max_depth: usize,
    pub is_depth_first: bool,
    /// From `-files0-from`.
    pub roots: Option<Vec<String>>,
}

/// An index past the steps is the end.
pub struct Step {
    pub primary: Primary,
    pub if_true: usize,
    pub if_false: usize,
}

pub enum Primary {
    Test(Test),
    StatTest(StatTest),
    Empty,
    Print(Writer, Format),
    Exec(Exec),
    Delete,
    Prune,
    Quit,
}

/// What a listing alone can answer.
pub enum Test {
    Constant(bool),
    Name(Wildcard),
    Path(Wildcard),
    Regex(Regex),
    Type {
        files: bool,
        dirs: bool,
    },
    /// The directory that paths start from, and an absolute path.
    SameFile(String, String),
}

pub enum StatTest {
    Size {
        order: Ordering,
        count: u64,
        unit: u64,
    },
    /// Both ends are in milliseconds, and are excluded.
    ModifiedBetween(f64, f64),
    ExactMode([u32; 2]),
    /// Each mode is for a file, then for a directory.
    AllBits([u32; 2]),
    AnyBit([u32; 2]),
}

pub struct Exec {
    pub words: Vec<String>,
    /// It ends in `{} +`, which is not among the words.
    pub gathers: bool,
    pub is_in_dir: bool,
}

pub enum Expression {
    Primary(Primary),
    Not(Box<Self>),
    And(Vec<Self>),
    Or(Vec<Self>),
    List(Vec<Self>),
}

impl Expression {
    /// Gives the index of its first step.
    pub fn lay_out(self, if_true: usize, if_false: usize, steps: &mut Vec<Step>) -> usize {
        match self {
            Self::Primary(primary) => {
                steps.push(Step { primary, if_true, if_false });
                steps.len() - 1
            }
            Self::Not(inner) => inner.lay_out(if_false, if_true, steps),
            Self::And(parts) => parts.into_iter().rfold(if_true, |next, part| part.lay_out(next, if_false, steps)),
            Self::Or(parts) => parts.into_iter().rfold(if_false, |next, part| part.lay_out(if_true, next, steps)),
            Self::List(parts) => {
                let before = |(if_true, if_false), part: Self| {
                    let first = part.lay_out(if_true, if_false, steps);
                    (first, first)
                };
                parts.into_iter().rfold((if_true, if_false), before).0
            }
        }
    }
}

pub fn size(stat: &Stat) -> u64 {
    if stat.is_dir { DIRECTORY_BYTES } else { stat.size }
}

impl Test {
    pub fn holds(&self, found: &Found) -> Result<bool, String> {
        Ok(match self {
            Self::Constant(truth) => *truth,
            Self::Name(pattern) => pattern.is_match(found.name()),
            Self::Path(pattern) => pattern.is_match(&found.path),
            Self::Regex(regex) => regex.is_match(&text::encode(&found.path))?,
            Self::Type { files, dirs } => *(if found.is_dir { dirs } else { files }),
            Self::SameFile(cwd, path) => deskhand_shell_kit::system::absolute(cwd, &found.path) == *path,
        })
    }
}

impl StatTest {
    pub fn holds(&self, stat: &Stat) -> bool {
        let (mode, kind) = (stat.mode & 0o7777, usize::from(stat.is_dir));
        match self {
            Self::Size { order, count, unit } => size(stat).div_ceil(*unit).cmp(count) == *order,
            Self::ModifiedBetween(after, before) => {
                *after < stat.modified_ms as f64 && (stat.modified_ms as f64) < *before
            }
            Self::ExactMode(modes) => mode == modes[kind],
            Self::AllBits(modes) => mode & modes[kind] == modes[kind],
            Self::AnyBit(modes) => modes[kind] == 0 || mode & modes[kind] != 0,
        }
    }
}

#[derive(Default)]
pub struct Forecast {
    pub needs_stat: bool,
    pub prunes: bool,
}

impl Program {
    pub fn may_enter(&self, found: &Found) -> bool {
        found.is_dir && found.depth < self.max_depth
    }

    /// What is sure to happen to a file, going by its listing alone.
    pub fn forecast(&self, found: &Found) -> Forecast {
        let mut forecast = Forecast::default();
        let mut at = self.start;
        while let Some(step) = self.steps.get(at).filter(|_| found.depth >= self.min_depth) {
            let truth = match &step.primary {
                Primary::Test(test) if let Ok(truth) = test.holds(found) => truth,
                Primary::Prune => {
                    forecast.prunes = !self.is_depth_first;
                    true
                }
                Primary::Print(_, format) if !format.needs_stat() => true,
                Primary::Print(..) | Primary::StatTest(_) => return Forecast { needs_stat: true, ..forecast },
                Primary::Empty => return Forecast { needs_stat: !found.is_dir, ..forecast },
                _ => break,
            };
            at = if truth { step.if_true } else { step.if_false };
        }
        forecast
    }

    /// Whether a command may change directories that the walk has yet to reach.
    pub fn runs_commands_midway(&self) -> bool {
        self.steps.iter().any(|step| matches!(&step.primary, Primary::Exec(exec) if !exec.gathers || exec.is_in_dir))
    }
}
