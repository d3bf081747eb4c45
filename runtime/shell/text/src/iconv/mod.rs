//! `iconv`.

pub mod charset;

use deskhand_shell_kit::{Failure, Outcome, Process};
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::input::Inputs;
use charset::{Charset, Decoded, NAMES};

/// Look-alikes that decomposing a character does not give. Each entry is the characters, a space, and their spelling.
const SPELLINGS: [&str; 43] = [
    "‘’‛′ʼ´ '",
    "“”‟ \"",
    "‚ ,",
    "„ ,,",
    "‐‑‒–−\u{ad} -",
    "—― --",
    "« <<",
    "» >>",
    "‹ <",
    "› >",
    "•◦ o",
    "· .",
    "× x",
    "÷⁄ /",
    "€ EUR",
    "£ GBP",
    "¥ JPY",
    "¢ c",
    "₹ INR",
    "© (C)",
    "® (R)",
    "™ (TM)",
    "ß ss",
    "æ ae",
    "Æ AE",
    "œ oe",
    "Œ OE",
    "ø o",
    "Ø O",
    "đð d",
    "ĐÐ D",
    "ł l",
    "Ł L",
    "þ th",
    "Þ TH",
    "ı i",
    "µμ u",
    "→ ->",
    "← <-",
    "≤ <=",
    "≥ >=",
    "± +/-",
    "\u{200b}\u{2060}\u{feff} ",
];

pub async fn run(process: &Process) -> Outcome {
    let options =
        process.options("[OPTION]... [FILE]...", "f|from-code= t|to-code= l|list c o|output= s|silent").await?;
    if options.has("l") {
        process.out.print(&NAMES.split_whitespace().flat_map(|name| [name, "//\n"]).collect::<String>()).await?;
        return Ok(0);
    }
    let charset = |option, direction| {
        let name = options.value(option).unwrap_or_default();
        let unknown =
            format!("conversion {direction} `{name}' is not supported\nTry `iconv -l' for the encodings that are.");
        Charset::named(name.split('/').next().unwrap_or_default()).ok_or(Failure::Said(unknown))
    };
    let (from, mut to) = (charset("f", "from")?, charset("t", "to")?);
    let suffixes = options.value("t").unwrap_or_default().to_ascii_uppercase();
    let (spells, ignores) = (suffixes.contains("TRANSLIT"), suffixes.contains("IGNORE"));
    let skips = ignores || options.has("c");
    let (mut inputs, mut out, mut outcome) = (Inputs::new(process, &options.operands), Vec::new(), Ok(()));
    let illegal = |at: usize| format!("illegal input sequence at position {at}");
    while outcome.is_ok()
        && let Some((_, reader)) =
            inputs.next_or(|path, error| format!("cannot open input file `{path}': {error}")).await
    {
        let (bytes, mut has_skipped) = (reader.all().await?, false);
        outcome = from.decode(&bytes, |decoded, at| {
            let mut put = |c| to.encode(c, &mut out) || spells && spelling(c).chars().all(|c| to.encode(c, &mut out));
            let is_whole = match decoded {
                Decoded::Character(c, _) => put(c),
                Decoded::Text(text, _) if skips => text.chars().filter(|c| !put(*c)).count() == 0,
                Decoded::Text(text, _) => text.chars().all(put),
                Decoded::Illegal(_) => false,
                Decoded::Incomplete => return Err("incomplete character or shift sequence at end of buffer".into()),
            };
            has_skipped |= !is_whole;
            if is_whole || skips { Ok(()) } else { Err(illegal(at)) }
        });
        if outcome.is_ok() && has_skipped && !options.has("c") {
            outcome = Err(illegal(bytes.len()));
        }
    }
    to.finish(&mut out);
    match options.value("o").filter(|path| *path != "-") {
        None => process.out.write(&out).await?,
        // Converting a file onto itself must not lose the part after a failure.
        Some(path)
            if outcome.is_err()
                && options.operands.iter().any(|input| process.absolute(input) == process.absolute(path)) => {}
        Some(_) if inputs.status != 0 && out.is_empty() => {}
        Some(path) => process.write(path, out).await.map_err(Failure::about(path))?,
    }
    outcome.map(|()| inputs.status).map_err(Failure::Said)
}

fn spelling(c: char) -> String {
    let listed = |c: char| {
        SPELLINGS.iter().filter_map(|entry| entry.split_once(' ')).find(|(from, _)| from.contains(c)).map(|(_, to)| to)
    };
    if let Some(spelling) = listed(c) {
        return spelling.into();
    }
    let mut parts = String::new();
    decompose_compatible(c, |part| match listed(part) {
        Some(spelling) => parts.push_str(spelling),
        None => parts.extend((!is_combining_mark(part)).then_some(part)),
    });
    match parts.is_ascii() {
        true if parts.contains('/') && c.is_numeric() => format!(" {parts} "),
        true => parts,
        false => "?".into(),
    }
}
