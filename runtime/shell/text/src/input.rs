//! Going through the files that a filter is given.

use deskhand_shell_kit::{Context, Device, Failure, FileError, Options, Outcome, Process, Reader, Stream, async_trait};
use futures::StreamExt;
use futures::stream::{self, LocalBoxStream};
use memchr::memchr;
use std::cell::Cell;

use crate::words::{about, quoted};

pub const FIRST_PART_BYTES: u32 = 256 << 10;
const MAX_PART_BYTES: u32 = 8 << 20;
const OPEN_AHEAD: usize = 32;

/// The operands that can be opened. Each of the others is reported, and makes the status 1.
pub struct Inputs<'a> {
    process: &'a Process,
    opened: LocalBoxStream<'a, (String, Result<Reader, FileError>)>,
    pub status: i32,
}

impl<'a> Inputs<'a> {
    pub fn new(process: &'a Process, paths: &[String]) -> Self {
        Self { process, opened: process.inputs(paths), status: 0 }
    }

    /// For a command that may want only the start of a large file.
    pub fn in_parts(process: &'a Process, paths: &[String]) -> Self {
        let open = move |path: String| async move {
            let reader = open_in_parts(process, &path).await;
            (path, reader)
        };
        let opened = stream::iter(or_stdin(paths)).map(open).buffered(OPEN_AHEAD).boxed_local();
        Self { process, opened, status: 0 }
    }

    pub async fn next(&mut self) -> Option<(String, Reader)> {
        self.next_or(about).await
    }

    pub async fn next_or(&mut self, describe: fn(&str, &FileError) -> String) -> Option<(String, Reader)> {
        loop {
            match self.opened.next().await? {
                (path, Ok(reader)) => return Some((path, reader)),
                (path, Err(error)) => self.process.warn(&describe(&path, &error)).await,
            }
            self.status = 1;
        }
    }
}

pub fn or_stdin(paths: &[String]) -> Vec<String> {
    if paths.is_empty() { vec!["-".into()] } else { paths.to_vec() }
}

pub fn is_file(process: &Process, path: &str) -> bool {
    path != "-" && process.device(path).is_none()
}

pub async fn open(process: &Process, path: &str) -> Result<Reader, Failure> {
    process.input(path).await.map_err(|error| about(path, &error).into())
}

/// The operand at `index`, which is stdin if it is left out.
pub fn operand(options: &Options, index: usize) -> &str {
    options.operands.get(index).map_or("-", String::as_str)
}

pub fn at_most(options: &Options, count: usize) -> Result<(), Failure> {
    options.operands.get(count).map_or(Ok(()), |extra| Err(format!("extra operand {}", quoted(extra)).into()))
}

pub fn two_operands(options: &Options) -> Result<[&str; 2], Failure> {
    at_most(options, 2)?;
    match &options.operands[..] {
        [first, second] => Ok([first, second]),
        [first] => Err(format!("missing operand after {}", quoted(first)).into()),
        _ => Err("missing operand".into()),
    }
}

/// The operands, or the names in the file of `--files0-from`.
pub async fn listed_operands(process: &Process, options: &Options) -> Result<Vec<String>, Failure> {
    let Some(list) = options.value("files0-from") else { return Ok(options.operands.clone()) };
    at_most(options, 0)?;
    let names = open(process, list).await?.all().await?;
    Ok(lines(&names, 0).map(|name| deskhand_shell_kit::text::decode(name).into()).collect())
}

/// What ends a line: NUL after `-z`.
pub fn line_end(options: &Options) -> u8 {
    if options.has("z") { 0 } else { b'\n' }
}

pub fn lines_with_ends(mut block: &[u8], end: u8) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let line;
        (line, block) = block.split_at(memchr(end, block).map_or(block.len(), |at| at + 1));
        (!line.is_empty()).then_some(line)
    })
}

pub fn lines(block: &[u8], end: u8) -> impl Iterator<Item = &[u8]> {
    lines_with_ends(block, end).map(move |line| without_end(line, end))
}

pub fn without_end(line: &[u8], end: u8) -> &[u8] {
    line.strip_suffix(&[end]).unwrap_or(line)
}

/// Streams each line of each file, with its end, through `convert` to stdout.
pub async fn filter_lines(
    process: &Process,
    paths: &[String],
    end: u8,
    mut convert: impl FnMut(&[u8], &mut Vec<u8>),
) -> Outcome {
    let mut inputs = Inputs::new(process, paths);
    while let Some((_, mut reader)) = inputs.next().await {
        while let Some(block) = reader.lines(end).await? {
            {
                let mut out = process.out.buffer();
                lines_with_ends(block, end).for_each(|line| convert(line, &mut out));
            }
            process.out.send_if_full().await?;
        }
    }
    Ok(inputs.status)
}

pub async fn open_in_parts(process: &Process, path: &str) -> Result<Reader, FileError> {
    if !is_file(process, path) {
        return process.input(path).await;
    }
    let first = process.read_range(path, 0, FIRST_PART_BYTES).await?;
    let stream = if first.len() < FIRST_PART_BYTES as usize {
        Stream::of_bytes(first)
    } else {
        Stream::new(Parts { context: process.context.clone(), path: path.into(), first: first.into(), at: 0.into() })
    };
    Ok(Reader::new(stream).sending(&process.out))
}

/// A file that is fetched as it is read, in parts that double.
struct Parts {
    context: Context,
    path: String,
    first: Cell<Vec<u8>>,
    at: Cell<u64>,
}

#[async_trait(?Send)]
impl Device for Parts {
    async fn read(&self) -> Result<Vec<u8>, Failure> {
        let bytes = match self.at.get() {
            0 => self.first.take(),
            at => {
                let length = at.min(MAX_PART_BYTES.into()) as u32;
                self.context.read_range(&self.path, at, length).await.map_err(Failure::about(&self.path))?
            }
        };
        self.at.set(self.at.get() + bytes.len() as u64);
        Ok(bytes)
    }
}
