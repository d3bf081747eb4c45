use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use async_trait::async_trait;
use deskhand_kernel::{Browsing, Conversation, Event, Extension, Network, Prompt, StopSignal, Stored, Web};
use deskhand_models::{Progress, Transport};
use deskhand_process::{Channel, FileOp, Job, Output, ShellState};
use deskhand_protocol::{Answer, Card, Format, Message, ModelSettings, ProjectSettings, Settings};
use deskhand_tools::Outcome;
use deskhand_workspace::memory::Machine;
use deskhand_workspace::{Actor, Workspace};
use futures::channel::oneshot;
use futures::executor::block_on;
use serde_json::Value;

use crate::extension::FakeExtension;
pub use crate::model::{Next, bash};
use crate::web::FakeWeb;

pub struct Desk {
    pub machine: Rc<Machine>,
    pub workspace: Workspace,
    pub settings: RefCell<Settings>,
    pub project: RefCell<ProjectSettings>,
    pub conversation: Conversation,
    pub requests: RefCell<Vec<Value>>,
    pub stored: RefCell<Vec<String>>,
    pub cards: RefCell<Vec<Card>>,
    pub card_answer: Cell<&'static str>,
    pub notices: RefCell<Vec<Message>>,
    pub waiting: RefCell<Vec<Option<Message>>>,
    pub extension: FakeExtension,
    pub browsing: Browsing,
    pub network: Network,
    pub web: FakeWeb,
    /// Whether every wait is over at once. Otherwise none ever is.
    pub is_time_short: Cell<bool>,
    pub script: RefCell<VecDeque<Next>>,
    pub queue: RefCell<Vec<Prompt>>,
    pub stop: Rc<RefCell<Option<oneshot::Sender<()>>>>,
}

impl Desk {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let machine = Machine::with_files(files);
        let model = ModelSettings {
            format: Format::OpenaiChat,
            base_url: "https://model.test/v1".into(),
            name: "m".into(),
            key: None,
        };
        let desk = Self {
            workspace: block_on(machine.open()).unwrap().0,
            machine,
            settings: Settings { data_notice_accepted: true, model: Some(model), ..Settings::default() }.into(),
            project: RefCell::default(),
            conversation: Conversation::new("conversation".into(), Vec::new()),
            requests: RefCell::default(),
            stored: RefCell::default(),
            cards: RefCell::default(),
            card_answer: Cell::new("allow"),
            notices: RefCell::default(),
            waiting: RefCell::default(),
            extension: FakeExtension::default(),
            browsing: Browsing::default(),
            network: Network::default(),
            web: FakeWeb::default(),
            is_time_short: Cell::new(false),
            script: RefCell::default(),
            queue: RefCell::default(),
            stop: Rc::default(),
        };
        desk.configure(|_| {});
        desk
    }

    pub fn configure(&self, change: impl FnOnce(&mut ProjectSettings)) {
        change(&mut self.project.borrow_mut());
        self.workspace.configure(&self.project.borrow());
    }

    /// The model repeats the last of `script`.
    pub fn ask(&self, text: &str, script: &[Next]) -> Answer {
        let turn = self.conversation.events().len().to_string();
        self.run(Event::Asked { turn, prompt: Prompt { text: text.into(), attachments: Vec::new() } }, script)
    }

    pub fn run(&self, opening: Event, script: &[Next]) -> Answer {
        self.script.replace(script.iter().cloned().collect());
        let (sender, stop) = StopSignal::channel();
        self.stop.replace(Some(sender));
        block_on(self.conversation.append(self, opening)).unwrap();
        block_on(deskhand_kernel::run(self, &self.conversation, &stop))
    }

    pub fn tool(&self, name: &str, arguments: Value) -> Outcome {
        let (_sender, stop) = StopSignal::channel();
        block_on(deskhand_kernel::call_tool(self, &Actor::new("script", "call"), name, &arguments.to_string(), &stop))
    }

    pub fn last_message(&self) -> String {
        let requests = self.requests.borrow();
        requests.last().unwrap()["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap().into()
    }
}

#[async_trait(?Send)]
impl deskhand_tools::Host for Desk {
    fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    fn project_settings(&self) -> ProjectSettings {
        self.project.borrow().clone()
    }

    /// Stands in for the shell and for `office`, to which a file that starts with `PK` opens and a `#` line is a fault.
    async fn run_printing(&self, actor: &Actor, job: Job, print: deskhand_tools::Print<'_>) -> Output {
        let read = async |file: &str| String::from_utf8(self.workspace.read(actor, file).await.unwrap()).unwrap();
        if job.program == "office" && job.args[0] == "convert" {
            let converted = FileOp::Write(job.args[2].clone(), [b"PK", &job.stdin[..]].concat());
            self.workspace.file(actor, converted).await.unwrap();
            return Output::default();
        }
        if job.program == "office" {
            let file = &job.args[1];
            let Some(text) = read(file).await.strip_prefix("PK").map(String::from) else {
                return Output::failure(1, "damaged");
            };
            let faults: String =
                text.lines().filter(|line| line.starts_with('#')).map(|line| format!("{file}: {line}\n")).collect();
            let is_check = job.args[0] == "check" && !faults.is_empty();
            return if is_check { Output { exit_code: 1, ..Output::success(faults) } } else { Output::success(text) };
        }
        match job.args[0].split_once(' ').unwrap_or((&job.args[0], "")) {
            ("npm", "test") if read("sum.js").await == "right" => Output::success("3 passing"),
            ("npm", "test") => Output::failure(1, "1 failing"),
            ("echo", text) => Output::success(text),
            ("cd", dir) => {
                Output { session: Some(ShellState { cwd: dir.into(), script: String::new() }), ..Output::default() }
            }
            ("pwd", _) => Output { session: job.session.clone(), ..Output::success(job.session.unwrap().cwd) },
            ("hang", text) => {
                print(Channel::Stdout, text.as_bytes());
                std::future::pending().await
            }
            ("cat", file) => Output::success(read(file).await),
            ("sum", file) => Output::success(
                read(file).await.lines().map(|line| line.parse::<f64>().unwrap()).sum::<f64>().to_string(),
            ),
            ("chart", file) => {
                self.workspace.file(actor, FileOp::Write(file.into(), "PK0 40,000 80,000".into())).await.unwrap();
                Output::default()
            }
            ("mv", rest) => {
                let (from, to) = rest.split_once(' ').unwrap();
                self.workspace.file(actor, FileOp::Rename { from: from.into(), to: to.into() }).await.unwrap();
                Output::default()
            }
            ("save", rest) => {
                let (file, text) = rest.split_once(' ').unwrap();
                self.workspace.file(actor, FileOp::Write(file.into(), text.into())).await.unwrap();
                Output::default()
            }
            _ => Output::failure(127, "not found"),
        }
    }

    async fn ask(&self, card: Card) -> String {
        self.cards.borrow_mut().push(card);
        self.card_answer.get().into()
    }

    async fn time_limit(&self, seconds: u32) {
        if seconds > 1 {
            std::future::pending().await
        }
    }

    async fn transcribe(&self, page: deskhand_models::Image) -> Result<String, String> {
        deskhand_kernel::transcribe(self, page).await
    }
}

#[async_trait(?Send)]
impl deskhand_kernel::Host for Desk {
    fn transport(&self) -> &dyn Transport {
        self
    }

    fn extension(&self) -> &dyn Extension {
        &self.extension
    }

    fn browsing(&self) -> &Browsing {
        &self.browsing
    }

    fn network(&self) -> &Network {
        &self.network
    }

    fn web(&self) -> &dyn Web {
        &self.web
    }

    fn settings(&self) -> Settings {
        self.settings.borrow().clone()
    }

    async fn record(&self, conversation: &Conversation, index: usize, _changed_from: usize) -> Result<(), Message> {
        self.stored.borrow_mut().push(Stored::encode(&conversation.events()[index], 0));
        Ok(())
    }

    fn progress(&self, _conversation: &Conversation, _progress: Progress) {}

    fn show_waiting(&self, reason: Option<Message>) {
        self.waiting.borrow_mut().push(reason);
    }

    fn take_queued(&self) -> Vec<Prompt> {
        self.queue.take()
    }

    fn files_changed(&self) {}

    fn notify(&self, notice: Message) {
        self.notices.borrow_mut().push(notice);
    }
}
