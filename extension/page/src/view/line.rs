//! One entry of an outline as a line for the model.

use crate::outline::{Entry, Kind};
use crate::{Id, Outline, Page, tidy};

/// The role and name that the browser's accessibility tree gives an element.
#[derive(Clone, Debug, Default)]
pub struct Accessible {
    pub role: String,
    pub name: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Just after an action on the element.
    ReadBack,
    Brief,
    /// With more of each text, the addresses of links and all the options of lists.
    Full,
}

pub fn cut(text: &str, letters: usize) -> String {
    match text.char_indices().nth(letters) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.into(),
    }
}

/// Page text, kept from passing for an element's line.
fn prose(text: &str, letters: usize) -> String {
    let text = cut(text, letters);
    let is_like_a_ref = |(at, _): (usize, _)| text[at + 2..].split(' ').nth(1).is_some_and(|it| it.starts_with('"'));
    if text.match_indices("] ").any(is_like_a_ref) { text.replace('[', "(").replace(']', ")") } else { text }
}

fn quoted(text: &str, letters: usize) -> String {
    format!("\"{}\"", prose(text, letters))
}

impl Outline {
    /// An element's line lacks its ref.
    pub(crate) fn line(&self, entry: &Entry, detail: Detail, exact: Option<&Accessible>) -> String {
        let (node, is_full) = (&self.page.nodes[entry.node], detail == Detail::Full);
        match entry.kind {
            Kind::Text => prose(&entry.text, if is_full { 400 } else { 140 }),
            Kind::Heading => format!("# {}", prose(&entry.text, 120)),
            Kind::Region if node.is_dialog() => format!("Dialog {}:", quoted(&entry.text, 80)),
            Kind::Region => format!("Frame {}:", quoted(&entry.text, 60)),
            Kind::Element => {
                let name = exact.map(|exact| &exact.name).filter(|name| !name.is_empty()).unwrap_or(&entry.text);
                let (role, states) =
                    (self.role(entry.node, exact), self.page.states(entry.node, detail, name.is_empty()));
                format!("{role} {}{states}", quoted(name, if is_full { 300 } else { 80 }))
            }
        }
    }

    fn role<'a>(&'a self, id: Id, exact: Option<&'a Accessible>) -> &'a str {
        match exact.map(|exact| exact.role.as_str()).filter(|role| crate::roles::is_control(role)) {
            _ if self.page.nodes[id].is_control() => self.page.nodes[id].role(),
            Some(role) => role,
            None if self.page.embedded_file(id).is_some() => "document",
            None if self.page.is_operable(id) => "clickable",
            None => "text",
        }
    }

    /// As in `button "Pay now"`.
    pub fn element_label(&self, id: Id) -> String {
        format!("{} {}", self.role(id, None), quoted(&self.page.name(id), 80))
    }

    /// What follows the label in an element's line.
    pub fn element_state(&self, id: Id) -> String {
        self.page.states(id, Detail::ReadBack, false)
    }
}

impl Page {
    pub fn options(&self, select: Id) -> Vec<Id> {
        self.subtree(select).filter(|id| self.nodes[*id].tag == "option").collect()
    }

    pub fn option_label(&self, option: Id) -> String {
        let content = || self.subtree(option).map(|id| self.nodes[id].text.as_str()).collect::<String>();
        tidy(&self.nodes[option].attribute("label").filter(|it| !it.is_empty()).map_or_else(content, String::from))
    }

    /// `None` for what cannot be checked.
    pub fn is_checked(&self, id: Id) -> Option<bool> {
        let node = &self.nodes[id];
        let is_native = matches!(node.input_type().as_str(), "checkbox" | "radio");
        let said = node.attribute("aria-checked").or(node.attribute("aria-pressed")).map(|it| it == "true");
        is_native.then_some(node.is_checked).or(said)
    }

    /// What a field shows. A password is only ever a dot.
    pub fn value(&self, id: Id) -> String {
        let node = &self.nodes[id];
        match node.role() {
            _ if node.tag == "select" => {
                let chosen = self.options(id).into_iter().filter(|option| self.nodes[*option].is_checked);
                chosen.map(|option| self.option_label(option)).collect::<Vec<_>>().join(", ")
            }
            "checkbox" | "radio" | "switch" | "button" => String::new(),
            "file" => node.value.rsplit('\\').next().unwrap_or_default().into(),
            _ if node.is(&["input", "textarea"]) => node.value.clone(),
            "slider" | "spinbutton" => {
                node.attribute("aria-valuetext").or(node.attribute("aria-valuenow")).unwrap_or_default().into()
            }
            "textbox" if self.children(id).all(|child| self.nodes[child].is_block) => {
                let lines: Vec<_> = self.children(id).map(|child| self.text_of(child, 100_000)).collect();
                lines.join("\n").trim_end().into()
            }
            "textbox" | "searchbox" | "combobox" => self.text_of(id, 100_000),
            _ => String::new(),
        }
    }

    fn states(&self, id: Id, detail: Detail, is_nameless: bool) -> String {
        let (node, is_full) = (&self.nodes[id], detail == Detail::Full);
        let mut states = Vec::new();
        let value = self.value(id);
        if node.is_password() {
            states.push(if value.is_empty() { "empty" } else { "filled" }.into());
        } else if !value.is_empty() {
            states.push(format!("= {}", quoted(&tidy(&value.replace('\n', " ⏎ ")), if is_full { 600 } else { 100 })));
        }
        states.extend(self.is_checked(id).map(|is_on| if is_on { "checked" } else { "unchecked" }.into()));
        let is_open = |details: Id| self.nodes[details].attribute("open").is_some();
        let expanded = node.parent.filter(|_| node.tag == "summary").map(is_open);
        let expanded = expanded.or(node.attribute("aria-expanded").map(|it| it == "true"));
        states.extend(expanded.map(|is_open| if is_open { "expanded" } else { "collapsed" }.into()));
        let flags = [
            ("selected", node.has("aria-selected", "true")),
            ("current", node.attribute("aria-current").is_some_and(|it| it != "false")),
            ("required", node.attribute("required").is_some() || node.has("aria-required", "true")),
            ("readonly", node.attribute("readonly").is_some()),
            ("disabled", self.is_disabled(id)),
            ("draggable", node.has("draggable", "true")),
            ("invalid", node.has("aria-invalid", "true")),
        ];
        states.extend(flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag.to_string()));
        let kind = node.input_type();
        if ["date", "time", "datetime-local", "month", "week", "color"].contains(&kind.as_str()) {
            states.push(format!("type={kind}"));
        }
        let mut note = |label: &str, text: &str| {
            states.extend((!text.is_empty()).then(|| format!("{label}: {}", prose(&tidy(text), 100))));
        };
        if node.is_field() && (is_full || node.has("aria-invalid", "true")) {
            note("hint", &(self.referenced(id, "aria-errormessage") + &self.referenced(id, "aria-describedby")));
        }
        if value.is_empty() && node.is_editable() && node.attribute("placeholder") != Some(&self.name(id)) {
            note("placeholder", node.attribute("placeholder").unwrap_or_default());
        }
        note("file", &self.embedded_file(id).unwrap_or_default());
        if is_nameless && node.role() != "link" {
            let hint = ["name", "data-testid", "id", "class"].iter().find_map(|name| node.attribute(name));
            note("markup", &cut(hint.unwrap_or_default(), 40));
        }
        if node.tag == "select" && detail != Detail::ReadBack {
            states.push(self.option_list(id, if is_full { 300 } else { 6 }));
        }
        if let Some(address) = self.address(id, "href").filter(|it| (is_full || is_nameless) && it.starts_with("http"))
        {
            states.push(cut(&address, if is_full { 500 } else { 70 }));
        }
        states.iter().flat_map(|state| [" ", state]).collect()
    }

    pub fn option_list(&self, select: Id, most: usize) -> String {
        let options = self.options(select);
        let labels: Vec<_> = options.iter().take(most).map(|option| prose(&self.option_label(*option), 60)).collect();
        let rest = if options.len() > most { format!(" | … {} more", options.len() - most) } else { String::new() };
        format!("options: {}{rest}", labels.join(" | "))
    }
}
