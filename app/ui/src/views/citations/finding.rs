//! What was found for one citation: its source, its passage and the check that it passed.

use deskhand_protocol::{Check, Ending};
use yew::prelude::*;

use super::numbered_heading;
use crate::{
    actions::citations::{confirm, correct},
    logic::{
        catalogue::{Text, t},
        citations,
    },
    views::widgets::{Icon, button},
};

/// `index` is the citation's place in `ending`.
pub fn view(ending: &Ending, index: usize) -> Html {
    let Some(citation) = ending.citations.get(index) else { return Html::default() };
    let is_unverified = citation.check == Check::Unverified;
    let (turn, corrected) = (ending.turn.clone(), citation.clone());
    html! {
        <div class={classes!("finding", is_unverified.then_some("unverified"))}>
            if let Some(source) = citations::numbered(&ending.sources, citation.number) {
                <header>{ numbered_heading(source, citation.passage.as_deref()) }</header>
            }
            if let Some(passage) = &citation.passage {
                if is_unverified { <p class="note">{ t("passage-nearest") }</p> }
                <blockquote dir="auto">{ citations::readable(passage) }</blockquote>
            }
            <div class="verdict">
                { if is_unverified { Icon::ALERT } else { Icon::CHECK }.html() }
                <div>
                    <strong>{ citations::check_name(citation.check) }</strong>
                    if let Some(remark) = &citation.remark { <p>{ remark.text() }</p> }
                    if citations::is_automatic(citation.check) { <p>{ t("check-caveat") }</p> }
                </div>
            </div>
            if is_unverified {
                <div class="buttons">
                    { button(t("citation-confirm"), move || confirm(turn.clone(), index)).icon(Icon::CHECK).look("small").html() }
                    { button(t("citation-correct"), move || correct(&corrected)).icon(Icon::EDIT).look("small").html() }
                </div>
            }
        </div>
    }
}

/// For a mark that no check covers.
pub fn unchecked(ending: &Ending, number: usize) -> Html {
    html! {
        <div class="finding">
            if let Some(source) = citations::numbered(&ending.sources, number) {
                <header>{ numbered_heading(source, None) }</header>
            }
            <p class="hint">{ t("check-none") }</p>
        </div>
    }
}
