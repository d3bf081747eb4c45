use deskhand_protocol::{Card, Message};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::output::MAX_OUTPUT;
use crate::{Context, Description, Effect, Outcome, Tool};

const ANSWERED: &str = "The user answered: ";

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
        Ok(Outcome::ok(format!("{ANSWERED}{answer}")))
    }
}

/// The user's own words, if this was a question that they did not answer with one of the model's options.
pub fn typed_answer<'a>(name: &str, arguments: &str, outcome: &'a Outcome) -> Option<&'a str> {
    let answer = outcome.text.strip_prefix(ANSWERED).filter(|_| name == AskUser::NAME)?;
    let options = serde_json::from_str::<AskUser>(arguments).ok()?.options.unwrap_or_default();
    // A very long option comes back cut in the middle, and cannot be compared.
    let is_chosen = |option: &String| {
        option.trim() == answer.trim() || option.len() > MAX_OUTPUT / 2 && answer.len() > MAX_OUTPUT / 4
    };
    (!options.iter().any(is_chosen)).then_some(answer)
}
