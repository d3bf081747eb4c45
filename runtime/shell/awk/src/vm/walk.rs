//! The order of `for (key in array)`, and `asort`.

use std::cmp::Ordering;

use super::{Flow, Settings, Vm};
use crate::compile::code::Special;
use crate::data::array::{Array, Key};
use crate::data::memory;
use crate::data::text::Text;
use crate::data::value::{Value, compare_texts};

/// A snapshot of an array.
pub struct Walk {
    keys: Vec<Key>,
    /// Only if it is sorted.
    values: Vec<Value>,
    /// Positions in `keys`.
    order: Vec<u32>,
    next: usize,
    merge: Option<Merge>,
}

impl Walk {
    pub fn next_key(&mut self) -> Option<Text> {
        self.next += 1;
        self.order.get(self.next - 1).map(|at| self.keys[*at as usize].text())
    }

    fn bytes(&self) -> usize {
        self.keys.len() * size_of::<Key>() + self.values.len() * size_of::<Value>()
    }
}

impl Drop for Walk {
    fn drop(&mut self) {
        memory::release(self.bytes());
    }
}

/// A merge sort that stops at each comparison, as the program's function may pause.
#[derive(Default)]
struct Merge {
    function: u32,
    width: usize,
    merged: Vec<u32>,
    left: std::ops::Range<usize>,
    right: std::ops::Range<usize>,
    awaits_result: bool,
}

impl Merge {
    /// The next two to compare.
    fn advance(&mut self, order: &mut Vec<u32>) -> Option<[u32; 2]> {
        while self.left.is_empty() || self.right.is_empty() {
            self.merged.extend(self.left.by_ref().chain(self.right.by_ref()).map(|at| order[at]));
            if self.merged.len() == order.len() {
                *order = std::mem::take(&mut self.merged);
                self.width *= 2;
            }
            if self.width >= order.len() {
                return None;
            }
            let bound = |runs: usize| order.len().min(self.merged.len() + runs * self.width);
            (self.left, self.right) = (bound(0)..bound(1), bound(1)..bound(2));
        }
        Some([order[self.left.start], order[self.right.start]])
    }
}

/// What an element is sorted by. Unassigned values come first and arrays last.
struct Rank {
    class: u8,
    number: f64,
    text: Text,
    key: Text,
}

impl Rank {
    fn of(key: &Key, value: &Value, by: &str, settings: &Settings) -> Self {
        let key = key.text();
        let text = || value.text(&settings.convert);
        let (class, number, text) = match by {
            "ind_str" => (0, 0.0, key.clone()),
            "ind_num" => (0, Value::String(key.clone()).number(), key.clone()),
            _ if value.array().is_some() => (3, 0.0, Text::EMPTY),
            "val_str" => (0, 0.0, text()),
            "val_num" => (0, value.number(), text()),
            _ => match value.numeric() {
                Some(number) => (1, number, Text::EMPTY),
                None => (2, 0.0, text()),
            },
        };
        // Adding 0 turns -0 into 0.
        Self { class, number: if number.is_nan() { f64::NAN } else { number + 0.0 }, text, key }
    }

    fn compare(&self, other: &Self, ignores_case: bool) -> Ordering {
        (self.class.cmp(&other.class).then(self.number.total_cmp(&other.number)))
            .then_with(|| compare_texts(&self.text, &other.text, ignores_case))
            .then_with(|| self.text.cmp(&other.text))
            .then_with(|| self.key.cmp(&other.key))
    }
}

impl Vm<'_> {
    pub(super) fn begin_walk(&mut self) -> Flow {
        let array = self.pop_array()?;
        let how = self.element_of(Special::PROCINFO, "sorted_in").map(|how| how.to_string());
        self.snapshot(&array, how.as_deref().filter(|how| !how.is_empty()), false)
    }

    /// Leaves the array to fill on the stack.
    pub(super) fn begin_sort(&mut self, of_keys: bool) -> Flow {
        let how = self.pop_text().to_string();
        let (destination, source) = (self.pop(), self.pop_array()?);
        self.push(Value::Array(destination.array().unwrap_or(&source).clone()));
        let usual = if of_keys { "@ind_str_asc" } else { "@val_type_asc" };
        self.snapshot(&source, Some(if how.is_empty() { usual } else { &how }), true)
    }

    fn snapshot(&mut self, array: &Array, how: Option<&str>, needs_values: bool) -> Flow {
        let how = how.filter(|how| *how != "@unsorted");
        let keys = array.elements.borrow().keys();
        let values =
            keys.iter().take_while(|_| needs_values || how.is_some()).filter_map(|key| array.get(key)).collect();
        let mut walk = Walk { order: (0..keys.len() as u32).collect(), keys, values, next: 0, merge: None };
        memory::hold(walk.bytes());
        match how.map(|how| how.strip_prefix('@').and_then(|how| how.rsplit_once('_')).ok_or(how)) {
            None => {}
            Some(Ok((by @ ("ind_str" | "ind_num" | "val_type" | "val_str" | "val_num"), way @ ("asc" | "desc")))) => {
                let pairs = walk.keys.iter().zip(&walk.values);
                let ranks: Vec<_> = pairs.map(|(key, value)| Rank::of(key, value, by, &self.settings)).collect();
                let ignores_case = self.settings.ignores_case;
                walk.order.sort_by(|left, right| ranks[*left as usize].compare(&ranks[*right as usize], ignores_case));
                if way == "desc" {
                    walk.order.reverse();
                }
            }
            Some(_) => {
                let name = how.unwrap_or_default();
                let function = self
                    .function_named(name)
                    .ok_or_else(|| format!("sort comparison function `{name}' is not defined"))?;
                walk.merge = Some(Merge { function, width: 1, ..Merge::default() });
            }
        }
        self.walks.push(walk);
        Ok(())
    }

    pub(super) fn merge(&mut self) -> Flow {
        let Some(Walk { keys, values, order, merge: Some(merge), .. }) = self.walks.last_mut() else { return Ok(()) };
        if std::mem::replace(&mut merge.awaits_result, true) {
            let is_greater = self.stack.pop().is_some_and(|result| result.number() > 0.0);
            let taken = if is_greater { merge.right.next() } else { merge.left.next() };
            merge.merged.extend(taken.map(|at| order[at]));
        }
        let Some(pair) = merge.advance(order) else { return Ok(()) };
        let arguments =
            pair.into_iter().flat_map(|at| [Value::String(keys[at as usize].text()), values[at as usize].clone()]);
        let function = merge.function;
        let count = self.program.functions[function as usize].parameters.len().min(4);
        self.stack.extend(arguments.take(count));
        self.pc -= 1;
        self.call(function, count)
    }

    pub(super) fn end_sort(&mut self, of_keys: bool) -> Flow {
        let destination = self.pop_array()?;
        let Some(mut walk) = self.walks.pop() else { return Ok(()) };
        let sorted = walk.order.iter().map(|at| match of_keys {
            true => Ok(Value::String(walk.keys[*at as usize].text())),
            false => destination.adopt(std::mem::take(&mut walk.values[*at as usize])),
        });
        let sorted = sorted.collect::<Result<Vec<_>, _>>()?;
        destination.elements.borrow_mut().fill(sorted.into_iter());
        self.push(destination.len().into());
        Ok(())
    }
}
