//! The files that sed reads, and their replacement under `-i`.

use std::collections::HashSet;

use deskhand_shell_kit::{
    Collected, Failure, FileError, FileErrorKind, FileOp, Options, Process, Reader, Stream, Writer,
};
use futures::StreamExt;
use futures::stream::{self, LocalBoxStream};

use super::give_up;

pub struct Input<'a> {
    process: &'a Process,
    files: LocalBoxStream<'a, (String, Result<Reader, FileError>)>,
    reader: Reader,
    /// A file that was opened to see whether the line in hand is the last.
    opened_ahead: Option<String>,
    pub name: String,
    pub line_number: u64,
    pub is_separate: bool,
    /// With `-i`: the suffix of backups, which is empty for none.
    backup: Option<&'a str>,
    edited: Option<Collected>,
    pub status: i32,
}

impl<'a> Input<'a> {
    pub fn new(process: &'a Process, options: &'a Options) -> Self {
        let backup = options.has("i").then(|| options.value("i").unwrap_or_default());
        let mut paths = options.operands.clone();
        if backup.is_some() {
            paths.iter_mut().filter(|path| *path == "-").for_each(|path| *path = "./-".into());
        }
        // A file that is named twice is edited twice, so it cannot be read ahead.
        let mut seen = HashSet::new();
        let files = match backup.is_none() || paths.iter().all(|path| seen.insert(process.absolute(path))) {
            true => process.inputs(&paths),
            false => stream::iter(paths).then(async |path| (path.clone(), process.input(&path).await)).boxed_local(),
        };
        Self {
            process,
            files: files.fuse().boxed_local(),
            reader: Reader::new(Stream::null()),
            opened_ahead: None,
            name: String::new(),
            line_number: 0,
            is_separate: backup.is_some() || options.has("s"),
            backup,
            edited: None,
            status: 0,
        }
    }

    /// Adds the next line of this file to `space`, and tells whether it had an end.
    pub async fn read(&mut self, end: u8, space: &mut Vec<u8>) -> Result<Option<bool>, Failure> {
        if let Some(name) = self.opened_ahead.take() {
            self.name = name;
        }
        let Some(line) = self.reader.line(end).await? else { return Ok(None) };
        self.line_number += 1;
        let text = line.strip_suffix(&[end]);
        space.extend_from_slice(text.unwrap_or(line));
        Ok(Some(text.is_some()))
    }

    pub async fn is_last(&mut self) -> Result<bool, Failure> {
        while self.reader.is_at_end().await? {
            self.opened_ahead = if self.is_separate { None } else { self.open().await };
            if self.opened_ahead.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves on, if there is another file. Under `-i` it points `output` at the new text of that file.
    pub async fn next_file(&mut self, output: &mut Writer) -> Result<bool, Failure> {
        self.store(output).await?;
        let Some(name) = self.open().await else { return Ok(false) };
        self.name = name;
        if self.is_separate {
            self.line_number = 0;
        }
        if self.backup.is_some() {
            let (stream, edited) = Stream::collecting();
            (*output, self.edited) = (Writer::new(stream), Some(edited));
        }
        Ok(true)
    }

    /// Under `-i`, replaces the file in hand with what was written for it.
    pub async fn store(&mut self, output: &Writer) -> Result<(), Failure> {
        let (Some(edited), Some(suffix)) = (self.edited.take(), self.backup) else { return Ok(()) };
        output.send().await?;
        let (process, name) = (self.process, &self.name);
        let backup = if suffix.contains('*') { suffix.replace('*', name) } else { format!("{name}{suffix}") };
        let (from, to) = (process.absolute(name), process.absolute(&backup));
        if from != to
            && let Err(error) = process.change(FileOp::Copy { from, to }).await
        {
            return Err(give_up(process, format!("cannot rename {name}: {error}")).await);
        }
        match process.write(name, edited.take()).await {
            Ok(()) => Ok(()),
            Err(error) => Err(give_up(process, format!("couldn't edit {name}: {error}")).await),
        }
    }

    async fn open(&mut self) -> Option<String> {
        loop {
            let (name, opened) = self.files.next().await?;
            let is_dir = opened.as_ref().is_err_and(|error| error.kind == FileErrorKind::IsDir);
            let (status, message) = match opened {
                _ if self.backup.is_some() && (is_dir || name.starts_with("/dev/")) => {
                    (4, format!("couldn't edit {name}: not a regular file"))
                }
                Ok(reader) => {
                    self.reader = reader;
                    return Some(name);
                }
                Err(error) if is_dir => (4, format!("read error on {name}: {error}")),
                Err(error) => (2, format!("can't read {name}: {error}")),
            };
            self.status = status;
            self.process.warn(&message).await;
            if status == 4 {
                self.files = stream::empty().boxed_local();
            }
        }
    }
}
