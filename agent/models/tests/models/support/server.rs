//! A `Transport` with no network and no clock.

use std::cell::{Cell, RefCell};

use async_trait::async_trait;
use deskhand_models::{HttpRequest, HttpResponse, NetworkError, Transport};
use futures::{StreamExt, stream};
use serde_json::Value;

use super::rules;

pub const ORIGIN: &str = "https://deskhand.test";

#[derive(Clone)]
pub enum Answer {
    Http {
        status: u16,
        headers: Vec<(String, String)>,
        chunks: Vec<Result<Vec<u8>, NetworkError>>,
    },
    /// A success whose connection stays open after the body.
    Lingering(String),
    NetworkError,
    Silence,
}

impl Answer {
    pub fn ok(body: &str) -> Self {
        Self::status(200, body)
    }

    pub fn status(status: u16, body: &str) -> Self {
        Self::Http { status, headers: Vec::new(), chunks: vec![Ok(body.into())] }
    }

    pub fn chunks<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Self {
        Self::Http {
            status: 200,
            headers: Vec::new(),
            chunks: chunks.into_iter().map(|chunk| Ok(chunk.into())).collect(),
        }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        if let Self::Http { headers, .. } = &mut self {
            headers.push((name.into(), value.into()));
        }
        self
    }

    pub fn then_reset(mut self) -> Self {
        if let Self::Http { chunks, .. } = &mut self {
            chunks.push(Err(NetworkError("network error".into())));
        }
        self
    }
}

pub struct Server {
    answer: Box<dyn Fn(&HttpRequest) -> Answer>,
    /// Addresses that hold this answer a request that needs no CORS.
    pub reachable: Option<&'static str>,
    pub is_local_network_denied: bool,
    pub requests: RefCell<Vec<HttpRequest>>,
    pub waits: RefCell<Vec<u32>>,
}

impl Server {
    pub fn new(answer: impl Fn(&HttpRequest) -> Answer + 'static) -> Self {
        let (requests, waits) = Default::default();
        Self { answer: Box::new(answer), reachable: None, is_local_network_denied: false, requests, waits }
    }

    /// Gives `answers` in turn, then repeats the last.
    pub fn scripted<const N: usize>(answers: [Answer; N]) -> Self {
        let next = Cell::new(0);
        Self::new(move |_| answers[next.replace(next.get() + 1).min(N - 1)].clone())
    }

    pub fn bodies(&self) -> Vec<Value> {
        let requests = self.requests.borrow();
        requests.iter().filter_map(|request| serde_json::from_str(request.body.as_ref()?).ok()).collect()
    }

    pub fn urls(&self) -> Vec<String> {
        self.requests.borrow().iter().map(|request| request.url.clone()).collect()
    }
}

#[async_trait(?Send)]
impl Transport for Server {
    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, NetworkError> {
        rules::enforce(&request);
        let answer = (self.answer)(&request);
        self.requests.borrow_mut().push(request);
        match answer {
            Answer::Http { status, headers, chunks } => {
                Ok(HttpResponse { status, headers, body: stream::iter(chunks).boxed_local() })
            }
            Answer::Lingering(body) => {
                let body = stream::iter([Ok(body.into_bytes())]).chain(stream::pending()).boxed_local();
                Ok(HttpResponse { status: 200, headers: Vec::new(), body })
            }
            Answer::NetworkError => Err(NetworkError("Failed to fetch".into())),
            Answer::Silence => std::future::pending().await,
        }
    }

    async fn is_reachable(&self, url: &str) -> bool {
        self.reachable.is_some_and(|part| url.contains(part))
    }

    async fn is_local_network_denied(&self) -> bool {
        self.is_local_network_denied
    }

    fn origin(&self) -> String {
        ORIGIN.into()
    }

    async fn sleep(&self, ms: u32) {
        self.waits.borrow_mut().push(ms);
    }
}
