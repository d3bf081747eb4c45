//! `expand` and `unexpand`.

use deskhand_shell_kit::{Failure, Options, Outcome, Process};

use crate::input::filter_lines;
use crate::words::{MAX_WIDTH, pad, quoted};

const BACKSPACE: u8 = 8;

struct Stops {
    listed: Vec<usize>,
    /// After those, a stop comes at each step from a first column.
    repeated: Option<(usize, usize)>,
}

impl Stops {
    fn parse(options: &Options) -> Result<Self, Failure> {
        let (mut listed, mut repeated) = (Vec::new(), None);
        let items = options.values("t").chain(options.values("#")).flat_map(|list| list.split([',', ' ']));
        for item in items.filter(|item| !item.is_empty()) {
            let last = listed.last().copied().unwrap_or(0);
            match item.trim_start_matches(['/', '+']).parse() {
                Err(_) => return Err(format!("tab size contains invalid character(s): {}", quoted(item)).into()),
                Ok(0) => return Err("tab size cannot be 0".into()),
                Ok(size) if size > MAX_WIDTH => return Err(format!("tab stop is too large {}", quoted(item)).into()),
                Ok(step) if item.starts_with('/') => repeated = Some((0, step)),
                Ok(step) if item.starts_with('+') => repeated = Some((last, step)),
                Ok(stop) if stop <= last => return Err("tab sizes must be ascending".into()),
                Ok(stop) => listed.push(stop),
            }
        }
        if repeated.is_none() && listed.len() < 2 {
            repeated = Some((0, listed.pop().unwrap_or(8)));
        }
        Ok(Self { listed, repeated })
    }

    fn after(&self, column: usize) -> Option<usize> {
        let listed = self.listed.iter().copied().find(|stop| *stop > column);
        listed.or_else(|| self.repeated.map(|(first, step)| column + step - (column - first) % step))
    }
}

pub async fn expand(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... [FILE]...", "i|initial t|tabs= #").await?;
    let (stops, only_leading) = (Stops::parse(&options)?, options.has("i"));
    filter_lines(process, &options.operands, b'\n', |line, out| {
        let mut column = 0;
        for (at, byte) in line.iter().enumerate() {
            if *byte == b'\t' {
                let stop = stops.after(column).unwrap_or(column + 1);
                pad(out, stop - std::mem::replace(&mut column, stop));
            } else if only_leading && *byte != b' ' {
                return out.extend_from_slice(&line[at..]);
            } else {
                column = if *byte == BACKSPACE { column.saturating_sub(1) } else { column + 1 };
                out.push(*byte);
            }
        }
    })
    .await
}

pub async fn unexpand(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... [FILE]...", "a|all first-only t|tabs= #").await?;
    let stops = Stops::parse(&options)?;
    let only_leading = options.has("first-only") || options.last_of(&["a", "t"]).is_none();
    filter_lines(process, &options.operands, b'\n', |line, out| {
        // `spaces` are held back, as they may become a tab. One alone before a stop stays a space.
        let (mut column, mut spaces, mut at) = (0, 0, 0);
        let is_blank = |at: usize| matches!(line.get(at), Some(b' ' | b'\t'));
        while let Some(byte) = line.get(at) {
            match stops.after(column).filter(|_| is_blank(at)) {
                Some(stop) if *byte == b' ' && column + 1 < stop => (column, spaces) = (column + 1, spaces + 1),
                Some(stop) => {
                    let goes_on = is_blank(at + 1) && stops.after(stop).is_some();
                    out.push(if at > 0 && !is_blank(at - 1) && !goes_on { *byte } else { b'\t' });
                    (column, spaces) = (stop, 0);
                }
                None if only_leading || is_blank(at) => break,
                None => {
                    pad(out, std::mem::take(&mut spaces));
                    column = if *byte == BACKSPACE { column.saturating_sub(1) } else { column + 1 };
                    out.push(*byte);
                }
            }
            at += 1;
        }
        pad(out, spaces);
        out.extend_from_slice(&line[at..]);
    })
    .await
}
