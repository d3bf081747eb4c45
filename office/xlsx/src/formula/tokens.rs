//! Cuts a formula into pieces that, put together, are the formula again. No text is an error.

use super::Reference;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind<'a> {
    /// An operator, a bracket, a space or a constant.
    Plain,
    Reference(Reference),
    /// The name before a `(`.
    Function,
    Name,
    /// `table[selector]`. Inside the table, its name may be left out.
    Structured {
        table: &'a str,
        selector: &'a str,
    },
}

#[derive(Debug)]
pub struct Token<'a> {
    pub source: &'a str,
    /// The source after any `Sheet!`.
    pub body: &'a str,
    pub kind: Kind<'a>,
}

impl<'a> Token<'a> {
    /// With its quotes and its `!`.
    pub fn prefix(&self) -> &'a str {
        &self.source[..self.source.len() - self.body.len()]
    }

    /// A sheet's name, `First:Last` for a run of sheets, or `[1]Sheet` in another workbook.
    pub fn sheet(&self) -> Option<String> {
        let name = self.prefix().strip_suffix('!')?;
        let quoted = name.strip_prefix('\'').and_then(|name| name.strip_suffix('\''));
        Some(quoted.map_or_else(|| name.into(), |name| name.replace("''", "'")))
    }

    /// In capitals, without the prefix that a file gives to newer functions.
    pub fn function(&self) -> Option<String> {
        let name = self.body.trim_start_matches("_xlfn.").trim_start_matches("_xlws.");
        (self.kind == Kind::Function).then(|| name.to_uppercase())
    }
}

pub fn tokens(formula: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = formula;
    std::iter::from_fn(move || {
        (!rest.is_empty()).then(|| {
            let prefix = sheet_prefix(rest).unwrap_or(0);
            let (kind, length) = body(&rest[prefix..]);
            let source;
            (source, rest) = rest.split_at(prefix + length);
            Token { source, body: &source[prefix..], kind }
        })
    })
}

/// Replaces each token for which `change` gives new text.
pub fn rewrite(formula: &str, mut change: impl FnMut(&Token) -> Option<String>) -> String {
    let mut rewritten = String::with_capacity(formula.len());
    for token in tokens(formula) {
        rewritten.push_str(change(&token).as_deref().unwrap_or(token.source));
    }
    rewritten
}

pub(super) fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.' | '\\' | '$' | '?') || !letter.is_ascii()
}

fn word(text: &str) -> usize {
    text.find(|letter| !is_in_word(letter)).unwrap_or(text.len())
}

fn sheet_prefix(text: &str) -> Option<usize> {
    let mut end = if text.starts_with('[') { bracketed(text)? } else { 0 };
    if text.starts_with('\'') {
        end = quoted(text, b'\'')?;
    } else {
        end += word(&text[end..]);
        if end > 0 && text[end..].starts_with(':') && Reference::at_start(text).is_none() {
            end += 1 + word(&text[end + 1..]);
        }
    }
    (end > 0 && text[end..].starts_with('!')).then_some(end + 1)
}

fn body(text: &str) -> (Kind<'_>, usize) {
    if let Some((reference, length)) = Reference::at_start(text) {
        return (Kind::Reference(reference), length);
    }
    let (name, rest) = text.split_at(word(text));
    if rest.starts_with('[') {
        return bracketed(rest).map_or((Kind::Plain, text.len()), |length| {
            (Kind::Structured { table: name, selector: &rest[1..length - 1] }, name.len() + length)
        });
    }
    match text.as_bytes() {
        [] => (Kind::Plain, 0),
        [b'"', ..] => (Kind::Plain, quoted(text, b'"').unwrap_or(text.len())),
        [b'#', b'A'..=b'Z', ..] => {
            let name = text.bytes().skip(1).take_while(|byte| byte.is_ascii_alphanumeric() || b"/_".contains(byte));
            let end = 1 + name.count();
            (Kind::Plain, end + usize::from(text[end..].starts_with(['!', '?'])))
        }
        _ if name.is_empty() => (Kind::Plain, 1),
        [b'0'..=b'9' | b'.', ..] => (Kind::Plain, name.len()),
        _ if rest.starts_with('(') => (Kind::Function, name.len()),
        _ => (Kind::Name, name.len()),
    }
}

/// The length up to the closing quote. A doubled quote does not close.
fn quoted(text: &str, quote: u8) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 1);
    loop {
        at += bytes[at..].iter().position(|byte| *byte == quote)? + 1;
        if bytes.get(at) != Some(&quote) {
            return Some(at);
        }
        at += 1;
    }
}

/// The length up to the matching `]`. An apostrophe escapes the next character.
pub(super) fn bracketed(text: &str) -> Option<usize> {
    let (mut depth, mut bytes) = (0, text.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\'' => drop(bytes.next()),
            b'[' => depth += 1,
            b']' if depth == 1 => return Some(at + 1),
            b']' => depth -= 1,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::{Kind, tokens};

    #[test]
    fn only_references_are_taken_for_references() {
        let formula = r#"LOG10(A1)+'It''s A1'!$B$2:C3&"D4"&T[[E5]:[F6]]+Q1_total+Jan:Dec!G:G+[1]S!2:3+1E5+XFE1"#;
        let found = tokens(formula).filter(|token| matches!(token.kind, Kind::Reference(_)));
        let found: Vec<_> =
            found.map(|token| format!("{}|{}", token.sheet().unwrap_or_default(), token.body)).collect();
        assert_eq!(found, ["|A1", "It's A1|$B$2:C3", "Jan:Dec|G:G", "[1]S|2:3"]);
    }

    #[test]
    fn any_text_is_cut_without_loss() {
        let pieces = ["A", "1", "$", ":", "!", "'", "\"", "[", "]", "#", "(", "表", " ", "@", "REF", "."];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..5_000 {
            let text: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert_eq!(tokens(&text).map(|token| token.source).collect::<String>(), text);
        }
    }
}
