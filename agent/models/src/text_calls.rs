//! Calls that arrive as `<tool_call>{"name": …, "arguments": …}</tool_call>`, from a server with no parser for them.

use serde_json::Value;

use crate::{ToolCall, ToolSpec};

pub(crate) const CALL_OPEN: &str = "<tool_call>";
const CALL_CLOSE: &str = "</tool_call>";

/// Splits `text`, which follows `shown`, into its prose and its calls of offered tools.
pub(crate) fn extract(shown: &str, mut text: &str, tools: &[ToolSpec]) -> (String, Vec<ToolCall>) {
    let mut prose = String::from(shown);
    let mut calls = Vec::new();
    while let Some((before, inside)) = text.split_once(CALL_OPEN) {
        prose.push_str(before);
        let is_offered = |(call, _): &(ToolCall, &str)| tools.iter().any(|tool| tool.name == call.name);
        match parse(inside).filter(is_offered).filter(|_| !ends_in_code(&prose)) {
            Some((call, after)) => {
                calls.push(call);
                text = after.trim_start();
            }
            None => {
                prose.push_str(CALL_OPEN);
                text = inside;
            }
        }
    }
    prose.push_str(text);
    (prose.split_off(shown.len()), calls)
}

/// Whether Markdown ends inside a code block or span. A call that is quoted there, say from a file, must not run.
pub(crate) fn ends_in_code(markdown: &str) -> bool {
    let is_fence = |line: &&str| ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
    let last_line = markdown.rsplit('\n').next().filter(|line| !is_fence(line)).unwrap_or_default();
    markdown.lines().filter(is_fence).count() % 2 == 1 || last_line.matches('`').count() % 2 == 1
}

/// The call at the start of `text`, and what follows it.
fn parse(text: &str) -> Option<(ToolCall, &str)> {
    // The JSON decides where the call ends, because its strings may hold the closing tag.
    if let Some((value, after)) = leading_json(text) {
        let arguments = match value.get("arguments").or(value.get("parameters")) {
            Some(Value::String(json)) => json.clone(),
            Some(Value::Null) | None => String::new(),
            Some(object) => object.to_string(),
        };
        let call = ToolCall { id: String::new(), name: value["name"].as_str()?.into(), arguments };
        return Some((call, after.trim_start().strip_prefix(CALL_CLOSE).unwrap_or(after)));
    }
    // Broken or cut short. It is still a call, with malformed arguments, so that the model is told and can try again.
    let (inside, after) = text.split_once(CALL_CLOSE).unwrap_or((text, ""));
    let (_, after_key) = inside.trim_start().strip_prefix('{')?.split_once("\"name\"")?;
    let (name, _) = leading_json(after_key.trim_start().strip_prefix(':')?)?;
    Some((ToolCall { id: String::new(), name: name.as_str()?.into(), arguments: inside.trim().into() }, after))
}

fn leading_json(text: &str) -> Option<(Value, &str)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    let value = values.next()?.ok()?;
    Some((value, text.get(values.byte_offset()..)?))
}
