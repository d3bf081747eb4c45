//! Every main action, conversation, project and file, by typing.

use deskhand_protocol::{Command, Theme};
use serde_json::json;
use yew::prelude::*;

use crate::{
    actions::{
        close_dialog, conversations, files, projects, query::use_matches, send, settings, show_dialog, show_pane,
        terminal,
    },
    browser::{dom, support},
    logic::{
        catalogue::t,
        state::{Dialog, Pane, SettingsTab, State},
    },
    store::use_app,
    views::widgets::{Choice, Icon, listbox, step_through, typed},
};

const MAX_SHOWN: usize = 60;

#[derive(Default)]
struct Entries(Vec<(Choice, Callback<()>)>);

#[component]
pub fn Palette() -> Html {
    let app = use_app();
    let query = use_state(String::new);
    let active = use_state(|| 0);
    let search =
        (app.open.is_some() && !query.trim().is_empty()).then(|| Command::FindFiles { query: query.trim().into() });
    let paths = use_matches(search, ()).unwrap_or_default();

    let mut entries = Entries::default();
    entries.add_project_actions(&app);
    entries.add_app_actions();
    entries.add_places(&app);
    entries.keep_matching(&query);
    for path in paths {
        entries.add_noted(Icon::of_file(&path), path.clone(), t("palette-file"), move || files::preview(path.clone()));
    }
    let (choices, runs): (Vec<_>, Vec<_>) = entries.0.into_iter().take(MAX_SHOWN).unzip();
    let (count, index) = (choices.len(), (*active).min(choices.len().saturating_sub(1)));
    let choose = Callback::from(move |index: usize| {
        if let Some(run) = runs.get(index) {
            close_dialog();
            run.emit(());
        }
    });
    let (moved, entered) = (active.setter(), choose.clone());
    let onkeydown = move |event: KeyboardEvent| {
        if dom::is_composing(&event) {
            return;
        }
        if let Some(next) = step_through(&event, index, count) {
            moved.set(next);
        } else if event.key() == "Enter" {
            event.prevent_default();
            entered.emit(index);
        }
    };
    let value = (*query).clone();
    let oninput = typed(move |text| {
        query.set(text);
        active.set(0);
    });
    html! {
        <>
            <label class="search">
                { Icon::SEARCH.html() }
                <input type="text" role="combobox" autofocus=true autocomplete="off" spellcheck="false"
                    aria-expanded="true"
                    aria-controls="commands" aria-activedescendant={(count > 0).then(|| format!("commands-{index}"))}
                    aria-label={t("palette-placeholder")} placeholder={t("palette-placeholder")} {value} {oninput}
                    {onkeydown} />
            </label>
            { listbox("commands", t("palette"), choices, index, choose) }
            if count == 0 { <p class="hint" role="status">{ t("no-matches") }</p> }
        </>
    }
}

impl Entries {
    fn add(&mut self, icon: Icon, label: String, run: impl Fn() + 'static) {
        self.add_noted(icon, label, String::new(), run);
    }

    fn add_noted(&mut self, icon: Icon, label: String, note: String, run: impl Fn() + 'static) {
        self.0.push((Choice { icon, label, note }, Callback::from(move |()| run())));
    }

    fn add_command(&mut self, icon: Icon, label: String, command: Command) {
        self.add(icon, label, move || send(command.clone()));
    }

    fn add_dialog(&mut self, icon: Icon, label: String, dialog: Dialog) {
        self.add(icon, label, move || show_dialog(dialog.clone()));
    }

    fn keep_matching(&mut self, query: &str) {
        let query = query.to_lowercase();
        self.0.retain(|(choice, _)| query.split_whitespace().all(|word| choice.label.to_lowercase().contains(word)));
        if let Some(exact) = self.0.iter().position(|(choice, _)| choice.label.to_lowercase() == query.trim()) {
            self.0[..=exact].rotate_right(1);
        }
    }

    fn add_project_actions(&mut self, app: &State) {
        if app.open.is_none() {
            return;
        }
        if app.activity.running.is_some() {
            self.add_command(Icon::STOP, t("stop"), Command::Stop);
        }
        self.add(Icon::PLUS, t("new-conversation"), conversations::start_new);
        self.add(Icon::FOLDER, t("show-files"), || show_pane(Some(Pane::Files)));
        self.add(Icon::CHANGES, t("review-changes"), || show_pane(Some(Pane::Changes)));
        self.add(Icon::TERMINAL, t("show-terminal"), terminal::show);
        if !app.changes.draft.is_empty() {
            let changes = app.changes.clone();
            self.add_command(Icon::CHECK, t("apply-all-changes"), Command::Apply { paths: None, overwrite: false });
            self.add(Icon::TRASH, t("discard-all-changes"), move || files::confirm_discarding(&changes.draft));
        }
        let latest = |undone| {
            app.changes.applied.iter().find(|entry| entry.changes.iter().any(|change| change.undone == undone))
        };
        if latest(false).is_some() {
            self.add_command(Icon::UNDO, t("undo-last"), Command::Undo { applied: None, paths: None });
        }
        if let Some(entry) = latest(true) {
            self.add_command(Icon::REDO, t("redo-last"), Command::Redo { applied: entry.id.clone(), paths: None });
        }
        self.add(Icon::ATTACH, t("attach"), || dom::choose_files(None, files::attach));
        self.add(Icon::UPLOAD, t("start-add-files"), || dom::choose_files(None, files::upload));
        self.add(Icon::DOWNLOAD, t("download-all"), files::download_project);
        if let Some(summary) = app.summary() {
            let (exported, deleted) = (summary.clone(), summary.clone());
            self.add_dialog(Icon::EDIT, t("rename-conversation"), Dialog::Rename(summary.clone()));
            self.add(Icon::DOWNLOAD, t("export-markdown"), move || conversations::export(exported.clone()));
            self.add(Icon::TRASH, t("delete-conversation"), move || conversations::confirm_deletion(deleted.clone()));
        }
        self.add_dialog(Icon::SETTINGS, t("project-settings"), Dialog::ProjectSettings);
    }

    fn add_app_actions(&mut self) {
        if support::can_pick_folders() {
            self.add(Icon::FOLDER, t("open-folder"), projects::pick_folder);
        }
        self.add_dialog(Icon::BROWSER, t("new-project"), Dialog::NewProject);
        self.add(Icon::TABLE, t("open-sample"), projects::open_sample);
        self.add_dialog(Icon::SPARK, t("remedy-model-settings"), Dialog::Settings(SettingsTab::Model));
        self.add_dialog(Icon::BROWSER, t("palette-extension"), Dialog::Settings(SettingsTab::Browser));
        self.add_dialog(Icon::BOOK, t("library"), Dialog::Library);
        self.add_dialog(Icon::SEARCH, t("palette-research"), Dialog::Settings(SettingsTab::Research));
        self.add_dialog(Icon::SETTINGS, t("settings"), Dialog::Settings(SettingsTab::General));
        for (theme, label) in
            [(Theme::Light, t("use-light")), (Theme::Dark, t("use-dark")), (Theme::System, t("use-system-theme"))]
        {
            self.add(Icon::THEME, label, move || settings::set(json!({ "theme": theme })));
        }
    }

    fn add_places(&mut self, app: &State) {
        for project in app.projects.iter().filter(|project| app.project().is_none_or(|open| open.id != project.id)) {
            let (id, icon) = (project.id.clone(), Icon::of_project(project.has_folder));
            self.add_noted(icon, project.name.clone(), t("palette-project"), move || projects::reopen(id.clone()));
        }
        for summary in app.conversations.iter() {
            let (id, title) = (summary.id.clone(), summary.title.clone());
            self.add_noted(Icon::CHAT, title, t("palette-conversation"), move || conversations::open(id.clone()));
        }
    }
}
