//! `$0` and its fields, which are found only as far as they are asked for.

use std::ops::Range;

use super::Splitter;
use crate::data::value::Value;
use crate::data::{memory, number};
use crate::vm::{Flow, Settings};

#[derive(Default)]
pub struct Record {
    line: Vec<u8>,
    spans: Vec<Range<usize>>,
    is_split: bool,
    /// All the fields, once one has been assigned.
    values: Vec<Value>,
    is_edited: bool,
    /// `line` has yet to be joined from `values`.
    is_stale: bool,
    /// `$0`, kept so that a loop over a long line does not copy it at each turn.
    whole: Option<Value>,
}

impl Record {
    pub fn set_line(&mut self, line: &[u8]) {
        self.line.clear();
        self.line.extend_from_slice(line);
        self.spans.clear();
        (self.is_split, self.is_edited, self.is_stale, self.whole) = (false, false, false, None);
    }

    pub fn line(&mut self, settings: &Settings) -> Flow<&[u8]> {
        if std::mem::take(&mut self.is_stale) {
            self.line.clear();
            for (index, value) in self.values.iter().enumerate() {
                memory::check(self.line.len() + value.size())?;
                if index > 0 {
                    self.line.extend_from_slice(&settings.field_separator);
                }
                value.push_to(&mut self.line, &settings.convert);
            }
        }
        Ok(&self.line)
    }

    #[inline]
    fn split(&mut self, wanted: usize, settings: &Settings) -> Flow {
        if !self.is_split && self.spans.len() < wanted {
            self.is_split = settings.splitter.split(&self.line, &mut self.spans, wanted, settings.is_bytes)?;
        }
        Ok(())
    }

    pub fn count(&mut self, settings: &Settings) -> Flow<usize> {
        self.split(usize::MAX, settings)?;
        Ok(if self.is_edited { self.values.len() } else { self.spans.len() })
    }

    #[inline]
    pub fn field(&mut self, index: usize, settings: &Settings) -> Flow<Value> {
        if index == 0 {
            self.line(settings)?;
            return Ok(self.whole.get_or_insert_with(|| Value::input(&self.line)).clone());
        } else if self.is_edited {
            return Ok(self.values.get(index - 1).cloned().unwrap_or_else(|| Value::input(b"")));
        }
        self.split(index, settings)?;
        Ok(settings.splitter.value(self.spans.get(index - 1).map_or(b"", |span| &self.line[span.clone()])))
    }

    pub fn number(&mut self, index: usize, settings: &Settings) -> Flow<f64> {
        if index == 0 || self.is_edited || matches!(settings.splitter, Splitter::Csv) {
            return Ok(self.field(index, settings)?.number());
        }
        self.split(index, settings)?;
        Ok(self.spans.get(index - 1).map_or(0.0, |span| number::scan(&self.line[span.clone()]).0))
    }

    pub fn set_field(&mut self, index: usize, value: Value, settings: &Settings) -> Flow {
        let count = self.count(settings)?.max(index);
        self.set_count(count, settings)?;
        self.values[index - 1] = value;
        Ok(())
    }

    /// Adds empty fields up to `index`, and leaves the line as it is.
    pub fn reach(&mut self, index: usize, settings: &Settings) -> Flow {
        self.split(index, settings)?;
        if index > if self.is_edited { self.values.len() } else { self.spans.len() } {
            let was_stale = self.is_stale;
            self.set_count(index, settings)?;
            self.is_stale = was_stale;
        }
        Ok(())
    }

    pub fn set_count(&mut self, count: usize, settings: &Settings) -> Flow {
        memory::check(count.saturating_mul(size_of::<Value>()))?;
        if !self.is_edited {
            self.split(usize::MAX, settings)?;
            self.values.clear();
            self.values.extend(self.spans.iter().map(|span| settings.splitter.value(&self.line[span.clone()])));
        }
        self.values.resize(count, Value::input(b""));
        (self.is_edited, self.is_stale, self.whole) = (true, true, None);
        Ok(())
    }
}
