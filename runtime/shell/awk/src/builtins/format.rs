//! `printf` and `sprintf`.

use deskhand_shell_formats::printf::{Spec, SpecError, Star};

use crate::data::memory;
use crate::data::number::push_by_spec;
use crate::data::text::{Text, character_length};
use crate::data::value::Value;
use crate::vm::{Flow, Settings};

/// The first argument is the format. Nothing is added if it fails.
pub fn format(out: &mut Vec<u8>, arguments: &[Value], settings: &Settings) -> Flow {
    let Some((format, values)) = arguments.split_first() else { return Err("printf: no arguments".into()) };
    let start = out.len();
    fill(out, &format.text(&settings.convert), values, settings).inspect_err(|_| out.truncate(start))
}

fn fill(out: &mut Vec<u8>, format: &Text, values: &[Value], settings: &Settings) -> Flow {
    let mut in_turn = values.iter();
    let mut take = |from: Star| {
        let value = if let Star::At(position) = from { values.get(position - 1) } else { in_turn.next() };
        value.ok_or_else(|| format!("not enough arguments to satisfy format string\n\t`{format}'"))
    };
    let mut rest = &format[..];
    while let Some(at) = rest.iter().position(|byte| *byte == b'%') {
        out.extend_from_slice(&rest[..at]);
        let (mut spec, length) = match Spec::parse(&rest[at + 1..]) {
            Ok(parsed) => parsed,
            Err(SpecError::Unfinished) => {
                rest = &rest[at..];
                break;
            }
            Err(error) => return Err(error.to_string().into()),
        };
        let written;
        (written, rest) = rest[at..].split_at(length + 1);
        if let Some(from) = spec.width_star {
            spec.set_width(take(from)?.number() as i64).map_err(|error| error.to_string())?;
        }
        if let Some(from) = spec.precision_star {
            spec.set_precision(take(from)?.number() as i64).map_err(|error| error.to_string())?;
        }
        let from = spec.position.map_or(Star::Next, Star::At);
        match spec.conversion {
            b'%' => out.push(b'%'),
            b's' if settings.is_bytes => spec.bytes(out, &take(from)?.text(&settings.convert)),
            b's' => spec.characters(out, &take(from)?.text(&settings.convert)),
            b'c' => Spec { precision: None, ..spec }.bytes(out, &character(take(from)?, settings)),
            b'd' | b'i' | b'o' | b'u' | b'x' | b'X' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'a' | b'A' => {
                push_by_spec(out, &spec, take(from)?.number());
            }
            _ => out.extend_from_slice(written),
        }
        memory::check(out.len())?;
    }
    out.extend_from_slice(rest);
    Ok(())
}

fn character(value: &Value, settings: &Settings) -> Text {
    let Some(code) = value.numeric().map(|code| code as i64 as u32) else {
        let text = value.text(&settings.convert);
        return Text::new(text.get(..if settings.is_bytes { 1 } else { character_length(&text) }).unwrap_or(&[0]));
    };
    match char::from_u32(code).filter(|_| !settings.is_bytes) {
        Some(c) => Text::new(c.encode_utf8(&mut [0; 4]).as_bytes()),
        None => Text::new(&[code as u8]),
    }
}
