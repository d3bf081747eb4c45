//! Where a message is written. It stays usable during a run.

use deskhand_protocol::{Access, Command, Message};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, HtmlTextAreaElement};
use yew::prelude::*;

use crate::{
    actions::{self, conversations, files, query::use_matches, show_dialog},
    browser::dom,
    logic::{
        catalogue::{Text, t},
        mention::Mention,
        paths,
        state::{Dialog, SettingsTab, State},
    },
    store::{self, use_app},
    views::{
        dialogs::access_name,
        widgets::{Button, Choice, Icon, button, listbox, step_through, submitted},
    },
};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub project: String,
}

/// What the handlers share. The text area holds the text; `text` follows it.
#[derive(Clone)]
struct Editor {
    area: NodeRef,
    text: UseStateHandle<String>,
    mention: UseStateHandle<Option<Mention>>,
    active: UseStateHandle<usize>,
    matches: Vec<String>,
}

#[component]
pub fn Composer(Props { project }: &Props) -> Html {
    let app = use_app();
    let text = use_state_eq(|| conversations::restore_unsent(project));
    let mention = use_state_eq(|| None::<Mention>);
    let active = use_state_eq(|| 0);
    let area = use_node_ref();
    let search = mention.as_ref().map(|mention| Command::FindFiles { query: mention.query.clone() });
    let matches = use_matches(search, ()).unwrap_or_default();
    use_effect_with((project.clone(), (*text).clone(), app.attachments.clone()), |(project, text, _)| {
        conversations::keep_unsent(project, text.clone());
    });
    let written = text.clone();
    use_effect_with(app.returned.is_empty(), move |is_empty| {
        if !is_empty {
            written.set(format!("{}\n{}", conversations::take_returned().join("\n"), *written).trim().into());
        }
    });
    let written = text.clone();
    use_effect_with(app.quotations.is_empty(), move |is_empty| {
        if !is_empty {
            let quotations = conversations::take_quotations().join("\n\n");
            written.set(format!("{}\n\n{quotations}\n\n", written.trim_end()).trim_start().into());
            dom::focus_soon(conversations::COMPOSER);
        }
    });
    use_effect_with((), |()| dom::focus(conversations::COMPOSER));

    let can_send = can_send(&app, &text);
    let editor = Editor { area, text, mention, active, matches };
    let is_choosing = !editor.matches.is_empty();
    let sender = editor.clone();
    html! {
        <form class="composer" onsubmit={submitted(move || sender.send())}>
            if is_choosing { { editor.mentions() } }
            if !app.attachments.is_empty() {
                <ul class="chips">{ for app.attachments.iter().map(|path| attachment(path)) }</ul>
            }
            <textarea id="composer" ref={&editor.area} rows="1" value={(*editor.text).clone()}
                aria-label={t("composer")}
                placeholder={if app.is_running_here() { t("composer-running") } else { t("composer-idle") }}
                aria-autocomplete="list"
                aria-controls={is_choosing.then_some("mentions")}
                aria-activedescendant={is_choosing.then(|| format!("mentions-{}", editor.active()))}
                oninput={editor.on(|editor, _| editor.follow())}
                onclick={editor.on(|editor, _| editor.follow())}
                onblur={editor.on(|editor, _| editor.mention.set(None))}
                onkeydown={editor.on(Editor::key)}
                onpaste={paste} />
            { toolbar(&app, can_send) }
        </form>
    }
}

impl Editor {
    fn on<E: 'static>(&self, handle: fn(&Self, E)) -> Callback<E> {
        let editor = self.clone();
        Callback::from(move |event| handle(&editor, event))
    }

    fn active(&self) -> usize {
        (*self.active).min(self.matches.len().saturating_sub(1))
    }

    fn follow(&self) {
        let Some(area) = self.area.cast::<HtmlTextAreaElement>() else { return };
        let caret = area.selection_start().ok().flatten().unwrap_or(0);
        self.mention.set(Mention::before(&area.value(), caret as usize));
        self.active.set(0);
        self.text.set(area.value());
    }

    fn key(&self, event: KeyboardEvent) {
        if dom::is_composing(&event) {
            return;
        }
        if let Some(next) = step_through(&event, self.active(), self.matches.len()) {
            return self.active.set(next);
        }
        let is_choosing = !self.matches.is_empty();
        match event.key().as_str() {
            "Enter" | "Tab" if is_choosing && !event.shift_key() => self.complete(self.active()),
            "Escape" if is_choosing => self.mention.set(None),
            "Enter" if !event.shift_key() => self.send(),
            "ArrowLeft" | "ArrowRight" | "Home" | "End" => return self.mention.set(None),
            _ => return,
        }
        event.prevent_default();
    }

    fn complete(&self, index: usize) {
        let completed =
            self.mention.as_ref().and_then(|mention| mention.complete(&self.text, self.matches.get(index)?));
        if let (Some((text, caret)), Some(area)) = (completed, self.area.cast::<HtmlTextAreaElement>()) {
            area.set_value(&text);
            let _ = area.set_selection_range(caret as u32, caret as u32);
            self.follow();
        }
    }

    fn send(&self) {
        // On a busy machine Enter can come before the last keys have been drawn, so this asks the text area.
        let Some(area) = self.area.cast::<HtmlTextAreaElement>() else { return };
        if !can_send(&store::state(), &area.value()) {
            return;
        }
        conversations::ask(area.value().trim().into());
        area.set_value("");
        self.text.set(String::new());
        self.mention.set(None);
        dom::focus(conversations::COMPOSER);
    }

    fn mentions(&self) -> Html {
        let choice = |path: &String| Choice {
            icon: Icon::of_file(path),
            label: paths::name(path).into(),
            note: paths::parent(path).into(),
        };
        listbox(
            "mentions",
            t("files"),
            self.matches.iter().map(choice).collect(),
            self.active(),
            self.on(Self::complete),
        )
    }
}

fn can_send(app: &State, text: &str) -> bool {
    let is_busy_elsewhere = app.activity.running.is_some() && !app.is_running_here();
    !app.crashed && !is_busy_elsewhere && (!text.trim().is_empty() || !app.attachments.is_empty())
}

fn paste(event: Event) {
    let Some(data) = event.unchecked_ref::<ClipboardEvent>().clipboard_data() else { return };
    let pasted = dom::files(data.files());
    // Office programs put a picture of copied cells or text beside the text itself.
    let is_rich_text =
        ["text/plain", "text/html"].iter().all(|kind| data.get_data(kind).is_ok_and(|text| !text.is_empty()));
    if !pasted.is_empty() && !is_rich_text {
        event.prevent_default();
        files::attach(pasted);
    }
}

fn attachment(path: &str) -> Html {
    let (name, detached) = (paths::name(path), path.to_string());
    let remove =
        button(Message::new("remove-named").with("name", name).text(), move || conversations::detach(&detached));
    html! {
        <li class="chip">
            { Icon::of_file(path).html() }<span class="label">{ name }</span>
            { remove.only_icon(Icon::CLOSE).look("quiet small").html() }
        </li>
    }
}

fn toolbar(app: &State, can_send: bool) -> Html {
    let access = app.project().map_or(Access::Review, |project| project.settings.access);
    let access_icon = match access {
        Access::ReadOnly => Icon::LOCK,
        Access::Review => Icon::EYE,
        Access::Auto => Icon::CHECK,
    };
    let model = app.preferences.settings.model.as_ref().map_or_else(|| t("connect-model"), |model| model.name.clone());
    let is_running = app.activity.running.is_some();
    html! {
        <div class="toolbar">
            { button(t("attach"), || dom::choose_files(None, files::attach))
                .only_icon(Icon::ATTACH).look("quiet small").html() }
            { button(access_name(access), || show_dialog(Dialog::ProjectSettings))
                .icon(access_icon).look("quiet small").html() }
            { button(model, || show_dialog(Dialog::Settings(SettingsTab::Model)))
                .icon(Icon::SPARK).look("quiet small").html() }
            <span class="spacer" />
            if is_running {
                { button(t("stop"), || actions::send(Command::Stop)).only_icon(Icon::STOP).look("stop").html() }
            }
            if can_send || !is_running {
                { Button::submit(t("send")).only_icon(Icon::UP).disabled(!can_send).html() }
            }
        </div>
    }
}
