//! What changed in one file, down to the word.

use deskhand_protocol::{Command, Diff, DiffLine, Message};
use yew::prelude::*;

use super::{comparison::comparison, loading};
use crate::{
    actions::query::use_query,
    logic::{
        catalogue::{Text, t},
        paths,
        state::Tone,
    },
    store::use_app,
    views::widgets::{Markdown, message_callout},
};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub path: String,
    pub applied: Option<String>,
}

#[component]
pub fn FileDiff(Props { path, applied }: &Props) -> Html {
    let app = use_app();
    // What was applied never changes.
    let version = if applied.is_some() { 0 } else { app.files_version };
    let reply = use_query::<Diff, _>(Some(Command::Diff { path: path.clone(), applied: applied.clone() }), version);
    let note = |text: String| html! { <p class="hint">{ text }</p> };
    match reply.as_deref() {
        None => loading(),
        Some(Err(message)) => message_callout(Tone::Error, message, None),
        Some(Ok((Diff::Binary { before, after }, _))) => note(
            match (before.map(paths::size), after.map(paths::size)) {
                (Some(before), Some(after)) => Message::new("diff-resized").with("before", before).with("after", after),
                (before, after) => Message::new("diff-not-text").with("size", before.or(after).unwrap_or_default()),
            }
            .text(),
        ),
        Some(Ok((diff, _))) => html! {
            <>
                <Body path={path.clone()} diff={diff.clone()} />
                if matches!(diff, Diff::Lines { cut: true, .. } | Diff::Whole { cut: true, .. }) { { note(t("diff-is-cut")) } }
            </>
        },
    }
}

#[derive(PartialEq, Properties)]
struct BodyProps {
    path: String,
    diff: Diff,
}

/// Apart from `FileDiff`, so that thousands of lines are not drawn again at each change of state.
#[component]
fn Body(BodyProps { path, diff }: &BodyProps) -> Html {
    let hunk = |hunk: &Vec<DiffLine>| html! { <div class="hunk">{ for hunk.iter().map(line) }</div> };
    let body = match diff {
        Diff::Lines { hunks, .. } => hunks.iter().map(hunk).collect(),
        Diff::Office(found) => comparison(found),
        Diff::Whole { text, .. } => html! { <Markdown text={text.clone()} /> },
        Diff::Binary { .. } => Html::default(),
    };
    html! { <div class="diff" tabindex="0" role="group" aria-label={path.clone()}>{ body }</div> }
}

fn class_and_sign(line: &DiffLine) -> (&'static str, &'static str) {
    match (line.old, line.new) {
        (None, _) => ("added", "+"),
        (_, None) => ("removed", "−"),
        _ => ("same", ""),
    }
}

/// The line with its changed words marked.
fn words(line: &DiffLine) -> Html {
    // Marking every word of a line would say nothing that its colour does not.
    let is_partial = line.spans.iter().any(|(changed, text)| !changed && !text.trim().is_empty());
    let span = |(changed, text): &(bool, String)| match (*changed && is_partial, line.old) {
        (true, None) => html! { <ins>{ text }</ins> },
        (true, Some(_)) => html! { <del>{ text }</del> },
        (false, _) => text.into(),
    };
    line.spans.iter().map(span).collect()
}

fn line(line: &DiffLine) -> Html {
    let (class, sign) = class_and_sign(line);
    html! {
        <div class={classes!("line", class)}>
            <span class="number" aria-hidden="true">{ line.new.or(line.old) }</span>
            <span class="sign">{ sign }</span>
            <span class="words">{ words(line) }</span>
        </div>
    }
}
