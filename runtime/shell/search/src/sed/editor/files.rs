//! The commands of sed that reach outside it: `r`, `R`, `w`, `W` and `e`.

use std::borrow::Cow;

use deskhand_shell_kit::{Failure, Process, Stream, Writer, text};
use memchr::memchr;

use super::Editor;
use crate::sed::give_up;
use crate::sed::output::Output;

const MAX_APPENDED: usize = 1 << 22;

/// What is printed at the end of the cycle.
pub enum Appended<'a> {
    Text(Cow<'a, [u8]>),
    File(&'a str),
}

pub async fn create(process: &Process, paths: &[String], end: u8) -> Result<Vec<Output>, Failure> {
    let mut outputs = Vec::new();
    for path in paths {
        let writer = match process.create(path, false).await {
            Ok(_) if path == "/dev/stdout" => process.out.clone(),
            Ok(stream) => Writer::new(stream),
            Err(error) => return Err(give_up(process, format!("couldn't open file {path}: {error}")).await),
        };
        outputs.push(Output::new(writer, end));
    }
    Ok(outputs)
}

impl<'a> Editor<'a> {
    pub(super) fn append(&mut self, appended: Appended<'a>) -> Result<(), Failure> {
        self.appended.push(appended);
        if self.appended.len() > MAX_APPENDED { Err(Failure::too_large("the text to append")) } else { Ok(()) }
    }

    pub(super) async fn append_line_of(&mut self, path: &'a str) -> Result<(), Failure> {
        if !self.read.contains_key(path) {
            self.read.insert(path, self.process.input(path).await.ok());
        }
        let Some(Some(reader)) = self.read.get_mut(path) else { return Ok(()) };
        let line = reader.line(self.end).await?.map(Vec::from);
        line.map_or(Ok(()), |line| self.append(Appended::Text(line.into())))
    }

    pub(super) async fn print_appended(&mut self) -> Result<(), Failure> {
        for appended in std::mem::take(&mut self.appended) {
            match appended {
                Appended::Text(text) => self.output.text(&text),
                Appended::File(path) => self.print_file(path).await?,
            }
            self.output.writer.send_if_full().await?;
        }
        Ok(())
    }

    /// As POSIX has it, a file that cannot be read counts as empty.
    pub(super) async fn print_file(&mut self, path: &str) -> Result<(), Failure> {
        self.finish_written().await?;
        self.output.text(&self.process.read(path).await.unwrap_or_default());
        Ok(())
    }

    pub(super) async fn write(&mut self, file: usize, only_first_line: bool) -> Result<(), Failure> {
        let (output, pattern) = (&mut self.written[file], &self.pattern);
        match memchr(self.end, &pattern.text).filter(|_| only_first_line) {
            Some(at) => output.line(&pattern.text[..at], true),
            None => output.line(&pattern.text, pattern.is_ended),
        }
        output.writer.send_if_full().await
    }

    pub(super) async fn finish_written(&self) -> Result<(), Failure> {
        for output in &self.written {
            output.writer.finish().await?;
        }
        Ok(())
    }

    /// Prints the output of `command`. Without one, the pattern space is run and replaced by its output.
    pub(super) async fn execute(&mut self, command: &[u8]) -> Result<(), Failure> {
        self.finish_written().await?;
        self.process.out.send().await?;
        let script = text::decode(if command.is_empty() { &self.pattern.text } else { command });
        let (stream, collected) = Stream::collecting();
        self.process.context.clone().with_stream(1, stream).launch(vec!["sh".into(), "-c".into(), script.into()]).await;
        let mut result = collected.take();
        if command.is_empty() {
            result.pop_if(|last| *last == self.end);
            self.pattern.text = result;
        } else {
            self.output.text(&result);
        }
        Ok(())
    }
}
