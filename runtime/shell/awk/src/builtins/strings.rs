//! The functions that measure, search and cut strings.

use memchr::memmem;

use crate::compile::code::Special;
use crate::data::array::Key;
use crate::data::memory;
use crate::data::text::{Text, change_case, character_count};
use crate::data::value::Value;
use crate::io::Splitter;
use crate::vm::{Flow, Vm};

impl Vm<'_> {
    fn measure(&self, bytes: &[u8]) -> usize {
        if self.settings.is_bytes { bytes.len() } else { character_count(bytes) }
    }

    fn measure_whole(&self, text: &Text) -> usize {
        if self.settings.is_bytes { text.len() } else { text.character_count() }
    }

    pub(super) fn length(&mut self, count: usize) -> Flow<Value> {
        let given = self.optional(count, 1);
        let value = self.or_record(given)?;
        Ok(value.array().map(|array| array.len()).unwrap_or_else(|| self.measure_whole(&self.text(value))).into())
    }

    pub(super) fn substr(&mut self, count: usize) -> Value {
        let most = if count == 3 { self.pop_number() as usize } else { usize::MAX };
        let (start, text) = (self.pop_number() as usize, self.pop_text());
        let length = self.measure_whole(&text);
        let start = start.saturating_sub(1).min(length);
        let characters = start..start + most.min(length - start);
        Value::String(Text::new(&text[if self.settings.is_bytes { characters } else { text.offsets(characters) }]))
    }

    pub(super) fn index(&mut self) -> Value {
        let (mut needle, mut text) = (self.pop_text(), self.pop_text());
        if self.settings.ignores_case {
            [needle, text] = [needle, text].map(|text| change_case(&text, false, self.settings.is_bytes));
        }
        memmem::find(&text, &needle).map_or(0, |at| self.measure(&text[..at]) + 1).into()
    }

    pub(super) fn split(&mut self, count: usize, is_by_content: bool) -> Flow<Value> {
        let separators = (count == 4).then(|| self.pop_array()).transpose()?;
        let splitter = match self.optional(count, 3) {
            given if is_by_content => {
                let pattern = given.unwrap_or_else(|| self.get(Special::FPAT).clone());
                Splitter::Content(self.pattern(pattern)?.regex(self.settings.ignores_case)?.clone())
            }
            None if self.settings.is_csv => Splitter::Csv,
            given => self.splitter(given.unwrap_or_else(|| self.get(Special::FS).clone()))?,
        };
        let (array, text) = (self.pop_array()?, self.pop_text());
        let mut fields = Vec::with_capacity(16);
        splitter.split(&text, &mut fields, usize::MAX, self.settings.is_bytes)?;
        memory::check(fields.len() * size_of::<Value>())?;
        array.elements.borrow_mut().fill(fields.iter().map(|field| splitter.value(&text[field.clone()])));
        if let Some(separators) = separators {
            separators.clear();
            let starts = [0].into_iter().chain(fields.iter().map(|field| field.end));
            let ends = fields.iter().map(|field| field.start).chain([text.len()]);
            for (index, (start, end)) in starts.zip(ends).enumerate() {
                if start < end || (is_by_content && !text.is_empty()) || (1..fields.len()).contains(&index) {
                    separators.set(index.into(), Value::input(&text[start..end]));
                }
            }
        }
        Ok(fields.len().into())
    }

    pub(super) fn find_match(&mut self, count: usize) -> Flow<Value> {
        let groups = (count == 3).then(|| self.pop_array()).transpose()?;
        let pattern = self.pop();
        let (pattern, text) = (self.pattern(pattern)?, self.pop_text());
        let regex = pattern.regex(self.settings.ignores_case)?;
        let position = |found: &std::ops::Range<usize>| {
            [self.measure(&text[..found.start]) + 1, self.measure(&text[found.clone()])]
        };
        let found = match groups {
            None => regex.find_at(&text, 0)?,
            Some(groups) => {
                groups.clear();
                let captures = regex.captures_at(&text, 0)?.unwrap_or_default();
                for (index, found) in captures.iter().enumerate().filter_map(|(index, found)| Some((index, found?))) {
                    groups.set(index.into(), Value::input(&text[found.clone()]));
                    for (name, number) in [&b"start"[..], b"length"].into_iter().zip(position(&found)) {
                        let key = [&Key::from(index).text(), &self.settings.subscript_separator, name].concat();
                        groups.set(Text::from(key).into(), number.into());
                    }
                }
                captures.get(0)
            }
        };
        let [start, length] = found.map_or([0.0, -1.0], |found| position(&found).map(|number| number as f64));
        self.set(Special::RSTART, Value::Number(start));
        self.set(Special::RLENGTH, Value::Number(length));
        Ok(Value::Number(start))
    }
}
