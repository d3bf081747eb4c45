//! One request, with a time limit.

use std::pin::pin;

use deskhand_shell_kit::system::{Request, Response, WebError};
use deskhand_shell_kit::{Failure, Process};
use futures::future::{Either, select};

/// A browser sets these itself, and drops a page's own in silence.
const RESERVED: &str = "accept-charset accept-encoding connection content-length cookie date dnt expect host keep-alive \
    origin referer te trailer transfer-encoding upgrade user-agent via";

pub const DENIED: i32 = 7;
pub const TIMED_OUT: i32 = 28;

/// With curl's exit status for it.
pub struct Trouble {
    pub status: i32,
    pub message: String,
    pub may_pass: bool,
}

pub async fn transfer(process: &Process, request: Request, seconds: Option<f64>) -> Result<Response, Trouble> {
    let system = process.machine.system().await;
    let limit = pin!(async {
        match seconds.filter(|seconds| *seconds > 0.0) {
            Some(seconds) => process.machine.sleep((seconds * 1000.0) as u32).await,
            None => std::future::pending().await,
        }
    });
    let (status, message, may_pass) = match select(system.fetch(request), limit).await {
        Either::Left((Ok(response), _)) => return Ok(response),
        Either::Left((Err(WebError::BadRequest(message)), _)) => (3, message, false),
        Either::Left((Err(WebError::Denied(message)), _)) => (DENIED, message, false),
        Either::Left((Err(WebError::Unreachable(message)), _)) => (DENIED, message, true),
        Either::Left((Err(WebError::Hidden(message)), _)) => (56, message, false),
        Either::Left((Err(WebError::TooLarge(message)), _)) => (63, message, false),
        Either::Right(_) => (TIMED_OUT, "Operation timed out, perhaps while the user was being asked".into(), true),
    };
    Err(Trouble { status, message, may_pass })
}

pub fn with_scheme(address: &str) -> String {
    if address.contains("://") { address.into() } else { format!("http://{address}") }
}

pub fn header(line: &str) -> Result<(String, String), Failure> {
    let (name, value) = line.split_once(':').ok_or_else(|| format!("'{line}' is not a header. Write 'Name: value'"))?;
    Ok((name.trim().into(), value.trim().into()))
}

/// Takes out the headers that cannot be sent, and says so.
pub async fn drop_reserved(process: &Process, headers: &mut Vec<(String, String)>) {
    let is_reserved = |name: &str| {
        let name = name.to_ascii_lowercase();
        RESERVED.split_whitespace().any(|reserved| reserved == name)
            || name.starts_with("sec-")
            || name.starts_with("proxy-")
    };
    let dropped: Vec<_> = headers.extract_if(.., |(name, _)| is_reserved(name)).map(|(name, _)| name).collect();
    if !dropped.is_empty() {
        process.warn(&format!("a browser does not let a page set {}, so it was not sent", dropped.join(" or "))).await;
    }
}

/// The last name in an address's path. It can lead to no other directory.
pub fn remote_name(address: &str) -> Option<&str> {
    let (_, path) = address.split_once("://")?.1.split(['?', '#']).next()?.split_once('/')?;
    path.rsplit(['/', '\\']).next().filter(|name| !["", ".", ".."].contains(name))
}
