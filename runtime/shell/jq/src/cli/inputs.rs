//! The values that the program runs on, read as they are needed.

use deskhand_shell_kit::{Failure, FileError, MAX_HELD_BYTES, Process, Reader};
use futures::StreamExt;
use futures::stream::LocalBoxStream;

use super::settings::Settings;
use crate::builtins::Surroundings;
use crate::json::Parser;
use crate::value::{MAX_COLLECTED_BYTES, Value};

/// A token that is cut off is scanned again. Past this length that waits until the buffer has doubled.
const LONG_TOKEN_BYTES: usize = 64 << 10;

pub enum Problem {
    NotJson(String),
    Failed(Failure),
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

pub struct Inputs<'a> {
    process: &'a Process,
    surroundings: &'a Surroundings,
    files: LocalBoxStream<'a, (String, Result<Reader, FileError>)>,
    current: Option<File>,
    is_raw: bool,
    slurps: bool,
    streams: bool,
    /// For `--stream`: what is left of the last value, in reverse.
    events: Vec<Value>,
    pub has_missing_file: bool,
}

struct File {
    reader: Reader,
    parser: Parser,
    is_at_end: bool,
}

impl<'a> Inputs<'a> {
    pub fn new(process: &'a Process, settings: &Settings, surroundings: &'a Surroundings) -> Self {
        let (is_raw, slurps, streams) = (settings.has("raw-input"), settings.has("slurp"), settings.has("stream"));
        let files = process.inputs(&settings.files).fuse().boxed_local();
        Self {
            process,
            surroundings,
            files,
            current: None,
            is_raw,
            slurps,
            streams,
            events: Vec::new(),
            has_missing_file: false,
        }
    }

    pub async fn next(&mut self) -> Result<Option<Value>, Problem> {
        if !std::mem::take(&mut self.slurps) {
            return self.next_one(false).await;
        }
        let (mut values, mut text, mut bytes) = (Vec::new(), String::new(), 0);
        while let Some(value) = self.next_one(true).await? {
            bytes += value.unshared_bytes();
            if self.is_raw {
                text.push_str(value.text().unwrap_or_default())
            } else {
                values.push(value)
            }
            if bytes > MAX_COLLECTED_BYTES || text.len() > MAX_HELD_BYTES {
                return Err(Failure::too_large("the input to slurp").into());
            }
        }
        Ok(Some(if self.is_raw { text.into() } else { values.into() }))
    }

    async fn next_one(&mut self, keeps_newline: bool) -> Result<Option<Value>, Problem> {
        while self.events.is_empty() {
            let Some(file) = &mut self.current else { if self.open_next().await { continue } else { return Ok(None) } };
            let lines = &self.surroundings.line_number;
            let value = if self.is_raw {
                file.reader.line(b'\n').await?.map(|line| {
                    lines.set(lines.get() + usize::from(line.ends_with(b"\n")));
                    String::from_utf8_lossy(line.strip_suffix(b"\n").filter(|_| !keeps_newline).unwrap_or(line))
                        .into_owned()
                        .into()
                })
            } else {
                let value = file.next_value().await;
                // jq counts the whole of the line that a value ends on, if its end is near.
                lines.set(
                    file.parser.newlines
                        + usize::from(file.reader.buffered().iter().take(256).any(|byte| *byte == b'\n')),
                );
                value.inspect_err(|_| self.current = None)?
            };
            match value {
                None => self.current = None,
                Some(value) if self.streams && !self.is_raw => {
                    add_events(&value, &mut Vec::new(), &mut self.events);
                    self.events.reverse();
                }
                value => return Ok(value),
            }
        }
        Ok(self.events.pop())
    }

    async fn open_next(&mut self) -> bool {
        match self.files.next().await {
            None => return false,
            Some((path, Ok(reader))) => {
                self.surroundings.file_name.replace(if path == "-" { "<stdin>".into() } else { path.into() });
                self.surroundings.line_number.set(0);
                self.current = Some(File { reader, parser: Parser::default(), is_at_end: false });
            }
            Some((path, Err(error))) => {
                self.process.warn(&format!("error: Could not open file {path}: {error}")).await;
                self.has_missing_file = true;
            }
        }
        true
    }
}

impl File {
    async fn next_value(&mut self) -> Result<Option<Value>, Problem> {
        let mut read_bytes = 0;
        loop {
            let (value, used) = self.parser.next(self.reader.buffered(), self.is_at_end).map_err(Problem::NotJson)?;
            self.reader.consume(used);
            if value.is_some() || self.is_at_end {
                return Ok(value);
            }
            read_bytes += used;
            if read_bytes > MAX_HELD_BYTES {
                return Err(Failure::too_large("one JSON value").into());
            }
            let left = self.reader.buffered().len();
            while !self.is_at_end
                && self.reader.buffered().len() <= if left < LONG_TOKEN_BYTES { left } else { 2 * left }
            {
                self.is_at_end = !self.reader.fill().await?;
            }
        }
    }
}

fn add_events(value: &Value, path: &mut Vec<Value>, events: &mut Vec<Value>) {
    if value.child(0).is_none() {
        return events.push(vec![path.clone().into(), value.clone()].into());
    }
    for (position, child) in value.children().enumerate() {
        path.push(if let Value::Object(map) = value {
            Value::String(map.keys()[position].clone())
        } else {
            position.into()
        });
        add_events(child, path, events);
        if value.child(position + 1).is_none() {
            events.push(vec![Value::from(path.clone())].into());
        }
        path.pop();
    }
}
