//! `shuf`.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};

use deskhand_shell_kit::{Failure, MAX_HELD_BYTES, Options, Outcome, Process, Writer, text};
use fastrand::Rng;

use crate::input::{at_most, line_end, lines, open, operand};
use crate::words::{about, number, put_number, quoted};

const USAGE: &str = "[OPTION]... [FILE]\n--random-source repeats an order, but not the one that GNU's would give.";
const SPEC: &str = "e|echo i|input-range= n|head-count= o|output= random-source= r|repeat z|zero-terminated";
const SEED_BYTES: usize = 1 << 10;
const MAX_SHUFFLED: u64 = MAX_HELD_BYTES as u64 / 32;

/// Seeded by the start of the file of `--random-source`, if there is one.
pub async fn generator(process: &Process, options: &Options) -> Result<Rng, Failure> {
    let Some(path) = options.value("random-source") else { return Ok(process.machine.random().fork()) };
    let mut hasher = DefaultHasher::new();
    hasher.write(open(process, path).await?.bytes(SEED_BYTES).await?.unwrap_or_default());
    Ok(Rng::with_seed(hasher.finish()))
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options(USAGE, SPEC).await?;
    let (end, repeats) = (line_end(&options), options.has("r"));
    let range = options.value("i").map(parse_range).transpose()?;
    let mut bytes = Vec::new();
    match (options.has("e"), range) {
        (true, Some(_)) => return Err("cannot combine -e and -i options".into()),
        (true, None) => options.operands.iter().for_each(|word| bytes.extend(text::encode(word).iter().chain(&[0]))),
        (false, Some(_)) => at_most(&options, 0)?,
        (false, None) => {
            at_most(&options, 1)?;
            bytes = open(process, operand(&options, 0)).await?.all().await?;
        }
    }
    let items: Vec<_> = lines(&bytes, if options.has("e") { 0 } else { end }).collect();
    let (first, total) = range.unwrap_or((0, items.len() as u64));
    let count = number(&options, "n", "line count")?.unwrap_or(u64::MAX).min(if repeats { u64::MAX } else { total });
    if total == 0 && count > 0 {
        return Err("no lines to repeat".into());
    }
    if !repeats && count > MAX_SHUFFLED {
        return Err(Failure::too_large("the list to shuffle"));
    }
    let mut random = generator(process, &options).await?;
    let out = match options.value("o") {
        Some(path) => Writer::new(process.create(path, false).await.map_err(|error| about(path, &error))?),
        None => process.out.clone(),
    };
    // A Fisher-Yates shuffle that records only what it has moved, so that a few can be drawn from a vast range.
    let mut moved = HashMap::new();
    for place in 0..count {
        let mut chosen = random.u64(if repeats { 0 } else { place }..total);
        if !repeats {
            let displaced = moved.remove(&place).unwrap_or(place);
            chosen = if chosen == place { displaced } else { moved.insert(chosen, displaced).unwrap_or(chosen) };
        }
        match range {
            Some(_) => put_number(&mut out.buffer(), first + chosen, 0),
            None => out.buffer().extend_from_slice(items[chosen as usize]),
        }
        out.write(&[end]).await?;
        process.machine.breathe().await;
    }
    out.finish().await?;
    Ok(0)
}

/// The first number, and how many there are.
fn parse_range(text: &str) -> Result<(u64, u64), String> {
    let parse = |(first, last): (&str, &str)| {
        let first = first.parse().ok()?;
        Some((first, last.parse::<u64>().ok()?.checked_add(1)?.checked_sub(first)?))
    };
    text.split_once('-').and_then(parse).ok_or(format!("invalid input range: {}", quoted(text)))
}
