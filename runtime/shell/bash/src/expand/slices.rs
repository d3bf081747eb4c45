//! Lengths and slices of text and arrays.

use deskhand_shell_kit::text;

use super::parameter::{Found, Target};
use crate::interpreter::{Flow, Interpreter, Ran};
use crate::options::Flag;
use crate::syntax::Expression;
use crate::variables::Value;

impl Interpreter {
    /// Whether a character is a byte.
    pub fn counts_bytes(&self) -> bool {
        let set = |name| self.variables.text(name).filter(|value| !value.is_empty());
        matches!(["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set).as_deref(), Some("C" | "POSIX"))
    }

    pub(super) fn length(&mut self, target: &Target) -> Ran<usize> {
        if target.is_arguments() {
            return Ok(self.arguments.len());
        }
        if target.is_star.is_some() {
            return match self.value(&target.name) {
                Value::Unset if self.has(Flag::NOUNSET) => {
                    self.unbound(&target.name);
                    Err(Flow::Discard)
                }
                value => Ok(value.into_array(false).len()),
            };
        }
        Ok(match if target.key.is_some() { self.find(target)? } else { self.find_set(target)? } {
            Found::One(text) if text.is_ascii() => text.len(),
            Found::One(text) if self.counts_bytes() => text::encode(&text).len(),
            Found::One(text) => text.chars().count(),
            _ => 0,
        })
    }

    pub(super) async fn slice(
        &mut self,
        target: &Target<'_>,
        found: Found,
        offset: &Expression,
        length: Option<&Expression>,
    ) -> Ran<Found> {
        let offset = self.calculate(offset).await?;
        let count = match length {
            Some(length) => self.calculate(length).await?,
            None => i64::MAX,
        };
        let sliced = match (found, target.is_star.map(|_| self.value(&target.name))) {
            (Found::One(text), _) | (_, Some(Value::Text(text))) => {
                self.substring(&text, offset, count).map(|text| Found::One(text.into()))
            }
            (_, None) => Some(Found::Unset),
            _ if count < 0 => None,
            (_, Some(value)) => Some(self.sublist(target, value, offset, count.try_into().unwrap_or(usize::MAX))),
        };
        let shown = length.map_or("", |length| &length.raw);
        sliced.map_or_else(|| self.fail(format_args!("{shown}: substring expression < 0")), Ok)
    }

    fn sublist(&self, target: &Target, value: Value, offset: i64, count: usize) -> Found {
        let array = value.into_array(false);
        let end = if target.is_arguments() { self.arguments.len() as i64 + 1 } else { array.end() };
        let start = if offset < 0 { end + offset } else { offset };
        if !(0..end + i64::from(array.is_associative())).contains(&start) {
            return Found::Many(Vec::new());
        }
        if target.is_arguments() {
            let name = (start == 0).then(|| self.inherited.name.to_string());
            let rest = self.arguments.range((start as usize).saturating_sub(1)..).cloned();
            return Found::many(name.into_iter().chain(rest).take(count));
        }
        let start = if array.is_associative() { (start - 1).max(0) } else { start };
        Found::Many(array.entries_from(start).take(count).map(|(_, text)| text.clone()).collect())
    }

    fn substring(&self, text: &str, offset: i64, count: i64) -> Option<String> {
        let range = |length: usize| {
            let length = length as i64;
            let start = if offset < 0 { length + offset } else { offset };
            if !(0..=length).contains(&start) {
                return Some(0..0);
            }
            let end = if count < 0 { length + count } else { start.saturating_add(count).min(length) };
            (end >= start).then_some(start as usize..end as usize)
        };
        if text.is_ascii() {
            Some(text[range(text.len())?].into())
        } else if self.counts_bytes() {
            let bytes = text::encode(text);
            Some(text::decode(&bytes[range(bytes.len())?]).into())
        } else {
            range(text.chars().count()).map(|range| text.chars().skip(range.start).take(range.len()).collect())
        }
    }
}
