//! `sub`, `gsub` and `gensub`.

use deskhand_shell_patterns::Captures;

use crate::compile::code::Address;
use crate::data::memory;
use crate::data::text::Text;
use crate::data::value::Value;
use crate::vm::{Flow, Target, Vm};

impl Vm<'_> {
    pub fn substitute(&mut self, address: Address, is_global: bool) -> Flow {
        let target = self.target(address)?;
        let (replacement, pattern) = (self.pop_text(), self.pop());
        let (pattern, text) = (self.pattern(pattern)?, self.read(&target)?);
        let text = self.text(text);
        let (out, mut copied, mut count) = (&mut self.scratch, 0, 0);
        out.clear();
        for found in pattern.regex(self.settings.ignores_case)?.scan(&text).take(if is_global { usize::MAX } else { 1 })
        {
            let found = found?;
            out.extend_from_slice(&text[copied..found.start]);
            (copied, count) = (found.end, count + 1);
            expand(out, &replacement, &text[found])?;
        }
        if count > 0 {
            out.extend_from_slice(&text[copied..]);
            let changed = Value::String(Text::new(out));
            self.write(target, changed)?;
        } else if let Target::Field(index @ 1..) = target {
            self.record.reach(index, &self.settings)?;
        }
        self.push(Value::from(count));
        Ok(())
    }

    pub(super) fn gensub(&mut self, count: usize) -> Flow<Value> {
        let given = self.optional(count, 4);
        let original = self.or_record(given)?;
        let (text, which, replacement, pattern) =
            (self.text(original.clone()), self.pop(), self.pop_text(), self.pop());
        let is_global = matches!(which.text(&self.settings.convert).first(), Some(b'g' | b'G'));
        let wanted = if is_global {
            1..=usize::MAX
        } else {
            (which.number() as usize).max(1)..=(which.number() as usize).max(1)
        };
        let pattern = self.pattern(pattern)?;
        let mut scan = pattern.regex(self.settings.ignores_case)?.scan(&text);
        let (out, mut copied, mut captures) = (&mut self.scratch, 0, Captures::default());
        out.clear();
        for turn in 1..=*wanted.end() {
            let Some(found) = scan.advance(Some(&mut captures))? else {
                if turn == 1 && !matches!(original, Value::Number(_)) {
                    return Ok(original);
                }
                break;
            };
            if wanted.contains(&turn) {
                out.extend_from_slice(&text[copied..found.start]);
                copied = found.end;
                expand_groups(out, &replacement, &text, &captures)?;
            }
        }
        out.extend_from_slice(&text[copied..]);
        Ok(Value::String(Text::new(out)))
    }
}

/// A backslash is special only on the way to an `&`, or as one of four.
fn expand(out: &mut Vec<u8>, mut replacement: &[u8], matched: &[u8]) -> Flow {
    loop {
        let (piece, length): (&[u8], _) = match replacement {
            [] => return Ok(()),
            [b'\\', b'\\', b'\\', b'&', ..] => (br"\&", 4),
            [b'\\', b'\\', b'\\', b'\\', ..] => (br"\\", 4),
            [b'\\', b'\\', b'&', ..] => (br"\", 2),
            [b'\\', b'&', ..] => (b"&", 2),
            [b'&', ..] => (matched, 1),
            _ => (&replacement[..1], 1),
        };
        memory::check(out.len() + piece.len())?;
        out.extend_from_slice(piece);
        replacement = &replacement[length..];
    }
}

fn expand_groups(out: &mut Vec<u8>, mut replacement: &[u8], text: &[u8], captures: &Captures) -> Flow {
    loop {
        let (piece, length) = match replacement {
            [] => return Ok(()),
            [b'\\', digit @ b'0'..=b'9', ..] => (&text[captures.get(usize::from(digit - b'0')).unwrap_or_default()], 2),
            [b'\\', _, ..] => (&replacement[1..2], 2),
            [b'&', ..] => (&text[captures.whole()], 1),
            _ => (&replacement[..1], 1),
        };
        memory::check(out.len() + piece.len())?;
        out.extend_from_slice(piece);
        replacement = &replacement[length..];
    }
}
