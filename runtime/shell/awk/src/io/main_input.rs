//! The files named on the command line, and editing them in place.

use deskhand_shell_kit::{Collected, Failure, FileError, FileErrorKind, Process, Stream, Writer};
use futures::stream::{self, LocalBoxStream, StreamExt};

use super::source::Source;
use crate::compile::code::{Program, Special};
use crate::data::text::Text;
use crate::data::value::Value;
use crate::vm::{Flow, Pause, Vm};

const SUFFIXES: [&str; 2] = ["inplace::suffix", "INPLACE_SUFFIX"];
const ENABLE: &str = "inplace::enable";
/// They must exist for the command line to set them, even if the program never names them.
pub const IN_PLACE_VARIABLES: [&str; 3] = [SUFFIXES[0], SUFFIXES[1], ENABLE];

pub(super) enum Stage {
    Between,
    /// The `BEGINFILE` rules are next.
    Opened(Result<Source, String>),
    Reading(Source),
    /// It is fatal, unless the `BEGINFILE` rules skip the file.
    Unreadable(String),
    /// The `ENDFILE` rules are next.
    Ended,
    Finished,
}

type Opened = (String, Result<Stream, FileError>);

pub struct MainInput<'a> {
    pub(super) stage: Stage,
    next_operand: usize,
    has_read_any: bool,
    pub(super) sets_terminator: bool,
    /// The operands, if the program can change neither them nor the files.
    ahead: Option<LocalBoxStream<'a, Opened>>,
    editing: Option<(String, Collected)>,
}

impl<'a> MainInput<'a> {
    pub fn new(process: &'a Process, program: &Program, operands: &[String]) -> Self {
        let is_foreseeable = !program.has_effects
            && !program.globals.contains_key(ENABLE)
            && !program.uses.iter().any(|special| matches!(special, Special::ARGV | Special::ARGC));
        Self {
            stage: Stage::Between,
            next_operand: 1,
            has_read_any: false,
            sets_terminator: program.uses.contains(&Special::RT),
            ahead: is_foreseeable.then(|| process.open_each(stream::iter(operands.to_vec()))),
            editing: None,
        }
    }

    pub fn skip_file(&mut self) {
        self.stage = if matches!(self.stage, Stage::Reading(_)) { Stage::Ended } else { Stage::Between };
    }
}

impl Vm<'_> {
    /// Takes the main input one stage on, when it has no record to give. The present op then runs again.
    pub(super) fn advance_input(&mut self) -> Flow {
        let rules = match std::mem::replace(&mut self.input.stage, Stage::Between) {
            Stage::Between | Stage::Finished => return self.retry(Pause::OpenNextFile),
            Stage::Unreadable(message) => return Err(message.into()),
            Stage::Opened(opened) => {
                self.input.stage = opened.map_or_else(Stage::Unreadable, Stage::Reading);
                if self.program.begin_file.is_some() {
                    self.record.set_line(b"");
                }
                self.program.begin_file
            }
            Stage::Reading(_) | Stage::Ended => self.program.end_file,
        };
        self.interrupt(rules);
        Ok(())
    }

    /// The index is that of the operand in `ARGV`, or 0 for stdin when there is none.
    fn next_file_operand(&mut self) -> Flow<Option<(usize, String)>> {
        while (self.input.next_operand as f64) < self.get(Special::ARGC).number() {
            let index = self.input.next_operand;
            self.input.next_operand += 1;
            let operand = self.element_of(Special::ARGV, index).unwrap_or(Text::EMPTY);
            if !operand.is_empty() && !self.assign_operand(&operand)? {
                return Ok(Some((index, operand.to_string())));
            } else if index > self.get(Special::ARGV).array().map_or(0, |operands| operands.len()) + 1_000_000 {
                break;
            }
        }
        Ok((!self.input.has_read_any).then(|| (0, "-".into())))
    }

    pub async fn open_next_file(&mut self) -> Flow {
        self.store_edit().await?;
        let Some((index, path)) = self.next_file_operand()? else {
            self.input.stage = Stage::Finished;
            return Ok(());
        };
        self.input.has_read_any = true;
        let ahead = match &mut self.input.ahead {
            Some(ahead) => ahead.filter(|(name, _)| std::future::ready(*name == path)).next().await,
            None => None,
        };
        let opened = match ahead {
            Some((_, opened)) => opened,
            None if path == "-" => Ok(self.process.stream(0)),
            None => self.process.open(&path).await,
        };
        self.set(Special::ARGIND, index.into());
        self.set(Special::FILENAME, Value::Input(path.as_str().into()));
        self.set(Special::FNR, 0.into());
        self.set(Special::ERRNO, opened.as_ref().err().map_or("", |error| &error.message).into());
        self.input.stage = Stage::Opened(match opened {
            Err(error) if error.kind == FileErrorKind::IsDir => {
                self.process.warn(&format!("warning: command line argument `{path}' is a directory: skipped")).await;
                return Ok(());
            }
            Err(error) => Err(format!("cannot open file `{path}' for reading: {error}")),
            Ok(stream) => {
                self.begin_edit(path).await;
                Ok(Source::new(stream))
            }
        });
        Ok(())
    }

    fn named(&self, name: &str) -> Option<&Value> {
        self.program.globals.get(name).map(|global| &self.stack[*global as usize])
    }

    async fn begin_edit(&mut self, path: String) {
        let is_enabled = self.named(ENABLE).is_none_or(|value| matches!(value, Value::Untyped) || value.is_true());
        if !self.settings.is_in_place || !is_enabled {
        } else if path == "-" || self.process.device(&path).is_some() {
            self.process
                .warn(&format!("warning: inplace::begin: disabling in-place editing for invalid FILENAME `{path}'"))
                .await;
        } else {
            let (stream, collected) = Stream::collecting();
            self.redirections.stdout = Writer::new(stream);
            self.input.editing = Some((path, collected));
        }
    }

    /// Replaces the file that is being edited in place. A program that fails never gets here.
    pub async fn store_edit(&mut self) -> Result<(), Failure> {
        let Some((path, collected)) = self.input.editing.take() else { return Ok(()) };
        std::mem::replace(&mut self.redirections.stdout, self.process.out.clone()).send().await?;
        let suffixes =
            SUFFIXES.iter().filter_map(|name| self.named(name)).map(|suffix| suffix.text(&self.settings.convert));
        if let Some(suffix) = suffixes.into_iter().find(|suffix| !suffix.is_empty()) {
            let original = self.process.read(&path).await.map_err(Failure::about(&path))?;
            let backup = format!("{path}{suffix}");
            self.process.write(&backup, original).await.map_err(Failure::about(&backup))?;
        }
        self.process.write(&path, collected.take()).await.map_err(Failure::about(&path))
    }
}
