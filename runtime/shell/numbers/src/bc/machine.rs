//! Running compiled code. A local hides the global of its name until its function returns.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use deskhand_shell_kit::{self as kit, Failure, MAX_HELD_BYTES};

use super::arithmetic::{binary, check_size, unary};
use super::code::{Call, Function, Kind, Names, Op, Place};
use super::notation::{Constant, Output, in_base};
use crate::decimal::{Decimal, MAX_DIGITS};

const MAX_CALLS: usize = 500_000;
const MAX_INDEX: i64 = (1 << 24) - 1;
const OUTPUT_BYTES: usize = 32 << 10;
/// What is held is counted again once this much may have been added.
const BYTES_PER_COUNT: u64 = 128 << 20;

pub enum Pause {
    Done,
    Halt,
    Breathe,
    Send,
    Read,
    Warning(String),
    /// It ends the line, where [`Self::Exhausted`] ends the program.
    Error(String),
    Exhausted(Failure),
}

impl From<String> for Pause {
    fn from(message: String) -> Self {
        Self::Error(message)
    }
}

type Array = Rc<RefCell<HashMap<u32, Decimal>>>;

/// All that a name stands for. The last variable and the last array are the ones in view.
struct Named {
    variables: Vec<Decimal>,
    arrays: Vec<Array>,
    function: Option<Rc<Function>>,
}

struct Frame {
    function: Rc<Function>,
    caller: Rc<[Op]>,
    return_to: usize,
    /// `ibase` at the call, which its constants keep to.
    input_base: u32,
    prints: bool,
}

#[derive(Default)]
pub struct Machine {
    pub output: Output,
    code: Rc<[Op]>,
    pc: usize,
    stack: Vec<Decimal>,
    frames: Vec<Frame>,
    named: Vec<Named>,
    scale: u32,
    input_base: u32,
    output_base: u32,
    last: Decimal,
    uncounted_bytes: u64,
}

fn bytes_of(number: &Decimal) -> u64 {
    64 + number.units.bits() / 8
}

impl Machine {
    pub fn new(line_length: usize) -> Self {
        Self { output: Output::new(line_length), input_base: 10, output_base: 10, ..Self::default() }
    }

    /// Takes the functions defined so far as those of `-l`.
    pub fn adopt_library(&mut self) {
        self.scale = 20;
        let functions = self.named.iter_mut().filter_map(|named| Rc::get_mut(named.function.as_mut()?));
        functions.for_each(|function| function.is_library = true);
    }

    fn make_names(&mut self, count: usize) {
        let fresh = || Named { variables: vec![Decimal::default()], arrays: vec![Array::default()], function: None };
        self.named.resize_with(count.max(self.named.len()), fresh);
    }

    pub fn define(&mut self, name: usize, function: Function) {
        self.make_names(name + 1);
        self.named[name].function = Some(function.into());
    }

    pub fn start(&mut self, code: Vec<Op>, names: &Names) {
        self.make_names(names.count());
        (self.code, self.pc) = (code.into(), 0);
    }

    pub fn function_name(&self) -> &str {
        self.frames.last().map_or("(main)", |frame| &frame.function.name)
    }

    /// Answers [`Pause::Read`].
    pub fn supply(&mut self, line: &str) {
        let number = Constant::new(line.trim_start_matches(['-', '+'])).value(self.input_base);
        self.stack.push(if line.starts_with('-') { number.negated() } else { number });
    }

    pub fn unwind(&mut self) {
        while self.leave().is_some() {}
        self.stack.clear();
    }

    pub fn run(&mut self, host: &kit::Machine) -> Pause {
        loop {
            let code = self.code.clone();
            let Some(op) = code.get(self.pc) else { return Pause::Done };
            self.pc += 1;
            if let Err(pause) = self.step(op).and_then(|()| self.check_memory()) {
                return pause;
            } else if host.is_out_of_breath() {
                return Pause::Breathe;
            } else if self.output.bytes.len() > OUTPUT_BYTES {
                return Pause::Send;
            }
        }
    }

    fn step(&mut self, op: &Op) -> Result<(), Pause> {
        match *op {
            Op::Constant(ref constant) => {
                check_size(constant.size())?;
                self.push(constant.value(self.frames.last().map_or(self.input_base, |frame| frame.input_base)));
            }
            Op::Load(place) => self.load(place)?,
            Op::Store(place) => self.store(place)?,
            Op::Duplicate => self.duplicate(),
            Op::Pop => _ = self.pop(),
            Op::Step { place, by, gives_old } => {
                if let Place::Element(_) = place {
                    self.duplicate();
                }
                self.load(place)?;
                self.add(by);
                self.store(place)?;
                self.add(if gives_old { -by } else { 0 });
            }
            Op::Binary(operator) => {
                let (right, left) = (self.pop(), self.pop());
                let is_cut = operator == "^" && right.scale > 0;
                self.push(binary(left, operator, right, self.scale)?);
                if is_cut {
                    return Err(Pause::Warning("non-zero scale in exponent".into()));
                }
            }
            Op::Unary(operator) => {
                let operand = self.pop();
                self.push(unary(operator, operand, self.scale)?);
            }
            Op::Jump(to) => self.pc = to,
            Op::Branch(wanted, to) if self.pop().is_zero() != wanted => self.pc = to,
            Op::Branch(..) => {}
            Op::Call(ref call) => self.call(call)?,
            Op::Return => match self.leave() {
                Some(frame) if frame.function.is_void => _ = self.pop(),
                Some(frame) if frame.prints => self.print(true),
                _ => {}
            },
            Op::Read => return Err(Pause::Read),
            Op::Print { ends_line } => self.print(ends_line),
            Op::Text(ref text) => self.output.write(text),
            Op::Halt => return Err(Pause::Halt),
        }
        Ok(())
    }

    fn push(&mut self, number: Decimal) {
        self.uncounted_bytes += bytes_of(&number);
        self.stack.push(number);
    }

    fn pop(&mut self) -> Decimal {
        self.stack.pop().unwrap_or_default()
    }

    fn duplicate(&mut self) {
        self.push(self.stack.last().cloned().unwrap_or_default());
    }

    fn add(&mut self, by: i8) {
        let sum = self.pop().plus(&Decimal::whole(by));
        self.push(sum);
    }

    fn print(&mut self, ends_line: bool) {
        self.last = self.pop();
        self.output.write(in_base(&self.last, self.output_base).as_bytes());
        self.output.write(if ends_line { b"\n" } else { b"" });
    }

    fn array(&self, name: usize) -> Array {
        self.named[name].arrays.last().cloned().unwrap_or_default()
    }

    fn pop_index(&mut self) -> Result<u32, String> {
        let index = self.pop().to_integer();
        (0..=MAX_INDEX).contains(&index).then_some(index as u32).ok_or_else(|| "Array subscript out of bounds.".into())
    }

    fn load(&mut self, place: Place) -> Result<(), Pause> {
        let value = match place {
            Place::Variable(name) => self.named[name].variables.last().cloned().unwrap_or_default(),
            Place::Element(name) => self.array(name).borrow().get(&self.pop_index()?).cloned().unwrap_or_default(),
            Place::Scale => Decimal::whole(self.scale),
            Place::InputBase => Decimal::whole(self.input_base),
            Place::OutputBase => Decimal::whole(self.output_base),
            Place::Last => self.last.clone(),
        };
        self.push(value);
        Ok(())
    }

    fn store(&mut self, place: Place) -> Result<(), Pause> {
        let value = self.pop();
        let index = if let Place::Element(_) = place { self.pop_index()? } else { 0 };
        self.push(value.clone());
        let (setting, name, least, most) = match place {
            Place::Scale => (&mut self.scale, "scale", 0, MAX_DIGITS.into()),
            Place::InputBase => (&mut self.input_base, "ibase", 2, 36),
            Place::OutputBase => (&mut self.output_base, "obase", 2, i32::MAX.into()),
            Place::Element(name) => {
                self.array(name).borrow_mut().insert(index, value);
                return Ok(());
            }
            Place::Variable(_) | Place::Last => {
                let variable =
                    if let Place::Variable(name) = place { self.named[name].variables.last_mut() } else { None };
                *variable.unwrap_or(&mut self.last) = value;
                return Ok(());
            }
        };
        let wanted = value.to_integer();
        *setting = wanted.clamp(least, most) as u32;
        match wanted {
            _ if wanted < least => Err(Pause::Warning(format!("{name} too small, set to {least}"))),
            _ if wanted > most => Err(Pause::Warning(format!("{name} too large, set to {most}"))),
            _ => Ok(()),
        }
    }

    fn call(&mut self, Call { name, function, arguments, is_statement }: &Call) -> Result<(), Pause> {
        let function = self.named[*function].function.clone().ok_or_else(|| format!("Function {name} not defined."))?;
        let mut pairs = arguments.iter().zip(&function.locals);
        if arguments.len() != function.parameter_count {
            return Err(Pause::Error("Parameter number mismatch".into()));
        } else if pairs.any(|(array, (_, kind))| array.is_some() == (*kind == Kind::Number)) {
            return Err(Pause::Error(format!("Parameter type mismatch in the call of {name}")));
        } else if function.is_void && !is_statement {
            return Err(Pause::Error(format!("Function {name} is void, so it has no value")));
        } else if self.frames.len() >= MAX_CALLS {
            let message =
                format!("function {name} is {MAX_CALLS} calls deep, which is the limit. Check that its recursion ends");
            return Err(Pause::Exhausted(message.into()));
        }
        let arrays: Vec<_> = arguments.iter().flatten().map(|name| self.array(*name)).collect();
        let mut numbers = self.stack.split_off(self.stack.len() + arrays.len() - arguments.len()).into_iter();
        let mut arrays = arrays.into_iter();
        for (name, kind) in &function.locals {
            let named = &mut self.named[*name];
            match kind {
                Kind::Number => named.variables.push(numbers.next().unwrap_or_default()),
                Kind::SharedArray => named.arrays.push(arrays.next().unwrap_or_default()),
                Kind::Array => {
                    let copy = arrays.next().unwrap_or_default().borrow().clone();
                    self.uncounted_bytes += copy.values().map(bytes_of).sum::<u64>();
                    named.arrays.push(Rc::new(copy.into()));
                }
            }
        }
        let input_base = if function.is_library { 10 } else { self.input_base };
        let (caller, return_to) =
            (std::mem::replace(&mut self.code, function.code.clone()), std::mem::take(&mut self.pc));
        self.frames.push(Frame { function, caller, return_to, input_base, prints: *is_statement });
        Ok(())
    }

    fn leave(&mut self) -> Option<Frame> {
        let frame = self.frames.pop()?;
        for (name, kind) in &frame.function.locals {
            let named = &mut self.named[*name];
            if *kind == Kind::Number { drop(named.variables.pop()) } else { drop(named.arrays.pop()) }
        }
        (self.code, self.pc) = (frame.caller.clone(), frame.return_to);
        Some(frame)
    }

    fn check_memory(&mut self) -> Result<(), Pause> {
        if self.uncounted_bytes < BYTES_PER_COUNT {
            return Ok(());
        }
        self.uncounted_bytes = 0;
        let variables = self.named.iter().flat_map(|named| &named.variables).chain(&self.stack).map(bytes_of);
        let mut arrays: Vec<_> = self.named.iter().flat_map(|named| &named.arrays).collect();
        arrays.sort_by_key(|array| Rc::as_ptr(array));
        arrays.dedup_by_key(|array| Rc::as_ptr(array));
        let held: u64 = arrays.iter().map(|array| array.borrow().values().map(bytes_of).sum()).chain(variables).sum();
        if held > MAX_HELD_BYTES as u64 {
            Err(Pause::Exhausted(Failure::too_large("what the program holds")))
        } else {
            Ok(())
        }
    }
}
