//! `@csv`, `@base64` and the other formats.

use base64::engine::general_purpose::{GeneralPurpose, GeneralPurposeConfig, STANDARD};
use base64::engine::{DecodePaddingMode, Engine};

use crate::value::{Answer, Value};

const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
    .with_decode_allow_trailing_bits(true)
    .with_decode_padding_mode(DecodePaddingMode::Indifferent);
const DECODER: GeneralPurpose = GeneralPurpose::new(&base64::alphabet::STANDARD, LENIENT);

pub fn format(input: Value, name: &Value) -> Answer {
    let name = name.text().ok_or_else(|| name.refused("is not a valid format"))?;
    match name {
        "text" => return input.into_text(),
        "json" => return input.json(),
        "csv" => return row(&input, name, ",", |text| format!("\"{}\"", text.replace('"', "\"\""))),
        "tsv" => {
            return row(&input, name, "\t", |text| {
                replaced(text, &[('\\', "\\\\"), ('\t', "\\t"), ('\r', "\\r"), ('\n', "\\n")])
            });
        }
        "sh" => {
            return input
                .array()
                .unwrap_or(std::slice::from_ref(&input))
                .iter()
                .map(shell_word)
                .collect::<Answer<Vec<_>>>()
                .map(|words| words.join(" ").into());
        }
        _ => {}
    }
    let input = input.into_text()?;
    let text = input.text().unwrap_or_default();
    Ok(Value::from(match name {
        "html" => replaced(text, &[('<', "&lt;"), ('>', "&gt;"), ('&', "&amp;"), ('\'', "&apos;"), ('"', "&quot;")]),
        "uri" => {
            let is_kept = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.!~*'()".contains(&byte);
            text.bytes()
                .map(|byte| if is_kept(byte) { char::from(byte).into() } else { format!("%{byte:02X}") })
                .collect()
        }
        "base64" => STANDARD.encode(text),
        "base64d" => {
            let bytes = DECODER.decode(text.split('=').next().unwrap_or_default()).map_err(|error| match error {
                base64::DecodeError::InvalidLength(_) => input.refused("trailing base64 byte found"),
                _ => input.refused("is not valid base64 data"),
            })?;
            String::from_utf8_lossy(&bytes).into()
        }
        _ => return Err(format!("{name} is not a valid format").into()),
    }))
}

fn replaced(text: &str, escapes: &[(char, &str)]) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match escapes.iter().find(|(special, _)| *special == c) {
            Some((_, escape)) => out.push_str(escape),
            None => out.push(c),
        }
    }
    out
}

fn row(input: &Value, name: &str, separator: &str, quote: fn(&str) -> String) -> Answer {
    let cells = input.array().ok_or_else(|| input.refused(&format!("cannot be {name}-formatted, only array")))?;
    let cell = |cell: &Value| match cell {
        Value::Null => Ok(String::new()),
        Value::Number(number) if number.is_nan() => Ok(String::new()),
        Value::String(text) => Ok(quote(text)),
        Value::Array(_) | Value::Object(_) => Err(cell.refused("is not valid in a csv row")),
        _ => Ok(cell.to_json()),
    };
    Ok(cells.iter().map(cell).collect::<Answer<Vec<_>>>()?.join(separator).into())
}

fn shell_word(value: &Value) -> Answer<String> {
    match value {
        Value::String(text) => Ok(format!("'{}'", text.replace('\'', "'\\''"))),
        Value::Array(_) | Value::Object(_) => Err(value.refused("can not be escaped for shell")),
        _ => Ok(value.to_json()),
    }
}
