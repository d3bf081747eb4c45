//! Running a program on one input.
//!
//! The machine has a chain of frames, which says what to do with the next value, and a stack of forks, which says
//! where to go back to for more. Neither is on the call stack, so it can pause anywhere and recurse deeply.

mod direct;
mod frames;
mod start;
mod state;
mod steps;

use crate::builtins::Surroundings;
use crate::program::{Filter, Program};
use crate::value::{Answer, Stop, Value};
use frames::{Fork, Frame, Rest};
use state::{Item, Scope};

/// For frames, forks, and parameters that refer to parameters.
const MAX_RECURSION: usize = 1_000_000;
/// Calls that follow one another and never go back take no room, but this many mean that they will not end.
const MAX_CALLS_IN_A_ROW: usize = 20_000_000;
const STEPS_BETWEEN_PAUSES: usize = 512;

pub enum Event {
    Output(Value),
    /// To be answered with [`Machine::supply`].
    NeedsInput,
    Log(Value),
    Halt {
        status: i32,
        message: Value,
    },
    Error(Value),
    /// A chance for the caller to let others run.
    Pause,
    Done,
}

enum Step {
    Start(Filter, Item, Scope),
    Give(Item),
    GoBack,
}

pub struct Machine<'a> {
    program: &'a Program,
    surroundings: &'a Surroundings,
    step: Step,
    rest: Rest<'a>,
    forks: Vec<(Fork<'a>, Rest<'a>)>,
    event: Option<Event>,
    calls_in_a_row: usize,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, surroundings: &'a Surroundings) -> Self {
        Self {
            program,
            surroundings,
            step: Step::GoBack,
            rest: Rest::default(),
            forks: Vec::new(),
            event: None,
            calls_in_a_row: 0,
        }
    }

    pub fn begin(&mut self, main: Filter, input: Value) {
        self.forks.clear();
        (self.step, self.rest) = (Step::Start(main, input.into(), Scope::default()), Rest::default());
    }

    /// Gives the input that was asked for, its absence, or the failure to read it.
    pub fn supply(&mut self, input: Answer) {
        self.step = input.map_or_else(|stop| self.unwind(stop), |value| Step::Give(value.into()));
    }

    pub fn resume(&mut self) -> Event {
        for _ in 0..STEPS_BETWEEN_PAUSES {
            let next = match std::mem::replace(&mut self.step, Step::GoBack) {
                Step::Start(filter, item, scope) => self.start(filter, item, scope),
                Step::Give(item) => self.give(item),
                Step::GoBack => self.go_back(),
            };
            self.step = next.unwrap_or_else(|stop| self.unwind(stop));
            if let Some(event) = self.event.take() {
                return event;
            }
        }
        if self.rest.depth().max(self.forks.len()) > MAX_RECURSION { runaway() } else { Event::Pause }
    }

    fn unwind(&mut self, stop: Stop) -> Step {
        let Stop::Error(error) = stop else { return Step::GoBack };
        while let Some(frame) = self.rest.pop() {
            if let Frame::Try { handler, scope, forks, trace } = frame {
                self.forks.truncate(forks);
                return Step::Start(handler, Item { value: error, trace }, scope);
            }
        }
        self.report(Event::Error(error))
    }

    fn report(&mut self, event: Event) -> Step {
        self.event = Some(event);
        Step::GoBack
    }

    /// Gives the fork's place on the stack.
    fn fork(&mut self, fork: Fork<'a>) -> usize {
        self.forks.push((fork, self.rest.clone()));
        self.forks.len() - 1
    }
}

fn runaway() -> Event {
    Event::Error("Recursion is too deep or does not end. Check the condition that stops it".into())
}
