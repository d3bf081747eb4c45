//! `base64`, `base32` and `basenc`.

use deskhand_shell_kit::{Options, Outcome, Process, Reader};

use crate::input::{at_most, open, operand};
use crate::words::number;

const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const NAMED: [(&str, &[u8]); 6] = [
    ("base64", BASE64),
    ("base64url", b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"),
    ("base32", b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"),
    ("base32hex", b"0123456789ABCDEFGHIJKLMNOPQRSTUV"),
    ("base16", b"0123456789ABCDEF"),
    ("base2msbf", b"01"),
];
/// A whole number of groups in every base.
const BLOCK_BYTES: usize = 15 << 12;

pub async fn run(process: &Process) -> Outcome {
    let spec = match process.name {
        "basenc" => "d|decode i|ignore-garbage w|wrap= base64 base64url base32 base32hex base16 base2msbf",
        _ => "d|decode i|ignore-garbage w|wrap=",
    };
    let options = process.options("[OPTION]... [FILE]", spec).await?;
    at_most(&options, 1)?;
    let is_chosen = |name: &str| name == process.name || options.given.iter().any(|(given, _)| *given == name);
    let (_, alphabet) = NAMED.into_iter().find(|(name, _)| is_chosen(name)).ok_or("missing encoding type")?;
    let input = open(process, operand(&options, 0)).await?;
    if options.has("d") {
        decode(process, input, alphabet, options.has("i")).await
    } else {
        encode(process, input, alphabet, &options).await
    }
}

/// The bits in a symbol, and the symbols in a group of whole bytes.
fn shape(alphabet: &[u8]) -> (usize, usize) {
    let bits = alphabet.len().ilog2() as usize;
    (bits, 8 >> bits.trailing_zeros())
}

pub fn base64(bytes: &[u8]) -> Vec<u8> {
    symbols(bytes, BASE64)
}

fn symbols(bytes: &[u8], alphabet: &[u8]) -> Vec<u8> {
    let (bits, group) = shape(alphabet);
    let (mut out, mut held, mut held_bits) = (Vec::with_capacity(bytes.len() * 8 / bits + group), 0usize, 0);
    for byte in bytes {
        (held, held_bits) = (held << 8 | usize::from(*byte), held_bits + 8);
        while held_bits >= bits {
            held_bits -= bits;
            out.push(alphabet[held >> held_bits & (alphabet.len() - 1)]);
        }
    }
    out.extend((held_bits > 0).then(|| alphabet[held << (bits - held_bits) & (alphabet.len() - 1)]));
    out.resize(out.len().next_multiple_of(group), b'=');
    out
}

async fn encode(process: &Process, mut input: Reader, alphabet: &[u8], options: &Options) -> Outcome {
    let width = Some(number(options, "w", "wrap size")?.unwrap_or(76)).filter(|width| *width > 0);
    let mut column = 0;
    while let Some(block) = input.bytes(BLOCK_BYTES).await? {
        let symbols = symbols(block, alphabet);
        let mut rest = &symbols[..];
        while let Some((line, after)) = width.and_then(|width: usize| rest.split_at_checked(width - column)) {
            process.out.buffer().extend_from_slice(line);
            process.out.buffer().push(b'\n');
            (rest, column) = (after, 0);
        }
        column += width.map_or(0, |_| rest.len());
        process.out.write(rest).await?;
    }
    process.out.write(if column > 0 { b"\n" } else { b"" }).await?;
    Ok(0)
}

async fn decode(process: &Process, mut input: Reader, alphabet: &[u8], ignores_garbage: bool) -> Outcome {
    let (bits, group) = shape(alphabet);
    let values: [_; 256] = std::array::from_fn(|byte| alphabet.iter().position(|symbol| usize::from(*symbol) == byte));
    let (mut held, mut held_bits, mut place, mut is_padding) = (0usize, 0, 0, false);
    while let Some(chunk) = input.chunk().await? {
        {
            let mut out = process.out.buffer();
            for &byte in chunk {
                match values[usize::from(byte)] {
                    Some(value) if !is_padding => (held, held_bits) = (held << bits | value, held_bits + bits),
                    None if byte == b'=' && place > 1 && held_bits < bits => (is_padding, held_bits) = (true, 0),
                    None if byte == b'\n' || ignores_garbage && byte != b'=' => continue,
                    _ => return Err("invalid input".into()),
                }
                if held_bits >= 8 {
                    held_bits -= 8;
                    out.push((held >> held_bits) as u8);
                }
                place = (place + 1) & (group - 1);
                is_padding &= place > 0;
            }
        }
        process.out.send_if_full().await?;
    }
    if place == 0 { Ok(0) } else { Err("invalid input".into()) }
}
