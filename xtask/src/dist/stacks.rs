//! Lets scripts recurse as deeply as in Node.
//!
//! Each call in a script is a call of QuickJS's interpreter, and a browser's stack holds under 2,000 of those. JSPI
//! gives out further stacks, so the interpreter is made to carry on in a new one whenever it has gone some way down.

use anyhow::{Context, Result, bail};
use walrus::ir::{BinaryOp, Value};
use walrus::{ConstExpr, GlobalKind, Module, RefType, ValType};

use super::site::Site;
use crate::repo::{self, Repo};

const INTERPRETER: &str = "JS_CallInternal";

/// A browser's stack cannot be measured, so this is of the one in linear memory, which grows in step with it. At
/// 512 KiB, calls that pass through a built-in function overflow the browser's.
const BYTES_PER_STACK: i32 = 160 << 10;

/// Starts the interpreter with `if (pointer < floor) return onNewStack(interpreter, ...arguments)`, under a lower floor.
pub fn chain(repo: &Repo, site: &mut Site, wasm: &[u8]) -> Result<Vec<u8>> {
    let script = site.add_asset("node-stacks", "js", repo::read(&repo.root.join("runtime/worker/node/stacks.js"))?)?;
    let mut module = Module::from_buffer(wasm)?;
    let interpreter = module.funcs.by_name(INTERPRETER).with_context(|| format!("QuickJS has no {INTERPRETER}"))?;
    let pointer = module.globals.iter().find(|global| global.name.as_deref() == Some("__stack_pointer"));
    let Some((pointer, &GlobalKind::Local(ConstExpr::Value(Value::I32(top))))) =
        pointer.map(|global| (global.id(), &global.kind))
    else {
        bail!("the node worker has no stack pointer");
    };
    let floor =
        module.globals.add_local(ValType::I32, true, false, ConstExpr::Value(Value::I32(top - BYTES_PER_STACK)));
    let earlier_floor = module.locals.add(ValType::I32);

    let signature = module.types.get(module.funcs.get(interpreter).ty()).clone();
    let parameters = [&[ValType::Ref(RefType::FUNCREF)], signature.params()].concat();
    let signature = module.types.add(&parameters, signature.results());
    let (on_new_stack, _) = module.add_import_func(&script, "onNewStack", signature);
    // Only a function that is exported can be passed as a value.
    module.exports.add(INTERPRETER, interpreter);

    let function = module.funcs.get_mut(interpreter).kind.unwrap_local_mut();
    let arguments = function.args.clone();
    let mut body = function.builder_mut().func_body();
    body.global_get_at(0, pointer).global_get_at(1, floor).binop_at(2, BinaryOp::I32LtS).if_else_at(
        3,
        None,
        |deep| {
            deep.global_get(floor).local_set(earlier_floor);
            deep.global_get(pointer).i32_const(BYTES_PER_STACK).binop(BinaryOp::I32Sub).global_set(floor);
            deep.ref_func(interpreter);
            for argument in arguments {
                deep.local_get(argument);
            }
            deep.call(on_new_stack).local_get(earlier_floor).global_set(floor).return_();
        },
        |_| {},
    );
    Ok(module.emit_wasm())
}
