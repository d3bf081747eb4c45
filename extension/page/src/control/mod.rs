//! What a click or the Enter key would set off, described for the policy to judge.

mod fields;
mod prose;
mod scope;
mod target;

use deskhand_policy::{Control, Form, Gesture};

use crate::{Id, Page};
pub use scope::scope;
pub use target::submitted_form;

const MAX_LABEL_BYTES: usize = 300;
const MAX_BUTTONS: usize = 16;
/// Attributes by which common libraries make a link send a request of another kind.
const POSTING: [&str; 8] = [
    "data-method",
    "data-turbo-method",
    "data-confirm",
    "data-turbo-confirm",
    "hx-post",
    "hx-put",
    "hx-patch",
    "hx-delete",
];

/// `name` is the browser's accessible name for `id`, which may be any node within a control or its label.
pub fn describe(page: &Page, id: Id, name: &str, gesture: Gesture) -> Control {
    let target = target::activated(page, id);
    let form = submitted_form(page, id, gesture);
    let is_entered = gesture == Gesture::Enter && target::takes_enter(&page.nodes[target]);
    let pressed = if is_entered { form.and_then(|form| target::default_button(page, form)) } else { Some(target) };
    let (scope, section) = (scope(page, target), scope::section(page, target));
    let attribute = |name: &str| pressed.and_then(|pressed| page.nodes[pressed].attribute(name));
    let owner = page.form_of(target);
    let method = attribute("formmethod").or_else(|| page.nodes[owner?].attribute("method")).unwrap_or_default();
    let mut control = Control {
        entered: is_entered.then(|| fields::field(page, target)),
        form: Form {
            fields: fields::within(page, form.unwrap_or(scope)),
            is_real: owner.is_some(),
            is_submitted: form.is_some(),
            is_post: method.eq_ignore_ascii_case("post"),
            skips_validation: attribute("formnovalidate").is_some(),
            hints: scope::hints(page, target, scope),
        },
        buttons: other_buttons(page, scope, pressed.filter(|_| !is_entered)),
        context: prose::around(page, section, target),
        surroundings: prose::further(page, target),
        is_in_dialog: scope::dialog(page, target).is_some(),
        is_in_navigation: scope::is_in_navigation(page, target),
        address: match form {
            Some(form) => pressed.and_then(|it| page.address(it, "formaction")).or(page.address(form, "action")),
            None => attribute("href").filter(|href| !href.starts_with('#')).and(page.address(target, "href")),
        }
        .unwrap_or_default(),
        posts: POSTING.iter().filter_map(|name| attribute(name)).any(|value| !value.eq_ignore_ascii_case("get")),
        ..Control::default()
    };
    if let Some(pressed) = pressed {
        control.role = target::role(page, pressed);
        control.is_declared_button = page.nodes[pressed].role() == "button";
        control.name = if pressed == id && !name.trim().is_empty() { name.into() } else { page.name(pressed) };
        // A label shows the words of the control that it stands for.
        let label = page.closest(id, |node| node.tag == "label").filter(|it| !page.subtree(*it).contains(&pressed));
        control.text = prose::label(page, label.filter(|_| !is_entered).unwrap_or(pressed));
        control.hints = target::hints(page, pressed);
    }
    control
}

/// The labels of the nearest buttons in `scope`, or for one without words its hints.
fn other_buttons(page: &Page, scope: Id, pressed: Option<Id>) -> Vec<String> {
    let is_other = |id: &Id| page.nodes[*id].role() == "button" && page.nodes[*id].is_visible && Some(*id) != pressed;
    let mut buttons: Vec<_> = page.subtree(scope).filter(is_other).collect();
    buttons.sort_by_key(|id| id.abs_diff(pressed.unwrap_or(page.nodes[scope].end)));
    let label = |id: Id| Some(page.name(id)).filter(|name| !name.is_empty()).unwrap_or_else(|| target::hints(page, id));
    buttons.into_iter().take(MAX_BUTTONS).map(label).collect()
}
