//! Menus, tabs, and lists that are worked by keyboard or too long to draw at once.

use deskhand_protocol::Message;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::{Icon, button};
use crate::{browser::dom, logic::catalogue::Text};

const PAGE: usize = 200;

/// Where an arrow key leads from `active` in a list of `length`.
pub fn step_through(event: &KeyboardEvent, active: usize, length: usize) -> Option<usize> {
    let next = match event.key().as_str() {
        "ArrowDown" => (active + 1).checked_rem(length)?,
        "ArrowUp" => (active + length).checked_sub(1)?.checked_rem(length)?,
        _ => return None,
    };
    event.prevent_default();
    dom::reveal_soon("[role=option][aria-selected=true]");
    Some(next)
}

#[derive(Clone)]
pub struct Choice {
    pub icon: Icon,
    pub label: String,
    pub note: String,
}

/// Options for a text field that keeps the focus, and names the active one as `{id}-{index}`.
pub fn listbox(id: &'static str, label: String, choices: Vec<Choice>, active: usize, choose: Callback<usize>) -> Html {
    let option = |(index, choice): (usize, Choice)| {
        html! {
            <li role="option" id={format!("{id}-{index}")} aria-selected={(index == active).to_string()}
                onclick={choose.reform(move |_| index)}>
                { choice.icon.html() }<span class="label">{ choice.label }</span>
                <span class="note">{ choice.note }</span>
            </li>
        }
    };
    html! {
        <ul {id} class="listbox" role="listbox" tabindex="-1" aria-label={label}
            onmousedown={|event: MouseEvent| event.prevent_default()}>
            { for choices.into_iter().enumerate().map(option) }
        </ul>
    }
}

pub fn tabs(labels: Vec<Html>, active: usize, choose: Callback<usize>) -> Html {
    let (count, moved) = (labels.len(), choose.clone());
    let onkeydown = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "ArrowRight" => moved.emit((active + 1) % count),
            "ArrowLeft" => moved.emit((active + count - 1) % count),
            _ => return,
        }
        dom::focus_soon("[role=tablist]:focus-within [aria-selected=true]");
    };
    let tab = |(index, label): (usize, Html)| {
        html! {
            <button type="button" role="tab" aria-selected={(index == active).to_string()}
                tabindex={if index == active { "0" } else { "-1" }} onclick={choose.reform(move |_| index)}>
                { label }
            </button>
        }
    };
    html! { <div class="tabs" role="tablist" {onkeydown}>{ for labels.into_iter().enumerate().map(tab) }</div> }
}

#[derive(PartialEq, Properties)]
pub struct MenuProps {
    pub id: String,
    pub label: String,
    pub class: &'static str,
    /// What the opening button shows.
    pub face: Html,
    pub children: Html,
}

/// Buttons in a popover. The browser places it, closes it, and returns the focus.
#[component]
pub fn Menu(props: &MenuProps) -> Html {
    let popover = use_node_ref();
    let shown = popover.clone();
    let close = move |_| drop(shown.cast::<HtmlElement>().map(|popover| popover.hide_popover()));
    let onkeydown = |event: KeyboardEvent| {
        let buttons = dom::find_all(":popover-open button");
        let focused = buttons.iter().position(|button| button.matches(":focus").unwrap_or(false));
        if let Some(next) = step_through(&event, focused.unwrap_or(buttons.len().saturating_sub(1)), buttons.len()) {
            let _ = buttons[next].focus();
        }
    };
    html! {
        <div class="menu-anchor" {onkeydown}>
            <button type="button" class={props.class} popovertarget={props.id.clone()} aria-label={props.label.clone()}
                title={props.label.clone()}>
                { props.face.clone() }
            </button>
            <div id={props.id.clone()} ref={popover} class="menu" popover="auto" onclick={close}>
                { props.children.clone() }
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct CappedProps {
    pub class: &'static str,
    pub length: usize,
    /// Draws the `li` at an index.
    pub row: Callback<usize, Html>,
}

/// A list that draws a page of rows at a time.
#[component]
pub fn Capped(props: &CappedProps) -> Html {
    let limit = use_state(|| PAGE);
    let (shown, hidden) = (props.length.min(*limit), props.length.saturating_sub(*limit));
    let more = Message::new("show-more").count("count", hidden).text();
    html! {
        <>
            <ul class={props.class}>{ for (0..shown).map(|index| props.row.emit(index)) }</ul>
            if hidden > 0 { { button(more, move || limit.set(*limit + PAGE)).look("quiet small").html() } }
        </>
    }
}
