//! The system as a program sees it. The rights are set here, where the program cannot reach them.

use std::cell::Cell;

use async_trait::async_trait;
use deskhand_process::{
    Action, Channel, FileError, FileOp, FileReply, Job, NpmConfig, Output, Parent, ParentError, ParentOp, ParentReply,
    Progress, RegistryRequest, Request, Response, System, WebError,
};
use deskhand_protocol::Message;
use deskhand_tools::Print;
use deskhand_workspace::{Actor, path};

use crate::browser::fetch::Fetch;
use crate::session::Session;

pub struct Process<'a> {
    session: &'a Session,
    actor: &'a Actor,
    print: Print<'a>,
    parent: Option<&'a dyn Parent>,
    shows_progress: Cell<bool>,
}

impl<'a> Process<'a> {
    pub fn new(session: &'a Session, actor: &'a Actor, print: Print<'a>) -> Self {
        Self { session, actor, print, parent: None, shows_progress: Cell::new(false) }
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        if self.shows_progress.get() {
            self.session.set_waiting(None);
        }
    }
}

#[async_trait(?Send)]
impl System for Process<'_> {
    async fn file(&self, op: FileOp) -> Result<FileReply, FileError> {
        self.session.workspace.file(self.actor, op).await
    }

    async fn spawn(&self, job: Job) -> Output {
        self.session.common.programs.run(job, &Process::new(self.session, self.actor, self.print)).await
    }

    async fn spawn_child(&self, job: Job, parent: &dyn Parent) -> Output {
        let mut child = Process::new(self.session, self.actor, self.print);
        child.parent = Some(parent);
        self.session.common.programs.run(job, &child).await
    }

    async fn parent(&self, op: ParentOp) -> Result<ParentReply, ParentError> {
        self.parent.ok_or(ParentError::NoParent)?.serve(op).await
    }

    fn print(&self, channel: Channel, bytes: &[u8]) {
        (self.print)(channel, bytes);
    }

    fn progress(&self, Progress { action, file, parts }: Progress) {
        let message = match action {
            Action::Reading => Message::new("progress-reading"),
            Action::Working => Message::new("progress-working"),
            Action::Drawing => Message::new("progress-drawing"),
            Action::Writing => Message::new("progress-writing"),
        };
        let (done, all) = parts.unwrap_or_default();
        let message =
            message.with("file", path::name(&file)).count("part", done as usize + 1).count("all", all as usize);
        self.shows_progress.set(true);
        self.session.set_waiting(Some(message));
    }

    async fn fetch(&self, request: Request) -> Result<Response, WebError> {
        self.session.network.fetch(self.session, &Fetch, self.actor, request).await
    }

    async fn npm_config(&self, root: &str) -> NpmConfig {
        deskhand_kernel::npm_config(self.session, root).await
    }

    async fn fetch_registry(&self, request: RegistryRequest) -> Result<Response, WebError> {
        self.session.network.fetch_registry(self.session, &Fetch, self.actor, request).await
    }
}
