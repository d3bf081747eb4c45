//! Reads Perl's syntax as PCRE does. It is close to the target, so most of it passes through.

use super::posix::{take, take_number};
use super::translation::{Translation, escape};
use super::{Syntax, bracket};

const OPEN_CLASS: &str = "missing terminating ] for character class";
const NOTHING_TO_REPEAT: &str = "quantifier does not follow a repeatable item";

enum Item {
    Char(char),
    /// What is valid both alone and inside brackets.
    Class(String),
}

pub fn translate(mut rest: &[char], out: &mut Translation) -> Result<(), String> {
    let (mut depth, mut can_repeat, mut is_spaced) = (0_usize, false, false);
    while let Some(c) = take(&mut rest) {
        let could_repeat = std::mem::replace(&mut can_repeat, !matches!(c, '(' | '|' | '^'));
        match c {
            '\\' => escaped(&mut rest, out)?,
            '[' => class(&mut rest, out)?,
            '(' if rest.starts_with(&['?', '#']) => {
                take_through(&mut rest, ')').ok_or("missing ) after (?# comment")?;
                can_repeat = could_repeat;
            }
            '(' => {
                depth += 1;
                open_group(&mut rest, &mut is_spaced, out);
            }
            ')' => {
                depth = depth.checked_sub(1).ok_or("unmatched closing parenthesis")?;
                out.push(")");
            }
            '*' | '+' | '?' | '{' if c != '{' || is_interval(rest) => {
                if !could_repeat {
                    return Err(NOTHING_TO_REPEAT.into());
                }
                out.source.push(c);
                if c == '{' {
                    out.push(&take_through(&mut rest, '}').unwrap_or_default());
                }
                if let [manner @ ('?' | '+'), after @ ..] = rest {
                    out.backtracks |= *manner == '+';
                    out.source.push(*manner);
                    rest = after;
                }
                can_repeat = false;
            }
            '#' if is_spaced => {
                rest = &rest[rest.iter().position(|c| *c == '\n').unwrap_or(rest.len())..];
                can_repeat = could_repeat;
            }
            _ if is_spaced && c.is_ascii_whitespace() => can_repeat = could_repeat,
            '.' | '|' | '^' | '$' => out.source.push(c),
            _ => out.literal(c),
        }
    }
    if depth == 0 { Ok(()) } else { Err("missing closing parenthesis".into()) }
}

fn take_through(rest: &mut &[char], last: char) -> Option<String> {
    let (taken, after) = rest.split_at(rest.iter().position(|c| *c == last)? + 1);
    *rest = after;
    Some(String::from_iter(taken))
}

fn is_interval(mut rest: &[char]) -> bool {
    let has_least = take_number(&mut rest, 10, usize::MAX).is_some();
    if rest.first() == Some(&',') {
        take(&mut rest);
        take_number(&mut rest, 10, usize::MAX);
    }
    has_least && rest.first() == Some(&'}')
}

fn open_group(rest: &mut &[char], is_spaced: &mut bool, out: &mut Translation) {
    let until = |ends: &str| rest.iter().skip(2).position(|c| ends.contains(*c)).map_or(rest.len(), |at| at + 2);
    let (length, backtracks) = match *rest {
        ['?', ':', ..] => (2, false),
        ['?', '=' | '!' | '>' | '|', ..] => (2, true),
        ['?', '<', '=' | '!', ..] => (3, true),
        ['?', '<', ..] | ['?', 'P', '<', ..] => (until(">") + 1, false),
        ['?', '\'', ..] => (until("'") + 1, true),
        ['?', '(', '?', ..] => (1, true),
        ['?', '(', ..] => (until(")") + 1, true),
        ['?', 'i' | 'm' | 's' | 'x' | 'U', ..] | ['?', '-', 'a'..='z', ..] => {
            let end = until(":)");
            let mut set = rest[..end].split(|c| *c == '-');
            let (on, off) = (set.next().unwrap_or_default(), set.next().unwrap_or_default());
            *is_spaced = (*is_spaced || on.contains(&'x')) && !off.contains(&'x');
            (end + usize::from(rest.get(end) == Some(&':')), false)
        }
        ['?' | '*', ..] => (until(")"), true),
        _ => (0, false),
    };
    let (opener, after) = rest.split_at(length.min(rest.len()));
    *rest = after;
    out.backtracks |= backtracks;
    out.push("(");
    match String::from_iter(opener).as_str() {
        "?R" => out.push(r"?:\g<0>"),
        _ if opener.get(1).is_some_and(char::is_ascii_digit) => {
            out.push(&format!(r"?:\g<{}>", String::from_iter(&opener[1..])));
        }
        opener => out.push(opener),
    }
}

fn escaped(rest: &mut &[char], out: &mut Translation) -> Result<(), String> {
    let before = *rest;
    match take(rest).ok_or(r"\ at end of pattern")? {
        'Q' => {
            let length = rest.windows(2).position(|pair| pair == ['\\', 'E']).unwrap_or(rest.len());
            rest[..length].iter().for_each(|c| out.literal(*c));
            *rest = &rest[length..];
        }
        'E' => {}
        c @ ('b' | 'B') if out.dialect.syntax == Syntax::Perl => out.push(&format!(r"(?-u:\{c})")),
        c @ ('b' | 'B' | 'A' | 'z') => out.push(&format!(r"\{c}")),
        'N' => out.push(r"[^\n]"),
        'X' => out.push(r"(?:\P{M}\p{M}*)"),
        c @ ('K' | 'G' | 'Z' | 'R') => {
            out.backtracks = true;
            out.push(&format!(r"\{c}"));
        }
        c @ ('1'..='9' | 'g' | 'k') if !is_octal(before) => {
            let name = match (c, rest.first()) {
                ('g' | 'k', Some('{')) => take_through(rest, '}'),
                ('g' | 'k', Some('<')) => take_through(rest, '>'),
                ('g' | 'k', _) => take_number(rest, 10, 3).map(|number| number.to_string()),
                _ => Some(c.into()),
            };
            let name = name.ok_or(format!(r"\{c} is not followed by a name or a number"))?;
            let kind = if c == 'g' && name.starts_with('<') { 'g' } else { 'k' };
            out.backtracks = true;
            out.push(&format!(r"\{kind}<{}>", name.trim_matches(['{', '}', '<', '>'])));
        }
        _ => {
            *rest = before;
            match escaped_item(rest, out)? {
                Item::Char(c) => out.literal(c),
                Item::Class(class) => out.push(&class),
            }
        }
    }
    Ok(())
}

fn is_octal(rest: &[char]) -> bool {
    matches!(rest, ['1'..='7', '0'..='7', ..])
}

fn escaped_item(rest: &mut &[char], out: &Translation) -> Result<Item, String> {
    let coded = |code: Option<u32>| {
        let c = char::from_u32(code.unwrap_or(0)).filter(|c| !out.dialect.is_bytes || *c <= '\u{ff}');
        c.map(Item::Char).ok_or_else(|| r"character code point value in \x{} or \o{} is too large".to_string())
    };
    if let Some(code) = take_number(rest, 8, 3) {
        return coded(Some(code));
    }
    let c = take(rest).ok_or(r"\ at end of pattern")?;
    let class = |inside: &str| Ok(Item::Class(format!("[{}{inside}]", if c.is_uppercase() { "^" } else { "" })));
    let is_ascii = out.dialect.syntax == Syntax::Perl;
    match c {
        'd' | 'D' if is_ascii => class("0-9"),
        'w' | 'W' if is_ascii => class("0-9A-Za-z_"),
        's' | 'S' if is_ascii => class(r"\t-\r\x20"),
        'd' | 'D' | 'w' | 'W' | 's' | 'S' => Ok(Item::Class(format!(r"\{c}"))),
        'h' | 'H' => class(if out.dialect.is_bytes { r"\t\x20" } else { r"\t\p{Zs}" }),
        'v' | 'V' => class(if out.dialect.is_bytes { r"\n-\r" } else { r"\n-\r\x85\x{2028}\x{2029}" }),
        'p' | 'P' => {
            let name = if rest.first() == Some(&'{') { take_through(rest, '}') } else { take(rest).map(String::from) };
            let name = name.ok_or(r"malformed \P or \p sequence")?;
            let is_negated = (c == 'P') != name.contains('^');
            let name = name.trim_matches(['{', '}', '^']).replace("L&", "LC");
            Ok(Item::Class(format!(r"\{}{{{name}}}", if is_negated { 'P' } else { 'p' })))
        }
        'x' | 'o' if rest.first() == Some(&'{') => {
            take(rest);
            let code = take_number(rest, if c == 'x' { 16 } else { 8 }, 8);
            take(rest).filter(|c| *c == '}').ok_or(r"non-hex character in \x{} (closing brace missing?)")?;
            coded(code)
        }
        'x' => coded(take_number(rest, 16, 2)),
        'c' => coded(take(rest).map(|c| u32::from(c.to_ascii_uppercase()) ^ 0x40)),
        _ => match "abefnrt".find(c) {
            Some(at) => Ok(Item::Char(b"\x07\x08\x1b\x0c\n\r\t"[at].into())),
            None if "FLlUu".contains(c) => Err(r"PCRE2 does not support \F, \L, \l, \N{name}, \U, or \u".into()),
            None if c.is_ascii_alphabetic() => Err(r"unrecognized character follows \".into()),
            None => Ok(Item::Char(c)),
        },
    }
}

fn class(rest: &mut &[char], out: &mut Translation) -> Result<(), String> {
    let mut source = String::from("[");
    if rest.first() == Some(&'^') {
        source.extend(take(rest));
    }
    loop {
        match class_item(rest, out)? {
            Item::Class(class) => source.push_str(&class),
            Item::Char(low) => {
                escape(low, &mut source);
                if matches!(rest, ['-', next, ..] if *next != ']') {
                    source.extend(take(rest));
                    match class_item(rest, out)? {
                        Item::Char(high) if low <= high => escape(high, &mut source),
                        Item::Char(_) => return Err("range out of order in character class".into()),
                        Item::Class(_) => return Err("invalid range in character class".into()),
                    }
                }
            }
        }
        if rest.first() == Some(&']') {
            source.extend(take(rest));
            out.push(&source);
            return Ok(());
        }
    }
}

fn class_item(rest: &mut &[char], out: &Translation) -> Result<Item, String> {
    match (take(rest).ok_or(OPEN_CLASS)?, *rest) {
        ('\\', _) => escaped_item(rest, out),
        ('[', [':', inside @ ..]) if let Some(length) = inside.windows(2).position(|pair| pair == [':', ']']) => {
            *rest = &inside[length + 2..];
            let name = String::from_iter(&inside[..length]);
            let (sign, name) = name.split_at(usize::from(name.starts_with('^')));
            let inside = match name {
                "word" | "ascii" => format!("[:{name}:]"),
                _ => bracket::class(name, out.dialect.syntax == Syntax::Perl).or(Err("unknown POSIX class name"))?,
            };
            Ok(Item::Class(format!("[{sign}{inside}]")))
        }
        (c, _) => Ok(Item::Char(c)),
    }
}
