//! An open project, which is also the host that the kernel and the tools run against.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use async_trait::async_trait;
use deskhand_kernel::{AGENTS_FILE, Browsing, Conversation, Extension, Network, Prompt, Web};
use deskhand_models::{Image, Progress, Transport};
use deskhand_process::{Job, Output};
use deskhand_protocol::{Card, Changes, Message, OpenProject, Project, ProjectSettings, Settings, Update};
use deskhand_tools::Print;
use deskhand_workspace::{Actor, Workspace, path};

use crate::browser::fetch::Fetch;
use crate::browser::js;
use crate::browser::lock::ProjectLock;
use crate::browser::watcher::Watcher;
use crate::cards::Cards;
use crate::conversations::Conversations;
use crate::engine::Common;
use crate::library::Library;
use crate::port;
use crate::process::Process;
use crate::runs::Runs;
use crate::terminal::Terminal;

pub struct Session {
    pub common: Rc<Common>,
    pub library: Rc<Library>,
    pub workspace: Workspace,
    pub conversations: Conversations,
    pub runs: Runs,
    pub cards: Cards,
    pub terminal: Terminal,
    pub network: Network,
    pub browsing: Browsing,
    watcher: Option<Watcher>,
    /// The journal entry of the last upload, and its time.
    pub last_upload: RefCell<(String, u64)>,
    project: RefCell<Project>,
    shown_changes: RefCell<Option<Changes>>,
    is_closed: Cell<bool>,
    /// After the workspace, so that its files are closed before another tab can take the project.
    _lock: ProjectLock,
}

impl Session {
    pub async fn new(
        common: Rc<Common>,
        library: Rc<Library>,
        project: Project,
        workspace: Workspace,
        watcher: Option<Watcher>,
        lock: ProjectLock,
    ) -> Result<Self, Message> {
        workspace.configure(&project.settings);
        Ok(Self {
            conversations: Conversations::new(library.conversations(&project.id).await?),
            common,
            library,
            workspace,
            runs: Runs::default(),
            cards: Cards::default(),
            terminal: Terminal::default(),
            network: Network::default(),
            browsing: Browsing::default(),
            watcher,
            last_upload: RefCell::default(),
            project: project.into(),
            shown_changes: RefCell::default(),
            is_closed: Cell::new(false),
            _lock: lock,
        })
    }

    pub fn project(&self) -> Project {
        self.project.borrow().clone()
    }

    pub async fn set_project(&self, project: Project) {
        self.workspace.configure(&project.settings);
        self.project.replace(project);
        self.send_project().await;
    }

    /// Tells the page everything, and starts a new conversation.
    pub async fn show(&self, project: Project) {
        self.project.replace(project);
        self.shown_changes.take();
        self.end_task();
        self.network.forget(Actor::USER);
        self.refresh().await;
        self.send_conversations();
        self.new_conversation();
        self.send_activity();
    }

    pub async fn refresh(&self) {
        // The user is back from another program, and the watcher may have missed what it did.
        self.watcher.iter().for_each(|watcher| watcher.disk.changed(""));
        self.workspace.refresh();
        self.send_project().await;
        self.workspace.check_conflicts().await;
        self.send_changes();
    }

    pub async fn close(&self) {
        self.terminal.interrupt();
        self.stop().await;
        self.end_task();
        self.is_closed.set(true);
    }

    pub fn send(&self, update: Update) {
        if !self.is_closed.get() {
            port::send(&update);
        }
    }

    pub fn send_changes(&self) {
        let changes = self.workspace.changes();
        if self.shown_changes.replace(Some(changes.clone())).as_ref() != Some(&changes) {
            self.send(Update::Changes(changes));
        }
        self.send(Update::Files);
    }

    async fn send_project(&self) {
        let has_agents_file =
            self.workspace.stat(&path::from_project(AGENTS_FILE)).await.is_ok_and(|stat| !stat.is_dir);
        self.send(Update::Project(Some(OpenProject { project: self.project(), has_agents_file })));
    }
}

#[async_trait(?Send)]
impl deskhand_tools::Host for Session {
    fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    fn project_settings(&self) -> ProjectSettings {
        self.project.borrow().settings.clone()
    }

    async fn run_printing(&self, actor: &Actor, job: Job, print: Print<'_>) -> Output {
        self.common.programs.run(job, &Process::new(self, actor, print)).await
    }

    async fn ask(&self, card: Card) -> String {
        self.cards.ask(card, &|| self.send_activity()).await
    }

    async fn time_limit(&self, mut seconds: u32) {
        while seconds > 0 {
            js::sleep(1000).await;
            seconds -= u32::from(self.cards.shown().is_none());
        }
    }

    async fn transcribe(&self, page: Image) -> Result<String, String> {
        deskhand_kernel::transcribe(self, page).await
    }
}

#[async_trait(?Send)]
impl deskhand_kernel::Host for Session {
    fn transport(&self) -> &dyn Transport {
        &Fetch
    }

    fn extension(&self) -> &dyn Extension {
        &self.common.extension
    }

    fn browsing(&self) -> &Browsing {
        &self.browsing
    }

    fn network(&self) -> &Network {
        &self.network
    }

    fn web(&self) -> &dyn Web {
        &Fetch
    }

    fn settings(&self) -> Settings {
        self.common.settings.borrow().clone()
    }

    async fn record(&self, conversation: &Conversation, index: usize, changed_from: usize) -> Result<(), Message> {
        self.save_event(conversation, index, changed_from).await
    }

    fn progress(&self, conversation: &Conversation, progress: Progress) {
        self.send_progress(conversation, progress);
    }

    fn show_waiting(&self, reason: Option<Message>) {
        self.set_waiting(reason);
    }

    fn take_queued(&self) -> Vec<Prompt> {
        self.take_queue()
    }

    fn files_changed(&self) {
        self.send_changes();
    }

    fn notify(&self, notice: Message) {
        self.send(Update::Notice(notice));
    }
}
