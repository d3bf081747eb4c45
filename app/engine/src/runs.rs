//! Work in progress: the one run of a project with its queue, calls from the scripting API, and Stop.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use deskhand_kernel::{Conversation, Event, Host, Prompt, SCRIPT_AUTHOR, StopSignal, name_conversation};
use deskhand_models::Progress;
use deskhand_process::ShellState;
use deskhand_protocol::{Access, Activity, Answer, Card, ExecResult, Message, ToolResult, Update};
use deskhand_workspace::Actor;
use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::Shared;
use futures::lock::Mutex;
use serde_json::Value;

use crate::browser::fetch::Fetch;
use crate::browser::js::new_id;
use crate::session::Session;

type Outcome = Shared<oneshot::Receiver<Result<Answer, Message>>>;

pub struct Runs {
    running: RefCell<Option<(Rc<Conversation>, Outcome)>>,
    is_stopping: Cell<bool>,
    queue: RefCell<Vec<Prompt>>,
    waiting: RefCell<Option<Message>>,
    stop: RefCell<(oneshot::Sender<()>, StopSignal)>,
    script_shell: Rc<RefCell<ShellState>>,
    confirming: Mutex<()>,
}

impl Default for Runs {
    fn default() -> Self {
        Self {
            running: RefCell::default(),
            is_stopping: Cell::new(false),
            queue: RefCell::default(),
            waiting: RefCell::default(),
            stop: StopSignal::channel().into(),
            script_shell: Rc::default(),
            confirming: Mutex::default(),
        }
    }
}

impl Runs {
    pub fn conversation(&self) -> Option<Rc<Conversation>> {
        self.running.borrow().as_ref().map(|(conversation, _)| conversation.clone())
    }

    fn signal(&self) -> StopSignal {
        self.stop.borrow().1.clone()
    }
}

impl Session {
    /// With no prompt, resumes the conversation's last turn.
    pub async fn ask(self: &Rc<Self>, prompt: Option<Prompt>) -> Result<Answer, Message> {
        let conversation = self.conversations.shown();
        // A run that is stopping takes no more messages.
        let stopping = self.runs.running.borrow().clone().filter(|_| self.runs.is_stopping.get());
        if let Some((_, outcome)) = stopping {
            let _ = outcome.await;
        }
        let running = self.runs.running.borrow().clone();
        match running {
            Some((other, _)) if other.id != conversation.id => Err(Message::new("run-busy")),
            Some((_, outcome)) => {
                prompt.into_iter().for_each(|prompt| self.enqueue(prompt));
                outcome.await.unwrap_or_else(|_| Err(Message::new("run-interrupted")))
            }
            None if prompt.is_none() && conversation.turn().is_none() => Err(Message::new("conversation-unknown")),
            None => {
                let (sender, outcome) = oneshot::channel();
                self.runs.is_stopping.set(false);
                self.runs.running.replace(Some((conversation.clone(), outcome.shared())));
                self.send_activity();
                let result = self.run_turns(&conversation, prompt).await;
                self.runs.running.take();
                self.runs.queue.take();
                self.send_activity();
                let _ = sender.send(result.clone());
                result
            }
        }
    }

    async fn run_turns(
        self: &Rc<Self>,
        conversation: &Conversation,
        mut prompt: Option<Prompt>,
    ) -> Result<Answer, Message> {
        let stop = self.runs.signal();
        self.end_task();
        if self.project().settings.access != Access::ReadOnly {
            self.common.programs.warm("bash");
        }
        loop {
            let opening = prompt.as_ref().filter(|_| conversation.turn().is_none()).map(|prompt| prompt.text.clone());
            conversation
                .append(&**self, prompt.map_or(Event::Resumed, |prompt| Event::Asked { turn: new_id(), prompt }))
                .await?;
            opening.into_iter().for_each(|text| self.retitle(conversation.id.clone(), text));
            let answer = deskhand_kernel::run(&**self, conversation, &stop).await;
            self.workspace.check_conflicts().await;
            self.send_changes();
            // A message that came as the turn was ending starts the next.
            if self.runs.queue.borrow().is_empty() {
                return Ok(answer);
            }
            prompt = Some(self.runs.queue.borrow_mut().remove(0));
            self.send_activity();
        }
    }

    fn retitle(self: &Rc<Self>, id: String, prompt: String) {
        let (session, settings, first) = (Rc::downgrade(self), self.settings(), self.conversations.title(&id));
        wasm_bindgen_futures::spawn_local(async move {
            if let Some(title) = name_conversation(&Fetch, &settings, &prompt).await
                && let Some(session) = session.upgrade().filter(|session| session.conversations.title(&id) == first)
            {
                // The first words stay as the title if this fails.
                let _ = session.rename_conversation(&id, &title).await;
            }
        });
    }

    fn enqueue(&self, prompt: Prompt) {
        if matches!(self.cards.shown(), Some(Card::Question { .. })) && prompt.attachments.is_empty() {
            return self.respond(prompt.text);
        }
        self.runs.queue.borrow_mut().push(prompt);
        self.send_activity();
    }

    pub fn unqueue(&self, index: usize) {
        if index < self.runs.queue.borrow().len() {
            self.runs.queue.borrow_mut().remove(index);
            self.send_activity();
        }
    }

    pub fn take_queue(&self) -> Vec<Prompt> {
        let prompts = self.runs.queue.take();
        if !prompts.is_empty() {
            self.send_activity();
        }
        prompts
    }

    pub fn respond(&self, answer: String) {
        self.cards.answer(answer);
    }

    /// Ends everything in progress, and returns once the run's end is in the log.
    pub async fn stop(&self) {
        self.runs.stop.replace(StopSignal::channel());
        self.runs.is_stopping.set(true);
        let running = self.runs.running.borrow().clone();
        if let Some((_, outcome)) = running {
            let _ = outcome.await;
        }
    }

    pub async fn confirm_citation(&self, turn: &str, index: usize) -> Result<(), Message> {
        // It may rewrite a report that the run is at work on.
        if self.runs.conversation().is_some() {
            return Err(Message::new("citation-confirm-later"));
        }
        // Each confirmation builds on the report and the ending that the one before left.
        let (conversation, _lock) = (self.conversations.shown(), self.runs.confirming.lock().await);
        let confirmed = deskhand_kernel::confirm_citation(self, &conversation, turn, index).await;
        self.send_changes();
        confirmed
    }

    pub async fn exec(&self, script: String, cwd: Option<String>) -> ExecResult {
        let output =
            deskhand_kernel::exec(self, &new_id(), script, cwd.as_deref().unwrap_or_default(), &self.runs.signal())
                .await;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        ExecResult { stdout: text(&output.stdout), stderr: text(&output.stderr), exit_code: output.exit_code }
    }

    pub async fn tool(&self, name: &str, args: &Value) -> ToolResult {
        let mut actor = Actor::new(SCRIPT_AUTHOR, &new_id());
        actor.shell = self.runs.script_shell.clone();
        let outcome = deskhand_kernel::call_tool(self, &actor, name, &args.to_string(), &self.runs.signal()).await;
        ToolResult { status: outcome.status, text: outcome.text }
    }

    /// Calls of `deskhand.tool` form one task until the next `open` or `ask`.
    pub fn end_task(&self) {
        self.workspace.forget_reads(SCRIPT_AUTHOR);
        self.network.forget(SCRIPT_AUTHOR);
        self.browsing.end_script(self);
        self.runs.script_shell.take();
    }

    pub fn send_progress(&self, conversation: &Conversation, progress: Progress) {
        let (thinking, text) = match progress {
            Progress::Thinking(thinking) => (thinking, String::new()),
            Progress::Text(text) => (String::new(), text),
            Progress::Retrying(reason) => {
                self.end_stream();
                return self.set_waiting(Some(reason));
            }
        };
        self.set_waiting(None);
        self.send(Update::Streamed { id: conversation.id.clone(), thinking, text });
    }

    pub fn end_stream(&self) {
        self.send(Update::StreamEnded);
        self.set_waiting(None);
    }

    pub fn set_waiting(&self, reason: Option<Message>) {
        if self.runs.waiting.replace(reason.clone()) != reason {
            self.send_activity();
        }
    }

    pub fn send_activity(&self) {
        self.send(Update::Activity(Activity {
            running: self.runs.conversation().map(|conversation| conversation.id.clone()),
            queued: self.runs.queue.borrow().iter().map(|prompt| prompt.text.clone()).collect(),
            card: self.cards.shown(),
            waiting: self.runs.waiting.borrow().clone(),
        }));
    }
}
