//! The log as the user sees it.

use std::collections::VecDeque;

use deskhand_models::ToolCall;
use deskhand_protocol::{Item, Step, ToolResult, ToolStatus};
use deskhand_tools::{describe, planned};

use crate::Event;
use crate::context::UNFINISHED;

#[derive(Default)]
pub struct Transcript {
    items: Vec<Item>,
    /// The last reply's calls that have not ended. The first is running.
    calls: VecDeque<ToolCall>,
    /// Where this turn's plan is.
    plan: Option<usize>,
    /// Where the last reply is, if it had anything to show.
    reply: Option<usize>,
}

impl Transcript {
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// Returns the index of the first item that changed.
    pub fn apply(&mut self, event: &Event) -> usize {
        let mut changed = self.items.len();
        match event {
            Event::Asked { prompt, .. } => {
                self.items.push(Item::User { text: prompt.text.clone(), attachments: prompt.attachments.clone() })
            }
            Event::Replied(reply) => {
                self.reply = (!reply.text.trim().is_empty() || !reply.thinking.trim().is_empty()).then_some(changed);
                if self.reply.is_some() {
                    self.items.push(Item::Reply {
                        thinking: reply.thinking.clone(),
                        text: reply.text.clone(),
                        withdrawn: false,
                    });
                }
                self.calls = reply.calls.iter().cloned().collect();
                self.start_call();
            }
            Event::ToolEnded(ended) => {
                changed = self.end_call(ToolResult { status: ended.outcome.status, text: ended.outcome.text.clone() });
                self.start_call();
            }
            Event::Rejected { .. } => {
                if let Some(index) = self.reply
                    && let Item::Reply { withdrawn, .. } = &mut self.items[index]
                {
                    (*withdrawn, changed) = (true, index);
                }
            }
            Event::Ended(ending) => {
                changed = self.end_call(ToolResult { status: ToolStatus::Error, text: UNFINISHED.into() });
                self.calls.clear();
                self.plan = None;
                self.items.push(Item::End(ending.clone()));
            }
            Event::Confirmed { turn, index } => {
                let is_its_end = |item: &Item| matches!(item, Item::End(ending) if ending.turn == *turn);
                if let Some(at) = self.items.iter().rposition(is_its_end)
                    && let Item::End(ending) = &mut self.items[at]
                {
                    crate::evidence::confirm_in(ending, *index);
                    changed = at;
                }
            }
            Event::Briefed { .. } | Event::ViewsDropped { .. } | Event::Resumed | Event::Noted { .. } => {}
        }
        changed
    }

    fn start_call(&mut self) {
        if let Some(call) = self.calls.front().filter(|call| planned(&call.name, &call.arguments).is_none()) {
            let description = describe(&call.name, &call.arguments);
            self.items.push(Item::Step(Step {
                tool: call.name.clone(),
                title: description.title,
                input: description.input,
                result: None,
            }));
        }
    }

    fn end_call(&mut self, result: ToolResult) -> usize {
        let end = self.items.len();
        let Some(call) = self.calls.pop_front() else { return end };
        let running = self.items.iter_mut().enumerate().rfind(|(_, item)| matches!(item, Item::Step(_)));
        match (planned(&call.name, &call.arguments), running) {
            (Some(plan), _) if result.status == ToolStatus::Ok => {
                let index = *self.plan.get_or_insert(end);
                self.items.splice(index..end.min(index + 1), [Item::Plan(plan)]);
                index
            }
            (None, Some((index, Item::Step(step)))) => {
                step.result = Some(result);
                index
            }
            _ => end,
        }
    }
}
