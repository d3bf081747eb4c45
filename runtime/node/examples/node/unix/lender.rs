//! A real Node, started on first use, that stands in for the browser's engine. They talk in lines of JSON.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::{Arc, Mutex};

use base64::prelude::*;
use deskhand_node::Failure;
use deskhand_process::{Request, Response, WebError};
use futures::channel::oneshot;
use serde_json::{Value, json};

use super::setting;

/// `None` once the lender has gone.
type Waiting = Arc<Mutex<Option<HashMap<u64, oneshot::Sender<Value>>>>>;

#[derive(Default)]
pub struct Lender {
    running: OnceCell<Result<(ChildStdin, Waiting), String>>,
    calls: Cell<u64>,
}

impl Lender {
    pub async fn ask(&self, service: &str, json: &str, bytes: &[u8]) -> Result<(String, Vec<u8>), Failure> {
        let broken = |cause: &dyn std::fmt::Display| Failure::new("EIO", format!("The real Node failed: {cause}"));
        let (input, waiting) = self.running.get_or_init(start).as_ref().map_err(|cause| broken(cause))?;
        let (id, (sender, reply)) = (self.calls.replace(self.calls.get() + 1), oneshot::channel());
        waiting.lock().map_err(|cause| broken(&cause))?.as_mut().map(|waiting| waiting.insert(id, sender));
        let line = format!(
            "{}\n",
            json!({ "id": id, "service": service, "json": json, "bytes": BASE64_STANDARD.encode(bytes) })
        );
        (&*input).write_all(line.as_bytes()).map_err(|cause| broken(&cause))?;

        let reply = reply.await.map_err(|cause| broken(&cause))?;
        let field = |name: &str| reply[name].as_str().unwrap_or_default();
        if reply["code"].is_string() {
            return Err(Failure::new(field("code"), field("message")));
        }
        Ok((field("json").into(), BASE64_STANDARD.decode(field("bytes")).map_err(|cause| broken(&cause))?))
    }

    pub async fn fetch(&self, request: Request) -> Result<Response, WebError> {
        let head = json!([request.method, request.url, request.headers, request.follows_redirects]).to_string();
        let answer = self.ask("#fetch", &head, &request.body).await;
        let (head, body) = answer.map_err(|failure| WebError::Unreachable(failure.message))?;
        let (status, reason, url, headers) =
            serde_json::from_str(&head).map_err(|error| WebError::Unreachable(error.to_string()))?;
        Ok(Response { status, reason, url, headers, body })
    }
}

fn start() -> Result<(ChildStdin, Waiting), String> {
    let mut child = Command::new(setting("REAL")?)
        .args(["--input-type=module", "-e", include_str!("lender.mjs"), &setting("BORROWED")?])
        .env_remove("NODE_OPTIONS")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(|error| error.to_string())?;
    let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or("it has no pipes")?;
    let waiting: Waiting = Arc::new(Mutex::new(Some(HashMap::new())));
    let answered = waiting.clone();
    std::thread::spawn(move || {
        for reply in BufReader::new(output).lines().map_while(|line| serde_json::from_str::<Value>(&line.ok()?).ok()) {
            let sender = answered.lock().ok().and_then(|mut waiting| waiting.as_mut()?.remove(&reply["id"].as_u64()?));
            sender.map(|sender| sender.send(reply));
        }
        drop(answered.lock().map(|mut waiting| waiting.take()));
        child.wait()
    });
    Ok((input, waiting))
}
