//! The scripted model.

use async_trait::async_trait;
use deskhand_kernel::Prompt;
use deskhand_models::{HttpRequest, HttpResponse, NetworkError, Transport};
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use crate::host::Desk;

/// What the model does next.
#[derive(Clone)]
pub enum Next {
    Say(&'static str),
    Call(&'static str, Value),
    /// Several calls in one reply.
    Calls(Vec<(&'static str, Value)>),
    /// A call that the token limit cuts off.
    CutOff(&'static str, Value),
    /// Streams this much, and then the user presses Stop.
    Stopped(&'static str),
    /// Says this while the user sends another message.
    Interrupted(&'static str, &'static str),
}

pub fn bash(script: &str) -> Next {
    Next::Call("bash", json!({"script": script}))
}

#[async_trait(?Send)]
impl Transport for Desk {
    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, NetworkError> {
        self.requests.borrow_mut().push(serde_json::from_str(&request.body.unwrap()).unwrap());
        let mut script = self.script.borrow_mut();
        let next = if script.len() > 1 { script.pop_front().unwrap() } else { script[0].clone() };
        let id = format!("call{}", self.requests.borrow().len());
        let call = |name: &str, arguments: &Value| json!({"tool_calls": [{"index": 0, "id": id, "function": {"name": name, "arguments": arguments.to_string()}}]});
        let (delta, finish) = match &next {
            Next::Say(text) | Next::Interrupted(text, _) => (json!({"content": text}), json!("stop")),
            Next::Stopped(text) => (json!({"content": text}), Value::Null),
            Next::Call(name, arguments) => (call(name, arguments), json!("tool_calls")),
            Next::Calls(calls) => {
                let one = |(index, (name, arguments)): (usize, &(&str, Value))| json!({"index": index, "id": format!("{id}-{index}"), "function": {"name": name, "arguments": arguments.to_string()}});
                (json!({"tool_calls": calls.iter().enumerate().map(one).collect::<Vec<_>>()}), json!("tool_calls"))
            }
            Next::CutOff(name, arguments) => (call(name, arguments), json!("length")),
        };
        if let Next::Interrupted(_, text) = next {
            self.queue.borrow_mut().push(Prompt { text: text.into(), attachments: Vec::new() });
        }
        let chunk = format!("data: {}\n\n", json!({"choices": [{"delta": delta, "finish_reason": finish}]}));
        let stop = matches!(next, Next::Stopped(_)).then(|| self.stop.clone());
        let end = stream::once(async move {
            if let Some(stop) = stop {
                stop.take();
                std::future::pending::<()>().await;
            }
            "data: [DONE]\n\n".to_string()
        });
        let body = stream::iter([chunk]).chain(end).map(|text| Ok(text.into_bytes())).boxed_local();
        Ok(HttpResponse { status: 200, headers: vec![("content-type".into(), "text/event-stream".into())], body })
    }

    async fn is_reachable(&self, _url: &str) -> bool {
        true
    }

    async fn is_local_network_denied(&self) -> bool {
        false
    }

    fn origin(&self) -> String {
        "https://app.test".into()
    }

    async fn sleep(&self, _ms: u32) {
        if !self.is_time_short.get() {
            std::future::pending().await
        }
    }
}
