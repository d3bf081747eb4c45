use deskhand_bridge::Verb;
use deskhand_bridge::stored::BROWSER_DATA;
use deskhand_protocol::Message;
use serde::Deserialize;
use serde_json::{Value, json};

use super::loose::Fields;
use crate::{Context, Description, Effect, Outcome, Tool};

/// The extension reads the arguments, so that it can learn new ones without the app.
#[derive(Deserialize)]
pub struct BrowserData(Fields);

impl Tool for BrowserData {
    const NAME: &str = "browser_data";
    const EFFECT: Effect = Effect::Reads;
    const ABOUT: &str = "List or change the kinds of browser data that the user has switched on.";

    fn parameters() -> Value {
        let text = json!({"type": "string"});
        json!({"type": "object", "required": ["kind"], "properties": {
            "kind": {"type": "string", "enum": BROWSER_DATA.map(|(kind, _)| kind)},
            "action": {"type": "string", "enum": ["list", "add", "remove", "restore", "enable", "disable", "tag"]},
            "query": text, "id": text, "url": text, "title": text,
            "tags": {"type": "array", "items": text},
            "days": {"type": "integer"},
        }})
    }

    fn describe(&self) -> Description {
        let word = |name: &str| self.0.get(name).and_then(Value::as_str);
        let kind = word("kind").unwrap_or_default();
        let action = if kind == "clear" { "change" } else { word("action").unwrap_or("list") };
        let title = Message::new("step-browser-data").with("kind", kind).with("action", action);
        Description { title, input: Value::Object(self.0.clone()).to_string() }
    }

    async fn run(mut self, context: Context<'_>) -> Result<Outcome, Outcome> {
        self.0.retain(|_, value| !value.is_null());
        super::carry_out(context, Verb::BrowserData(self.0.into())).await
    }
}
