//! File names in the headers of a patch, where unusual ones are written as C strings.

use deskhand_shell_kit::text;

const ESCAPES: [(u8, u8); 9] =
    [(7, b'a'), (8, b'b'), (9, b't'), (10, b'n'), (11, b'v'), (12, b'f'), (13, b'r'), (b'"', b'"'), (b'\\', b'\\')];

/// Quotes `name` if it needs that, or if `always` is set. Bytes beyond ASCII are kept if `keeps_high` is set.
pub fn quote(name: &str, always: bool, keeps_high: bool) -> String {
    let bytes = text::encode(name);
    let mut escaped = Vec::with_capacity(bytes.len());
    for &byte in bytes.iter() {
        match ESCAPES.iter().find(|(plain, _)| *plain == byte) {
            Some((_, letter)) => escaped.extend([b'\\', *letter]),
            None if byte < b' ' || byte == 0x7f || (byte > 0x7f && !keeps_high) => {
                escaped.extend(format!("\\{byte:03o}").bytes());
            }
            None => escaped.push(byte),
        }
    }
    if always || escaped.len() > bytes.len() { format!("\"{}\"", text::decode(&escaped)) } else { name.into() }
}

/// The name in the C string that starts `quoted`, and what follows it.
pub fn unquote(quoted: &str) -> Option<(String, &str)> {
    let body = quoted.strip_prefix('"')?;
    let (bytes, mut name, mut at) = (body.as_bytes(), Vec::new(), 0);
    loop {
        let (byte, length) = match *bytes.get(at)? {
            b'"' => return Some((text::decode(&name).into(), &body[at + 1..])),
            b'\\' => match ESCAPES.iter().find(|(_, letter)| Some(letter) == bytes.get(at + 1)) {
                Some((plain, _)) => (*plain, 2),
                None => (u8::from_str_radix(body.get(at + 1..at + 4)?, 8).ok()?, 4),
            },
            byte => (byte, 1),
        };
        name.push(byte);
        at += length;
    }
}
