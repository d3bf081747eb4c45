//! `tr`. As in GNU's, the sets are of bytes.

use deskhand_shell_kit::{Outcome, Process, text};

use crate::input::at_most;
use crate::words::{MAX_WIDTH, quoted};

pub async fn run(process: &Process) -> Outcome {
    let spec = "+ c|C|complement d|delete s|squeeze-repeats t|truncate-set1";
    let options = process.options("[OPTION]... STRING1 [STRING2]", spec).await?;
    let (deletes, squeezes) = (options.has("d"), options.has("s"));
    at_most(&options, if deletes && !squeezes { 1 } else { 2 })?;
    match &options.operands[..] {
        [] => return Err("missing operand".into()),
        [only] if deletes == squeezes => {
            let when = if deletes { "both deleting and squeezing repeats" } else { "translating" };
            return Err(
                format!("missing operand after {}\nTwo strings must be given when {when}.", quoted(only)).into()
            );
        }
        _ => {}
    }
    let mut first = expand(&text::encode(&options.operands[0]), None)?;
    if options.has("c") {
        first = (0..=u8::MAX).filter(|byte| !first.contains(byte)).collect();
    }
    let second = options.operands.get(1).map(|set| expand(&text::encode(set), Some(first.len()))).transpose()?;
    let mut translated: [u8; 256] = std::array::from_fn(|byte| byte as u8);
    if let Some(second) = second.as_ref().filter(|_| !deletes) {
        if second.is_empty() && !first.is_empty() && !options.has("t") {
            return Err("when not truncating set1, string2 must be non-empty".into());
        }
        let padding = second.last().filter(|_| !options.has("t")).into_iter().cycle();
        first.iter().zip(second.iter().chain(padding)).for_each(|(from, to)| translated[usize::from(*from)] = *to);
    }
    let is_deleted = members(if deletes { &first } else { &[] });
    let is_squeezed = members(if squeezes { second.as_ref().unwrap_or(&first) } else { &[] });
    let (mut input, mut previous) = (process.stdin(), None);
    while let Some(chunk) = input.chunk().await? {
        if deletes || squeezes {
            let kept = chunk.iter().map(|byte| usize::from(*byte)).filter(|byte| !is_deleted[*byte]);
            let is_new = |byte: &u8| previous.replace(*byte) != Some(*byte) || !is_squeezed[usize::from(*byte)];
            process.out.buffer().extend(kept.map(|byte| translated[byte]).filter(is_new));
        } else {
            process.out.buffer().extend(chunk.iter().map(|byte| translated[usize::from(*byte)]));
        }
        process.out.send_if_full().await?;
    }
    Ok(0)
}

fn members(set: &[u8]) -> [bool; 256] {
    std::array::from_fn(|byte| set.contains(&(byte as u8)))
}

/// The bytes of a set in order. `[c*]` pads it to `full_length`, which only the second set has.
fn expand(set: &[u8], full_length: Option<usize>) -> Result<Vec<u8>, String> {
    let (bytes, is_escaped) = unescape(set);
    let is = |at: usize, byte: u8| bytes.get(at) == Some(&byte) && !is_escaped[at];
    let (mut expanded, mut padding, mut at) = (Vec::new(), None, 0);
    while at < bytes.len() {
        if is(at, b'[')
            && let Some(mark) = [b':', b'='].into_iter().find(|mark| is(at + 1, *mark))
            && let Some(close) = (at + 2..bytes.len()).find(|close| is(*close, mark) && is(close + 1, b']'))
        {
            match &bytes[at + 2..close] {
                [byte] if mark == b'=' => expanded.push(*byte),
                name => expanded.extend(class(name)?),
            }
            at = close + 2;
        } else if is(at, b'[')
            && is(at + 2, b'*')
            && let Some(close) = (at + 3..bytes.len()).find(|close| is(*close, b']'))
        {
            let count = text::decode(&bytes[at + 3..close]);
            match usize::from_str_radix(
                if count.is_empty() { "0" } else { &count },
                if count.starts_with('0') { 8 } else { 10 },
            ) {
                Ok(0) => padding = Some((expanded.len(), bytes[at + 1])),
                Ok(count) => expanded.resize(expanded.len() + count.min(MAX_WIDTH), bytes[at + 1]),
                Err(_) => return Err(format!("invalid repeat count {} in [c*n] construct", quoted(&count))),
            }
            at = close + 1;
        } else if is(at + 1, b'-') && at + 2 < bytes.len() {
            if bytes[at] > bytes[at + 2] {
                let range = bytes[at..at + 3].escape_ascii();
                return Err(format!("range-endpoints of '{range}' are in reverse collating sequence order"));
            }
            expanded.extend(bytes[at]..=bytes[at + 2]);
            at += 3;
        } else {
            expanded.push(bytes[at]);
            at += 1;
        }
    }
    if let Some((at, byte)) = padding {
        let missing =
            full_length.ok_or("the [c*] repeat construct may not appear in string1")?.saturating_sub(expanded.len());
        expanded.splice(at..at, std::iter::repeat_n(byte, missing));
    }
    Ok(expanded)
}

fn class(name: &[u8]) -> Result<impl Iterator<Item = u8> + use<>, String> {
    let has: fn(&u8) -> bool = match name {
        b"alnum" => u8::is_ascii_alphanumeric,
        b"alpha" => u8::is_ascii_alphabetic,
        b"blank" => |byte| matches!(byte, b' ' | b'\t'),
        b"cntrl" => u8::is_ascii_control,
        b"digit" => u8::is_ascii_digit,
        b"graph" => u8::is_ascii_graphic,
        b"lower" => u8::is_ascii_lowercase,
        b"print" => |byte| matches!(byte, b' '..=b'~'),
        b"punct" => u8::is_ascii_punctuation,
        b"space" => |byte| matches!(byte, b' ' | b'\t'..=b'\r'),
        b"upper" => u8::is_ascii_uppercase,
        b"xdigit" => u8::is_ascii_hexdigit,
        _ => return Err(format!("invalid character class {}", quoted(&text::decode(name)))),
    };
    Ok((0..=u8::MAX).filter(has))
}

/// The bytes, and which of them were written with a backslash.
fn unescape(mut set: &[u8]) -> (Vec<u8>, Vec<bool>) {
    let next = || {
        let (byte, length) = match set {
            [] => return None,
            [b'\\', first @ b'0'..=b'7', ..] => {
                let most = if *first < b'4' { 3 } else { 2 };
                let digits = set[1..].iter().take(most).take_while(|digit| matches!(digit, b'0'..=b'7'));
                digits.fold((0, 1), |(value, length), digit| (value * 8 + (digit - b'0'), length + 1))
            }
            [b'\\', letter, ..] => {
                (b"abtnvfr".iter().position(|known| known == letter).map_or(*letter, |index| 7 + index as u8), 2)
            }
            [byte, ..] => (*byte, 1),
        };
        set = &set[length..];
        Some((byte, length > 1))
    };
    std::iter::from_fn(next).unzip()
}
