//! What a click or the Enter key would set off, described for the policy to judge.

use deskhand_policy::{Control, Gesture};

use crate::{Id, Page};

pub fn describe(_page: &Page, _id: Id, name: &str, _gesture: Gesture) -> Control {
    Control { name: name.into() }
}

pub fn submitted_form(page: &Page, id: Id, gesture: Gesture) -> Option<Id> {
    page.form_of(id).filter(|_| gesture == Gesture::Enter || page.nodes[id].role() == "button")
}

pub fn scope(page: &Page, id: Id) -> Id {
    page.form_of(id).unwrap_or(id)
}
