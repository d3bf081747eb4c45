//! What QuickJS calls back for: ES modules, promises and interrupts.
//!
//! rquickjs's own loader cannot be entered twice, and replaces the errors that it is given.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::{NonNull, null_mut};

use rquickjs::{Ctx, Error, Exception, Function, Object, Result, Value, qjs};

use crate::engine::Engine;
use crate::quickjs::{self, Compiled, Goal};

#[derive(Default)]
pub struct Hooks<'js> {
    /// The `Hooks` of `host.d.ts`.
    pub object: RefCell<Option<Object<'js>>>,
    pub on_promise: RefCell<Option<Function<'js>>>,
    /// Rejections that could not be told at once, for want of stack.
    untold: RefCell<Vec<(Value<'js>, Value<'js>, bool)>>,
    /// While set, the first import clears it and fails. That shows that a module parses, and loads nothing.
    pub refuses_import: Cell<bool>,
    /// While set, the first import takes it as its name.
    pub resolved: Cell<Option<String>>,
}

impl<'js> Hooks<'js> {
    fn get(&self, name: &str) -> Result<Function<'js>> {
        let object = self.object.borrow().clone();
        object.ok_or(Error::new_from_js("undefined", "hooks"))?.get(name)
    }

    pub fn tell_rejections(&self) -> Result<()> {
        let mut untold = self.untold.take().into_iter();
        while let Some(rejection) = untold.next() {
            if let Err(error) = self.get("rejection").and_then(|hook| hook.call::<_, ()>(rejection.clone())) {
                self.untold.borrow_mut().splice(..0, std::iter::once(rejection).chain(untold));
                return Err(error);
            }
        }
        Ok(())
    }
}

fn resolve<'js>(engine: &Engine<'js>, specifier: &str, parent: &str, attributes: Value<'js>) -> Result<String> {
    if engine.hooks.refuses_import.take() {
        return Err(Error::Unknown);
    }
    if let Some(name) = engine.hooks.resolved.take() {
        return Ok(name);
    }
    engine.hooks.get("resolve")?.call((specifier, parent, or_empty(engine, attributes)?))
}

fn load<'js>(engine: &Engine<'js>, ctx: &Ctx<'js>, name: &str, attributes: Value<'js>) -> Result<Compiled<'js>> {
    let loaded: Object = engine.hooks.get("load")?.call((name, or_empty(engine, attributes)?))?;
    let source = loaded.get::<_, rquickjs::String>("source")?.to_cstring()?;
    let module = Compiled::new(ctx, source.as_bytes(), name, 1, Goal::Module)?;
    let meta = module.import_meta()?;
    for property in loaded.get::<_, Option<Object>>("meta")?.iter().flat_map(Object::props::<rquickjs::Atom, Value>) {
        let (key, value) = property?;
        meta.set(key, value)?;
    }
    Ok(module)
}

fn or_empty<'js>(engine: &Engine<'js>, attributes: Value<'js>) -> Result<Value<'js>> {
    if attributes.is_object() { Ok(attributes) } else { engine.object([]) }
}

/// QuickJS takes a null pointer to mean that an exception is pending.
fn or_throw<T>(ctx: &Ctx, result: Result<*mut T>) -> *mut T {
    result.unwrap_or_else(|error| {
        if !error.is_exception() {
            Exception::throw_type(ctx, &error.to_string());
        }
        null_mut()
    })
}

/// For a callback that has no way to fail, and may come while an exception is on its way up.
fn aside(ctx: &Ctx, call: impl FnOnce() -> Result<()>) {
    let pending = ctx.has_exception().then(|| ctx.catch());
    if call().is_err() {
        ctx.catch();
    }
    pending.map(|exception| ctx.throw(exception));
}

/// The callbacks hold the engine's address, so they are removed before it can go.
pub struct Installed<'a, 'js>(&'a Engine<'js>);

// SAFETY, for the rest of the file: `opaque` is the engine that `Installed` borrows, and QuickJS lends the context,
// strings and values for the length of each callback.

#[allow(unsafe_code)]
pub fn install<'a, 'js>(engine: &'a Engine<'js>) -> Installed<'a, 'js> {
    let (runtime, opaque) = (quickjs::runtime(&engine.ctx), std::ptr::from_ref(engine).cast_mut().cast());
    unsafe {
        qjs::JS_SetModuleLoaderFunc2(runtime, None, Some(on_load), None, opaque);
        qjs::JS_SetModuleNormalizeFunc2(runtime, Some(on_resolve));
        qjs::JS_SetHostPromiseRejectionTracker(runtime, Some(on_rejection), opaque);
        qjs::JS_SetPromiseHook(runtime, Some(on_promise), opaque);
        qjs::JS_SetInterruptHandler(runtime, Some(on_interrupt), opaque);
    }
    Installed(engine)
}

#[allow(unsafe_code)]
impl Drop for Installed<'_, '_> {
    fn drop(&mut self) {
        let runtime = quickjs::runtime(&self.0.ctx);
        unsafe {
            qjs::JS_SetModuleLoaderFunc(runtime, None, None, null_mut());
            qjs::JS_SetHostPromiseRejectionTracker(runtime, None, null_mut());
            qjs::JS_SetPromiseHook(runtime, None, null_mut());
            qjs::JS_SetInterruptHandler(runtime, None, null_mut());
        }
    }
}

#[allow(unsafe_code)]
unsafe fn lent<'js>(engine: &Engine<'js>, value: qjs::JSValue) -> Value<'js> {
    unsafe { Value::from_raw(engine.ctx.clone(), qjs::JS_DupValue(quickjs::raw(&engine.ctx), value)) }
}

#[allow(unsafe_code)]
unsafe extern "C" fn on_resolve(
    context: *mut qjs::JSContext,
    parent: *const c_char,
    specifier: *const c_char,
    attributes: qjs::JSValue,
    opaque: *mut c_void,
) -> *mut c_char {
    let engine = unsafe { &*opaque.cast::<Engine>() };
    let [specifier, parent] = [specifier, parent].map(|text| unsafe { CStr::from_ptr(text) }.to_string_lossy());
    let name = resolve(engine, &specifier, &parent, unsafe { lent(engine, attributes) });
    or_throw(&engine.ctx, name.map(|name| unsafe { qjs::js_strndup(context, name.as_ptr().cast(), name.len() as _) }))
}

#[allow(unsafe_code)]
unsafe extern "C" fn on_load(
    context: *mut qjs::JSContext,
    name: *const c_char,
    opaque: *mut c_void,
    attributes: qjs::JSValue,
) -> *mut qjs::JSModuleDef {
    let (engine, ctx) = unsafe { (&*opaque.cast::<Engine>(), Ctx::from_raw(NonNull::new_unchecked(context))) };
    let (name, attributes) = unsafe { (CStr::from_ptr(name).to_string_lossy(), lent(engine, attributes)) };
    or_throw(&ctx, load(engine, &ctx, &name, attributes).and_then(|module| module.module()))
}

#[allow(unsafe_code)]
unsafe extern "C" fn on_rejection(
    _: *mut qjs::JSContext,
    promise: qjs::JSValue,
    reason: qjs::JSValue,
    is_handled: bool,
    opaque: *mut c_void,
) {
    let engine = unsafe { &*opaque.cast::<Engine>() };
    let rejection = unsafe { (lent(engine, promise), lent(engine, reason), is_handled) };
    let is_first = engine.hooks.untold.borrow().is_empty();
    engine.hooks.untold.borrow_mut().push(rejection);
    if is_first && !engine.has_ended() {
        aside(&engine.ctx, || engine.hooks.tell_rejections());
    }
}

#[allow(unsafe_code)]
unsafe extern "C" fn on_promise(
    _: *mut qjs::JSContext,
    event: qjs::JSPromiseHookType,
    promise: qjs::JSValue,
    _parent: qjs::JSValue,
    opaque: *mut c_void,
) {
    let engine = unsafe { &*opaque.cast::<Engine>() };
    // It is taken out meanwhile, so that it is not told of the promises that it makes itself.
    if event == qjs::JSPromiseHookType_JS_PROMISE_HOOK_INIT
        && let Some(watcher) = engine.hooks.on_promise.take()
    {
        aside(&engine.ctx, || watcher.call((unsafe { lent(engine, promise) },)));
        engine.hooks.on_promise.borrow_mut().get_or_insert(watcher);
    }
}

#[allow(unsafe_code)]
unsafe extern "C" fn on_interrupt(_: *mut qjs::JSContext, opaque: *mut c_void) -> c_int {
    let engine = unsafe { &*opaque.cast::<Engine>() };
    engine.scheduler.printer.send_if_due();
    let deadline_ms = engine.deadline_ms.get();
    (engine.has_ended() || (deadline_ms.is_finite() && engine.host.now_ms() >= deadline_ms)).into()
}
