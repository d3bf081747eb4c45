//! All that the views draw, and how the engine's updates change it.

use std::rc::Rc;

use deskhand_protocol::{Activity, Changes, Command, ConversationSummary, Item, Message, OpenProject, Project, Update};

use super::{extension::Extension, preferences::Preferences, terminal::Terminal};

const MAX_TOASTS: usize = 3;

#[derive(Clone, Default)]
pub struct State {
    pub preferences: Preferences,
    /// The last project is being reopened.
    pub starting: bool,
    pub crashed: bool,
    pub projects: Vec<Project>,
    pub open: Option<OpenProject>,
    /// The id of a project whose folder the browser wants to be granted again.
    pub locked_out: Option<String>,
    pub conversations: Rc<Vec<ConversationSummary>>,
    /// The id of the conversation on show.
    pub conversation: String,
    pub items: Vec<Rc<Item>>,
    pub stream: Option<Stream>,
    pub activity: Activity,
    pub changes: Rc<Changes>,
    /// Goes up whenever listings, previews and diffs must be fetched again.
    pub files_version: u32,
    /// Goes up whenever the citation library changes.
    pub library_version: u32,
    /// Paths of the files attached to the message being written.
    pub attachments: Vec<String>,
    /// Messages that were sent but never reached the model, on their way back to the composer.
    pub returned: Vec<String>,
    /// Selections from the file pane, on their way to the composer.
    pub quotations: Vec<String>,
    pub pane: Option<Pane>,
    pub terminal: Terminal,
    /// On a narrow screen, the sidebar is shown in place of the conversation.
    pub sidebar_open: bool,
    pub extension: Extension,
    /// The extension's pairing card is open.
    pub is_pairing: bool,
    pub dialog: Option<Dialog>,
    pub toasts: Vec<Toast>,
    toasts_shown: u32,
}

/// The reply that is arriving.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stream {
    pub conversation: String,
    pub thinking: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Pane {
    Files,
    Preview(String),
    Changes,
    Terminal,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    DataNotice,
    Settings(SettingsTab),
    ProjectSettings,
    NewProject,
    Palette,
    Library,
    Rename(ConversationSummary),
    Confirm(Box<Confirmation>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SettingsTab {
    Model,
    SideModel,
    Browser,
    Research,
    General,
}

/// A command that cannot be taken back, waiting for a yes.
#[derive(Clone, Debug, PartialEq)]
pub struct Confirmation {
    pub title: String,
    pub consequence: String,
    pub verb: String,
    pub command: Command,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Toast {
    pub id: u32,
    pub message: Message,
    pub tone: Tone,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Success,
    Info,
    Warning,
    Error,
}

impl State {
    pub fn new(preferences: Preferences, starting: bool) -> Self {
        Self { preferences, starting, ..Self::default() }
    }

    pub fn apply(&mut self, update: Update) {
        match update {
            Update::Projects(projects) => {
                self.locked_out.take_if(|id| projects.iter().all(|project| project.id != *id));
                self.projects = projects;
            }
            Update::Project(open) => self.show_project(open),
            Update::Conversations(conversations) => self.conversations = Rc::new(conversations),
            Update::Transcript { id, from, items } => {
                // Without waiting for `StreamEnded`, or a frame between the two would show the reply twice.
                let mut appended = items.iter().skip(self.items.len().saturating_sub(from));
                if id == self.conversation && appended.any(|item| matches!(item, Item::Reply { .. })) {
                    self.stream.take_if(|stream| stream.conversation == id);
                }
                self.conversation = id;
                self.items.truncate(from);
                self.items.extend(items.into_iter().map(Rc::new));
            }
            Update::Streamed { id, thinking, text } => {
                self.stream.take_if(|stream| stream.conversation != id);
                let stream = self.stream.get_or_insert_with(|| Stream { conversation: id, ..Stream::default() });
                stream.thinking += &thinking;
                stream.text += &text;
            }
            Update::StreamEnded => self.stream = None,
            Update::Printed { text, gap } => self.terminal.screen.print(&text, gap),
            Update::Activity(activity) => self.activity = activity,
            Update::Changes(changes) => self.changes = Rc::new(changes),
            Update::Files => self.files_version += 1,
            Update::SavedSources => self.library_version += 1,
            // It is passed on as it arrives.
            Update::ToExtension { .. } => {}
            Update::Notice(message) => self.toast(message, Tone::Info),
        }
    }

    fn show_project(&mut self, open: Option<OpenProject>) {
        if self.project().map(|project| &project.id) != open.as_ref().map(|open| &open.project.id) {
            self.pane = None;
            self.terminal = Terminal::default();
            self.sidebar_open = false;
            self.attachments.clear();
            // The new project's follow, but perhaps only after the next frame.
            self.items.clear();
            self.conversations = Rc::default();
            self.changes = Rc::default();
            self.dialog.take_if(|dialog| *dialog == Dialog::ProjectSettings);
        }
        self.open = open;
    }

    pub fn crash(&mut self) {
        self.crashed = true;
        self.starting = false;
        self.stream = None;
        self.returned.append(&mut self.activity.queued);
        self.activity = Activity::default();
    }

    pub fn toast(&mut self, message: Message, tone: Tone) {
        self.toasts.retain(|toast| toast.message != message);
        if self.toasts.len() == MAX_TOASTS {
            self.toasts.remove(0);
        }
        self.toasts_shown += 1;
        self.toasts.push(Toast { id: self.toasts_shown, message, tone });
    }

    pub fn project(&self) -> Option<&Project> {
        self.open.as_ref().map(|open| &open.project)
    }

    pub fn has_folder(&self) -> bool {
        self.project().is_some_and(|project| project.has_folder)
    }

    /// The conversation on show, once it has a first message.
    pub fn summary(&self) -> Option<&ConversationSummary> {
        self.conversations.iter().find(|summary| summary.id == self.conversation)
    }

    /// How many changes wait in the draft, if any do.
    pub fn pending_badge(&self) -> Option<String> {
        (!self.changes.draft.is_empty()).then(|| self.changes.draft.len().to_string())
    }

    pub fn is_running_here(&self) -> bool {
        self.activity.running.as_ref() == Some(&self.conversation)
    }

    pub fn stream_here(&self) -> Option<&Stream> {
        self.stream.as_ref().filter(|stream| stream.conversation == self.conversation)
    }

    /// The data notice comes before anything else, and goes as soon as it is accepted, by a script too.
    pub fn shown_dialog(&self) -> Option<&Dialog> {
        if self.preferences.settings.data_notice_accepted { self.dialog.as_ref() } else { Some(&Dialog::DataNotice) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn transcript(id: &str, from: usize, texts: &[&str]) -> Update {
        let items = texts.iter().map(|text| Item::User { text: text.to_string(), attachments: vec![] }).collect();
        Update::Transcript { id: id.into(), from, items }
    }

    fn streamed(id: &str, text: &str) -> Update {
        Update::Streamed { id: id.into(), thinking: String::new(), text: text.into() }
    }

    fn opened(id: &str) -> Update {
        let (id, name, settings) = (id.into(), String::new(), Default::default());
        let project = Project { id, name, has_folder: true, is_sample: false, opened_ms: 0, settings };
        Update::Project(Some(OpenProject { project, has_agents_file: false }))
    }

    #[test]
    fn a_transcript_update_replaces_only_the_tail() {
        let mut state = State::default();
        state.apply(transcript("a", 0, &["one", "two", "three"]));
        let first = state.items[0].clone();
        state.apply(transcript("a", 1, &["new"]));
        assert!(Rc::ptr_eq(&first, &state.items[0]));
        assert!(matches!(&state.items[1..], [last] if matches!(&**last, Item::User { text, .. } if text == "new")));
    }

    #[test]
    fn a_stream_grows_while_another_conversation_is_on_show() {
        let mut state = State::default();
        for update in [transcript("a", 0, &[]), streamed("a", "Hel"), transcript("b", 0, &[]), streamed("a", "lo")] {
            state.apply(update);
        }
        assert_eq!(state.stream_here(), None);
        state.apply(transcript("a", 0, &[]));
        assert_eq!(state.stream_here().unwrap().text, "Hello");
        state.apply(Update::StreamEnded);
        assert_eq!(state.stream_here(), None);
    }

    #[test]
    fn a_reply_takes_the_place_of_its_stream() {
        let mut state = State::default();
        let items = vec![Item::Reply { thinking: String::new(), text: "Hi".into(), withdrawn: false }];
        for update in
            [transcript("a", 0, &["one"]), streamed("a", "Hi"), Update::Transcript { id: "a".into(), from: 1, items }]
        {
            state.apply(update);
        }
        assert_eq!(state.stream_here(), None);
    }

    #[test]
    fn only_another_project_closes_the_pane() {
        let mut state = State::default();
        state.apply(opened("a"));
        state.pane = Some(Pane::Files);
        state.apply(opened("a"));
        assert_eq!(state.pane, Some(Pane::Files));
        state.apply(opened("b"));
        assert_eq!(state.pane, None);
    }

    #[test]
    fn a_crash_ends_the_run_and_hands_back_what_was_queued() {
        let mut state = State::default();
        let queued = vec!["waiting".to_string()];
        state.apply(Update::Activity(Activity {
            running: Some("a".into()),
            queued: queued.clone(),
            ..Activity::default()
        }));
        state.crash();
        assert_eq!((state.returned, state.activity), (queued, Activity::default()));
    }

    #[test]
    fn toasts_neither_repeat_nor_pile_up() {
        let mut state = State::default();
        for id in ["a", "b", "c", "d", "c"] {
            state.apply(Update::Notice(Message::new(id)));
        }
        assert_eq!(state.toasts.iter().map(|toast| toast.message.id.as_str()).collect::<String>(), "bdc");
    }
}
