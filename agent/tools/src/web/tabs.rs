use deskhand_bridge::Verb;
use deskhand_protocol::Message;
use serde::Deserialize;
use serde_json::{Value, json};

use super::loose::{self, Fields};
use crate::{Context, Description, Effect, Outcome, Tool};

#[derive(Deserialize)]
#[serde(try_from = "Fields")]
pub struct PageTabs(Verb);

impl TryFrom<Fields> for PageTabs {
    type Error = String;

    fn try_from(fields: Fields) -> Result<Self, String> {
        let tab = || {
            loose::number(&fields, &["tab", "id", "tab_id"])?
                .ok_or_else(|| "`tab` is missing. It is a number from the list of tabs".to_string())
        };
        Ok(Self(match loose::keyword(&fields, &["action"])?.as_deref() {
            None | Some("list") => Verb::ListTabs,
            Some("switch" | "select" | "activate" | "focus") => Verb::SwitchTab(tab()?),
            Some("close") => Verb::CloseTab(tab()?),
            Some(_) => return Err("`action` must be list, switch or close. `page_open` opens a tab".into()),
        }))
    }
}

impl Tool for PageTabs {
    const NAME: &str = "page_tabs";
    const EFFECT: Effect = Effect::Reads;
    const ABOUT: &str = "List, switch or close the browser's tabs.";

    fn parameters() -> Value {
        json!({"type": "object", "required": ["action"], "properties": {
            "action": {"type": "string", "enum": ["list", "switch", "close"]},
            "tab": {"type": "integer"},
        }})
    }

    fn describe(&self) -> Description {
        let action = match self.0 {
            Verb::SwitchTab(_) => "switch",
            Verb::CloseTab(_) => "close",
            _ => "list",
        };
        Description { title: Message::new("step-page-tabs").with("action", action), input: String::new() }
    }

    async fn run(self, context: Context<'_>) -> Result<Outcome, Outcome> {
        super::carry_out(context, self.0).await
    }
}
