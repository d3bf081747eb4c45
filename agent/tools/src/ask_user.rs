use deskhand_protocol::{Card, Message};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Context, Description, Effect, Outcome, Tool};

#[derive(Deserialize)]
pub struct AskUser {
    question: String,
    options: Option<Vec<String>>,
}

impl Tool for AskUser {
    const NAME: &str = "ask_user";
    const EFFECT: Effect = Effect::Reads;
    const ABOUT: &str =
        "Ask the user a question and wait. Use it only when the files cannot settle a choice that changes the result.";

    fn parameters() -> Value {
        json!({"type": "object", "required": ["question"], "properties": {
            "question": {"type": "string"},
            "options": {"type": "array", "items": {"type": "string"}, "description": "Two to four short answers. The user may also type their own"},
        }})
    }

    fn describe(&self) -> Description {
        let input = self.options.as_deref().unwrap_or_default().join("\n");
        Description { title: Message::new("step-ask").with("question", &self.question), input }
    }

    async fn run(self, context: Context<'_>) -> Result<Outcome, Outcome> {
        let answer = context
            .host
            .ask(Card::Question { question: self.question, options: self.options.unwrap_or_default() })
            .await;
        Ok(Outcome::ok(format!("The user answered: {answer}")))
    }
}
