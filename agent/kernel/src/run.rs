//! The loop: call the model, run its tools, check its answer.

use std::collections::HashMap;

use deskhand_models::{ErrorKind, Progress, Reply, Request, Stop, ToolCall, complete, needs_key};
use deskhand_protocol::{Answer, Ending, Message, ModelSettings, Remedy, RunStatus, ToolStatus};
use deskhand_tools::Outcome;
use deskhand_workspace::Actor;

use crate::act::call_on;
use crate::browser::Errand;
use crate::event::ToolEnded;
use crate::evidence::Report;
use crate::sources::Mirror;
use crate::{Conversation, Event, Host, StopSignal, context, evidence, prompt, views};

const IDENTICAL_FAILURES: usize = 3;
/// Small models can repeat a call that succeeds, for ever.
const IDENTICAL_CALLS: usize = 8;
const CORRECTIONS: usize = 2;
/// Files of one call that the log names. A search can read thousands.
const LOGGED_READS: usize = 500;
const CUT_OFF: &str = "Not run: your reply hit the token limit, so this call may be incomplete. Send less at once, such as a file in parts.";

/// Why a run ends without an answer.
struct Halt(RunStatus, Message);

impl From<Message> for Halt {
    fn from(problem: Message) -> Self {
        Self(RunStatus::Failed, problem)
    }
}

struct Run<'a> {
    host: &'a dyn Host,
    conversation: &'a Conversation,
    stop: &'a StopSignal,
    actor: Actor,
    /// How often each call has failed in the same way since anything last succeeded.
    failures: HashMap<[String; 3], usize>,
    /// The last call with its result, and how many times in a row it has been made.
    repeated: ([String; 3], usize),
    corrections: usize,
    has_browser_data: bool,
}

/// Runs the conversation's latest turn until it ends. The log must end in `Asked` or `Resumed`.
pub async fn run(host: &dyn Host, conversation: &Conversation, stop: &StopSignal) -> Answer {
    let turn = conversation.turn().unwrap_or_default();
    let actor = Actor::new(&conversation.id, &turn);
    actor.shell.replace(conversation.shell());
    Errand::new(host, &actor, Some(conversation)).mirror_sources().await;
    let has_browser_data = stop.guard(host.browsing().begin_run(host)).await.unwrap_or_default();
    let mut run = Run {
        host,
        conversation,
        stop,
        actor,
        failures: HashMap::new(),
        repeated: Default::default(),
        corrections: 0,
        has_browser_data,
    };
    let (status, reason, text, report) = match run.answer().await {
        Ok((text, report)) => (RunStatus::Done, None, text, report),
        Err(Halt(status, reason)) => (status, Some(reason), String::new(), Report::default()),
    };
    host.browsing().finish_run(host, &conversation.id);
    // Messages that a stop or a pause left in the queue are kept for when the run is resumed.
    if status != RunStatus::Done
        && let Err(problem) = run.take_queued().await
    {
        host.notify(problem);
    }
    let files_read = evidence::files_read(&conversation.events());
    let sources = crate::sources::latest(&conversation.events()).iter().map(|kept| kept.source.clone()).collect();
    let Report { evidence, citations, .. } = report;
    let ending = Ending { turn, status, reason, evidence, files_read, sources, citations };
    if let Err(problem) = conversation.append(host, Event::Ended(ending.clone())).await {
        host.notify(problem);
    }
    Answer { text, ending }
}

impl Run<'_> {
    async fn answer(&mut self) -> Result<(String, Report), Halt> {
        let limit = self.host.settings().step_limit.max(1) as usize;
        for _ in 0..limit {
            self.take_queued().await?;
            let reply = self.call_model().await?;
            self.log(Event::Replied(reply.clone())).await?;
            for call in &reply.calls {
                self.call_tool(call, reply.stop).await?;
            }
            if self.failures.values().any(|count| *count >= IDENTICAL_FAILURES) {
                return Err(Halt(RunStatus::Paused, Message::new("run-repeating").remedy(Remedy::Resume)));
            }
            if self.repeated.1 >= IDENTICAL_CALLS {
                return Err(Halt(RunStatus::Paused, Message::new("run-circling").remedy(Remedy::Resume)));
            }
            if reply.calls.is_empty()
                && let Some(mut report) = self.accept(&reply).await?
                && !self.take_queued().await?
            {
                evidence::mark_reports(self.host, &self.actor, &mut report).await;
                return Ok((reply.text, report));
            }
        }
        Err(Halt(RunStatus::Paused, Message::new("run-step-limit").count("steps", limit).remedy(Remedy::Resume)))
    }

    async fn call_model(&self) -> Result<Reply, Halt> {
        let model = self.model()?;
        let request = self.request().await?;
        let mut partial = Reply::default();
        let mut on_progress = |progress: Progress| {
            match &progress {
                Progress::Text(text) => partial.text += text,
                Progress::Thinking(text) => partial.thinking += text,
                Progress::Retrying(_) => partial = Reply::default(),
            }
            self.host.progress(self.conversation, progress);
        };
        match self.stop.guard(complete(self.host.transport(), &model, &request, &mut on_progress)).await {
            Some(Ok(reply)) => Ok(reply),
            Some(Err(error)) if matches!(error.kind, ErrorKind::Key | ErrorKind::Credit) => {
                Err(Halt(RunStatus::Paused, error.message))
            }
            Some(Err(error)) => Err(error.message.into()),
            None if partial.text.trim().is_empty() => Err(stopped()),
            None => Err(self.log(Event::Replied(partial)).await.map_or_else(Halt::from, |()| stopped())),
        }
    }

    fn model(&self) -> Result<ModelSettings, Halt> {
        let settings = self.host.settings();
        let wanting = match settings.model {
            _ if !settings.data_notice_accepted => Message::new("run-needs-notice").remedy(Remedy::AcceptDataNotice),
            None => Message::new("run-needs-model").remedy(Remedy::ConnectModel),
            Some(model) if needs_key(&model) => Message::new("run-needs-key").remedy(Remedy::ConnectModel),
            Some(model) => return Ok(model),
        };
        Err(Halt(RunStatus::Paused, wanting))
    }

    async fn request(&self) -> Result<Request, Message> {
        let system = prompt::system(self.host).await;
        let tools = deskhand_tools::specs(self.host.project_settings().access, self.has_browser_data);
        let briefing =
            Event::Briefed { system: system.clone(), tools: tools.iter().map(|tool| tool.name.clone()).collect() };
        if self.conversation.events().iter().rfind(|event| matches!(event, Event::Briefed { .. })) != Some(&briefing) {
            self.log(briefing).await?;
        }
        let outdated = views::due(&self.conversation.events());
        if let Some(before) = outdated {
            self.log(Event::ViewsDropped { before }).await?;
        }
        Ok(Request { system, tools, turns: context::turns(&self.conversation.events()) })
    }

    async fn call_tool(&mut self, call: &ToolCall, reply_ended: Stop) -> Result<(), Halt> {
        let shell_before = self.actor.shell.borrow().clone();
        let outcome = match reply_ended {
            Stop::Finished => {
                let errand = Errand::new(self.host, &self.actor, Some(self.conversation));
                call_on(&errand, &call.name, &call.arguments, self.stop).await
            }
            Stop::Length => Outcome::error(CUT_OFF),
            Stop::Refused => return Err(Message::new("run-refused").into()),
        };
        // Calls that are cut off differ each time, yet are one failure.
        let arguments = if reply_ended == Stop::Length { "" } else { &call.arguments };
        let key = [call.name.clone(), arguments.into(), outcome.text.clone()];
        self.repeated = (key.clone(), if self.repeated.0 == key { self.repeated.1 + 1 } else { 1 });
        if outcome.status == ToolStatus::Ok {
            self.failures.clear();
        } else {
            *self.failures.entry(key).or_default() += 1;
        }
        let touched = self.actor.take_touched();
        let is_mirror_due = !outcome.sources.is_empty() || touched.written.iter().any(|file| Mirror::covers(file));
        let (read, written) =
            (touched.read.into_iter().take(LOGGED_READS).collect(), touched.written.into_iter().collect());
        let shell = Some(self.actor.shell.borrow().clone()).filter(|shell| *shell != shell_before);
        self.log(Event::ToolEnded(ToolEnded { call: call.id.clone(), outcome, read, written, shell })).await?;
        if is_mirror_due {
            Errand::new(self.host, &self.actor, Some(self.conversation)).mirror_sources().await;
        }
        if self.stop.has_fired() { Err(stopped()) } else { Ok(()) }
    }

    /// The evidence for a final reply, or `None` if the reply was sent back to be corrected.
    async fn accept(&mut self, reply: &Reply) -> Result<Option<Report>, Halt> {
        match reply.stop {
            Stop::Length => return Err(Halt(RunStatus::Paused, Message::new("run-cut-off").remedy(Remedy::Resume))),
            Stop::Refused => return Err(Message::new("run-refused").into()),
            Stop::Finished => {}
        }
        let can_correct = self.corrections < CORRECTIONS;
        let feedback = if !reply.text.trim().is_empty() {
            let report = self
                .stop
                .guard(evidence::check(self.host, self.conversation, &reply.text))
                .await
                .ok_or_else(stopped)?;
            match report.feedback(self.corrections + 1 == CORRECTIONS).filter(|_| can_correct) {
                Some(feedback) => feedback,
                None => return Ok(Some(report)),
            }
        } else if can_correct {
            "Your reply was empty. Carry on with the job, or give your answer.".into()
        } else {
            return Err(Message::new("run-empty").remedy(Remedy::Resume).into());
        };
        self.corrections += 1;
        self.log(Event::Rejected { feedback }).await?;
        Ok(None)
    }

    /// Returns whether there were any.
    async fn take_queued(&self) -> Result<bool, Message> {
        let prompts = self.host.take_queued();
        let any = !prompts.is_empty();
        for prompt in prompts {
            self.log(Event::Asked { turn: self.actor.turn.clone(), prompt }).await?;
        }
        Ok(any)
    }

    async fn log(&self, event: Event) -> Result<(), Message> {
        self.conversation.append(self.host, event).await
    }
}

fn stopped() -> Halt {
    Halt(RunStatus::Stopped, Message::new("run-stopped").remedy(Remedy::Resume))
}
