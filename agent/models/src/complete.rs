//! Gets a reply: waits out passing failures, and gives up the parts of a request that a server refuses.

use deskhand_protocol::{Format, Message, ModelSettings};

use crate::attempt::attempt;
use crate::error::describe;
use crate::failure::{Cause, Failure};
use crate::formats::{DEFAULT_OUTPUT_LIMIT, Prompt};
use crate::history::{self, Step};
use crate::{ModelError, Omitted, Progress, Reply, Request, Transport, http};

const BACKOFF_MS: [u32; 5] = [1000, 2000, 4000, 8000, 16_000];
/// A server that asks for a longer wait is reported, so that the user can choose.
const LONGEST_WAIT_MS: u32 = 90_000;
/// Every model can write this much.
pub(crate) const SMALL_OUTPUT_LIMIT: u64 = 4096;

const ABOUT_IMAGES: &[&str] = &["image", "vision", "multimodal", "multi-modal"];
const ABOUT_THINKING: &[&str] =
    &["bound to a different conversation", "signature", "encrypted", "thinking", "reasoning"];

/// Streams one reply. Dropping the future cancels it.
pub async fn complete(
    transport: &dyn Transport,
    model: &ModelSettings,
    request: &Request,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<Reply, ModelError> {
    let reply = with_retries(transport, model, request, on_progress).await;
    reply.map_err(|failure| ModelError::new(&failure, model, &transport.origin()))
}

async fn with_retries(
    transport: &dyn Transport,
    model: &ModelSettings,
    request: &Request,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<Reply, Failure> {
    http::check_settings(transport, model)?;
    let mut concessions = Concessions { omitted: Omitted::default(), output_limit: DEFAULT_OUTPUT_LIMIT };
    let mut retries = 0;
    loop {
        let Concessions { omitted, output_limit } = concessions;
        let steps = history::repair(&request.turns, model, omitted);
        let prompt = Prompt { model, system: &request.system, steps, tools: &request.tools, output_limit };
        let mut failure = match attempt(transport, &prompt, omitted, on_progress).await {
            Ok(reply) => return Ok(reply),
            Err(failure) => failure,
        };
        if let Some(notice) = concessions.concede(&failure, &prompt) {
            on_progress(Progress::Retrying(describe(notice, model, &failure.detail)));
            continue;
        }
        // One lost connection is common, and would be mistaken for a CORS refusal.
        if retries > 0 {
            failure = http::diagnose_post(transport, model, failure).await;
        }
        let Some(wait_ms) = wait_ms(&failure, retries) else { return Err(failure) };
        let notice = waiting_notice(failure.cause).count("seconds", wait_ms.div_ceil(1000) as usize);
        on_progress(Progress::Retrying(describe(notice, model, &failure.detail)));
        transport.sleep(wait_ms).await;
        retries += 1;
    }
}

fn wait_ms(failure: &Failure, retries: usize) -> Option<u32> {
    // A server that is not there at all seldom comes back by itself.
    let backoff = if failure.cause == Cause::Unreachable { &BACKOFF_MS[..3] } else { &BACKOFF_MS };
    let wait_ms = failure.retry_after_ms.unwrap_or(0).max(*backoff.get(retries)?);
    (failure.is_transient() && wait_ms <= LONGEST_WAIT_MS).then_some(wait_ms)
}

fn waiting_notice(cause: Cause) -> Message {
    match cause {
        Cause::RateLimit => Message::new("model-retry-rate-limit"),
        Cause::Unreachable | Cause::Interrupted => Message::new("model-retry-connection"),
        _ => Message::new("model-retry-server"),
    }
}

/// Each is made at most once for a reply.
#[derive(Clone, Copy)]
struct Concessions {
    omitted: Omitted,
    output_limit: u64,
}

impl Concessions {
    /// Gives up whatever may have caused `failure`, and says what that was.
    fn concede(&mut self, failure: &Failure, prompt: &Prompt) -> Option<Message> {
        let is_rejected = failure.cause == Cause::Rejected;
        let is_limit_ours = prompt.model.format == Format::Anthropic && self.output_limit == DEFAULT_OUTPUT_LIMIT;
        // llama.cpp and Ollama refuse an image with a 500, and other servers do not say that an image is the matter.
        let may_be_images = is_rejected || (failure.cause == Cause::Server && failure.mentions(ABOUT_IMAGES));
        if is_rejected && is_limit_ours && failure.mentions(&["max_tokens"]) {
            self.output_limit = stated_limit(&failure.detail).unwrap_or(SMALL_OUTPUT_LIMIT);
            Some(Message::new("model-retry-shorter"))
        } else if is_rejected && failure.mentions(ABOUT_THINKING) && prompt.steps.iter().any(Step::has_blocks) {
            self.omitted.thinking = true;
            Some(Message::new("model-retry-without-thinking"))
        } else if may_be_images && prompt.steps.iter().any(Step::has_images) {
            self.omitted.images = true;
            Some(Message::new("model-retry-without-images"))
        } else {
            None
        }
    }
}

/// The limit in words such as `max_tokens: 32000 > 8192, which is the maximum`.
fn stated_limit(words: &str) -> Option<u64> {
    let numbers = words.split([' ', ',', '[', ']']).filter_map(|word| word.trim_end_matches('.').parse().ok());
    numbers.filter(|number| (1024..DEFAULT_OUTPUT_LIMIT).contains(number)).max()
}
