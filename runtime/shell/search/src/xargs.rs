//! `xargs`.

mod words;

use std::cell::{Cell, RefCell};

use deskhand_shell_formats::escapes::{self, Dialect};
use deskhand_shell_kit::{Failure, Options, Outcome, Process, Stream, text};
use futures::{StreamExt, stream};

use words::{Splitting, Word, Words};

const USAGE: &str = "[OPTION]... [COMMAND [ARGUMENT]...]\nAs GNU xargs, without -p and -o. With -P, commands take turns \
    on one thread.";
const SPEC: &str = "+ 0|null a|arg-file= d|delimiter= E= e|eof=? I= i|replace=? L= l|max-lines=? n|max-args= \
    P|max-procs= process-slot-var= r|no-run-if-empty s|max-chars= t|verbose x|exit";
pub const MAX_COMMAND_BYTES: usize = 128 << 10;
const MAX_PROCESSES: usize = 256;

/// How much input goes to each command.
enum Share<'a> {
    Words(usize),
    Lines(usize),
    /// One line, in place of this text.
    Replacing(&'a str),
}

struct Batches<'a> {
    words: Words,
    command: Vec<String>,
    share: Share<'a>,
    max_bytes: usize,
    must_fit: bool,
    runs_if_empty: bool,
    left_over: Option<Word>,
    /// Reported once the words before it have been used.
    fault: Option<Failure>,
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options(USAGE, SPEC).await?;
    let batches = Batches::new(process, &options).await?;
    let processes = match number(&options, "P", 0)?.unwrap_or(1) {
        0 => MAX_PROCESSES,
        count => count.min(MAX_PROCESSES),
    };
    let free_slots = &RefCell::new((0..processes).rev().collect::<Vec<_>>());
    let (is_stopped, options) = (&Cell::new(false), &options);
    let command_lines = stream::unfold(batches, async |mut batches| {
        let next = if is_stopped.get() { None } else { batches.next().await.transpose() };
        next.map(|next| (next, batches))
    });
    let run = async |command_line: Result<Vec<String>, Failure>| {
        let slot = free_slots.borrow_mut().pop().unwrap_or(0);
        let outcome = launch(process, options, command_line?, slot).await;
        free_slots.borrow_mut().push(slot);
        outcome
    };
    let mut outcomes = command_lines.map(run).buffer_unordered(processes).boxed_local();
    let mut result = Ok(0);
    while let Some(outcome) = outcomes.next().await {
        if outcome != Ok(0) && !is_stopped.get() {
            is_stopped.set(outcome.is_err());
            result = outcome;
        }
    }
    result
}

/// A failure means that no more commands are to be run.
async fn launch(process: &Process, options: &Options, command_line: Vec<String>, slot: usize) -> Outcome {
    if options.has("t") {
        let quoted = |word: &String| match word.chars().all(|c| c.is_alphanumeric() || "%+,-./:@]_{}".contains(c)) {
            true if !word.is_empty() => word.clone(),
            _ if word.contains('\'') && !word.contains(['"', '$', '`', '\\', '!']) => format!("\"{word}\""),
            _ => escapes::single_quoted(word),
        };
        process.print_error(&format!("{}\n", command_line.iter().map(quoted).collect::<Vec<_>>().join(" "))).await;
    }
    let mut context = process.context.clone();
    if options.value("a").is_none_or(|path| path == "-") {
        context = context.with_stream(0, Stream::null());
    }
    if let Some(name) = options.value("process-slot-var") {
        std::rc::Rc::make_mut(&mut context.env).insert(name.into(), slot.to_string());
    }
    let name = command_line[0].clone();
    process.machine.breathe().await;
    // A status of 127 from one of these is about the command that it was to run, which is an ordinary failure.
    let runs_others = ["sh", "bash", "env", "timeout"].contains(&name.rsplit('/').next().unwrap_or_default());
    let (message, status) = match context.launch(command_line).await {
        0 => return Ok(0),
        255 => ("exited with status 255; aborting", 124),
        141 => ("terminated by signal 13", 125),
        status @ (126 | 127) if !runs_others => return Err(Failure::Status(status)),
        _ => return Ok(123),
    };
    process.warn(&format!("{name}: {message}")).await;
    Err(Failure::Status(status))
}

fn number(options: &Options, name: &str, least: usize) -> Result<Option<usize>, String> {
    let parse = |value: &str| match value.trim_start().parse::<i64>() {
        Ok(number) if number >= least as i64 => Ok(usize::try_from(number).unwrap_or(usize::MAX)),
        Ok(_) => Err(format!("value {value} for -{name} option should be >= {least}")),
        Err(_) => Err(format!("invalid number \"{value}\" for -{name} option")),
    };
    options.value(name).map(parse).transpose()
}

fn delimiter(written: &str) -> Result<u8, String> {
    let mut bytes = Vec::new();
    escapes::unescape(&text::encode(written), Dialect::Format, &mut bytes);
    match bytes[..] {
        [byte] => Ok(byte),
        _ => Err(format!(
            "Invalid input delimiter specification {written}: the delimiter must be either a single character or an \
             escape sequence starting with \\."
        )),
    }
}

impl<'a> Batches<'a> {
    async fn new(process: &Process, options: &'a Options) -> Result<Self, Failure> {
        let max_words = number(options, "n", 1)?;
        let is_one_replaced = max_words == Some(1) && matches!(options.last_of(&["I", "i", "L", "l"]), Some("I" | "i"));
        let share = match options.last_of(&["I", "i", "L", "l", "n"][..if is_one_replaced { 4 } else { 5 }]) {
            Some(name @ ("I" | "i")) => Share::Replacing(options.value(name).unwrap_or("{}")),
            Some(name @ ("L" | "l")) => Share::Lines(number(options, name, 1)?.unwrap_or(1)),
            _ => Share::Words(max_words.unwrap_or(usize::MAX)),
        };
        let splitting = match (options.last_of(&["0", "d"]), options.value("d")) {
            (Some("0"), _) => Splitting::At(0),
            (_, Some(written)) => Splitting::At(delimiter(written)?),
            _ if matches!(share, Share::Replacing(_)) => Splitting::Lines,
            _ => Splitting::Blanks,
        };
        let path = options.value("a").unwrap_or("-");
        let reader = process.input(path).await.map_err(|error| format!("Cannot open input file ‘{path}’: {error}"))?;
        let last_word = options.last_of(&["E", "e"]).and_then(|name| options.value(name));
        Ok(Self {
            words: Words::new(reader, splitting, last_word.filter(|word| !word.is_empty())),
            command: if options.operands.is_empty() { vec!["echo".into()] } else { options.operands.clone() },
            max_bytes: number(options, "s", 1)?.unwrap_or(MAX_COMMAND_BYTES),
            must_fit: matches!(share, Share::Lines(_)) || options.has("x") && max_words.is_some(),
            runs_if_empty: !options.has("r"),
            share,
            left_over: None,
            fault: None,
        })
    }

    async fn next(&mut self) -> Result<Option<Vec<String>>, Failure> {
        self.fault.take().map_or(Ok(()), Err)?;
        let mut line = self.command.clone();
        let mut bytes: usize = line.iter().map(|word| word.len() + 1).sum();
        let mut count = 0;
        loop {
            let word = match self.left_over.take().map(Ok) {
                Some(word) => Some(word),
                None => self.words.next().await.transpose(),
            };
            let word = match word {
                Some(Ok(word)) => word,
                Some(Err(fault)) if line.len() == self.command.len() => return Err(fault),
                ended => {
                    self.fault = ended.and_then(Result::err);
                    break;
                }
            };
            let limit = match self.share {
                Share::Replacing(mark) => {
                    line[1..].iter_mut().for_each(|argument| *argument = argument.replace(mark, &word.text));
                    return Ok(Some(line));
                }
                Share::Words(limit) | Share::Lines(limit) => limit,
            };
            bytes += word.text.len() + 1;
            if bytes > self.max_bytes {
                if line.len() == self.command.len() {
                    return Err("argument line too long".into());
                } else if self.must_fit {
                    return Err("argument list too long".into());
                }
                self.left_over = Some(word);
                break;
            }
            count += usize::from(word.ends_line || matches!(self.share, Share::Words(_)));
            line.push(word.text);
            if count == limit {
                break;
            }
        }
        let runs_if_empty = std::mem::take(&mut self.runs_if_empty) && !matches!(self.share, Share::Replacing(_));
        Ok((runs_if_empty || line.len() > self.command.len()).then_some(line))
    }
}
