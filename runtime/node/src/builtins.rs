//! Node's built-in modules: chunks of JavaScript, each compiled on first use.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rquickjs::{Ctx, Function, Object, Result, Value};
use serde_json::value::RawValue;

use crate::Failure;
use crate::engine::Engine;
use crate::quickjs::{Bytecode, Compiled, Goal};

/// Outlives a job, so that later ones start from bytecode.
pub struct Builtins(BTreeMap<String, Chunk>);

struct Chunk {
    /// A JSON string, left undecoded as most chunks never run.
    source: Box<RawValue>,
    bytecode: OnceCell<Bytecode>,
}

impl Builtins {
    /// Reads what `js/build.mjs` writes.
    pub fn parse(bundle: &[u8]) -> serde_json::Result<Self> {
        let sources: BTreeMap<String, Box<RawValue>> = serde_json::from_slice(bundle)?;
        Ok(Self(
            sources.into_iter().map(|(name, source)| (name, Chunk { source, bytecode: OnceCell::new() })).collect(),
        ))
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.0.keys().map(String::as_str).collect()
    }
}

impl Chunk {
    fn compile<'js>(&self, ctx: &Ctx<'js>, name: &str) -> Result<Compiled<'js>> {
        if let Some(bytecode) = self.bytecode.get() {
            return bytecode.load(ctx);
        }
        let source = ctx.json_parse(self.source.get())?.get::<rquickjs::String>()?.to_cstring()?;
        let compiled = Compiled::new(ctx, source.as_bytes(), &format!("node:{name}"), 1, Goal::Script)?;
        let _ = self.bytecode.set(compiled.bytecode()?);
        Ok(compiled)
    }
}

/// As in CommonJS, a chunk that is still running gives the exports that it has so far.
pub fn require<'js>(engine: &Engine<'js>, name: &str) -> Result<Value<'js>> {
    if name == "#host" {
        return engine.value(engine.host_object.get().cloned());
    }
    let begun = engine.chunks.borrow().get(name).cloned();
    if let Some(module) = begun {
        return module.get("exports");
    }
    let unknown =
        || engine.throw(&Failure::new("ERR_UNKNOWN_BUILTIN_MODULE", format!("No such built-in module: {name}")));
    let body: Function = engine.builtins.0.get(name).ok_or_else(unknown)?.compile(&engine.ctx, name)?.run()?.get()?;
    let module: Object = engine.object([("exports", engine.object([])?)])?.get()?;
    let require_another = engine.function(|engine, args| require(engine, &args.text(0)?))?;
    engine.chunks.borrow_mut().insert(name.into(), module.clone());
    body.call::<_, ()>((module.clone(), require_another))
        .inspect_err(|_| drop(engine.chunks.borrow_mut().remove(name)))?;
    module.get("exports")
}
