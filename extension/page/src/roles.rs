//! What kind of thing a node is.

use crate::{Id, Node, Page};

const CONTROLS: [&str; 19] = [
    "button",
    "link",
    "checkbox",
    "radio",
    "switch",
    "tab",
    "menuitem",
    "menuitemcheckbox",
    "menuitemradio",
    "option",
    "treeitem",
    "textbox",
    "searchbox",
    "combobox",
    "listbox",
    "slider",
    "spinbutton",
    "file",
    "password",
];
const HOLDS_A_VALUE: [&str; 8] =
    ["textbox", "searchbox", "combobox", "listbox", "slider", "spinbutton", "file", "password"];

pub fn is_control(role: &str) -> bool {
    CONTROLS.contains(&role)
}

impl Node {
    /// Its ARIA role, `file` or `password`, or nothing.
    pub fn role(&self) -> &str {
        let given = self.attribute("role").and_then(|roles| roles.split_whitespace().next());
        let implied = self.implied_role();
        let is_kept = matches!(implied, "file" | "password")
            || (CONTROLS.contains(&implied) && !given.is_some_and(|role| CONTROLS.contains(&role)));
        given.filter(|_| !is_kept).unwrap_or(implied)
    }

    fn implied_role(&self) -> &'static str {
        match self.tag.as_str() {
            "a" | "area" if self.attribute("href").is_some() => "link",
            "button" | "summary" => "button",
            "input" if self.is_password() => "password",
            "input" => match self.input_type().as_str() {
                "hidden" => "",
                "button" | "submit" | "reset" | "image" => "button",
                "checkbox" => "checkbox",
                "radio" => "radio",
                "range" => "slider",
                "number" => "spinbutton",
                "search" => "searchbox",
                "file" => "file",
                _ => "textbox",
            },
            "textarea" => "textbox",
            "select" if self.attribute("multiple").is_some() => "listbox",
            "select" => "combobox",
            "option" => "option",
            _ if self.is_rich_editor() => "textbox",
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
            "dialog" => "dialog",
            "form" => "form",
            "search" => "search",
            "nav" => "navigation",
            "main" => "main",
            "aside" => "complementary",
            "article" => "article",
            "table" => "table",
            "tr" => "row",
            "td" => "cell",
            "th" => "columnheader",
            "ul" | "ol" | "menu" => "list",
            "li" => "listitem",
            "img" => "img",
            _ => "",
        }
    }

    pub fn is_rich_editor(&self) -> bool {
        self.attribute("contenteditable").is_some_and(|value| !value.eq_ignore_ascii_case("false"))
    }

    /// Whether its role is one that a user operates.
    pub fn is_control(&self) -> bool {
        is_control(self.role())
    }

    /// Whether a form would send something for it.
    pub fn is_field(&self) -> bool {
        HOLDS_A_VALUE.contains(&self.role()) || matches!(self.role(), "checkbox" | "radio" | "switch")
    }

    /// Whether text can be typed into it.
    pub fn is_editable(&self) -> bool {
        matches!(self.implied_role(), "textbox" | "searchbox" | "spinbutton" | "password")
    }

    pub fn is_dialog(&self) -> bool {
        matches!(self.role(), "dialog" | "alertdialog")
    }
}

impl Page {
    pub(crate) fn is_named_by_content(&self, id: Id) -> bool {
        let node = &self.nodes[id];
        !HOLDS_A_VALUE.contains(&node.role())
            && !node.is_dialog()
            && !node.is(&["form", "iframe", "nav", "img", "area"])
    }

    pub fn is_disabled(&self, id: Id) -> bool {
        let disables = |node: &Node| {
            node.has("aria-disabled", "true")
                || (node.is(&["button", "input", "select", "textarea", "option", "optgroup", "fieldset"])
                    && node.attribute("disabled").is_some())
        };
        self.closest(id, disables).is_some()
    }
}
