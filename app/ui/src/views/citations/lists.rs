//! Under an answer: the citations in each report, and the sources.

use deskhand_protocol::{Check, Command, Ending, Message, Source};
use yew::prelude::*;

use super::{finding, numbered_heading};
use crate::{
    actions::{citations::save, query::use_query, show_dialog},
    logic::{
        catalogue::{Text, t},
        citations,
        state::Dialog,
    },
    store::use_app,
    views::{
        chat::fold,
        widgets::{Icon, button},
    },
};

const PASSED_SHOWN: usize = 4;

pub fn reports(ending: &Ending) -> Html {
    let is_unverified = |index: &usize| ending.citations[*index].check == Check::Unverified;
    let entry = |index: &usize| {
        let citation = &ending.citations[*index];
        let (class, icon) =
            if is_unverified(index) { ("claim unverified", Icon::ALERT) } else { ("claim", Icon::CHECK) };
        let title = html! { <>{ format!("[{}] ", citation.number) }<bdi>{ &citation.claim }</bdi></> };
        html! { <div key={*index}>{ fold(class, icon, title, is_unverified(index), finding::view(ending, *index)) }</div> }
    };
    let report = |(file, indices): (&str, Vec<usize>)| {
        let unverified = indices.iter().filter(|index| is_unverified(index)).count();
        let title = html! {
            <>
                if unverified > 0 {
                    <span class="tag conflict">{ Message::new("report-unverified").count("count", unverified).text() }</span>
                }
                { Message::new("report-citations").count("count", indices.len()).with("file", file).text() }
            </>
        };
        let (failed, passed) = indices.split_at(unverified);
        let mut rest: Html = passed.iter().map(entry).collect();
        // Dozens of ticks would push what needs attention out of view.
        if unverified > 0 && passed.len() > PASSED_SHOWN {
            let title = Message::new("report-passed").count("count", passed.len()).text();
            rest = fold("passed", Icon::CHECK, title.into(), false, rest);
        }
        let body = html! { <><>{ for failed.iter().map(entry) }</>{ rest }</> };
        html! { <div key={file}>{ fold("report", Icon::of_file(file), title, unverified > 0, body) }</div> }
    };
    citations::by_report(&ending.citations).into_iter().map(report).collect()
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub sources: Vec<Source>,
    pub open: bool,
}

#[component]
pub fn SourceList(Props { sources, open }: &Props) -> Html {
    let app = use_app();
    let library = use_query::<Vec<Source>, _>(Some(Command::ListSources), app.library_version);
    let saved = library.as_deref().and_then(|reply| reply.as_ref().ok()).map_or(&[][..], |(saved, _)| saved);
    let is_saved = |source: &Source| saved.iter().any(|saved| saved.address == source.address);
    // One button for both states, so that it keeps the focus.
    let saver = |sources: &[Source], label: String, name: Option<String>| {
        let (sources, is_done) = (sources.to_vec(), sources.iter().all(is_saved));
        let button = match is_done {
            true => button(t("source-saved"), || show_dialog(Dialog::Library)).icon(Icon::CHECK),
            false => button(label, move || save(sources.clone())).icon(Icon::BOOKMARK).named(name),
        };
        button.look("quiet small").html()
    };
    let row = |source: &Source| {
        let name = Message::new("source-save").with("title", citations::title(source)).text();
        html! { <li>{ numbered_heading(source, None) }{ saver(std::slice::from_ref(source), t("save"), Some(name)) }</li> }
    };
    let body = html! {
        <>
            <ul class="source-list">{ for sources.iter().map(row) }</ul>
            if sources.len() > 1 { { saver(sources, t("sources-save-all"), None) } }
        </>
    };
    fold(
        "bibliography",
        Icon::BOOK,
        Message::new("sources-count").count("count", sources.len()).text().into(),
        *open,
        body,
    )
}
