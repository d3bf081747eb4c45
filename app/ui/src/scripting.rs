//! `window.deskhand`, as described in `docs/scripting.md`.

use deskhand_protocol::{Answer, Command, ExecResult, Message, ToolResult};
use js_sys::{Object, Promise, Reflect};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::{
    actions,
    browser::{dom, engine, js},
    logic::catalogue::Text,
};

/// `null` stands for no result.
type Outcome = Result<Value, Message>;

pub fn install() {
    let api = js::object(&[
        ("open", method(|folder, _| open(folder))),
        ("configure", method(|patch, _| configure(patch))),
        ("exec", method(exec)),
        ("tool", method(tool)),
        ("ask", method(|prompt, _| ask(prompt))),
        ("apply", method(|_, _| engine::call(Command::Apply { paths: None, overwrite: false }))),
        ("undo", method(|_, _| engine::call(Command::Undo { applied: None, paths: None }))),
        ("stop", method(|_, _| stop())),
    ]);
    let _ = Reflect::set(&dom::window(), &"deskhand".into(), &Object::freeze(api.unchecked_ref::<Object>()));
}

fn method<F: Future<Output = Outcome> + 'static>(run: fn(JsValue, JsValue) -> F) -> JsValue {
    Closure::<dyn Fn(JsValue, JsValue) -> Promise>::new(move |first, second| {
        // Run inside the promise, so that calls that are not awaited still reach the engine in order.
        future_to_promise(async move {
            match run(first, second).await {
                Ok(Value::Null) => Ok(JsValue::UNDEFINED),
                Ok(value) => Ok(js::from_json(&value)),
                Err(message) => Err(error(&message)),
            }
        })
    })
    .into_js_value()
}

fn error(message: &Message) -> JsValue {
    let error = js_sys::Error::new(&message.text());
    if let Some(detail) = &message.detail {
        error.set_cause(&detail.into());
    }
    error.into()
}

fn string(value: &JsValue, name: &str) -> Result<String, Message> {
    value.as_string().ok_or_else(|| Message::new("script-needs-string").with("name", name))
}

async fn open(folder: JsValue) -> Outcome {
    if !folder.is_instance_of::<web_sys::FileSystemDirectoryHandle>() {
        return Err(Message::new("script-needs-folder"));
    }
    actions::projects::open_folder(folder).await?;
    Ok(Value::Null)
}

async fn configure(patch: JsValue) -> Outcome {
    actions::settings::configure(js::to_json(&patch)).await?;
    Ok(Value::Null)
}

async fn exec(script: JsValue, options: JsValue) -> Outcome {
    let cwd = js::get(&options, "cwd");
    let cwd = if cwd.is_undefined() { None } else { Some(string(&cwd, "cwd")?) };
    let result: ExecResult = engine::call(Command::Exec { script: string(&script, "script")?, cwd }).await?;
    Ok(json!(result))
}

async fn tool(name: JsValue, args: JsValue) -> Outcome {
    let args = if args.is_undefined() { json!({}) } else { js::to_json(&args) };
    let ToolResult { status, text } = engine::call(Command::Tool { name: string(&name, "name")?, args }).await?;
    Ok(json!({ "status": status, "text": text }))
}

async fn ask(prompt: JsValue) -> Outcome {
    let command = Command::Ask { text: string(&prompt, "prompt")?, attachments: Vec::new() };
    let Answer { text, ending } = engine::call(command).await?;
    let evidence: Vec<_> =
        ending.evidence.iter().map(|claim| json!({ "claim": claim.finding.text(), "holds": claim.holds })).collect();
    let text = ending.reason.map_or(text, |reason| reason.text());
    Ok(json!({ "status": ending.status, "text": text, "evidence": evidence }))
}

async fn stop() -> Outcome {
    if engine::is_started() { engine::call(Command::Stop).await } else { Ok(Value::Null) }
}
