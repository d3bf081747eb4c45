//! Dialogs that ask one thing.

use deskhand_protocol::{Command, ConversationSummary};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::{
    actions::{close_dialog, projects, send},
    logic::{catalogue::t, state::Confirmation},
    views::widgets::{Button, button, field, submitted, typed},
};

pub fn confirm(asked: &Confirmation) -> Html {
    let command = asked.command.clone();
    let agree = button(asked.verb.clone(), move || {
        close_dialog();
        projects::confirmed(command.clone());
    });
    html! {
        <>
            <p class="dialog-body">{ &asked.consequence }</p>
            <footer>
                { button(t("cancel"), close_dialog).autofocus().html() }{ agree.look("primary danger").html() }
            </footer>
        </>
    }
}

pub fn new_project() -> Html {
    let named = |name| projects::create(name, false);
    html! { <NamePrompt initial={t("new-project-name")} hint={t("new-project-hint")} verb={t("create")} {named} /> }
}

pub fn rename(summary: &ConversationSummary) -> Html {
    let id = summary.id.clone();
    let named = move |title| send(Command::RenameConversation { id: id.clone(), title });
    html! { <NamePrompt initial={summary.title.clone()} verb={t("rename")} {named} /> }
}

#[derive(PartialEq, Properties)]
struct Props {
    initial: String,
    #[prop_or_default]
    hint: Option<String>,
    verb: String,
    named: Callback<String>,
}

#[component]
fn NamePrompt(props: &Props) -> Html {
    let text = use_state(|| props.initial.clone());
    let input = use_node_ref();
    use_effect_with(input.clone(), |input| input.cast::<HtmlInputElement>().iter().for_each(HtmlInputElement::select));
    let (named, setter, filled) = (props.named.clone(), text.setter(), input.clone());
    let agree = Button::submit(props.verb.clone()).disabled(text.trim().is_empty());
    let onsubmit = submitted(move || {
        if let Some(input) = filled.cast::<HtmlInputElement>() {
            named.emit(input.value().trim().into());
        }
        close_dialog();
    });
    let control = html! {
        <input id="name" ref={input} type="text" autofocus=true autocomplete="off" maxlength="120"
            value={(*text).clone()}
            oninput={typed(move |text| setter.set(text))} />
    };
    html! {
        <form {onsubmit}>
            <div class="dialog-body">{ field("name", t("name"), control, props.hint.clone().map(Html::from)) }</div>
            <footer>{ button(t("cancel"), close_dialog).html() }{ agree.html() }</footer>
        </form>
    }
}
