//! One request for a reply, with no retry.

use futures::StreamExt;
use serde_json::Value;

use crate::address::endpoint;
use crate::failure::{Cause, Failure};
use crate::formats::{Ending, Prompt, Reader, adapter};
use crate::history::Step;
use crate::prose::{Prose, Words};
use crate::{HttpResponse, Native, Omitted, Progress, Reply, Stop, ToolCall, Transport, http, sse};

/// `omitted` is what `prompt` leaves out, for the reply to record.
pub(crate) async fn attempt(
    transport: &dyn Transport,
    prompt: &Prompt<'_>,
    omitted: Omitted,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<Reply, Failure> {
    let model = prompt.model;
    let adapter = adapter(model.format);
    let body = (adapter.body)(prompt).to_string();
    let response = http::send(transport, model, endpoint(model, adapter.path), Some(body)).await?;
    let prose = Prose::new(prompt.tools, on_progress);
    let (words, ending) = Stream { reader: (adapter.reader)(), prose, saw_done: false }.read(response).await?;

    let mut calls = if ending.calls.is_empty() { words.calls } else { ending.calls.clone() };
    if ending.stop == Stop::Refused {
        calls.clear();
    }
    complete_calls(&mut calls, &prompt.steps);
    // A list of blocks that disagrees with the calls would leave their results unpaired.
    let blocks = if ending.blocks.is_array() && calls != ending.calls { Value::Null } else { ending.blocks };
    let native = Some(Native { format: model.format, model: model.name.trim().into(), blocks, omitted });
    Ok(Reply { text: words.text, thinking: words.thinking, calls, stop: ending.stop, usage: ending.usage, native })
}

struct Stream<'a> {
    reader: Box<dyn Reader>,
    prose: Prose<'a>,
    saw_done: bool,
}

impl Stream<'_> {
    async fn read(mut self, mut response: HttpResponse) -> Result<(Words, Ending), Failure> {
        let mut decoder = sse::Decoder::default();
        while let Some(chunk) = response.body.next().await {
            let chunk = match chunk {
                Ok(chunk) => chunk,
                Err(error) => return self.finish(Failure::new(Cause::Interrupted, &error.0)),
            };
            for data in decoder.push(&chunk) {
                // Some servers keep the connection open after the last event.
                if self.read_event(&data)? {
                    return self.finish(Cause::Interrupted.into());
                }
            }
        }
        let (last, stray) = decoder.finish();
        if let Some(data) = last {
            self.read_event(&data)?;
        }
        // Outside any event there may be an error, a whole reply, or the web page that lives at a wrong address.
        let stray = stray.trim();
        if stray.starts_with('{') {
            self.read_event(stray)?;
        }
        let is_foreign = stray.starts_with(['<', '{']);
        self.finish(Failure::new(if is_foreign { Cause::WrongPath } else { Cause::Interrupted }, stray))
    }

    /// Returns whether the stream has ended.
    fn read_event(&mut self, data: &str) -> Result<bool, Failure> {
        self.saw_done |= data == "[DONE]";
        if !data.starts_with('{') {
            return Ok(self.saw_done);
        }
        // Skipping a broken event could lose part of a file that the model is writing.
        let event: Value = serde_json::from_str(data).map_err(|_| Failure::new(Cause::Interrupted, data))?;
        match Failure::reported_in(&event) {
            Some(failure) => Err(failure),
            None => Ok(self.reader.read(&event, &mut self.prose)),
        }
    }

    fn finish(self, if_unfinished: Failure) -> Result<(Words, Ending), Failure> {
        let ending = self.reader.finish(self.saw_done).ok_or(if_unfinished)?;
        Ok((self.prose.finish(), ending))
    }
}

/// Gives each call its arguments, and an id of its own if the server gave none or the same one twice.
fn complete_calls(calls: &mut [ToolCall], history: &[Step]) {
    let earlier = history.iter().flat_map(|step| match step {
        Step::Assistant(assistant) => assistant.calls.as_slice(),
        Step::User(_) => &[],
    });
    let taken: Vec<String> = earlier.chain(calls.iter()).map(|call| call.id.clone()).collect();
    let mut fresh_ids = (taken.len()..).map(|number| format!("c{number:08}")).filter(|id| !taken.contains(id));
    for position in 0..calls.len() {
        let id = &calls[position].id;
        if id.is_empty() || calls[..position].iter().any(|call| call.id == *id) {
            calls[position].id = fresh_ids.next().unwrap_or_default();
        }
        if calls[position].arguments.trim().is_empty() {
            calls[position].arguments = "{}".into();
        }
    }
}
