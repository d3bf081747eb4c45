//! `settings.html`. Each change takes effect at once.

mod browser_data;
mod firewall;
mod research;
mod saved;

use deskhand_bridge::stored::Settings;
use deskhand_protocol::Message;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use self::{
    firewall::{List, Patterns},
    saved::Saved,
};
use crate::{
    chrome, dom,
    widgets::{callout, logo},
    words::{t, text},
};

/// Runs changes, and shows what is stored after them and the last one's failure.
#[derive(Clone, PartialEq)]
struct Saver {
    saved: UseStateSetter<Option<Result<Saved, Message>>>,
    failure: UseStateSetter<Option<Message>>,
}

impl Saver {
    async fn refresh(self) {
        self.saved.set(Some(saved::read().await));
    }

    async fn run(self, work: impl Future<Output = Result<(), Message>>) {
        self.failure.set(work.await.err());
        self.refresh().await;
    }

    fn attempt(&self, work: impl Future<Output = Result<(), Message>> + 'static) {
        spawn_local(self.clone().run(work));
    }

    fn change(&self, edit: impl FnOnce(&mut Settings) + 'static) {
        self.attempt(saved::change(edit));
    }
}

#[component]
pub fn SettingsPage() -> Html {
    let (saved, failure) = (use_state_eq(|| None), use_state(|| None));
    let saver = Saver { saved: saved.setter(), failure: failure.setter() };
    let follower = saver.clone();
    use_effect_with((), move |()| {
        dom::document().set_title(&t("options-title"));
        chrome::follow(move || spawn_local(follower.clone().refresh()));
    });
    let problem = saved.as_ref().and_then(|saved| saved.as_ref().err()).or(failure.as_ref());
    html! {
        <main>
            <header>{ logo() }<h1>{ t("options-title") }</h1></header>
            <div role="alert">{ problem.map(|problem| callout("error", text(problem))) }</div>
            if let Some(Ok(saved)) = &*saved {
                { pairing(&saved.settings, &saver) }
                { trusted_sites(&saved.settings, &saver) }
                { firewall(&saved.settings, &saver) }
                { section("research", t("options-research"), t("options-research-hint"), research::fields(&saved.settings, &saver)) }
                { section("data", t("options-data"), t("options-data-hint"), browser_data::switches(saved, &saver)) }
            }
        </main>
    }
}

fn pairing(settings: &Settings, saver: &Saver) -> Html {
    let saver = saver.clone();
    let onclick = move |_| {
        saver.attempt(saved::unpair());
        dom::focus("#pairing");
    };
    let body = match &settings.paired {
        None => html! { <p class="empty">{ t("options-unpaired") }</p> },
        Some(origin) => html! {
            <ul class="entries">
                <li>
                    <bdi>{ origin }</bdi>
                    <button type="button" class="button small danger" {onclick}>{ t("options-unpair") }</button>
                </li>
            </ul>
        },
    };
    section("pairing", t("options-pairing"), t("options-pairing-hint"), body)
}

fn trusted_sites(settings: &Settings, saver: &Saver) -> Html {
    let saver = saver.clone();
    let remove = Callback::from(move |site: String| {
        saver.change(move |settings| settings.trusted_sites.retain(|other| *other != site));
        dom::focus("#trusted");
    });
    let body = html! {
        if settings.trusted_sites.is_empty() {
            <p class="empty">{ t("options-no-trusted") }</p>
        } else {
            { entries(&settings.trusted_sites, t("options-trusted"), &remove) }
        }
    };
    section("trusted", t("options-trusted"), t("options-trusted-hint"), body)
}

fn firewall(settings: &Settings, saver: &Saver) -> Html {
    let body = html! {
        <>
            <Patterns list={List::Denied} patterns={settings.denied.clone()} saver={saver.clone()} />
            <Patterns list={List::Allowed} patterns={settings.allowed.clone()} saver={saver.clone()} />
        </>
    };
    section("firewall", t("options-firewall"), t("options-firewall-hint"), body)
}

/// Its heading takes the focus when a pressed button goes.
fn section(id: &'static str, title: String, hint: String, body: Html) -> Html {
    html! {
        <section aria-labelledby={id}>
            <div><h2 {id} tabindex="-1">{ title }</h2><p class="hint">{ hint }</p></div>
            { body }
        </section>
    }
}

fn entries(names: &[String], label: String, remove: &Callback<String>) -> Html {
    let entry = |name: &String| {
        let (label, removed) = (text(&Message::new("options-remove-named").with("name", name)), name.clone());
        html! {
            <li>
                <bdi>{ name }</bdi>
                <button type="button" class="button small quiet" aria-label={label}
                    onclick={remove.reform(move |_| removed.clone())}>{ t("options-remove") }</button>
            </li>
        }
    };
    html! { <ul class="entries" aria-label={label}>{ for names.iter().map(entry) }</ul> }
}
