//! HTTP and time, as the host supplies them.

use async_trait::async_trait;
use futures::stream::LocalBoxStream;

#[derive(Clone, Debug, PartialEq)]
pub struct HttpRequest {
    pub url: String,
    pub headers: Vec<(String, String)>,
    /// A request with a body is a POST.
    pub body: Option<String>,
}

pub struct HttpResponse {
    pub status: u16,
    /// Names are in lower case. A page sees only those that the server exposes.
    pub headers: Vec<(String, String)>,
    /// Dropping it ends the request.
    pub body: LocalBoxStream<'static, Result<Vec<u8>, NetworkError>>,
}

/// The browser's words. They are the same for a dead server, a CORS refusal and a denied permission.
#[derive(Clone, Debug, PartialEq)]
pub struct NetworkError(pub String);

#[async_trait(?Send)]
pub trait Transport {
    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, NetworkError>;

    /// Whether anything answers a request that needs no CORS. It carries no key.
    async fn is_reachable(&self, url: &str) -> bool;

    /// Whether the user refused this site access to the local network.
    async fn is_local_network_denied(&self) -> bool;

    /// The app's origin, which a server's CORS settings must allow.
    fn origin(&self) -> String;

    async fn sleep(&self, ms: u32);
}
