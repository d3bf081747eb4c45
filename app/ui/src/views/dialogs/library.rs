//! The citation library: the saved sources, and their references in a chosen style.

use deskhand_protocol::{CitationStyle, Command, Message, Source};
use yew::prelude::*;

use crate::{
    actions::{self, citations, query::use_query},
    browser::dom,
    logic::{
        catalogue::{Text, t},
        citations::{Destination, destination, title},
        state::Tone,
    },
    store::use_app,
    views::{
        citations::source_heading,
        widgets::{Icon, button, message_callout, radio},
    },
};

#[component]
pub fn Library() -> Html {
    let app = use_app();
    let version = app.library_version;
    let style = use_state(|| CitationStyle::Apa);
    let saved = use_query::<Vec<Source>, _>(Some(Command::ListSources), version);
    let sources = match saved.as_deref() {
        Some(Ok((sources, _))) if !sources.is_empty() => sources,
        Some(Ok(_)) => return html! { <p class="dialog-body">{ t("library-empty") }</p> },
        Some(Err(message)) => {
            return html! { <div class="dialog-body">{ message_callout(Tone::Error, message, None) }</div> };
        }
        None => return html! { <div class="dialog-body">{ loading() }</div> },
    };
    let option = |(option, label): (CitationStyle, String)| {
        let setter = style.setter();
        radio("style", label, None, *style == option, move || setter.set(option))
    };
    let options = [
        (CitationStyle::Apa, t("style-apa")),
        (CitationStyle::Mla, t("style-mla")),
        (CitationStyle::Chicago, t("style-chicago")),
        (CitationStyle::Gb7714, t("style-gb")),
        (CitationStyle::Plain, t("style-plain")),
    ];
    let count = sources.len();
    html! {
        <>
            <div class="dialog-body">
                <ul class="source-list" aria-label={t("library-saved")}>{ for sources.iter().map(row) }</ul>
                <fieldset>
                    <legend>{ t("library-references") }</legend>
                    <div class="pills">{ for options.into_iter().map(option) }</div>
                </fieldset>
                // Keyed, so that the references in an earlier style can never be copied by mistake.
                <div><References key={format!("{}{version}", style.name())} style={*style} /></div>
            </div>
            <footer>
                { button(t("library-clear"), move || citations::confirm_clearing(count))
                    .icon(Icon::TRASH).look("quiet danger").html() }
                <span class="spacer" />
                { button(t("done"), actions::close_dialog).look("primary").html() }
            </footer>
        </>
    }
}

fn loading() -> Html {
    html! { <p class="loading" role="status">{ Icon::SPINNER.html() }{ t("loading") }</p> }
}

fn row(source: &Source) -> Html {
    let address = source.address.clone();
    let remove = button(Message::new("remove-named").with("name", title(source)).text(), move || {
        dom::focus("dialog > header button");
        citations::remove(address.clone());
    });
    // A file may be another project's.
    let destination = if source.is_on_web() { destination(source, None) } else { Destination::Nowhere };
    html! {
        <li key={source.address.as_str()}>
            { source_heading(source, destination) }{ remove.only_icon(Icon::TRASH).look("quiet small").html() }
        </li>
    }
}

#[derive(PartialEq, Properties)]
struct ReferencesProps {
    style: CitationStyle,
}

#[component]
fn References(&ReferencesProps { style }: &ReferencesProps) -> Html {
    let reply = use_query::<String, _>(Some(Command::FormatSources(style)), ());
    let text = match reply.as_deref() {
        Some(Ok((text, _))) => text,
        Some(Err(message)) => return message_callout(Tone::Error, message, None),
        None => return html! { <div class="references">{ loading() }</div> },
    };
    let (copied, downloaded) = (text.clone(), text.clone());
    html! {
        <div class="field">
            <ul class="references" tabindex="0" aria-label={t("library-references")}>
                { for text.lines().map(|line| html! { <li dir="auto">{ line }</li> }) }
            </ul>
            <div class="buttons">
                { button(t("copy"), move || actions::copy(copied.clone())).icon(Icon::COPY).look("small").html() }
                { button(t("download"), move || citations::download(&downloaded)).icon(Icon::DOWNLOAD).look("small").html() }
            </div>
        </div>
    }
}
