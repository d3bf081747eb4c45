//! One run of `node`: its state, and how it ends.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use deskhand_process::{Job, System};
use rquickjs::function::Rest;
use rquickjs::{Coerced, Ctx, Error, Exception, Function, IntoJs, Object, Result, Value};

use crate::arguments::Arguments;
use crate::hooks::{self, Hooks};
use crate::memory::Usage;
use crate::operations::Failure;
use crate::scheduler::Scheduler;
use crate::{Builtins, Host, builtins, host_object, quickjs};

pub enum Ending {
    Exited(i32),
    OutOfMemory,
    /// The built-ins threw, and could not report it.
    Failed(String),
}

type Body<'js> = Box<dyn Fn(&Engine<'js>, Arguments<'_, 'js>) -> Result<Value<'js>> + 'js>;

pub struct Engine<'js> {
    pub ctx: Ctx<'js>,
    pub host: Rc<dyn Host>,
    pub scheduler: Scheduler,
    pub usage: Rc<Usage>,
    pub started_ms: f64,
    pub builtins: Rc<Builtins>,
    /// The `module` of each chunk that has begun to run.
    pub chunks: RefCell<HashMap<String, Object<'js>>>,
    pub host_object: OnceCell<Object<'js>>,
    pub hooks: Hooks<'js>,
    /// The contexts that `vm` has made, by their global objects.
    pub contexts: RefCell<HashMap<Object<'js>, Ctx<'js>>>,
    /// When the script that `vm` is running under a timeout must stop.
    pub deadline_ms: Cell<f64>,
    pub exit_status: Cell<Option<i32>>,
    /// Functions hold the engine weakly, as QuickJS cannot collect a cycle that passes through Rust.
    this: Weak<Self>,
}

impl<'js> Engine<'js> {
    pub fn new(
        ctx: Ctx<'js>,
        system: Rc<dyn System>,
        host: Rc<dyn Host>,
        builtins: Rc<Builtins>,
        usage: Rc<Usage>,
    ) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            ctx,
            scheduler: Scheduler::new(system, host.clone()),
            started_ms: host.now_ms(),
            host,
            usage,
            builtins,
            chunks: RefCell::default(),
            host_object: OnceCell::new(),
            hooks: Hooks::default(),
            contexts: RefCell::default(),
            deadline_ms: Cell::new(f64::INFINITY),
            exit_status: Cell::new(None),
            this: this.clone(),
        })
    }

    pub fn run(&self, job: &Job) -> Ending {
        let _installed = hooks::install(self);
        let result = host_object::build(self, job).and_then(|object| {
            self.host_object.get_or_init(|| object);
            builtins::require(self, "internal/main")
        });
        self.scheduler.printer.drain();
        match (self.exit_status.get(), result) {
            _ if self.usage.is_exhausted.get() => Ending::OutOfMemory,
            (Some(status), _) => Ending::Exited(status),
            (None, Ok(_)) => Ending::Failed("the built-in modules ended without a status".into()),
            (None, Err(error)) => Ending::Failed(self.describe(error)),
        }
    }

    /// A promise's executor swallows even an uncatchable error, so a script may run on a little after its end.
    /// Every host function checks this, which leaves that without effect.
    pub fn has_ended(&self) -> bool {
        self.exit_status.get().is_some() || self.usage.is_exhausted.get()
    }

    pub fn function(
        &self,
        body: impl Fn(&Engine<'js>, Arguments<'_, 'js>) -> Result<Value<'js>> + 'js,
    ) -> Result<Function<'js>> {
        self.boxed_function(Box::new(body))
    }

    fn boxed_function(&self, body: Body<'js>) -> Result<Function<'js>> {
        let this = self.this.clone();
        Function::new(self.ctx.clone(), move |values: Rest<Value<'js>>| {
            let engine = this.upgrade().ok_or(Error::Unknown)?;
            let result = (!engine.has_ended()).then(|| body(&engine, Arguments { ctx: &engine.ctx, values: &values }));
            result.filter(|_| !engine.has_ended()).unwrap_or_else(|| Err(quickjs::throw_uncatchable(&engine.ctx)))
        })
    }

    pub fn value(&self, value: impl IntoJs<'js>) -> Result<Value<'js>> {
        value.into_js(&self.ctx)
    }

    pub fn object<const N: usize>(&self, properties: [(&str, Value<'js>); N]) -> Result<Value<'js>> {
        let object = Object::new(self.ctx.clone())?;
        properties.into_iter().try_for_each(|(name, value)| object.set(name, value))?;
        Ok(object.into_value())
    }

    pub fn error(&self, failure: &Failure) -> Result<Value<'js>> {
        let error = Exception::from_message(self.ctx.clone(), &failure.message)?;
        error.set("code", failure.code.as_str())?;
        Ok(error.into_value())
    }

    pub fn throw(&self, failure: &Failure) -> Error {
        self.error(failure).map_or_else(|error| error, |error| self.ctx.throw(error))
    }

    fn describe(&self, error: Error) -> String {
        if !error.is_exception() {
            return error.to_string();
        }
        let thrown = self.ctx.catch();
        let message = thrown.get::<Coerced<String>>().map_or_else(|_| "an unknown error".into(), |text| text.0);
        let stack = thrown.as_object().and_then(|error| error.get::<_, String>("stack").ok()).unwrap_or_default();
        if stack.starts_with(&message) { stack } else { format!("{message}\n{stack}").trim_end().into() }
    }
}
