//! Safe forms of the calls into QuickJS that rquickjs lacks.
//!
//! SAFETY, for the whole file: a `Ctx` or `Value` keeps its pointer alive for the call, and each new value goes
//! straight to [`owned`].
#![allow(unsafe_code)]

use std::ffi::CString;
use std::ptr::{NonNull, null_mut};
use std::slice;

use rquickjs::{Ctx, Error, Object, Result, TypedArray, Value, qjs};

#[derive(Clone, Copy)]
pub enum Goal {
    Script,
    Module,
}

pub fn raw(ctx: &Ctx) -> *mut qjs::JSContext {
    ctx.as_raw().as_ptr()
}

pub fn runtime(ctx: &Ctx) -> *mut qjs::JSRuntime {
    unsafe { qjs::JS_GetRuntime(raw(ctx)) }
}

unsafe fn owned<'js>(ctx: &Ctx<'js>, value: qjs::JSValue) -> Result<Value<'js>> {
    unsafe { if qjs::JS_IsException(value) { Err(Error::Exception) } else { Ok(Value::from_raw(ctx.clone(), value)) } }
}

/// A script's or module's code, which has not run yet.
pub struct Compiled<'js>(Value<'js>);

impl<'js> Compiled<'js> {
    /// A module's imports are loaded too. The source may hold NUL and lone surrogates.
    pub fn new(ctx: &Ctx<'js>, source: &[u8], filename: &str, first_line: i32, goal: Goal) -> Result<Self> {
        let terminated = [source, b"\0"].concat();
        let filename = CString::new(filename.replace('\0', "\u{fffd}"))?;
        let kind = match goal {
            Goal::Script => qjs::JS_EVAL_TYPE_GLOBAL,
            Goal::Module => qjs::JS_EVAL_TYPE_MODULE,
        };
        let mut options = qjs::JSEvalOptions {
            version: qjs::JS_EVAL_OPTIONS_VERSION as _,
            eval_flags: (kind | qjs::JS_EVAL_FLAG_COMPILE_ONLY) as _,
            filename: filename.as_ptr(),
            line_num: first_line,
        };
        unsafe { owned(ctx, qjs::JS_Eval2(raw(ctx), terminated.as_ptr().cast(), source.len() as _, &mut options)) }
            .map(Self)
    }

    /// Gives a script's value, or the promise of a module's end.
    pub fn run(&self) -> Result<Value<'js>> {
        let ctx = self.0.ctx();
        unsafe { owned(ctx, qjs::JS_EvalFunction(raw(ctx), qjs::JS_DupValue(raw(ctx), self.0.as_raw()))) }
    }

    pub fn bytecode(&self) -> Result<Bytecode> {
        let (ctx, mut length) = (raw(self.0.ctx()), 0);
        let start = unsafe { qjs::JS_WriteObject(ctx, &mut length, self.0.as_raw(), qjs::JS_WRITE_OBJ_BYTECODE as _) };
        let start = NonNull::new(start).ok_or(Error::Exception)?.as_ptr();
        let bytes = unsafe { slice::from_raw_parts(start, length as _) }.to_vec();
        unsafe { qjs::js_free(ctx, start.cast()) };
        Ok(Bytecode(bytes))
    }

    /// The context keeps a module for as long as it lives itself.
    pub fn module(&self) -> Result<*mut qjs::JSModuleDef> {
        let module = self.0.is_module().then(|| unsafe { qjs::JS_VALUE_GET_PTR(self.0.as_raw()) }.cast());
        module.ok_or(Error::Unknown)
    }

    pub fn import_meta(&self) -> Result<Object<'js>> {
        unsafe { owned(self.0.ctx(), qjs::JS_GetImportMeta(raw(self.0.ctx()), self.module()?)) }?.get()
    }

    /// Runs a module, and gives its namespace with the promise of its end.
    pub fn import(&self) -> Result<(Object<'js>, Value<'js>)> {
        let (ctx, evaluated) = (self.0.ctx(), self.run()?);
        Ok((unsafe { owned(ctx, qjs::JS_GetModuleNamespace(raw(ctx), self.module()?)) }?.get()?, evaluated))
    }
}

/// QuickJS trusts the bytecode that it reads, so this holds only what it wrote.
pub struct Bytecode(Vec<u8>);

impl Bytecode {
    pub fn load<'js>(&self, ctx: &Ctx<'js>) -> Result<Compiled<'js>> {
        let flags = qjs::JS_READ_OBJ_BYTECODE as _;
        unsafe { owned(ctx, qjs::JS_ReadObject(raw(ctx), self.0.as_ptr(), self.0.len() as _, flags)) }.map(Compiled)
    }
}

/// rquickjs has no data of its own there, so Rust's functions must be made in the first context.
pub fn new_context<'js>(beside: &Ctx<'js>) -> Result<Ctx<'js>> {
    let context = NonNull::new(unsafe { qjs::JS_NewContext(runtime(beside)) }).ok_or(Error::Allocation)?;
    let ctx = unsafe { Ctx::from_raw(context) };
    // `ctx` has taken a reference of its own.
    unsafe { qjs::JS_FreeContext(context.as_ptr()) };
    Ok(ctx)
}

/// Whether there was a promise job to run.
pub fn run_job(ctx: &Ctx) -> Result<bool> {
    match unsafe { qjs::JS_ExecutePendingJob(runtime(ctx), &mut null_mut()) } {
        ..0 => Err(Error::Exception),
        ran => Ok(ran > 0),
    }
}

/// Throws what no `catch` or `finally` sees.
pub fn throw_uncatchable(ctx: &Ctx) -> Error {
    match unsafe { owned(ctx, qjs::JS_NewError(raw(ctx))) } {
        Ok(error) => {
            unsafe { qjs::JS_SetUncatchableError(raw(ctx), error.as_raw()) };
            ctx.throw(error)
        }
        Err(error) => error,
    }
}

pub fn new_bytes<'js>(ctx: &Ctx<'js>, bytes: &[u8]) -> Result<Value<'js>> {
    unsafe { owned(ctx, qjs::JS_NewUint8ArrayCopy(raw(ctx), bytes.as_ptr(), bytes.len() as _)) }
}

/// `read` must run no script, which could free the bytes. A detached array has none.
pub fn with_bytes<T>(array: &TypedArray<u8>, read: impl FnOnce(&[u8]) -> T) -> T {
    let bytes = unsafe { array.as_bytes() };
    if bytes.is_none() {
        array.ctx().catch();
    }
    read(bytes.unwrap_or_default())
}

pub fn new_utf16<'js>(ctx: &Ctx<'js>, units: &[u16]) -> Result<Value<'js>> {
    unsafe { owned(ctx, qjs::JS_NewStringUTF16(raw(ctx), units.as_ptr(), units.len() as _)) }
}

pub fn with_utf16<T>(text: &rquickjs::String, read: impl FnOnce(&[u16]) -> T) -> Result<T> {
    let (ctx, mut length) = (raw(text.ctx()), 0);
    let start = unsafe { qjs::JS_ToCStringLenUTF16(ctx, &mut length, text.as_raw()) };
    if start.is_null() {
        return Err(Error::Exception);
    }
    let result = read(unsafe { slice::from_raw_parts(start, length as _) });
    unsafe { qjs::JS_FreeCStringUTF16(ctx, start) };
    Ok(result)
}

pub fn class_name<'js>(value: &Value<'js>) -> Result<Value<'js>> {
    let ctx = value.ctx();
    unsafe {
        let name = qjs::JS_GetClassName(runtime(ctx), qjs::JS_GetClassID(value.as_raw()));
        let text = qjs::JS_AtomToString(raw(ctx), name);
        qjs::JS_FreeAtom(raw(ctx), name);
        owned(ctx, text)
    }
}

/// Fails for a proxy that has been revoked.
pub fn proxy_parts<'js>(proxy: &Value<'js>) -> Result<[Value<'js>; 2]> {
    let ctx = proxy.ctx();
    let target = unsafe { owned(ctx, qjs::JS_GetProxyTarget(raw(ctx), proxy.as_raw())) }?;
    Ok([target, unsafe { owned(ctx, qjs::JS_GetProxyHandler(raw(ctx), proxy.as_raw())) }?])
}

/// QuickJS's `JSMapIteratorData`, which it has no call to read.
#[repr(C)]
struct CollectionIterator {
    collection: qjs::JSValue,
    kind: u32,
    current: *const u8,
}

/// The collection of a `Map`'s or `Set`'s iterator and the method that made it, unless it is under way.
pub fn iterator_parts<'js>(iterator: &Object<'js>) -> Result<Option<(Value<'js>, &'static str)>> {
    let ctx = iterator.ctx();
    if !matches!(class_name(iterator)?.get::<String>()?.as_str(), "Map Iterator" | "Set Iterator") {
        return Ok(None);
    }
    let data = unsafe { qjs::JS_GetAnyOpaque(iterator.as_raw(), &mut 0).cast::<CollectionIterator>().as_ref() };
    let Some(data) = data.filter(|data| data.current.is_null()) else { return Ok(None) };
    let collection = unsafe { owned(ctx, qjs::JS_DupValue(raw(ctx), data.collection)) }?;
    Ok(["keys", "values", "entries"].get(data.kind as usize).map(|&method| (collection, method)))
}

/// What a promise was fulfilled or rejected with.
pub fn promise_result<'js>(promise: &rquickjs::Promise<'js>) -> Result<Value<'js>> {
    unsafe { owned(promise.ctx(), qjs::JS_PromiseResult(raw(promise.ctx()), promise.as_raw())) }
}
