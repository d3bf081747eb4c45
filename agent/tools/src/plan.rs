use deskhand_protocol::{Message, PlanItem};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Context, Description, Effect, Outcome, Tool};

#[derive(Deserialize)]
pub struct Plan {
    steps: Vec<PlanItem>,
}

impl Tool for Plan {
    const NAME: &str = "plan";
    const EFFECT: Effect = Effect::Reads;
    const ABOUT: &str = "Show the user a checklist for a job of several stages. Send the whole list each time, \
        beside your other calls, and keep it current.";

    fn parameters() -> Value {
        let status = json!({"type": "string", "enum": ["todo", "doing", "done"]});
        let step = json!({"type": "object", "required": ["step", "status"], "properties": {"step": {"type": "string"}, "status": status}});
        json!({"type": "object", "required": ["steps"], "properties": {"steps": {"type": "array", "items": step}}})
    }

    fn describe(&self) -> Description {
        Description { title: Message::new("step-plan"), input: String::new() }
    }

    async fn run(self, _context: Context<'_>) -> Result<Outcome, Outcome> {
        Ok(Outcome::ok("The plan is on show."))
    }
}

/// The checklist that a call sets, if it is a valid call of this tool.
pub fn planned(name: &str, arguments: &str) -> Option<Vec<PlanItem>> {
    (name == Plan::NAME).then(|| serde_json::from_str::<Plan>(arguments).ok()).flatten().map(|plan| plan.steps)
}
