//! Requests to a model server, and the reasons why one may get no answer.

use std::pin::pin;

use deskhand_protocol::{Format, ModelSettings};
use futures::StreamExt;
use futures::future::{Either, select};

use crate::address::{authority, base_url, endpoint};
use crate::failure::{Cause, Failure};
use crate::presets::key;
use crate::{HttpRequest, HttpResponse, Transport, is_local, preset_for};

const ERROR_BODY_LIMIT: usize = 64 << 10;

/// Finds what would make any request fail, for a reason that the browser would not give.
pub(crate) fn check_settings(transport: &dyn Transport, model: &ModelSettings) -> Result<(), Failure> {
    let url = base_url(model).to_ascii_lowercase();
    let (host, _) = authority(&url);
    let is_plain = url.starts_with("http://");
    if host.is_empty() || host.contains(char::is_whitespace) || !(is_plain || url.starts_with("https://")) {
        Err(Cause::BadAddress.into())
    } else if is_plain && !is_local(&url) && transport.origin().starts_with("https://") {
        Err(Cause::InsecureAddress.into())
    } else if key(model).is_some_and(|key| !key.chars().all(|c| c.is_ascii_graphic() || c == ' ')) {
        Err(Cause::GarbledKey.into())
    } else {
        Ok(())
    }
}

/// Sends a request, and turns any answer but a success into a failure.
pub(crate) async fn send(
    transport: &dyn Transport,
    model: &ModelSettings,
    url: String,
    body: Option<String>,
) -> Result<HttpResponse, Failure> {
    let request = HttpRequest { url, headers: headers(model, body.is_some()), body };
    let mut response = transport.send(request).await.map_err(|error| Failure::new(Cause::Unreachable, &error.0))?;
    if (200..300).contains(&response.status) {
        return Ok(response);
    }
    // The status alone says enough if the body breaks off.
    let body = read_body(&mut response, ERROR_BODY_LIMIT).await.unwrap_or_default();
    Err(Failure::from_response(response.status, &response.headers, &body))
}

/// Only the headers that are needed: one that the server does not list fails the CORS preflight.
fn headers(model: &ModelSettings, has_body: bool) -> Vec<(String, String)> {
    let mut headers = Vec::new();
    let mut add = |name: &str, value: &str| headers.push((name.into(), value.into()));
    if has_body {
        add("content-type", "application/json");
    }
    if model.format == Format::Anthropic {
        add("anthropic-version", "2023-06-01");
        if !is_local(&model.base_url) {
            add("anthropic-dangerous-direct-browser-access", "true");
        }
    }
    match (key(model), model.format) {
        (Some(key), Format::Anthropic) => add("x-api-key", key),
        (Some(key), _) => add("authorization", &format!("Bearer {key}")),
        (None, _) => {}
    }
    headers
}

pub(crate) async fn read_body(response: &mut HttpResponse, limit: usize) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    while bytes.len() < limit
        && let Some(chunk) = response.body.next().await
    {
        bytes.extend(chunk.map_err(|error| Failure::new(Cause::Interrupted, &error.0))?);
    }
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// Explains a request for a reply that got no answer, by asking for the list of models. Other failures pass through.
pub(crate) async fn diagnose_post(transport: &dyn Transport, model: &ModelSettings, failure: Failure) -> Failure {
    if failure.cause != Cause::Unreachable {
        return failure;
    }
    match send(transport, model, endpoint(model, "models"), None).await {
        // OpenAI refuses a key without CORS headers, except on this endpoint.
        Err(probe) if probe.cause == Cause::Key => probe,
        Err(probe) if probe.cause == Cause::Unreachable => diagnose(transport, model, failure).await,
        _ => Failure { cause: Cause::Interrupted, ..failure },
    }
}

/// Tells a dead server from a CORS refusal and a denied permission. Other failures pass through.
pub(crate) async fn diagnose(transport: &dyn Transport, model: &ModelSettings, failure: Failure) -> Failure {
    // A hosted preset allows web pages, so its silence is never a matter of CORS settings.
    let is_hosted_preset = preset_for(&model.base_url).is_some_and(|preset| !preset.local);
    if failure.cause != Cause::Unreachable || is_hosted_preset {
        failure
    } else if transport.is_reachable(&endpoint(model, "models")).await {
        Failure { cause: Cause::Cors, ..failure }
    } else if is_local(&model.base_url) && transport.is_local_network_denied().await {
        Failure { cause: Cause::LocalNetwork, ..failure }
    } else {
        failure
    }
}

pub(crate) async fn within<T>(
    transport: &dyn Transport,
    limit_ms: u32,
    work: impl Future<Output = Result<T, Failure>>,
) -> Result<T, Failure> {
    match select(pin!(work), transport.sleep(limit_ms)).await {
        Either::Left((result, _)) => result,
        Either::Right(_) => Err(Cause::Timeout.into()),
    }
}
