//! Which element a gesture really works, and what kind of thing that is.

use deskhand_policy::{Gesture, Role};

use crate::{Id, Node, Page};

/// A clickable element with more text than this is a row or a card.
const MAX_BUTTON_BYTES: usize = 60;
const MAX_HINT_NODES: usize = 12;
const MAX_HINT_BYTES: usize = 200;
const HINTS: [&str; 10] =
    ["class", "id", "title", "name", "data-testid", "data-action", "data-icon", "data-tooltip", "icon", "onclick"];

/// The control that a click on `id` reaches.
pub fn activated(page: &Page, id: Id) -> Id {
    let Some(found) = page.closest(id, |node| node.is_control() || node.tag == "label") else {
        return scripted(page, id);
    };
    // A button that a script has put inside a link or a row takes the click itself.
    let inner = page.ancestry(id).take_while(|at| *at != found).find(|at| page.nodes[*at].has_listener);
    let is_container = page.nodes[found].tag != "label" && !is_submit(&page.nodes[found]);
    match inner.filter(|_| is_container && !matches!(page.nodes[found].role(), "button" | "textbox" | "link")) {
        Some(inner) if !page.nodes[found].is_field() => inner,
        _ if page.nodes[found].tag == "label" => page.control_of(found).unwrap_or(found),
        _ => page.closest(found, is_submit).unwrap_or(found),
    }
}

/// The element around `id` that a script has made clickable. Its pointer cursor is inherited by all that it holds.
fn scripted(page: &Page, id: Id) -> Id {
    let element = page.closest(id, |node| !node.tag.starts_with(['#', ':'])).unwrap_or(id);
    let is_short = |at: &Id| page.text_of(*at, MAX_BUTTON_BYTES * 2).len() <= MAX_BUTTON_BYTES;
    let near: Vec<_> = page.ancestry(element).take(4).take_while(is_short).collect();
    let listener = near.iter().find(|at| page.nodes[**at].has_listener);
    *listener.or_else(|| near.iter().take_while(|at| page.nodes[**at].has_pointer_cursor).last()).unwrap_or(&element)
}

fn is_submit(node: &Node) -> bool {
    match node.tag.as_str() {
        "button" => !node.has("type", "button") && !node.has("type", "reset"),
        _ => matches!(node.input_type().as_str(), "submit" | "image"),
    }
}

/// Whether Enter does something else in it than a click would.
pub fn takes_enter(node: &Node) -> bool {
    let is_native = node.is(&["input", "select"]) && !matches!(node.role(), "button" | "file");
    is_native || node.is_editable() || matches!(node.role(), "textbox" | "searchbox" | "combobox")
}

/// The `form` element that this gesture would submit.
pub fn submitted_form(page: &Page, id: Id, gesture: Gesture) -> Option<Id> {
    let target = activated(page, id);
    let node = &page.nodes[target];
    let form = page.form_of(target).filter(|form| page.nodes[*form].tag == "form")?;
    let is_implicit = gesture == Gesture::Enter && node.is(&["input", "select"]) && takes_enter(node);
    if !is_implicit {
        // Such a form only closes its dialog.
        let method = node.attribute("formmethod").or(page.nodes[form].attribute("method"));
        return (is_submit(node) && !method.is_some_and(|it| it.eq_ignore_ascii_case("dialog"))).then_some(form);
    }
    // Without a button, browsers submit only a form that has one field to type in.
    let typed = || members(page, form).filter(|id| page.nodes[*id].tag == "input" && page.nodes[*id].is_editable());
    (default_button(page, form).is_some() || typed().nth(1).is_none()).then_some(form)
}

/// The button that Enter in a field presses.
pub fn default_button(page: &Page, form: Id) -> Option<Id> {
    members(page, form).find(|id| is_submit(&page.nodes[*id]))
}

/// What is inside `scope`, and what names it with a `form` attribute.
pub fn members(page: &Page, scope: Id) -> impl Iterator<Item = Id> {
    let is_form = page.nodes[scope].tag == "form";
    (0..page.nodes.len()).filter(move |id| match page.nodes[*id].attribute("form").filter(|_| is_form) {
        Some(_) => page.form_of(*id) == Some(scope),
        None => page.subtree(scope).contains(id),
    })
}

pub fn role(page: &Page, id: Id) -> Role {
    let node = &page.nodes[id];
    let has = |name| node.attribute(name).is_some_and(|value| value != "false" || name != "aria-haspopup");
    let is_in_picker = || {
        let is_picker = |node: &Node| {
            matches!(node.role(), "listbox" | "tablist" | "radiogroup") || has_class(node, &["calendar", "datepicker"])
        };
        page.ancestry(id).take(8).any(|at| is_picker(&page.nodes[at]))
    };
    let is_within = |roles: &[&str]| page.ancestry(id).take(4).any(|at| roles.contains(&page.nodes[at].role()));
    let is_styled_as_button = has_class(node, &["btn", "button"]);
    let goes_nowhere = node.attribute("href").is_none_or(|href| href == "#" || href.starts_with("javascript:"));
    match node.role() {
        "switch" => Role::Switch,
        "checkbox" if has_class(node, &["switch", "toggle"]) => Role::Switch,
        "checkbox" if is_within(&["row"]) => Role::Choice,
        "checkbox" | "radio" | "menuitemcheckbox" | "menuitemradio" => Role::Checkbox,
        "tab" | "option" | "treeitem" | "columnheader" => Role::Choice,
        _ if node.is_field() || node.tag == "summary" => Role::Choice,
        "menuitem" => Role::MenuItem,
        "button" if is_within(&["columnheader"]) => Role::Opener,
        "link" if !(goes_nowhere && is_styled_as_button) => Role::Link,
        _ if node.has("type", "reset") => Role::Choice,
        _ if has("aria-pressed") => Role::Toggle,
        _ if has("aria-expanded") || has("aria-haspopup") || is_in_picker() => Role::Opener,
        "button" | "link" => Role::Button,
        _ if page.text_of(id, MAX_BUTTON_BYTES * 2).len() > MAX_BUTTON_BYTES => Role::Text,
        _ if node.has_listener || node.has_pointer_cursor || is_styled_as_button || has("tabindex") => Role::Button,
        _ => Role::Text,
    }
}

/// Whether one of `words` is a part of a class or of the id.
pub fn has_class(node: &Node, words: &[&str]) -> bool {
    let names = ["class", "id"].into_iter().filter_map(|name| node.attribute(name));
    let mut parts = names.flat_map(|names| names.split(|letter: char| !letter.is_ascii_alphabetic()));
    parts.any(|part| words.iter().any(|word| part.eq_ignore_ascii_case(word)))
}

/// An element whose text is the name of an icon in a font.
pub fn is_icon(node: &Node) -> bool {
    node.tag == "mat-icon" || node.attribute("class").is_some_and(|class| class.contains("material-"))
}

/// What the markup of a control and its icon calls it.
pub fn hints(page: &Page, id: Id) -> String {
    let mut hints = Vec::new();
    for node in page.subtree(id).take(MAX_HINT_NODES).map(|at| &page.nodes[at]) {
        // Utility classes such as `order-2` and `drop-shadow` are about layout.
        let is_layout = |word: &&str| ["order-", "drop-", "flex-", "text-"].iter().any(|it| word.starts_with(it));
        let named = HINTS.iter().filter_map(|name| node.attribute(name)).flat_map(str::split_whitespace);
        hints.extend(named.filter(|word| !is_layout(word) && !word.contains("block")));
        let pictures = ["src", "href", "xlink:href"].into_iter().filter(|_| node.is(&["img", "use", "input"]));
        let pictures = pictures.filter_map(|name| node.attribute(name)).filter(|it| !it.starts_with("data:"));
        hints.extend(pictures.filter_map(|address| address.rsplit(['/', '#']).next()));
        if node.parent.is_some_and(|parent| is_icon(&page.nodes[parent])) {
            hints.push(&node.text);
        }
    }
    hints.retain(|hint| !hint.is_empty() && hint.len() <= MAX_HINT_BYTES);
    hints.join(" ")
}
