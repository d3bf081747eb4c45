pub mod rules;
mod server;
pub mod wire;

use deskhand_models::{Image, ModelError, Progress, Reply, Request, ToolCall, ToolSpec, Turn, complete};
use deskhand_protocol::{Argument, Format, Message, ModelSettings};
use futures::executor::block_on;
use serde_json::{Value, json};

pub use server::{Answer, ORIGIN, Server};

pub const FORMATS: [Format; 3] = [Format::OpenaiChat, Format::OpenaiResponses, Format::Anthropic];
pub const KEY: &str = "sk-test-0123456789";

pub fn model(format: Format) -> ModelSettings {
    ModelSettings { format, base_url: "https://models.test/v1".into(), name: "m1".into(), key: Some(KEY.into()) }
}

pub fn chat_at(url: &str) -> ModelSettings {
    ModelSettings { base_url: url.into(), ..model(Format::OpenaiChat) }
}

/// A request that offers the tools `read` and `write`.
pub fn request(turns: Vec<Turn>) -> Request {
    let tool = |name: &str| ToolSpec {
        name: name.into(),
        description: "A tool.".into(),
        parameters: json!({"type": "object"}),
    };
    Request { system: "Be brief.".into(), turns, tools: vec![tool("read"), tool("write")] }
}

pub fn user(text: &str) -> Turn {
    Turn::User(text.into())
}

pub fn call(id: &str, name: &str, arguments: &str) -> ToolCall {
    ToolCall { id: id.into(), name: name.into(), arguments: arguments.into() }
}

pub fn assistant(text: &str, calls: Vec<ToolCall>) -> Turn {
    Turn::Assistant(Reply { text: text.into(), calls, ..Reply::default() })
}

pub fn result(call_id: &str, text: &str) -> Turn {
    Turn::ToolResult { call_id: call_id.into(), text: text.into(), images: Vec::new(), is_error: false }
}

pub fn image_result(call_id: &str, base64: &str) -> Turn {
    let images = vec![Image { media_type: "image/png".into(), base64: base64.into() }];
    Turn::ToolResult { call_id: call_id.into(), text: "chart.png".into(), images, is_error: false }
}

/// A call of `complete`, with what the screen shows at its end.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub outcome: Result<Reply, ModelError>,
    pub text: String,
    pub thinking: String,
    pub notices: Vec<Message>,
}

pub fn run(server: &Server, model: &ModelSettings, request: &Request) -> Run {
    let (mut text, mut thinking, mut notices) = (String::new(), String::new(), Vec::new());
    let outcome = block_on(complete(server, model, request, &mut |progress| match progress {
        Progress::Text(piece) => text.push_str(&piece),
        Progress::Thinking(piece) => thinking.push_str(&piece),
        Progress::Retrying(notice) => {
            text.clear();
            thinking.clear();
            notices.push(notice);
        }
    }));
    if let Ok(reply) = &outcome {
        assert_eq!((&reply.text, &reply.thinking), (&text, &thinking), "the screen and the reply differ");
    }
    Run { outcome, text, thinking, notices }
}

pub fn greet(server: &Server, model: &ModelSettings) -> Run {
    run(server, model, &request(vec![user("Hello.")]))
}

/// The reply that a stream holds.
pub fn read(format: Format, stream: &str) -> Reply {
    greet(&Server::scripted([Answer::ok(stream)]), &model(format)).outcome.unwrap()
}

/// The body that `turns` are sent as. The server has checked it against the format's rules.
pub fn sent(model: &ModelSettings, turns: Vec<Turn>) -> Value {
    let server = Server::scripted([Answer::ok(&wire::says(model.format, "Done."))]);
    run(&server, model, &request(turns)).outcome.unwrap();
    server.bodies().remove(0)
}

pub fn argument<'a>(message: &'a Message, name: &str) -> &'a str {
    match &message.args[name] {
        Argument::Text(text) => text,
        Argument::Count(_) => panic!("${name} is a number"),
    }
}
