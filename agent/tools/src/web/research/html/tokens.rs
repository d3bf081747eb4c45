//! HTML as a flat run of tags and text. It builds no tree, and takes any input.

/// Their content is not markup.
const RAW: [&str; 5] = ["script", "style", "title", "textarea", "noscript"];
/// Names from U+00A0 upward.
const LATIN: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 \
    sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml Aring \
    AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash \
    Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml \
    igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml";
/// Each name follows its letter.
const NAMED: &str = "&amp <lt >gt \"quot 'apos –ndash —mdash ‘lsquo ’rsquo “ldquo ”rdquo „bdquo …hellip €euro •bull \
    −minus ™trade ‰permil ≤le ≥ge ≈asymp →rarr ←larr œoelig \u{2009}thinsp \u{2002}ensp \u{2003}emsp";

pub enum Token<'a> {
    Text(&'a str),
    Open(Tag<'a>),
    /// In lower case.
    Close(String),
}

pub struct Tag<'a> {
    /// In lower case.
    pub name: String,
    attributes: Vec<(&'a str, &'a str)>,
    /// The content of a script, a title or the like.
    pub raw: &'a str,
    /// Nothing follows that belongs to it.
    pub is_complete: bool,
}

impl Tag<'_> {
    pub fn get(&self, name: &str) -> Option<String> {
        self.attributes.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| unescape(value))
    }
}

pub fn tokens(mut rest: &str) -> impl Iterator<Item = Token<'_>> {
    let past = |text: &'_ str, end: &str| text.find(end).map_or(text.len(), |at| at + end.len());
    std::iter::from_fn(move || {
        loop {
            match rest.as_bytes() {
                [] => return None,
                [b'<', b'!', b'-', b'-', ..] => rest = &rest[past(rest, "-->")..],
                [b'<', b'!' | b'?', ..] => rest = &rest[past(rest, ">")..],
                [b'<', b'/', ..] => {
                    let name = word(&rest[2..]).to_ascii_lowercase();
                    rest = &rest[past(rest, ">")..];
                    return Some(Token::Close(name));
                }
                [b'<', first, ..] if first.is_ascii_alphabetic() => return Some(Token::Open(tag(&mut rest))),
                _ => {
                    let end = rest.bytes().skip(1).position(|byte| byte == b'<').map_or(rest.len(), |at| at + 1);
                    let text;
                    (text, rest) = rest.split_at(end);
                    return Some(Token::Text(text));
                }
            }
        }
    })
}

fn word(text: &str) -> &str {
    text.split(|letter: char| letter.is_whitespace() || "/>=".contains(letter)).next().unwrap_or_default()
}

fn tag<'a>(input: &mut &'a str) -> Tag<'a> {
    let name = word(&input[1..]).to_ascii_lowercase();
    let (mut rest, mut attributes, mut is_complete) = (&input[1 + name.len()..], Vec::new(), false);
    loop {
        let next = rest.trim_start_matches(|letter: char| letter.is_whitespace() || "/=".contains(letter));
        if next.is_empty() || next.starts_with('>') {
            is_complete |= rest[..rest.len() - next.len()].ends_with('/');
            rest = next.get(1..).unwrap_or_default();
            break;
        }
        let (key, mut value) = (word(next), "");
        rest = &next[key.len()..];
        if let Some(given) = rest.trim_start().strip_prefix('=').map(str::trim_start) {
            (value, rest) = match given.chars().next() {
                Some(quote @ ('"' | '\'')) => given[1..].split_once(quote).unwrap_or_default(),
                _ => given.split_at(
                    given.find(|letter: char| letter.is_whitespace() || letter == '>').unwrap_or(given.len()),
                ),
            };
        }
        attributes.push((key, value));
    }
    let mut raw = "";
    if RAW.contains(&name.as_str()) && !is_complete {
        let is_end =
            |at: &usize| rest.get(at + 2..at + 2 + name.len()).is_some_and(|it| it.eq_ignore_ascii_case(&name));
        (raw, rest) = rest.split_at(rest.match_indices("</").map(|(at, _)| at).find(is_end).unwrap_or(rest.len()));
        is_complete = true;
    }
    *input = rest;
    Tag { name, attributes, raw, is_complete }
}

pub fn unescape(text: &str) -> String {
    let mut parts = text.split('&');
    let mut plain = parts.next().unwrap_or_default().to_string();
    for part in parts {
        match part.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest))) {
            Some((letter, rest)) => {
                plain.push(letter);
                plain += rest;
            }
            None => plain.extend(["&", part]),
        }
    }
    plain
}

fn entity(name: &str) -> Option<char> {
    let named = |entry: &str| {
        let mut letters = entry.chars();
        letters.next().filter(|_| letters.as_str() == name)
    };
    let code = match name.strip_prefix('#') {
        Some(number) => match number.strip_prefix(['x', 'X']) {
            Some(hex) => u32::from_str_radix(hex, 16).ok()?,
            None => number.parse().ok()?,
        },
        None => match NAMED.split(' ').find_map(named) {
            Some(letter) => letter.into(),
            None => 0xA0 + LATIN.split(' ').position(|known| known == name)? as u32,
        },
    };
    char::from_u32(code).filter(|letter| *letter != '\0')
}
