//! `tac` and `rev`.

use deskhand_shell_kit::{FileErrorKind, Outcome, Process, text};
use memchr::memmem;

use crate::input::{Inputs, filter_lines, without_end};
use crate::words::basic_regex;

pub async fn tac(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... [FILE]...", "b|before r|regex s|separator=").await?;
    let separator = options.value("s").map_or("\n", |given| if given.is_empty() { "\0" } else { given });
    let regex = options.has("r").then(|| basic_regex(separator)).transpose()?;
    let (separator, comes_before) = (text::encode(separator), options.has("b"));
    let mut inputs = Inputs::new(process, &options.operands);
    let describe = |path: &str, error: &deskhand_shell_kit::FileError| match error.kind {
        FileErrorKind::IsDir => format!("{path}: read error: {error}"),
        _ => format!("failed to open '{path}' for reading: {error}"),
    };
    while let Some((_, reader)) = inputs.next_or(describe).await {
        let bytes = reader.all().await?;
        let separators: Box<dyn Iterator<Item = _>> = match &regex {
            None => Box::new(memmem::rfind_iter(&bytes, &separator).map(|at| at..at + separator.len())),
            Some(regex) => {
                let mut scan = regex.scan(&bytes);
                let found = std::iter::from_fn(|| scan.advance(None).transpose());
                Box::new(found.collect::<Result<Vec<_>, _>>()?.into_iter().rev())
            }
        };
        let mut end = bytes.len();
        for start in separators.map(|found| if comes_before { found.start } else { found.end }).chain([0]) {
            process.out.write(&bytes[start..std::mem::replace(&mut end, start)]).await?;
        }
    }
    Ok(inputs.status)
}

pub async fn rev(process: &Process) -> Outcome {
    let options = process.options("[FILE]...", "0|zero").await?;
    let end = if options.has("0") { 0 } else { b'\n' };
    filter_lines(process, &options.operands, end, |line, out| {
        let content = without_end(line, end);
        if content.is_ascii() {
            out.extend(content.iter().rev());
        } else {
            out.extend_from_slice(&text::encode(&text::decode(content).chars().rev().collect::<String>()));
        }
        out.extend_from_slice(&line[content.len()..]);
    })
    .await
}
