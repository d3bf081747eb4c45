//! Modal dialogs. One shows at a time.

mod data_notice;
mod extension;
mod general;
mod library;
mod model;
mod model_help;
mod palette;
mod project;
mod prompts;
mod research;

pub use project::access_name;
use web_sys::HtmlDialogElement;
use yew::prelude::*;

use self::{extension::ExtensionSetup, model::ModelForm, palette::Palette, project::ProjectForm};
use super::{
    chat::WaitingCard,
    toasts::Toasts,
    widgets::{Icon, button, tabs},
};
use crate::{
    actions::{close_dialog, show_dialog},
    logic::{
        catalogue::t,
        state::{Dialog, SettingsTab},
    },
    store::use_app,
};

#[component]
pub fn Dialogs() -> Html {
    let app = use_app();
    let Some(dialog) = app.shown_dialog() else { return Html::default() };
    let (kind, title, body) = match dialog {
        Dialog::DataNotice => ("notice", t("data-notice-title"), data_notice::view()),
        Dialog::Settings(tab) => ("settings", t("settings"), settings(*tab)),
        Dialog::ProjectSettings => ("project", t("project-settings"), html! { <ProjectForm /> }),
        Dialog::NewProject => ("prompt new-project", t("new-project"), prompts::new_project()),
        Dialog::Palette => ("palette", t("palette"), html! { <Palette /> }),
        Dialog::Library => ("library", t("library"), html! { <library::Library /> }),
        Dialog::Rename(summary) => ("prompt rename", t("rename-conversation"), prompts::rename(summary)),
        Dialog::Confirm(asked) => ("prompt confirm", asked.title.clone(), prompts::confirm(asked)),
    };
    let closed_by = match dialog {
        _ if !app.preferences.settings.data_notice_accepted => "none",
        Dialog::Palette => "any",
        // A stray click must not lose what was typed into a form.
        _ => "closerequest",
    };
    html! { <Modal key={kind} {kind} {title} {closed_by}>{ body }</Modal> }
}

#[derive(PartialEq, Properties)]
struct ModalProps {
    kind: &'static str,
    title: String,
    closed_by: &'static str,
    children: Html,
}

#[component]
fn Modal(props: &ModalProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        let dialog = node.cast::<HtmlDialogElement>().filter(|dialog| dialog.show_modal().is_ok());
        // Closing it before it is removed is what returns the focus.
        move || dialog.iter().for_each(HtmlDialogElement::close)
    });
    let (closed, must_stay) = (node.clone(), props.closed_by == "none");
    // A browser that does not know `closedby` lets Escape close any dialog.
    let onclose = move |_| match closed.cast::<HtmlDialogElement>() {
        Some(dialog) if must_stay => drop(dialog.show_modal()),
        _ => close_dialog(),
    };
    html! {
        <dialog ref={node} class={props.kind} closedby={props.closed_by} aria-labelledby="dialog-title" {onclose}>
            <header>
                <h2 id="dialog-title">{ &props.title }</h2>
                if props.closed_by == "closerequest" {
                    { button(t("close"), close_dialog).only_icon(Icon::CLOSE).look("quiet").html() }
                }
            </header>
            // All else is inert while a dialog is open, so whatever needs the user moves in here.
            <WaitingCard />
            <Toasts />
            { props.children.clone() }
        </dialog>
    }
}

fn settings(shown: SettingsTab) -> Html {
    const TABS: [SettingsTab; 5] =
        [SettingsTab::Model, SettingsTab::SideModel, SettingsTab::Browser, SettingsTab::Research, SettingsTab::General];
    let labels = [t("tab-model"), t("tab-side-model"), t("tab-browser"), t("tab-research"), t("tab-general")];
    let active = TABS.iter().position(|tab| *tab == shown).unwrap_or(0);
    let forms = [
        html! { <ModelForm is_side=false /> },
        html! { <ModelForm is_side=true /> },
        html! { <ExtensionSetup is_shown={shown == SettingsTab::Browser} /> },
        html! { <research::Research /> },
        html! { <general::General /> },
    ];
    // All stay mounted, so that looking at another tab loses nothing.
    let panel = |(index, form): (usize, Html)| {
        html! { <div role="tabpanel" aria-label={labels[index].clone()} hidden={index != active}>{ form }</div> }
    };
    let choose = Callback::from(|index: usize| show_dialog(Dialog::Settings(TABS[index])));
    html! {
        <>
            { tabs(labels.iter().map(Html::from).collect(), active, choose) }
            { for forms.into_iter().enumerate().map(panel) }
        </>
    }
}
