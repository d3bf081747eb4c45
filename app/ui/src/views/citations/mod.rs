//! Citations and their sources. Passages and titles come from strangers, so they are only ever drawn as text.

mod answer;
mod finding;
mod lists;

pub use answer::CitedAnswer;
use deskhand_protocol::Source;
pub use lists::{SourceList, reports};
use yew::prelude::*;

use crate::{
    actions::files,
    logic::citations::{self, Destination},
};

/// The title, which opens the source at `passage`, and below it where and when the source is from.
pub fn source_heading(source: &Source, destination: Destination) -> Html {
    let (title, place) = (citations::title(source), citations::place(source));
    let link = match destination {
        Destination::Page(href) => html! {
            <a {href} title={source.address.clone()} target="_blank" rel="noopener noreferrer"><bdi>{ title }</bdi></a>
        },
        Destination::File(path) => html! {
            <button type="button" onclick={move |_| files::preview(path.clone())}><bdi>{ title }</bdi></button>
        },
        Destination::Nowhere => html! { <span><bdi>{ title }</bdi></span> },
    };
    html! {
        <div class="source-heading">
            { link }
            <p>
                if place != title { <bdi dir="ltr">{ place }</bdi> }
                if let Some(date) = &source.date { <time>{ date }</time> }
                if let Some(shortcoming) = citations::shortcoming(source) { <span class="tag conflict">{ shortcoming }</span> }
            </p>
        </div>
    }
}

fn numbered_heading(source: &Source, passage: Option<&str>) -> Html {
    html! {
        <>
            <span class="source-number">{ source.number }</span>
            { source_heading(source, citations::destination(source, passage)) }
        </>
    }
}
