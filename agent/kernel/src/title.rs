//! Naming a conversation.

use deskhand_models::{Request, Transport, Turn, complete, needs_key};
use deskhand_protocol::Settings;

const MAX_CHARS: usize = 60;

/// The start of a prompt, cut between words where it has any.
pub fn first_words(prompt: &str) -> String {
    let line = prompt.split_whitespace().take(MAX_CHARS).collect::<Vec<_>>().join(" ");
    let Some((end, _)) = line.char_indices().nth(MAX_CHARS) else { return line };
    format!("{}…", &line[..line[..end].rfind(' ').filter(|space| *space > end / 2).unwrap_or(end)])
}

/// Asks the side model for a title. The main model is never spent on one.
pub async fn name_conversation(transport: &dyn Transport, settings: &Settings, prompt: &str) -> Option<String> {
    let model = settings.side_model.as_ref().filter(|model| settings.data_notice_accepted && !needs_key(model))?;
    let request = Request {
        system:
            "Give a title of at most six words for the task that follows, in its language. Reply with the title alone."
                .into(),
        turns: vec![Turn::User(prompt.chars().take(2_000).collect())],
        tools: Vec::new(),
    };
    let reply = complete(transport, model, &request, &mut |_| {}).await.ok()?;
    let title = first_words(reply.text.trim().lines().next()?.trim_matches(['"', '“', '”', '*', '#', '.', ' ']));
    (!title.is_empty()).then_some(title)
}
