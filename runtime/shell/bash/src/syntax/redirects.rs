//! Redirections and here-documents.

use std::cell::OnceCell;
use std::rc::Rc;

use super::parser::{Parsed, Parser};
use super::words::Mode;
use super::{Descriptor, Part, Redirect, Word, split_reference};

pub(super) struct AwaitedDocument {
    delimiter: String,
    is_quoted: bool,
    strips_tabs: bool,
    line: u32,
    document: Rc<OnceCell<Word>>,
}

impl Parser {
    /// Adds the redirection that comes next, if one does.
    pub(super) fn redirect(&mut self, redirects: &mut Vec<Redirect>) -> Parsed<bool> {
        self.skip_blanks();
        let (start, token) = (self.at, self.token());
        let variable = token.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        let descriptor = match (variable, token.parse::<i32>()) {
            _ if token.is_empty() => Descriptor::Usual,
            _ if !self.rest()[token.len()..].starts_with(['<', '>']) => return Ok(false),
            (Some(name), _) if split_reference(name).is_some() => Descriptor::Variable(name.into()),
            (_, Ok(number)) if !token.starts_with(['-', '+']) => Descriptor::Number(number as u32),
            _ => return Ok(false),
        };
        self.at += token.len();
        let Some(operator) = self.operator().filter(|operator| operator.contains(['<', '>'])) else {
            self.at = start;
            return Ok(false);
        };
        self.at += operator.len();
        let target = self.word()?;
        let document = matches!(operator, "<<" | "<<-").then(Rc::default);
        if let Some(document) = document.clone() {
            let (delimiter, is_quoted) = (unquoted(&target.raw), target.raw.contains(['\'', '"', '\\']));
            let line = self.line();
            self.awaited.push(AwaitedDocument { delimiter, is_quoted, strips_tabs: operator == "<<-", line, document });
        }
        redirects.push(Redirect { descriptor, operator, target, document });
        Ok(true)
    }

    pub(super) fn read_documents(&mut self) -> Parsed<()> {
        for awaited in std::mem::take(&mut self.awaited) {
            let raw = self.document_text(&awaited);
            let parts = if awaited.is_quoted {
                vec![Part::Quoted(raw.clone())]
            } else {
                // A fault in the text is one of the command that uses it, and the script goes on.
                let mut inner = self.inner(&raw);
                inner.parts(Mode::Document).unwrap_or_else(|error| vec![Part::BadSubstitution(error.message)])
            };
            let _ = awaited.document.set(Word { raw, parts, ..Word::default() });
        }
        Ok(())
    }

    fn document_text(&mut self, awaited: &AwaitedDocument) -> String {
        let (mut text, mut is_continued) = (String::new(), false);
        while self.peek().is_some() {
            let whole = self.rest().split_inclusive('\n').next().unwrap_or_default();
            let line = if awaited.strips_tabs && !is_continued { whole.trim_start_matches('\t') } else { whole };
            let (length, line) = (whole.len(), line.strip_suffix('\n').unwrap_or(line));
            match line.strip_prefix(&awaited.delimiter).filter(|_| !is_continued) {
                Some("") => {
                    self.at += length;
                    return text;
                }
                Some(after) if self.substitutions > 0 && after.starts_with(')') => {
                    self.at += whole.trim_end_matches('\n').len() - after.len();
                    return text;
                }
                _ => {}
            }
            is_continued = !awaited.is_quoted && line.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1;
            text.extend([line, "\n"]);
            self.at += length;
        }
        let AwaitedDocument { line, delimiter, .. } = awaited;
        let warning = format!("warning: here-document at line {line} delimited by end-of-file (wanted `{delimiter}')");
        let line = self.line().saturating_sub(u32::from(self.text.ends_with('\n')));
        self.warnings.push((line, warning));
        text
    }
}

pub(super) fn unquoted(raw: &str) -> String {
    let (mut text, mut quote, mut characters) = (String::new(), None, raw.chars());
    while let Some(c) = characters.next() {
        match c {
            '\\' if quote.is_none() => text.extend(characters.next()),
            '\'' | '"' if quote.is_none() => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            _ => text.push(c),
        }
    }
    text
}
