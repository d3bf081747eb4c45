//! `split`.

use std::rc::Rc;

use deskhand_shell_kit::{Failure, Options, Outcome, Process, Reader, Stream};
use memchr::{memchr, memrchr};

use crate::input::{at_most, lines_with_ends, open_in_parts, operand};
use crate::portion::Portion;
use crate::words::{about, amount, cannot_open, quoted, width};

const SPEC: &str = "a|suffix-length= additional-suffix= b|bytes= C|line-bytes= d numeric-suffixes=? x hex-suffixes=? \
                    e|elide-empty-files filter= l|lines= n|number= t|separator= u|unbuffered verbose #";
/// Each piece is a file, and more than this many is a mistake.
pub const MAX_PIECES: u64 = 1_000_000;

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... [FILE [PREFIX]]", SPEC).await?;
    at_most(&options, 2)?;
    let ways: Vec<_> = ["b", "C", "l", "n", "#"].into_iter().filter(|way| options.has(way)).collect();
    if ways.len() > 1 {
        return Err("cannot split in more than one way".into());
    }
    let way = ways.first().copied().unwrap_or("l");
    let size = options.value(way).unwrap_or("1000");
    let end = match options.value("t").map(str::as_bytes) {
        None => b'\n',
        Some([byte]) => *byte,
        Some(b"\\0") => 0,
        Some(_) => return Err("the separator must be a single character".into()),
    };
    let path = operand(&options, 0);
    let mut input = open_in_parts(process, path).await.map_err(|error| cannot_open(path, &error))?;
    if way == "n" {
        return in_chunks(process, &options, size, &input.all().await?, end).await;
    }
    let count = positive(size, if matches!(way, "b" | "C") { "number of bytes" } else { "number of lines" })?;
    let mut pieces = Pieces::new(process, &options, None)?;
    while !input.is_at_end().await? {
        let length = match way {
            "C" => whole_lines(&mut input, usize::try_from(count).unwrap_or(usize::MAX), end).await?,
            _ => take(&mut input, Portion { count, end: (way != "b").then_some(end), sign: None }).await?,
        };
        pieces.write(&input.buffered()[..length]).await?;
        input.consume(length);
    }
    Ok(0)
}

fn positive(text: &str, what: &str) -> Result<u64, Failure> {
    match amount(text, what)? {
        0 => Err(format!("invalid {what}: {}: Numerical result out of range", quoted(text)).into()),
        count => Ok(count),
    }
}

/// Buffers the portion, and gives its length.
async fn take(input: &mut Reader, mut portion: Portion) -> Result<usize, Failure> {
    let mut length = 0;
    loop {
        length += portion.take_from(&input.buffered()[length..]);
        if portion.count == 0 || !input.fill().await? {
            return Ok(length);
        }
    }
}

async fn whole_lines(input: &mut Reader, most: usize, end: u8) -> Result<usize, Failure> {
    while input.buffered().len() < most && input.fill().await? {}
    let buffered = input.buffered();
    Ok(buffered.get(..most).map_or(buffered.len(), |fitting| memrchr(end, fitting).map_or(most, |last| last + 1)))
}

/// `-n`, whose `spec` is `[l/|r/][K/]N`.
async fn in_chunks(process: &Process, options: &Options, spec: &str, bytes: &[u8], end: u8) -> Outcome {
    let (kind, numbers) = spec.split_once('/').filter(|(kind, _)| matches!(*kind, "l" | "r")).unwrap_or(("", spec));
    let (only, count) = numbers.split_once('/').map_or((None, numbers), |(only, count)| (Some(only), count));
    let count = positive(count, "number of chunks")?;
    let only = only.map(|only| positive(only, "chunk number")).transpose()?;
    if count > MAX_PIECES || only.is_some_and(|only| only > count) {
        return Err(format!("invalid number of chunks: {}: Numerical result out of range", quoted(numbers)).into());
    }
    let mut pieces = Pieces::new(process, options, Some(count))?;
    let mut dealt = vec![Vec::new(); if kind == "r" { count as usize } else { 0 }];
    for (line, hand) in lines_with_ends(bytes, end).zip((0..dealt.len()).cycle()) {
        dealt[hand].extend_from_slice(line);
    }
    let (size, mut start) = ((bytes.len() / count as usize).max(1), 0);
    for number in 1..=count {
        let mut stop = if number == count { bytes.len() } else { (number as usize * size).min(bytes.len()) };
        if kind == "l" && stop > start {
            stop = memchr(end, &bytes[stop - 1..]).map_or(bytes.len(), |further| stop + further);
        }
        let piece = dealt.get(number as usize - 1).map_or(&bytes[start..stop.max(start)], Vec::as_slice);
        start = start.max(stop);
        if only == Some(number) {
            process.out.write(piece).await?;
        } else if only.is_none() && !(piece.is_empty() && options.has("e")) {
            pieces.write(piece).await?;
        }
    }
    Ok(0)
}

struct Pieces<'a> {
    process: &'a Process,
    options: &'a Options,
    prefix: String,
    alphabet: &'static [u8],
    length: usize,
    next: u64,
    /// Whether the suffix grows before it runs out, in a way that keeps the names in order: `yz`, `zaaa`.
    widens: bool,
    written: u64,
}

impl<'a> Pieces<'a> {
    fn new(process: &'a Process, options: &'a Options, count: Option<u64>) -> Result<Self, Failure> {
        let kind = options.last_of(&["d", "numeric-suffixes", "x", "hex-suffixes"]);
        let alphabet: &[u8] = match kind {
            None => b"abcdefghijklmnopqrstuvwxyz",
            Some("d" | "numeric-suffixes") => b"0123456789",
            Some(_) => b"0123456789abcdef",
        };
        let parse = |first: &str| {
            u64::from_str_radix(first, alphabet.len() as u32)
                .map_err(|_| format!("{}: invalid start value for numerical suffix", quoted(first)))
        };
        let first = kind.and_then(|kind| options.value(kind)).map(parse).transpose()?;
        let last = count.map_or(0, |count| count - 1 + first.filter(|first| *first < count).unwrap_or(0));
        let needed = last.checked_ilog(alphabet.len() as u64).unwrap_or(0) as usize + 1;
        let length = width(options, "a", "suffix length")?.unwrap_or(needed.max(2));
        if length < needed {
            return Err(format!("the suffix length needs to be at least {needed}").into());
        }
        let prefix = options.operands.get(1).map_or("x", String::as_str).into();
        let widens = !options.has("a") && first.is_none() && count.is_none();
        Ok(Self { process, options, prefix, alphabet, length, next: first.unwrap_or(0), widens, written: 0 })
    }

    fn next_name(&mut self) -> Result<String, Failure> {
        let radix = self.alphabet.len() as u64;
        if self.widens && self.next == (radix - 1) * radix.pow(self.length as u32 - 1) {
            self.prefix.push(self.alphabet[self.alphabet.len() - 1].into());
            (self.length, self.next) = (self.length + 1, 0);
        }
        let (mut suffix, mut rest) = (vec![0; self.length], self.next);
        for place in suffix.iter_mut().rev() {
            (*place, rest) = (self.alphabet[(rest % radix) as usize], rest / radix);
        }
        if rest > 0 || self.written == MAX_PIECES {
            return Err("output file suffixes exhausted".into());
        }
        (self.next, self.written) = (self.next.saturating_add(1), self.written + 1);
        Ok(format!(
            "{}{}{}",
            self.prefix,
            suffix.escape_ascii(),
            self.options.value("additional-suffix").unwrap_or_default()
        ))
    }

    async fn write(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        let (name, process) = (self.next_name()?, self.process);
        if let Some(script) = self.options.value("filter") {
            let mut context = process.context.clone().with_stream(0, Stream::of_bytes(bytes.into()));
            Rc::make_mut(&mut context.env).insert("FILE".into(), name.clone());
            return match context.launch(vec!["bash".into(), "-c".into(), script.into()]).await {
                0 => Ok(()),
                status => {
                    process.warn(&format!("with FILE={name}, exit {status} from command: {script}")).await;
                    Err(Failure::Status(status))
                }
            };
        }
        if process.absolute(&name) == process.absolute(operand(self.options, 0)) {
            return Err(format!("'{name}' would overwrite input; aborting").into());
        }
        if self.options.has("verbose") {
            process.out.print(&format!("creating file '{name}'\n")).await?;
        }
        process.write(&name, bytes.into()).await.map_err(|error| about(&name, &error).into())
    }
}
