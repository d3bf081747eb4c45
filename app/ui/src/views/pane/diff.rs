//! What changed in one file, down to the word.

use deskhand_protocol::{Command, Diff, DiffLine, Message};
use yew::prelude::*;

use super::loading;
use crate::{
    actions::query::use_query,
    logic::{
        catalogue::{Text, t},
        cells, paths,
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
        Some(Ok((Diff::Lines { hunks, cut }, _))) => html! {
            <>
                <Hunks path={path.clone()} hunks={hunks.clone()} />
                if *cut { { note(t("diff-is-cut")) } }
            </>
        },
        Some(Ok((Diff::Binary { before, after }, _))) => note(
            match (before.map(paths::size), after.map(paths::size)) {
                (Some(before), Some(after)) => Message::new("diff-resized").with("before", before).with("after", after),
                (before, after) => Message::new("diff-not-text").with("size", before.or(after).unwrap_or_default()),
            }
            .text(),
        ),
    }
}

#[derive(PartialEq, Properties)]
struct HunksProps {
    path: String,
    hunks: Vec<Vec<DiffLine>>,
}

/// Apart from `FileDiff`, so that thousands of lines are not drawn again at each change of state.
#[component]
fn Hunks(HunksProps { path, hunks }: &HunksProps) -> Html {
    let body = if cells::is_compared_as_markdown(path) { document(hunks) } else { text(hunks) };
    html! { <div class="diff" tabindex="0" role="group" aria-label={path.clone()}>{ body }</div> }
}

fn text(hunks: &[Vec<DiffLine>]) -> Html {
    hunks.iter().map(|hunk| html! { <div class="hunk">{ for hunk.iter().map(line) }</div> }).collect()
}

/// A new document is shown as it reads, and a changed one with its tables in cells.
fn document(hunks: &[Vec<DiffLine>]) -> Html {
    if let Some(text) = cells::added_text(hunks) {
        return html! { <Markdown {text} /> };
    }
    let run = |run: &[DiffLine]| {
        if cells::is_row(&run[0]) {
            html! { <table><tbody>{ for run.iter().filter_map(row) }</tbody></table> }
        } else {
            run.iter().map(line).collect()
        }
    };
    let hunk = |hunk: &Vec<DiffLine>| {
        let runs = hunk.chunk_by(|one, next| cells::is_row(one) == cells::is_row(next));
        html! { <div class="hunk document">{ for runs.map(run) }</div> }
    };
    hunks.iter().map(hunk).collect()
}

fn class_and_sign(line: &DiffLine) -> (&'static str, &'static str) {
    match (line.old, line.new) {
        (None, _) => ("added", "+"),
        (_, None) => ("removed", "−"),
        _ => ("same", ""),
    }
}

/// `spans`, which are all or part of `line`, with the changed words marked.
fn words(line: &DiffLine, spans: &[(bool, String)]) -> Html {
    // Marking every word of a line would say nothing that its colour does not.
    let is_partial = line.spans.iter().any(|(changed, text)| !changed && !text.trim().is_empty());
    let span = |(changed, text): &(bool, String)| match (*changed && is_partial, line.old) {
        (true, None) => html! { <ins>{ text }</ins> },
        (true, Some(_)) => html! { <del>{ text }</del> },
        (false, _) => text.into(),
    };
    spans.iter().map(span).collect()
}

fn line(line: &DiffLine) -> Html {
    let (class, sign) = class_and_sign(line);
    html! {
        <div class={classes!("line", class)}>
            <span class="number" aria-hidden="true">{ line.new.or(line.old) }</span>
            <span class="sign">{ sign }</span>
            <span class="words">{ words(line, &line.spans) }</span>
        </div>
    }
}

fn row(line: &DiffLine) -> Option<Html> {
    let (class, sign) = class_and_sign(line);
    let cells = cells::cells(line);
    let cell = |cell: &cells::Spans| html! { <td>{ words(line, cell) }</td> };
    (!cells.is_empty()).then(|| html! { <tr {class}><td class="sign">{ sign }</td>{ for cells.iter().map(cell) }</tr> })
}
