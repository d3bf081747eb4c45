//! `paste`.

use deskhand_shell_kit::{Failure, Outcome, Process, text};

use crate::input::{Inputs, line_end, lines, open, or_stdin, without_end};

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... [FILE]...", "d|delimiters= s|serial z|zero-terminated").await?;
    let (delimiters, end) = (parse_delimiters(options.value("d").unwrap_or("\t"))?, line_end(&options));
    if options.has("s") {
        return serial(process, &options.operands, &delimiters, end).await;
    }
    // Each column names its reader, since every `-` takes its turn at the same one.
    let (paths, mut readers, mut columns) = (or_stdin(&options.operands), Vec::new(), Vec::new());
    for path in &paths {
        match paths[..columns.len()].iter().position(|earlier| earlier == "-" && path == "-") {
            Some(earlier) => columns.push(columns[earlier]),
            None => {
                columns.push(readers.len());
                readers.push(open(process, path).await?);
            }
        }
    }
    let mut row = Vec::new();
    loop {
        let mut has_line = false;
        for (index, column) in columns.iter().enumerate() {
            if let Some(line) = readers[*column].line(end).await? {
                row.extend_from_slice(without_end(line, end));
                has_line = true;
            }
            row.extend(if index + 1 == columns.len() { Some(end) } else { delimiters[index % delimiters.len()] });
        }
        if !has_line {
            return Ok(0);
        }
        process.out.write(&row).await?;
        row.clear();
    }
}

async fn serial(process: &Process, paths: &[String], delimiters: &[Option<u8>], end: u8) -> Outcome {
    let mut inputs = Inputs::new(process, paths);
    while let Some((_, mut reader)) = inputs.next().await {
        let mut before = [None].iter().chain(delimiters.iter().cycle());
        while let Some(block) = reader.lines(end).await? {
            for (line, delimiter) in lines(block, end).zip(&mut before) {
                let mut out = process.out.buffer();
                out.extend(delimiter);
                out.extend_from_slice(line);
            }
            process.out.send_if_full().await?;
        }
        process.out.write(&[end]).await?;
    }
    Ok(inputs.status)
}

fn parse_delimiters(list: &str) -> Result<Vec<Option<u8>>, Failure> {
    let encoded = text::encode(if list.is_empty() { "\\0" } else { list });
    let (mut bytes, mut delimiters) = (encoded.iter().copied(), Vec::new());
    while let Some(byte) = bytes.next() {
        if byte != b'\\' {
            delimiters.push(Some(byte));
            continue;
        }
        let letter = bytes.next().ok_or(format!("delimiter list ends with an unescaped backslash: {list}"))?;
        let control = b"btnvfr".iter().position(|known| *known == letter).map(|index| 8 + index as u8);
        delimiters.push((letter != b'0').then_some(control.unwrap_or(letter)));
    }
    Ok(delimiters)
}
