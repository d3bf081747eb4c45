//! Parameter operations that take a pattern.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use deskhand_shell_patterns::{Wildcard, WildcardOptions};

use super::Fields;
use super::parameter::Found;
use crate::interpreter::{Interpreter, Ran};
use crate::options::Flag;
use crate::syntax::{Operation, Part, Place};

const MAX_REMEMBERED: usize = 256;

/// Recent patterns, by whether they have extglob and whether they ignore case.
#[derive(Default)]
pub struct Patterns([[Remembered; 2]; 2]);

type Remembered = RefCell<HashMap<String, Rc<Wildcard>>>;

impl Patterns {
    pub fn get(&self, pattern: &str, extglob: bool, ignores_case: bool) -> Rc<Wildcard> {
        let mut known = self.0[usize::from(extglob)][usize::from(ignores_case)].borrow_mut();
        if let Some(wildcard) = known.get(pattern) {
            return wildcard.clone();
        }
        if known.len() >= MAX_REMEMBERED {
            known.clear();
        }
        let wildcard =
            Rc::new(Wildcard::with(pattern, WildcardOptions { extglob, ignores_case, ..Default::default() }));
        if pattern.len() <= MAX_REMEMBERED {
            known.insert(pattern.into(), wildcard.clone());
        }
        wildcard
    }
}

/// The operator is `^`, `,`, or `~` to swap.
pub fn change_case(c: char, operator: u8) -> char {
    if operator == b',' || (operator == b'~' && c.is_uppercase()) {
        return c.to_lowercase().next().unwrap_or(c);
    }
    let mut upper = c.to_uppercase();
    if upper.len() == 1 { upper.next().unwrap_or(c) } else { c }
}

impl Interpreter {
    /// `None` if it is empty.
    async fn wildcard(&mut self, parts: &[Part], ignores_case: bool) -> Ran<Option<Rc<Wildcard>>> {
        let pattern = self.expand_pattern(parts).await?.pattern();
        Ok((!pattern.is_empty()).then(|| self.shared.patterns.get(&pattern, self.has(Flag::EXTGLOB), ignores_case)))
    }

    /// As `case` and `[[ == ]]` match.
    pub fn is_match(&self, pattern: &Fields, text: &str, extglob: bool) -> bool {
        let ignores_case = self.has(Flag::NOCASEMATCH);
        if !ignores_case && !pattern.text.contains(['*', '?', '[', '(', '\\']) {
            return pattern.text == text;
        }
        self.shared.patterns.get(&pattern.pattern(), extglob, ignores_case).is_match(text)
    }

    pub(super) async fn edit(&mut self, found: Found, operation: &Operation) -> Ran<Found> {
        match operation {
            Operation::Trim { from_end, is_longest, pattern } => {
                let Some(pattern) = self.wildcard(pattern, false).await? else { return Ok(found) };
                found.map(|text| {
                    Ok(match from_end {
                        true => text[..pattern.suffix(text, *is_longest).unwrap_or(text.len())].into(),
                        false => text[pattern.prefix(text, *is_longest).unwrap_or(0)..].into(),
                    })
                })
            }
            Operation::Case { operator, is_all, pattern } => {
                let pattern = self.wildcard(pattern, false).await?;
                let fits =
                    |c: char| pattern.as_ref().is_none_or(|pattern| pattern.is_match(c.encode_utf8(&mut [0; 4])));
                let change = |(at, c)| if (*is_all || at == 0) && fits(c) { change_case(c, *operator) } else { c };
                found.map(|text| Ok(text.char_indices().map(change).collect()))
            }
            Operation::Replace { place, pattern, replacement } => {
                let pattern = self.wildcard(pattern, self.has(Flag::NOCASEMATCH)).await?;
                let replacement = self.expand_pattern(replacement).await?;
                let pieces = match self.has(Flag::PATSUB_REPLACEMENT) {
                    true => around_ampersands(&replacement.escaped(|c| matches!(c, '&' | '\\'))),
                    false => vec![replacement.text],
                };
                let mut bytes = 0;
                found.map(|text| {
                    let replaced = self.replace(text, pattern.as_deref(), *place, &pieces)?;
                    bytes += replaced.len();
                    self.check_size("an expansion", bytes).map(|()| replaced)
                })
            }
            _ => Ok(found),
        }
    }

    /// What matched goes between each two `pieces`.
    fn replace(&self, text: &str, pattern: Option<&Wildcard>, place: Place, pieces: &[String]) -> Ran<String> {
        let (mut replaced, mut at) = (String::new(), 0);
        loop {
            let found = match (place, pattern) {
                (Place::Start, _) => pattern.map_or(Some(0), |pattern| pattern.prefix(text, true)).map(|end| 0..end),
                (Place::End, None) => Some(text.len()..text.len()),
                (Place::End, Some(pattern)) => pattern.suffix(text, true).map(|start| start..text.len()),
                _ => pattern.and_then(|pattern| pattern.find_at(text, at)),
            };
            let Some(found) = found else { break };
            replaced.push_str(&text[at..found.start]);
            for (index, piece) in pieces.iter().enumerate() {
                replaced.extend([if index > 0 { &text[found.clone()] } else { "" }, piece]);
                self.check_size("an expansion", replaced.len())?;
            }
            at = found.end;
            if let Some(skipped) = text[at..].chars().next().filter(|_| found.is_empty()) {
                replaced.push(skipped);
                at += skipped.len_utf8();
            }
            if place != Place::Everywhere || at == text.len() {
                break;
            }
        }
        Ok(replaced + &text[at..])
    }
}

fn around_ampersands(replacement: &str) -> Vec<String> {
    let (mut pieces, mut piece, mut characters) = (Vec::new(), String::new(), replacement.chars().peekable());
    while let Some(c) = characters.next() {
        match c {
            '&' => pieces.push(std::mem::take(&mut piece)),
            '\\' => piece.push(characters.next_if(|next| matches!(next, '&' | '\\')).unwrap_or(c)),
            _ => piece.push(c),
        }
    }
    pieces.push(piece);
    pieces
}
