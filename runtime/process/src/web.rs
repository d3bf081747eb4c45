//! HTTP requests as data.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
    #[serde(with = "serde_bytes")]
    pub body: Vec<u8>,
    pub follows_redirects: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Response {
    pub status: u16,
    pub reason: String,
    /// The address that answered, after any redirects.
    pub url: String,
    /// Only those that the site lets a page read.
    pub headers: Vec<(String, String)>,
    #[serde(with = "serde_bytes")]
    pub body: Vec<u8>,
}

/// Each holds the cause and the next step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WebError {
    BadRequest(String),
    /// By the user, or by a rule.
    Denied(String),
    /// The site answered, but the browser keeps the answer from a page: CORS, or a redirect that was not followed.
    Hidden(String),
    Unreachable(String),
    TooLarge(String),
}
