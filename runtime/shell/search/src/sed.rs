//! `sed`.

mod editor;
mod input;
mod lexer;
mod output;
mod parser;
mod program;
mod replacement;

use deskhand_shell_kit::{Failure, MAX_HELD_BYTES, Options, Outcome, Process, text};
use deskhand_shell_patterns::{Dialect, Syntax};

use editor::Editor;

const USAGE: &str = "[OPTION]... {SCRIPT | -e SCRIPT... | -f FILE} [FILE]...\nAs GNU sed, without --debug and --posix.";
const SPEC: &str = "n|quiet|silent e|expression= f|file= E|r|regexp-extended i|in-place=? l|line-length= s|separate \
    z|null-data|zero-terminated u|unbuffered b|binary sandbox follow-symlinks";

/// Half of what others may hold, since there are two spaces and each may double in one step.
const MAX_SPACE_BYTES: usize = MAX_HELD_BYTES / 2;

/// One `-e` or `-f`.
struct Piece {
    file: Option<String>,
    script: Vec<u8>,
}

pub async fn run(process: &Process) -> Outcome {
    // Scripts look for "GNU" here to choose between `-i` and BSD's `-i ''`.
    if process.args == ["--version"] {
        return process.out.print("sed (Deskhand), as GNU sed 4.9\n").await.map(|()| 0);
    }
    let mut options = process.options(USAGE, SPEC).await?;
    let pieces = pieces(process, &mut options).await?;
    let script = pieces.iter().map(|piece| &piece.script[..]).collect::<Vec<_>>().join(&b'\n');
    let syntax = if options.has("E") { Syntax::Extended } else { Syntax::Basic };
    let dialect = Dialect { is_strict: true, ..syntax.into() }.in_locale_of(process);
    let program = match parser::parse(&script, dialect, &options) {
        Ok(program) => program,
        Err(ScriptError { message, read: None }) => return Err(give_up(process, message).await),
        Err(ScriptError { message, read: Some(read) }) => {
            return Err(format!("{}: {message}", place(&pieces, read)).into());
        }
    };
    if options.has("i") && options.operands.is_empty() {
        return Err(give_up(process, "no input files".into()).await);
    }
    let is_quiet = options.has("n") || script.starts_with(b"#n\n") || script == b"#n";
    Editor::new(process, &options, &program, is_quiet).await?.run().await
}

async fn pieces(process: &Process, options: &mut Options) -> Result<Vec<Piece>, Failure> {
    let mut pieces = Vec::new();
    for (name, value) in &options.given {
        match (*name, value) {
            ("e", Some(script)) => pieces.push(Piece { file: None, script: text::encode(script).into() }),
            ("f", Some(path)) => {
                let script = match process.input(path).await {
                    Ok(reader) => reader.all().await?,
                    Err(error) => return Err(give_up(process, format!("couldn't open file {path}: {error}")).await),
                };
                pieces.push(Piece { file: Some(path.clone()), script });
            }
            _ => {}
        }
    }
    if pieces.is_empty() {
        if options.operands.is_empty() {
            process.print_error(&format!("Usage: sed {USAGE}\n")).await;
            return Err(Failure::Status(1));
        }
        pieces.push(Piece { file: None, script: text::encode(&options.operands.remove(0)).into() });
    }
    Ok(pieces)
}

/// A fault in the script, and how much had been read when it showed.
struct ScriptError {
    message: String,
    read: Option<usize>,
}

/// Names the place in the script that is `read` bytes in.
fn place(pieces: &[Piece], mut read: usize) -> String {
    let mut expressions = 0;
    for Piece { file, script } in pieces {
        expressions += usize::from(file.is_none());
        if read <= script.len() + 1 {
            let read = &script[..read.min(script.len())];
            let line = 1 + read.iter().rev().skip(1).filter(|byte| **byte == b'\n').count();
            return match file {
                Some(file) => format!("file {file} line {line}"),
                None => format!("-e expression #{expressions}, char {}", read.len()),
            };
        }
        read -= script.len() + 1;
    }
    "the end of the script".into()
}

fn check_size(space: &[u8]) -> Result<(), Failure> {
    if space.len() <= MAX_SPACE_BYTES {
        return Ok(());
    }
    let limit = MAX_SPACE_BYTES >> 20;
    Err(format!("the pattern or hold space is over the limit of {limit} MB. Look for a loop that never ends").into())
}

/// Reports one of the failures for which sed has status 4.
async fn give_up(process: &Process, message: String) -> Failure {
    process.warn(&message).await;
    Failure::Status(4)
}
