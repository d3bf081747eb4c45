//! The search engines and their order, the address of a SearXNG, and the reference sites.

use deskhand_bridge::engines::{ENGINES, Engine};
use deskhand_bridge::stored::Settings;
use deskhand_policy::Address;
use deskhand_protocol::Message;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{
    Saver,
    firewall::{List, Patterns},
};
use crate::{
    dom,
    words::{t, text},
};

pub(super) fn fields(settings: &Settings, saver: &Saver) -> Html {
    html! {
        <>
            { engines(settings, saver) }
            <Searxng address={settings.searxng.clone()} saver={saver.clone()} />
            <Patterns list={List::Reference} patterns={settings.reference_sites.clone()} saver={saver.clone()} />
        </>
    }
}

fn engines(settings: &Settings, saver: &Saver) -> Html {
    let change = |engine: &'static Engine, edit: fn(&mut Vec<String>, &str)| {
        let saver = saver.clone();
        Callback::from(move |_: MouseEvent| {
            saver.change(move |settings| edit(&mut settings.engines, engine.id));
            dom::focus("#engines");
        })
    };
    let used = |(at, engine): (usize, &'static Engine)| {
        let named = |message: Message| text(&message.with("name", engine.name));
        let is_unset = engine.search_address(&settings.searxng).is_none();
        html! {
            <li>
                <bdi>{ if is_unset { named(Message::new("options-engine-unset")) } else { engine.name.into() } }</bdi>
                if at > 0 {
                    <button type="button" class="button small quiet" onclick={change(engine, move_up)}
                        aria-label={named(Message::new("options-engine-up-named"))}>{ t("options-engine-up") }</button>
                }
                <button type="button" class="button small quiet" onclick={change(engine, remove)}
                    aria-label={named(Message::new("options-remove-named"))}>{ t("options-remove") }</button>
            </li>
        }
    };
    let spare = |engine: &'static Engine| {
        let label = text(&Message::new("options-engine-add").with("name", engine.name));
        html! { <button type="button" class="button small" onclick={change(engine, add)}>{ label }</button> }
    };
    let is_spare = |engine: &&Engine| settings.engines.iter().all(|id| id != engine.id);
    html! {
        <div class="field">
            <h3 id="engines" tabindex="-1">{ t("options-engines") }</h3>
            <p class="hint">{ t("options-engines-hint") }</p>
            if !settings.engines.is_empty() {
                <ul class="entries" aria-labelledby="engines">
                    { for settings.engines.iter().filter_map(|id| Engine::by_id(id)).enumerate().map(used) }
                </ul>
            }
            <div class="spare">{ for ENGINES.iter().filter(is_spare).map(spare) }</div>
        </div>
    }
}

fn move_up(engines: &mut Vec<String>, id: &str) {
    if let Some(at) = engines.iter().position(|other| other == id) {
        let moved = engines.remove(at);
        engines.insert(at.saturating_sub(1), moved);
    }
}

fn remove(engines: &mut Vec<String>, id: &str) {
    engines.retain(|other| other != id);
}

fn add(engines: &mut Vec<String>, id: &str) {
    remove(engines, id);
    engines.push(id.into());
}

#[derive(PartialEq, Properties)]
struct SearxngProps {
    address: String,
    saver: Saver,
}

#[component]
fn Searxng(props: &SearxngProps) -> Html {
    let (field, is_refused) = (use_node_ref(), use_state_eq(|| false));
    let shown = field.clone();
    use_effect_with(props.address.clone(), move |address| {
        shown.cast::<HtmlInputElement>().iter().for_each(|field| field.set_value(address));
    });
    let (saver, typed, refuse) = (props.saver.clone(), field.clone(), is_refused.setter());
    let onsubmit = move |event: SubmitEvent| {
        event.prevent_default();
        let typed = typed.cast::<HtmlInputElement>().map(|field| field.value()).unwrap_or_default();
        match Address::parse(typed.trim()) {
            Ok(address) => saver.change(move |settings| settings.searxng = address.to_string()),
            Err(_) if typed.trim().is_empty() => saver.change(|settings| settings.searxng.clear()),
            Err(_) => refuse.set(true),
        }
    };
    let refusal = is_refused.then(|| t("options-bad-searxng"));
    html! {
        <form class="field" {onsubmit}>
            <label for="searxng">{ t("options-searxng") }</label>
            <p id="searxng-hint" class="hint">{ t("options-searxng-hint") }</p>
            <div class="inline">
                <input ref={field} id="searxng" type="text" placeholder="https://search.example.com" spellcheck="false"
                    autocomplete="off" aria-describedby="searxng-hint searxng-refusal"
                    aria-invalid={refusal.is_some().to_string()} oninput={move |_| is_refused.set(false)} />
                <button type="submit" class="button">{ t("options-searxng-save") }</button>
            </div>
            <p id="searxng-refusal" class="refusal" role="alert">{ refusal }</p>
        </form>
    }
}
