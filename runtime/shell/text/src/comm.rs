//! `comm`.

use std::cmp::Ordering;

use deskhand_shell_kit::{Failure, Outcome, Process, Reader, text};

use crate::input::{line_end, open, two_operands, without_end};

pub async fn run(process: &Process) -> Outcome {
    let spec = "1 2 3 check-order nocheck-order output-delimiter= total z|zero-terminated";
    let options = process.options("[OPTION]... FILE1 FILE2", spec).await?;
    let end = line_end(&options);
    let delimiter = options.value("output-delimiter").map_or("\t", |given| if given.is_empty() { "\0" } else { given });
    let is_shown = ["1", "2", "3"].map(|column| !options.has(column));
    let indents = [0, 1, 2]
        .map(|column| text::encode(delimiter).repeat(is_shown[..column].iter().filter(|shown| **shown).count()));
    let checking = options.last_of(&["check-order", "nocheck-order"]);
    let mut sides = Vec::new();
    for path in two_operands(&options)? {
        let mut side = Side { reader: open(process, path).await?, line: Vec::new(), is_over: false, is_behind: false };
        side.advance(end).await?;
        sides.push(side);
    }
    let (mut totals, mut is_unsorted) = ([0u64; 3], [false; 2]);
    loop {
        let column = match (sides[0].is_over, sides[1].is_over, sides[0].line.cmp(&sides[1].line)) {
            (true, true, _) => break,
            (false, true, _) | (false, false, Ordering::Less) => 0,
            (true, false, _) | (false, false, Ordering::Greater) => 1,
            (false, false, Ordering::Equal) => 2,
        };
        totals[column] += 1;
        if is_shown[column] {
            process.out.buffer().extend_from_slice(&indents[column]);
            process.out.buffer().extend_from_slice(&sides[column % 2].line);
            process.out.write(&[end]).await?;
        }
        for index in (0..2).filter(|index| column == 2 || column == *index) {
            sides[index].advance(end).await?;
            let checks = checking.map_or(totals[0] + totals[1] > 0, |option| option == "check-order");
            if checks && sides[index].is_behind && !std::mem::replace(&mut is_unsorted[index], true) {
                process.warn(&format!("file {} is not in sorted order", index + 1)).await;
                if checking.is_some() {
                    return Ok(1);
                }
            }
        }
    }
    if options.has("total") {
        let counts = totals.map(|count| count.to_string()).join(delimiter);
        process.out.print(&format!("{counts}{delimiter}total{}", char::from(end))).await?;
    }
    if is_unsorted.contains(&true) { Err("input is not in sorted order".into()) } else { Ok(0) }
}

struct Side {
    reader: Reader,
    line: Vec<u8>,
    is_over: bool,
    /// Whether the last line that was read sorts before the one above it.
    is_behind: bool,
}

impl Side {
    async fn advance(&mut self, end: u8) -> Result<(), Failure> {
        match self.reader.line(end).await?.map(|line| without_end(line, end)) {
            Some(line) => {
                self.is_behind = line < &self.line[..];
                line.clone_into(&mut self.line);
            }
            None => self.is_over = true,
        }
        Ok(())
    }
}
