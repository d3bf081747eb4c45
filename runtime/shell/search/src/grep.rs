//! `grep`, `egrep` and `fgrep`.

mod files;
mod printer;
mod settings;

use std::cell::Cell;

use deskhand_shell_kit::{Failure, FileError, FileErrorKind, Outcome, Process, Reader, Stream};
use futures::StreamExt;
use memchr::memchr;

use crate::select::{Selector, nuls_as_newlines};
use printer::Printer;
use settings::{Binary, Report, Settings};

const USAGE: &str = "[OPTION]... PATTERNS [FILE]...\nAs GNU grep. -r goes through directories in sorted order.";
const SPEC: &str = "E|extended-regexp F|fixed-strings G|basic-regexp P|perl-regexp e|regexp= f|file= i|y|ignore-case \
    no-ignore-case w|word-regexp x|line-regexp z|null-data s|no-messages v|invert-match m|max-count= b|byte-offset \
    n|line-number line-buffered H|with-filename h|no-filename label= o|only-matching q|quiet|silent binary-files= \
    a|text I d|directories= D|devices= r|R|recursive|dereference-recursive include= exclude= exclude-from= \
    exclude-dir= L|files-without-match l|files-with-matches c|count T|initial-tab Z|null B|before-context= \
    A|after-context= C|context= # group-separator= no-group-separator color|colour=? U|binary";

pub async fn run(process: &Process) -> Outcome {
    if process.args == ["--version"] || process.args == ["-V"] {
        return process.out.print("grep (Deskhand), as GNU grep 3.8\n").await.map(|()| 0);
    }
    let mut options = process.options(USAGE, SPEC).await?;
    let settings = Settings::read(process, &mut options).await?;
    if settings.selection.max_count == 0 && settings.report != Report::FilesWithout {
        return Ok(1);
    }
    let has_failed = Cell::new(false);
    let complain = async |path: &str, error: FileError| {
        has_failed.set(true);
        if !options.has("s") {
            process.warn(&format!("{path}: {error}")).await;
        }
    };
    let filter = files::Filter::read(process, &options).await?;
    let (paths, is_many) = files::paths(process, &options.operands, &filter, &complain).await;
    let mut printer = Printer::new(process, &options, &settings, is_many);
    let output = process.out.stream().device().path().filter(|_| settings.report == Report::Lines);
    let mut inputs =
        process.open_each_text(paths, |_| settings.binary == Binary::Skipped && settings.selection.end != 0);
    let mut has_matched = false;
    while let Some((path, opened)) = inputs.next().await {
        let name = if path == "-" { options.value("label").unwrap_or("(standard input)") } else { &path };
        let mut reader = match opened {
            Ok(_) if output.is_some_and(|output| output == process.absolute(&path)) => {
                complain(name, FileError::new(FileErrorKind::Other, "input file is also the output")).await;
                continue;
            }
            Ok(stream) => Reader::new(stream),
            Err(error) if error.kind == FileErrorKind::IsDir && filter.skips_directories => continue,
            Err(error) if error.kind == FileErrorKind::IsDir => {
                complain(name, error).await;
                Reader::new(Stream::null())
            }
            Err(error) => {
                complain(name, error).await;
                continue;
            }
        };
        if path == "-" || path.starts_with("/dev/") {
            reader = reader.sending(&process.out);
        }
        has_matched |= search(process, &settings, &mut printer, name, reader).await?;
        if has_matched && settings.report == Report::Nothing {
            return Ok(0);
        }
    }
    Ok(if has_failed.get() { 2 } else { i32::from(!has_matched) })
}

async fn search(
    process: &Process,
    settings: &Settings,
    printer: &mut Printer<'_>,
    name: &str,
    mut reader: Reader,
) -> Result<bool, Failure> {
    let Settings { selection, report, binary, .. } = *settings;
    let mut selector = Selector::new(selection);
    let mut selected_as_text = None;
    printer.start_file(name, &mut reader).await?;
    while !selector.is_done()
        && let Some(mut block) = reader.lines(selection.end).await?
    {
        if binary != Binary::Text && selection.end != 0 && selected_as_text.is_none() && memchr(0, block).is_some() {
            if binary == Binary::Skipped {
                selector.selected = 0;
                break;
            }
            selected_as_text = Some(selector.selected);
            if report == Report::Lines {
                selector.stop_at_next();
            }
        }
        let as_lines = selected_as_text.map(|_| nuls_as_newlines(block));
        block = as_lines.as_deref().unwrap_or(block);
        let prints = report == Report::Lines && selected_as_text.is_none();
        let block_end = selector.offset + block.len() as u64;
        selector.feed(block, |at| settings.find_line(block, at), &mut |line| {
            if prints { printer.line(&line) } else { Ok(()) }
        })?;
        // What follows the last match of `-m` is left for the next command.
        reader.unread((block_end - selector.offset) as usize);
        process.out.send_if_full().await?;
        process.machine.breathe().await;
    }
    let has_hidden_match = selected_as_text.is_some_and(|before| selector.selected > before) || printer.has_withheld;
    if report == Report::Lines && binary == Binary::Mentioned && has_hidden_match {
        process.warn(&format!("{name}: binary file matches")).await;
    }
    printer.end_file(selector.selected);
    Ok(selector.selected > 0)
}
