//! Judges the Enter key in a field.

use super::context::Context;
use super::label::{Label, Meaning};
use super::{Control, Field, FieldKind, RiskKind, click};
use crate::text::{Tags, split_identifier};

/// Words in the markup around a conversation.
const CHAT_HINTS: [&str; 6] = ["chat", "chatbot", "chatbox", "composer", "conversation", "messenger"];

pub fn judge(control: &Control, field: &Field, context: &Context) -> Option<RiskKind> {
    let (purpose, fields) = (field.purpose(), &context.fields);
    let is_query = purpose.has(Tags::QUERY);
    if !is_query && is_chat(control, field, context) {
        return Some(RiskKind::Chat);
    }
    if control.form.is_submitted {
        let has_button = !(control.name.is_empty() && control.text.is_empty());
        let is_lone_query = is_query && fields.count == 1 && !control.form.is_post;
        return match has_button {
            true => click::judge(control, context),
            false if is_lone_query => None,
            false => click::judge_button(control, context, "OK"),
        };
    }
    if is_query || fields.is_search || (field.is_multiline() && !control.has_modifier) {
        return None;
    }
    // A script may do for Enter what it does for a button. In a row of a list, that is not the one that deletes.
    let pressed = control.buttons.iter().filter(|label| Label::read(label, false).meaning.goes_ahead());
    let mut kinds = pressed.filter_map(|label| click::judge_button(control, context, label));
    let by_button = kinds.find(|kind| *kind != RiskKind::Delete || control.is_in_dialog || context.warns());
    let is_form = control.has_modifier || fields.personal > 1;
    fields.credentials().or(by_button).or_else(|| fields.contents().filter(|_| is_form))
}

fn is_chat(control: &Control, field: &Field, context: &Context) -> bool {
    let purpose = field.purpose();
    if !field.is_multiline() && (field.kind != FieldKind::Text || context.fields.credentials().is_some()) {
        return false;
    }
    let hints = split_identifier(&control.form.hints).to_lowercase();
    let is_in_chat = hints.split_whitespace().any(|word| CHAT_HINTS.contains(&word));
    let sends = |meaning: &Meaning| matches!(meaning, Meaning::Act(RiskKind::Send | RiskKind::Publish));
    let can_send = context.buttons.iter().any(sends);
    let is_alone = context.fields.typed <= 1;
    match field.kind {
        _ if is_alone && (purpose.has(Tags::MESSAGE) || is_in_chat) => true,
        _ if purpose.has(Tags::MESSAGE) && (is_in_chat || !control.form.is_real) => true,
        FieldKind::RichText => can_send || purpose.has(Tags::MESSAGE),
        // In a form of its own, a text area is sent by its button.
        FieldKind::TextArea => is_alone && can_send && !control.form.is_real,
        _ => is_alone && can_send && !control.form.is_real && !purpose.has(Tags::PERSONAL),
    }
}
