//! What the machine has yet to do. A frame that gathers values names the fork that holds them, by its place.

use std::rc::Rc;

use super::state::{Item, Scope, Trace};
use crate::program::{Filter, Fold, Name};
use crate::value::Value;

#[derive(Clone)]
pub enum Frame<'a> {
    Pipe(Filter, Scope),
    Index {
        key: Value,
        is_optional: bool,
    },
    Choose {
        then: Filter,
        otherwise: Filter,
        input: Item,
        scope: Scope,
    },
    Bind {
        name: Name,
        body: Filter,
        input: Item,
        scope: Scope,
    },
    /// Values pass through it. An error stops at it, and drops the later forks.
    Try {
        handler: Filter,
        scope: Scope,
        forks: usize,
        trace: Trace,
    },
    KeepTrue {
        fork: usize,
    },
    Append {
        fork: usize,
    },
    Count {
        fork: usize,
    },
    /// Turns an item into its path, with this trace.
    Path(Trace),
    /// Takes each first state of a fold.
    Fold {
        fold: &'a Fold,
        input: Item,
        scope: Scope,
    },
    /// Takes each value of a fold's source.
    Accumulate {
        fold: &'a Fold,
        fork: usize,
        scope: Scope,
    },
    Store {
        fork: usize,
        extract: Option<(Filter, Scope)>,
    },
    /// Takes each path of an update.
    Change {
        fork: usize,
        change: Filter,
        scope: Scope,
    },
    /// Takes the first new value for the path in the fork `pending`.
    Replace {
        fork: usize,
        pending: usize,
    },
}

pub enum Fork<'a> {
    Comma(&'a [Filter], Item, Scope),
    Iterate {
        container: Item,
        position: usize,
    },
    Range {
        next: f64,
        end: f64,
        step: f64,
        trace: Trace,
    },
    /// Empty once the left of a `//` has given a value.
    Alternative(Option<(Filter, Item, Scope)>),
    Collect {
        items: Vec<Value>,
        bytes: usize,
        trace: Trace,
    },
    /// How many more values a `limit` lets through.
    Count(f64),
    Fold {
        state: Item,
        gives_state: bool,
    },
    Update {
        root: Item,
        deleted: Vec<Value>,
    },
    /// Coming back here means that an update gave nothing for this path.
    Pending {
        fork: usize,
        path: Vec<Value>,
    },
}

/// The frames, innermost first. Forks share them.
#[derive(Clone, Default)]
pub struct Rest<'a>(Option<Rc<Link<'a>>>);

#[derive(Clone)]
struct Link<'a> {
    frame: Frame<'a>,
    outer: Rest<'a>,
    depth: usize,
}

impl<'a> Rest<'a> {
    pub fn depth(&self) -> usize {
        self.0.as_ref().map_or(0, |link| link.depth)
    }

    pub fn push(&mut self, frame: Frame<'a>) {
        let (depth, outer) = (self.depth() + 1, Self(self.0.take()));
        self.0 = Some(Rc::new(Link { frame, outer, depth }));
    }

    /// A frame that no fork shares is moved out, which leaves its values free to be changed in place.
    pub fn pop(&mut self) -> Option<Frame<'a>> {
        let mut link = Rc::unwrap_or_clone(self.0.take()?);
        self.0 = link.outer.0.take();
        Some(link.frame)
    }
}

/// Without recursion, as the chain can be very long.
impl Drop for Rest<'_> {
    fn drop(&mut self) {
        while let Some(mut link) = self.0.take().and_then(Rc::into_inner) {
            self.0 = link.outer.0.take();
        }
    }
}
