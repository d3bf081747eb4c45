//! A list of patterns: one of the firewall's two, or the reference sites.

use deskhand_bridge::stored::Settings;
use deskhand_policy::Firewall;
use deskhand_protocol::Message;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{Saver, entries};
use crate::{
    dom,
    words::{t, text},
};

#[derive(Clone, Copy, PartialEq)]
pub enum List {
    Denied,
    Allowed,
    Reference,
}

impl List {
    fn of(self, settings: &mut Settings) -> &mut Vec<String> {
        match self {
            Self::Denied => &mut settings.denied,
            Self::Allowed => &mut settings.allowed,
            Self::Reference => &mut settings.reference_sites,
        }
    }
}

#[derive(PartialEq, Properties)]
pub(super) struct PatternsProps {
    pub list: List,
    pub patterns: Vec<String>,
    pub saver: Saver,
}

#[component]
pub(super) fn Patterns(props: &PatternsProps) -> Html {
    let (list, field, refused) = (props.list, use_node_ref(), use_state_eq(|| None::<String>));
    let (id, label, hint, add) = match list {
        List::Denied => ("denied", t("options-denied"), t("options-denied-hint"), t("options-deny")),
        List::Allowed => ("allowed", t("options-allowed"), t("options-allowed-hint"), t("options-allow")),
        List::Reference => {
            ("reference", t("options-reference"), t("options-reference-hint"), t("options-reference-add"))
        }
    };
    let (saver, typed, refuse) = (props.saver.clone(), field.clone(), refused.setter());
    let onsubmit = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(field) = typed.cast::<HtmlInputElement>() else { return };
        match normalise(&field.value()) {
            Err(word) => refuse.set(Some(word)),
            Ok(added) => {
                field.set_value("");
                saver.change(move |settings| {
                    let patterns = list.of(settings);
                    patterns.extend(added);
                    patterns.sort();
                    patterns.dedup();
                });
            }
        }
    };
    let saver = props.saver.clone();
    let remove = Callback::from(move |pattern: String| {
        saver.change(move |settings| list.of(settings).retain(|other| *other != pattern));
        dom::focus(&format!("#{id}"));
    });
    let refusal = refused.as_ref().map(|word| text(&Message::new("options-bad-pattern").with("text", word)));
    html! {
        <form class="field" {onsubmit}>
            <label for={id}>{ &label }</label>
            <p id={format!("{id}-hint")} class="hint">{ hint }</p>
            <div class="inline">
                <input ref={field} {id} type="text" placeholder="*.example.com" spellcheck="false" autocomplete="off"
                    aria-describedby={format!("{id}-hint {id}-refusal")} aria-invalid={refusal.is_some().to_string()}
                    oninput={move |_| refused.set(None)} />
                <button type="submit" class="button">{ add }</button>
            </div>
            <p id={format!("{id}-refusal")} class="refusal" role="alert">{ refusal }</p>
            if !props.patterns.is_empty() { { entries(&props.patterns, label, &remove) } }
        </form>
    }
}

/// The patterns of a typed or pasted list, or else its first word that is none.
fn normalise(typed: &str) -> Result<Vec<String>, String> {
    let words = typed.split_whitespace().flat_map(|word| word.split(',')).filter(|word| !word.is_empty());
    words.map(|word| Firewall::normalise_pattern(word).ok_or_else(|| word.to_owned())).collect()
}
