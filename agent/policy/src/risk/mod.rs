//! Which clicks and keys wait for the user's yes.

mod amount;
mod clause;
mod click;
mod context;
mod control;
mod enter;
mod form;
mod label;
mod link;
mod vague;

pub use control::{Control, Field, FieldKind, Form, Gesture, Role};

use crate::text::Tags;
use context::Context;
use label::Label;

#[derive(Clone, Debug, PartialEq)]
pub struct Risk {
    pub kind: RiskKind,
    /// As the page spells it.
    pub amount: Option<String>,
    /// The visible text and the accessible name say different things.
    pub label_differs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RiskKind {
    Pay,
    Order,
    Send,
    Publish,
    Share,
    Install,
    Delete,
    Authorise,
    Account,
    Password,
    Form,
    Unlabelled,
    Chat,
}

/// Why working this control needs the user's yes, if it does.
pub fn judge(control: &Control) -> Option<Risk> {
    let context = Context::of(control);
    let kind = match &control.entered {
        Some(field) => enter::judge(control, field, &context),
        None => click::judge(control, &context),
    }?;
    let is_priced = matches!(kind, RiskKind::Pay | RiskKind::Order);
    let amount = [&control.text, &control.name]
        .into_iter()
        .find_map(|label| amount::first(label))
        .or_else(|| amount::total(&control.context))
        .or_else(|| amount::charged(&control.context).filter(|_| is_priced))
        .or_else(|| amount::total(&control.surroundings).filter(|_| is_priced));
    Some(Risk { kind, amount: amount.map(String::from), label_differs: label::differ(&control.text, &control.name) })
}

/// For accepting the browser's own `confirm()` or `prompt()`.
pub fn judge_dialog(message: &str) -> Option<Risk> {
    let control = Control { context: message.into(), is_in_dialog: true, ..Control::default() };
    let context = Context::of(&control);
    let wants_secret = crate::personal::field_purpose(message, "", "").has(Tags::SECRET);
    // The browser's dialog is a question by its nature, so only what it speaks of counts.
    let kind = wants_secret.then_some(RiskKind::Password).or_else(|| context.stated_stake())?;
    let amount = amount::total(message).or_else(|| amount::charged(message));
    Some(Risk { kind, amount: amount.map(String::from), label_differs: false })
}

/// For opening a link's address without clicking it.
pub fn judge_link(label: &str, address: &str) -> Option<Risk> {
    let kind = link::judge(&Label::read(label, true), address, false)?;
    Some(Risk { kind, amount: amount::first(label).map(String::from), label_differs: false })
}
