//! The cells, paragraphs and slides that changed in a file.

use deskhand_protocol::{CellChange, Comparison, Fate, Message, Passage, Section};
use yew::prelude::*;

use crate::logic::catalogue::{Text, t};

pub fn comparison(Comparison { sections, notes, cut }: &Comparison) -> Html {
    html! {
        <div class="comparison">
            { for sections.iter().map(section) }
            { for notes.iter().map(note) }
            if *cut { <p class="hint">{ t("diff-is-cut") }</p> }
        </div>
    }
}

fn note(message: &Message) -> Html {
    html! { <p class="hint">{ message.text() }</p> }
}

fn section(section: &Section) -> Html {
    let title = section.title.as_ref().map(Text::text);
    let run = |run: &[Passage]| {
        if run[0].is_row {
            html! { <table><tbody>{ for run.iter().map(row) }</tbody></table> }
        } else {
            run.iter().map(paragraph).collect()
        }
    };
    html! {
        <div class="part" role="group" aria-label={title.clone()}>
            if let Some(title) = title { <h4><span class="label">{ title }</span>{ tag(section.fate) }</h4> }
            { for section.notes.iter().map(note) }
            if !section.cells.is_empty() {
                <table class="cells">
                    <thead><tr><th>{ t("cell") }</th><th>{ t("cell-before") }</th><th>{ t("cell-after") }</th></tr></thead>
                    <tbody>{ for section.cells.iter().map(cell) }</tbody>
                </table>
            }
            { for section.passages.chunk_by(|one, next| one.is_row == next.is_row).map(run) }
            if section.unlisted > 0 { { note(&Message::new("compared-more").count("count", section.unlisted)) } }
        </div>
    }
}

fn tag(fate: Fate) -> Html {
    let (class, word) = match fate {
        Fate::Same | Fate::Edited => return Html::default(),
        Fate::Added => ("tag added", t("kind-added")),
        Fate::Removed => ("tag removed", t("kind-deleted")),
        Fate::Moved => ("tag", t("kind-moved")),
        Fate::Restyled => ("tag", t("kind-restyled")),
    };
    html! { <span {class}>{ word }</span> }
}

fn cell(CellChange { address, old, new }: &CellChange) -> Html {
    let side = |value: &str, formula: &str, fate: Fate| {
        let marked = |text: &str, is_same: bool| words(&[(if is_same { Fate::Same } else { fate }, text.into())]);
        html! {
            <td>
                if !value.is_empty() { { marked(value, old.value == new.value) } }
                // A result that changed by itself needs its formula only once.
                if !formula.is_empty() && (old.formula != new.formula || fate == Fate::Added) { <code>{ marked(&format!("={formula}"), old.formula == new.formula) }</code> }
            </td>
        }
    };
    html! {
        <tr>
            <th scope="row">{ address }</th>
            { side(&old.value, &old.formula, Fate::Removed) }{ side(&new.value, &new.formula, Fate::Added) }
        </tr>
    }
}

fn class_and_sign(fate: Fate) -> (&'static str, &'static str) {
    match fate {
        Fate::Added => ("added", "+"),
        Fate::Removed => ("removed", "−"),
        Fate::Same => ("same", ""),
        _ => ("edited", ""),
    }
}

fn paragraph(passage: &Passage) -> Html {
    let (class, sign) = class_and_sign(passage.fate);
    html! {
        <div class={classes!("line", class)}>
            <span class="sign">{ sign }</span>
            <span class="words">{ for passage.cells.iter().map(|cell| words(cell)) }{ restyled(passage) }</span>
        </div>
    }
}

fn row(passage: &Passage) -> Html {
    let (class, sign) = class_and_sign(passage.fate);
    html! {
        <tr {class}>
            <td class="sign">{ sign }</td>
            { for passage.cells.iter().map(|cell| html! { <td>{ words(cell) }</td> }) }
            { restyled(passage).map(|tag| html! { <td>{ tag }</td> }) }
        </tr>
    }
}

fn restyled(passage: &Passage) -> Option<Html> {
    (passage.fate == Fate::Restyled).then(|| tag(Fate::Restyled))
}

fn words(spans: &[(Fate, String)]) -> Html {
    let span = |(fate, text): &(Fate, String)| match fate {
        Fate::Added => html! { <ins>{ text }</ins> },
        Fate::Removed => html! { <del>{ text }</del> },
        _ => text.into(),
    };
    spans.iter().map(span).collect()
}
