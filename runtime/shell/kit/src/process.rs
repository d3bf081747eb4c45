//! A command, and one run of it.

use std::ops::Deref;

use deskhand_process::FileError;
use futures::StreamExt;
use futures::future::LocalBoxFuture;
use futures::stream::{self, LocalBoxStream};

use crate::{Context, Failure, Options, Outcome, Reader, Writer, options, text};

const BROKEN_PIPE: i32 = 141;

#[derive(Clone, Copy)]
pub struct Command {
    pub name: &'static str,
    pub run: for<'a> fn(&'a Process) -> LocalBoxFuture<'a, Outcome>,
    /// The exit status after a [`Failure::Said`].
    pub failure_status: i32,
}

/// `command!("sort", sort::run, 2)` names an `async fn(&Process) -> Outcome`. The status of a failure is 1 if left out.
#[macro_export]
macro_rules! command {
    ($name:literal, $run:path) => {
        $crate::command!($name, $run, 1)
    };
    ($name:literal, $run:path, $status:literal) => {
        $crate::Command { name: $name, run: |process| Box::pin($run(process)), failure_status: $status }
    };
}

impl Command {
    pub async fn start(&self, args: Vec<String>, context: Context) -> i32 {
        let process = Process { name: self.name, args, out: Writer::new(context.stream(1)), context };
        let outcome = (self.run)(&process).await;
        let sent = process.out.send().await;
        match outcome.and_then(|status| sent.map(|()| status)) {
            Ok(status) | Err(Failure::Status(status)) => status,
            Err(Failure::BrokenPipe) => BROKEN_PIPE,
            Err(Failure::Said(message)) => {
                process.warn(&message).await;
                self.failure_status
            }
        }
    }
}

pub struct Process {
    pub name: &'static str,
    /// Without the command's name.
    pub args: Vec<String>,
    /// Stdout. Send it before launching another program that writes there.
    pub out: Writer,
    pub context: Context,
}

impl Deref for Process {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.context
    }
}

impl Process {
    /// Parses the arguments as [`Options::parse`] does, and answers `--help` and `--version`.
    /// `usage` follows the command's name: its operands, then any lines on how it differs from the original.
    pub async fn options(&self, usage: &str, spec: &'static str) -> Result<Options, Failure> {
        let name = self.name;
        let answer = match Options::parse(&self.args, spec) {
            Ok(options) if options.has("help") => format!("Usage: {name} {usage}\n{}\n", options::summary(spec)),
            Ok(options) if options.has("version") => format!("{name} (Deskhand) {}\n", env!("CARGO_PKG_VERSION")),
            parsed => return parsed.map_err(Failure::Said),
        };
        self.out.print(&answer).await?;
        Err(Failure::Status(0))
    }

    pub fn stdin(&self) -> Reader {
        Reader::new(self.stream(0)).sending(&self.out)
    }

    /// `-` is stdin.
    pub async fn input(&self, path: &str) -> Result<Reader, FileError> {
        if path == "-" { Ok(self.stdin()) } else { Ok(Reader::new(self.open(path).await?).sending(&self.out)) }
    }

    /// Each operand in turn, read ahead, or stdin as `-` if there are none.
    pub fn inputs(&self, paths: &[String]) -> LocalBoxStream<'_, (String, Result<Reader, FileError>)> {
        let paths = if paths.is_empty() { vec!["-".into()] } else { paths.to_vec() };
        let reader = |stream| Reader::new(stream).sending(&self.out);
        self.open_each(stream::iter(paths)).map(move |(path, opened)| (path, opened.map(reader))).boxed_local()
    }

    /// Prints `NAME: message` on stderr.
    pub async fn warn(&self, message: &str) {
        self.print_error(&format!("{}: {message}\n", self.name)).await;
    }

    pub async fn print_error(&self, text: &str) {
        // A failure of stdout shows at its next use, and one of stderr has nowhere to be told.
        let _ = self.out.send().await;
        let _ = self.stream(2).write(&text::encode(text)).await;
    }
}
