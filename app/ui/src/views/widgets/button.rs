//! Buttons. Each has a label, so each has an accessible name.

use yew::prelude::*;

use super::Icon;

pub struct Button {
    label: String,
    name: Option<String>,
    press: Callback<MouseEvent>,
    class: Classes,
    icon: Option<Icon>,
    icon_only: bool,
    badge: Option<String>,
    disabled: bool,

    submits: bool,
    autofocus: bool,
}

pub fn button(label: String, press: impl Fn() + 'static) -> Button {
    Button::new(label, Callback::from(move |_| press()))
}

impl Button {
    fn new(label: String, press: Callback<MouseEvent>) -> Self {
        Self {
            label,
            name: None,
            press,
            class: classes!("button"),
            icon: None,
            icon_only: false,
            badge: None,
            disabled: false,

            submits: false,
            autofocus: false,
        }
    }

    /// The main button of a form.
    pub fn submit(label: String) -> Self {
        Self { submits: true, ..Self::new(label, Callback::noop()) }.look("primary")
    }

    /// Adds classes from `controls.css`: `primary`, `quiet`, `danger`, `small` or `row`.
    pub fn look(mut self, class: &'static str) -> Self {
        self.class.push(class);
        self
    }

    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// The label becomes the tooltip.
    pub fn only_icon(self, icon: Icon) -> Self {
        Self { icon_only: true, ..self }.icon(icon).look("square")
    }

    /// A fuller name for screen readers, where many buttons share a label.
    pub fn named(self, name: Option<String>) -> Self {
        Self { name, ..self }
    }

    pub fn badge(self, badge: Option<String>) -> Self {
        Self { badge, ..self }
    }

    pub fn disabled(self, disabled: bool) -> Self {
        Self { disabled, ..self }
    }

    pub fn autofocus(self) -> Self {
        Self { autofocus: true, ..self }
    }

    pub fn html(self) -> Html {
        let name = self.icon_only.then(|| self.label.clone()).or(self.name);
        html! {
            <button
                type={if self.submits { "submit" } else { "button" }}
                class={self.class}
                title={name.clone()}
                aria-label={name}
                disabled={self.disabled}
                autofocus={self.autofocus}
                onclick={self.press}
            >
                { self.icon.map(Icon::html) }
                if !self.icon_only { <span class="label">{ self.label }</span> }
                if let Some(badge) = self.badge { <span class="badge">{ badge }</span> }
            </button>
        }
    }
}

/// A large button that explains itself.
pub fn tile(icon: Icon, title: String, note: String, press: impl Fn() + 'static) -> Html {
    html! {
        <button type="button" class="tile" onclick={move |_| press()}>
            <span class="tile-icon">{ icon.html() }</span>
            <span class="tile-text"><strong>{ title }</strong><span>{ note }</span></span>
        </button>
    }
}
