//! Reads a POSIX bracket expression.

use deskhand_shell_kit::text;

use super::Syntax;
use super::posix::{take, take_awk_escape};
use super::translation::{Translation, escape};

const UNMATCHED: &str = "Unmatched [, [^, [:, [., or [=";
const BAD_RANGE: &str = "Invalid range end";

enum Item {
    Char(char),
    Class(String),
}

/// `rest` starts after the `[`.
pub fn translate(rest: &mut &[char], out: &mut Translation) -> Result<(), String> {
    let is_negated = rest.first() == Some(&'^');
    if is_negated {
        take(rest);
    }
    if rest.is_empty() {
        return Err("Invalid regular expression".into());
    }
    let inside = rest.split(|c| *c == ']').next().unwrap_or_default();
    if out.dialect.is_strict
        && matches!(inside, [':', name @ .., ':'] if !name.is_empty() && name.iter().all(char::is_ascii_alphabetic))
    {
        return Err("character class syntax is [[:space:]], not [:space:]".into());
    }
    let (mut chars, mut stray_bytes) = (String::new(), String::new());
    loop {
        let first = take_item(rest, out)?;
        let is_range = matches!(rest, ['-', next, ..] if *next != ']');
        match first {
            Item::Class(_) if is_range && out.dialect.syntax != Syntax::Awk => return Err(BAD_RANGE.into()),
            Item::Class(class) => chars.push_str(&class),
            Item::Char(low) => {
                let last = if is_range { take(rest).map(|_| take_item(rest, out)).transpose()? } else { None };
                let high = match last {
                    None => low,
                    Some(Item::Char(high)) if low <= high => high,
                    Some(_) => return Err(BAD_RANGE.into()),
                };
                if is_range && out.dialect.syntax != Syntax::Awk && matches!(rest, ['-', next, ..] if *next != ']') {
                    return Err(BAD_RANGE.into());
                }
                match (text::stands_for(low), text::stands_for(high)) {
                    (Some(low), Some(high)) => push_range(low.into(), high.into(), &mut stray_bytes),
                    _ => push_range(low, high, &mut chars),
                }
            }
        }
        if rest.first() == Some(&']') {
            take(rest);
            break;
        }
    }
    out.push(&match (is_negated, chars.is_empty(), stray_bytes.is_empty()) {
        (true, true, _) => format!("(?-u:[^{stray_bytes}])"),
        (true, ..) if out.dialect.is_multiline => format!(r"[^{chars}\n]"),
        (true, ..) => format!("[^{chars}]"),
        (false, _, true) => format!("[{chars}]"),
        (false, true, _) => format!("(?-u:[{stray_bytes}])"),
        (false, ..) => format!("(?:[{chars}]|(?-u:[{stray_bytes}]))"),
    });
    Ok(())
}

fn push_range(low: char, high: char, source: &mut String) {
    escape(low, source);
    if high != low {
        source.push('-');
        escape(high, source);
    }
}

fn take_item(rest: &mut &[char], out: &Translation) -> Result<Item, String> {
    match (take(rest).ok_or(UNMATCHED)?, *rest) {
        ('[', [kind @ (':' | '.' | '='), inside @ ..]) => {
            let length = inside.windows(2).position(|pair| pair == [*kind, ']']).ok_or(UNMATCHED)?;
            *rest = &inside[length + 2..];
            match (kind, &inside[..length]) {
                (':', name) => class(&String::from_iter(name), out.dialect.is_bytes).map(Item::Class),
                (_, [c]) => Ok(Item::Char(*c)),
                _ => Err("Invalid collation character".into()),
            }
        }
        ('\\', _) if out.dialect.syntax == Syntax::Awk => {
            Ok(Item::Char(take_awk_escape(rest, out).or_else(|| take(rest)).ok_or(UNMATCHED)?))
        }
        (c, _) => Ok(Item::Char(c)),
    }
}

/// The inside of a class with the characters that `[:name:]` has in C.UTF-8, or in ASCII.
pub fn class(name: &str, is_ascii: bool) -> Result<String, String> {
    let beyond_ascii = match name {
        "alpha" | "alnum" => r"\p{Alphabetic}[\p{Nd}--0-9]",
        "upper" => r"\p{Uppercase}",
        "lower" => r"\p{Lowercase}",
        "space" => r"[\s--\x{85}\x{A0}\x{2007}\x{202F}]",
        "blank" => r"[\p{Zs}--\x{A0}\x{2007}\x{202F}]",
        "punct" => r"[\p{P}\p{S}\p{M}\p{No}\p{Cf}\x{A0}\x{2007}\x{202F}--\p{Alphabetic}]",
        "cntrl" => r"\p{Cc}\x{2028}\x{2029}",
        "print" => r"[^\p{Cc}\x{2028}\x{2029}]",
        "graph" => r"[^\p{Cc}\s]\x{A0}\x{2007}\x{202F}",
        "digit" | "xdigit" => "",
        _ => return Err("Invalid character class name".into()),
    };
    Ok(format!("[:{name}:]{}", if is_ascii { "" } else { beyond_ascii }))
}
