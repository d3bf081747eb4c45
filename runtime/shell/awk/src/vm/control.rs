//! Calls, and the statements that leave them.

use super::{Flow, Frame, Pause, Vm};
use crate::builtins::Builtin;
use crate::data::value::Value;

const MAX_CALLS: usize = 1_000_000;
const MAX_STACK: usize = 8_000_000;

impl Vm<'_> {
    pub(super) fn call(&mut self, index: u32, count: usize) -> Flow {
        let function = &self.program.functions[index as usize];
        let name = &function.name;
        let entry = function.entry.ok_or_else(|| format!("function `{name}' not defined"))?;
        if self.frames.len() >= MAX_CALLS || self.stack.len() > MAX_STACK {
            let depth = self.frames.len();
            return Err(format!(
                "function `{name}' is {depth} calls deep, which is the limit. Check that its recursion ends"
            )
            .into());
        }
        self.frames.push(Frame { function: Some(index), return_to: self.pc, base: self.base, walks: self.walks.len() });
        self.base = self.stack.len() - count;
        self.stack.resize(self.base + function.parameters.len(), Value::Untyped);
        if count > function.parameters.len() {
            self.pc = entry as usize;
            return Err(Pause::Warn(format!("function `{name}' called with more arguments than declared")).into());
        }
        self.enter(entry)
    }

    pub(super) fn function_named(&self, name: &str) -> Option<u32> {
        let is_it = |function: &crate::compile::code::Function| function.name == name && function.entry.is_some();
        self.program.functions.iter().position(is_it).map(|index| index as u32)
    }

    pub(super) fn call_indirect(&mut self, count: usize) -> Flow {
        let name = self.pop_text().to_string();
        match (self.function_named(&name), Builtin::named(&name)) {
            (Some(function), _) => self.call(function, count),
            (_, Some(builtin)) if builtin.kinds(count).is_some() => self.builtin(builtin, count),
            _ => Err(format!("`{name}' is not a function that can be called indirectly with {count} arguments").into()),
        }
    }

    pub(super) fn leave_function(&mut self) {
        let result = self.pop();
        self.stack.truncate(self.base);
        self.push(result);
        self.leave();
    }

    pub(super) fn leave(&mut self) {
        if let Some(frame) = self.frames.pop() {
            (self.pc, self.base) = (frame.return_to, frame.base);
            self.walks.truncate(frame.walks);
        }
    }

    /// Runs the `BEGINFILE` or `ENDFILE` rules, and then the present op again.
    pub fn interrupt(&mut self, entry: Option<u32>) {
        self.pc -= 1;
        if let Some(entry) = entry {
            self.frames.push(Frame { function: None, return_to: self.pc, base: self.base, walks: self.walks.len() });
            (self.pc, self.base) = (entry as usize, self.stack.len());
        }
    }

    fn unwind(&mut self) {
        self.frames.clear();
        self.walks.clear();
        self.stack.truncate(self.program.globals.len());
    }

    pub(super) fn next(&mut self, keyword: &str) -> Flow {
        let called_from = self.frames.first().map_or(self.pc, |frame| frame.return_to);
        let is_in_rules = (self.program.next_record as usize + 1..=self.program.end as usize).contains(&called_from);
        if !is_in_rules || self.frames.iter().any(|frame| frame.function.is_none()) {
            return Err(format!("`{keyword}' cannot be called from a BEGIN, END, BEGINFILE or ENDFILE rule").into());
        }
        self.unwind();
        self.enter(self.program.next_record)
    }

    pub(super) fn next_file(&mut self) -> Flow {
        self.input.skip_file();
        let Some(rules) = self.frames.iter().position(|frame| frame.function.is_none()) else {
            return self.next("nextfile");
        };
        while self.frames.len() > rules {
            self.stack.truncate(self.base);
            self.leave();
        }
        Ok(())
    }

    pub(super) fn exit(&mut self, has_status: bool) -> Flow {
        if has_status {
            self.status = self.pop_number() as i64 as i32 & 0xFF;
        }
        self.unwind();
        if self.is_in_end { Err(Pause::Halt.into()) } else { self.enter(self.program.end) }
    }
}
