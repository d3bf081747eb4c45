//! The `Host` of `js/host.d.ts`.

use deskhand_process::Job;
use rquickjs::promise::PromiseState;
use rquickjs::{Object, Promise, Result, Value};

use crate::arguments::{Arguments, Text};
use crate::engine::Engine;
use crate::memory::BUDGET_BYTES;
use crate::{builtins, codec, encodings, hasher, operations, quickjs, scripts};

type Method<'js> = fn(&Engine<'js>, Arguments<'_, 'js>) -> Result<Value<'js>>;

pub fn build<'js>(engine: &Engine<'js>, job: &Job) -> Result<Object<'js>> {
    let env = Object::new(engine.ctx.clone())?;
    job.env.iter().try_for_each(|(name, value)| env.set(name.as_str(), value.as_str()))?;
    let host = Object::new(engine.ctx.clone())?;
    host.set("args", job.args.clone())?;
    host.set("cwd", job.cwd.as_str())?;
    host.set("env", env)?;
    host.set("terminals", job.terminals.to_vec())?;
    host.set("builtinNames", engine.builtins.names())?;
    let methods: &[(&str, Method<'js>)] = &[
        ("call", operations::call),
        ("start", operations::start),
        ("wait", operations::wait),
        ("runJobs", scripts::run_jobs),
        ("exit", |engine, args| engine.value(engine.exit_status.replace(Some(args.get::<f64>(0)? as i64 as i32)))),
        ("setHooks", |engine, args| engine.value(engine.hooks.object.replace(args.get(0)?))),
        ("builtin", |engine, args| builtins::require(engine, &args.text(0)?)),
        ("evaluate", scripts::evaluate),
        ("checkSyntax", scripts::check_syntax),
        ("newContext", scripts::new_context),
        ("importNow", scripts::import_now),
        ("watchPromises", |engine, args| engine.value(engine.hooks.on_promise.replace(args.get(0)?))),
        ("promiseState", promise_state),
        ("proxyParts", proxy_parts),
        ("iteratorParts", iterator_parts),
        ("classOf", |_, args| quickjs::class_name(args.get::<Object>(0)?.as_value())),
        ("now", |engine, _| engine.value(engine.host.now_ms() - engine.started_ms)),
        ("setTimeZone", set_time_zone),
        ("random", random),
        ("usedBytes", |engine, _| engine.value(engine.usage.bytes.get())),
        ("encode", encodings::encode),
        ("decode", encodings::decode),
        ("hasher", hasher::create),
        ("codec", codec::create),
    ];
    methods.iter().try_for_each(|&(name, method)| host.set(name, engine.function(method)?))?;
    Ok(host)
}

fn promise_state<'js>(engine: &Engine<'js>, args: Arguments<'_, 'js>) -> Result<Value<'js>> {
    let promise: Promise = args.get(0)?;
    let state = match promise.state() {
        PromiseState::Pending => "pending",
        PromiseState::Resolved => "fulfilled",
        PromiseState::Rejected => "rejected",
    };
    engine.value(vec![engine.value(state)?, quickjs::promise_result(&promise)?])
}

/// A revoked proxy has null for both.
fn proxy_parts<'js>(engine: &Engine<'js>, args: Arguments<'_, 'js>) -> Result<Value<'js>> {
    let value: Value = args.get(0)?;
    let revoked = |_| {
        engine.ctx.catch();
        [(); 2].map(|()| Value::new_null(engine.ctx.clone()))
    };
    engine.value(value.is_proxy().then(|| quickjs::proxy_parts(&value).unwrap_or_else(revoked).to_vec()))
}

fn iterator_parts<'js>(engine: &Engine<'js>, args: Arguments<'_, 'js>) -> Result<Value<'js>> {
    engine.value(quickjs::iterator_parts(&args.get(0)?)?.map(rquickjs::convert::List))
}

fn set_time_zone<'js>(engine: &Engine<'js>, args: Arguments<'_, 'js>) -> Result<Value<'js>> {
    engine.host.set_time_zone(args.get::<Option<Text>>(0)?.map(|name| name.0).as_deref());
    engine.value(())
}

fn random<'js>(engine: &Engine<'js>, args: Arguments<'_, 'js>) -> Result<Value<'js>> {
    let length: usize = args.get(0)?;
    if length > BUDGET_BYTES / 2 {
        engine.usage.is_exhausted.set(true);
        return engine.value(());
    }
    let mut bytes = vec![0; length];
    engine.host.random(&mut bytes);
    quickjs::new_bytes(&engine.ctx, &bytes)
}
