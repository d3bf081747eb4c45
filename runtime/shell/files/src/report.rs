//! Working through operands, where one that fails does not stop the rest.

use deskhand_shell_kit::{Failure, FileError, Outcome, Process};
use futures::{StreamExt, stream};

use crate::names::quoted;

/// File operations that are sent before the first one is answered.
pub const IN_FLIGHT: usize = 32;

/// What to print, or what to complain of.
pub type Done = Result<String, String>;

/// For `map_err`: `cannot remove 'a': Is a directory`.
pub fn cannot(what: &str, path: &str) -> impl Fn(FileError) -> String {
    move |error| format!("{what} {}: {error}", quoted(path))
}

pub fn required(operands: &[String]) -> Result<&[String], Failure> {
    if operands.is_empty() { Err("missing operand".into()) } else { Ok(operands) }
}

/// Gives the exit status for `done`.
pub async fn tell(process: &Process, done: Done) -> Outcome {
    match done {
        Ok(text) => process.out.print(&text).await.map(|()| 0),
        Err(message) if message.is_empty() => Ok(1),
        Err(message) => {
            process.warn(&message).await;
            Ok(1)
        }
    }
}

/// Runs up to `at_once` jobs at a time, and reports them in order.
pub async fn each(process: &Process, at_once: usize, jobs: impl Iterator<Item: Future<Output = Done>>) -> Outcome {
    let (mut results, mut status) = (stream::iter(jobs).buffered(at_once), 0);
    while let Some(done) = results.next().await {
        status |= tell(process, done).await?;
    }
    Ok(status)
}

/// Asks on stderr. The end of stdin is a no.
pub async fn confirms(process: &Process, question: &str) -> bool {
    process.print_error(&format!("{}: {question}? ", process.name)).await;
    matches!(process.stdin().line(b'\n').await, Ok(Some([b'y' | b'Y', ..])))
}

pub fn line_if(is_verbose: bool, line: String) -> String {
    if is_verbose { line + "\n" } else { String::new() }
}
