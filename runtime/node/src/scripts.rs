//! The host functions that compile and run a script's code.

use rquickjs::{Ctx, Object, Result, Value};

use crate::Failure;
use crate::arguments::Arguments;
use crate::engine::Engine;
use crate::quickjs::{self, Compiled, Goal};

fn context_of<'js>(engine: &Engine<'js>, global: Option<Object<'js>>) -> Ctx<'js> {
    global.and_then(|global| engine.contexts.borrow().get(&global).cloned()).unwrap_or_else(|| engine.ctx.clone())
}

pub fn evaluate<'js>(engine: &Engine<'js>, args: Arguments<'_, 'js>) -> Result<Value<'js>> {
    let (global, first_line, timeout_ms): (Option<Object>, Option<i32>, Option<f64>) = match args.get(2)? {
        Some::<Object>(options) => (options.get("global")?, options.get("firstLine")?, options.get("timeoutMs")?),
        None => (None, None, None),
    };
    let ctx = &context_of(engine, global);
    let script = Compiled::new(ctx, args.source(0)?.as_bytes(), &args.text(1)?, first_line.unwrap_or(1), Goal::Script)?;
    let Some(timeout_ms) = timeout_ms else { return script.run() };

    let (outer, own) = (engine.deadline_ms.get(), engine.host.now_ms() + timeout_ms);
    engine.deadline_ms.set(own.min(outer));
    let result = script.run();
    engine.deadline_ms.set(outer);
    result.map_err(|error| {
        if !error.is_exception() || own >= outer || engine.host.now_ms() < own {
            return error;
        }
        ctx.catch();
        let message = format!("Script execution timed out after {timeout_ms}ms");
        engine.throw(&Failure::new("ERR_SCRIPT_EXECUTION_TIMEOUT", message))
    })
}

pub fn check_syntax<'js>(engine: &Engine<'js>, args: Arguments<'_, 'js>) -> Result<Value<'js>> {
    let (source, filename) = (args.source(0)?, args.text(1)?);
    let compile = |name, goal| Compiled::new(&engine.ctx, source.as_bytes(), name, 1, goal);
    if !args.flag(2)? {
        return compile(&filename, Goal::Script).and_then(|_| engine.value(()));
    }
    // A module that compiles is kept under its name, so only one that is known to fail is given its own.
    engine.hooks.refuses_import.set(true);
    let has_failed = compile("node:internal/checked", Goal::Module).is_err();
    let reached_imports = !engine.hooks.refuses_import.take();
    if has_failed {
        engine.ctx.catch();
        if !reached_imports {
            compile(&filename, Goal::Module)?;
        }
    }
    engine.value(())
}

pub fn new_context<'js>(engine: &Engine<'js>, _: Arguments<'_, 'js>) -> Result<Value<'js>> {
    let ctx = quickjs::new_context(&engine.ctx)?;
    let global = ctx.globals();
    for extra in ["atob", "btoa", "DOMException", "performance", "queueMicrotask"] {
        global.remove(extra)?;
    }
    engine.contexts.borrow_mut().insert(global.clone(), ctx);
    Ok(global.into_value())
}

/// QuickJS has no call to find a module by name, so a module of one line imports it.
pub fn import_now<'js>(engine: &Engine<'js>, args: Arguments<'_, 'js>) -> Result<Value<'js>> {
    let ctx = context_of(engine, args.get(1)?);
    engine.hooks.resolved.set(Some(args.text(0)?));
    let importer = Compiled::new(&ctx, b"export * as namespace from ''", "node:internal/importer", 1, Goal::Module);
    engine.hooks.resolved.take();
    let (exports, evaluated) = importer?.import()?;
    engine.object([("namespace", exports.get("namespace")?), ("evaluated", evaluated)])
}

pub fn run_jobs<'js>(engine: &Engine<'js>, _: Arguments<'_, 'js>) -> Result<Value<'js>> {
    loop {
        engine.hooks.tell_rejections()?;
        if engine.has_ended() || !quickjs::run_job(&engine.ctx)? {
            return engine.value(());
        }
    }
}
