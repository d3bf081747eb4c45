//! The models that a server offers.

use deskhand_protocol::ModelSettings;
use serde_json::Value;

use crate::address::endpoint;
use crate::failure::{Cause, Failure};
use crate::{ModelError, Transport, http};

const TIME_LIMIT_MS: u32 = 30_000;
const PAGE_LIMIT: usize = 50;
const PAGE_BYTES_LIMIT: usize = 16 << 20;

/// The ids of a server's models, in alphabetical order. `model.name` is not used.
pub async fn list_models(transport: &dyn Transport, model: &ModelSettings) -> Result<Vec<String>, ModelError> {
    let names = list_within(transport, model, TIME_LIMIT_MS).await;
    names.map_err(|failure| ModelError::new(&failure, model, &transport.origin()))
}

pub(crate) async fn list_within(
    transport: &dyn Transport,
    model: &ModelSettings,
    limit_ms: u32,
) -> Result<Vec<String>, Failure> {
    let diagnosed = async {
        match read_pages(transport, model).await {
            Ok(names) => Ok(names),
            Err(failure) => Err(http::diagnose(transport, model, failure).await),
        }
    };
    http::within(transport, limit_ms, diagnosed).await
}

async fn read_pages(transport: &dyn Transport, model: &ModelSettings) -> Result<Vec<String>, Failure> {
    http::check_settings(transport, model)?;
    let first_url = endpoint(model, "models");
    let mut url = first_url.clone();
    let mut names = Vec::new();
    for _ in 0..PAGE_LIMIT {
        let mut response = http::send(transport, model, url.clone(), None).await?;
        let body = http::read_body(&mut response, PAGE_BYTES_LIMIT).await?;
        let page: Value = serde_json::from_str(&body).unwrap_or_default();
        // Together sends a bare list, and Ollama `"data": null` when it has no models.
        let Some(entries) = page.get("data").or(page.is_array().then_some(&page)) else {
            return Err(Failure::reported_in(&page).unwrap_or(Failure::new(Cause::WrongPath, &body)));
        };
        names.extend(
            entries.as_array().into_iter().flatten().filter_map(|entry| entry["id"].as_str().map(String::from)),
        );
        let Some(last_id) = page["last_id"].as_str().filter(|_| page["has_more"] == true) else { break };
        let separator = if first_url.contains('?') { '&' } else { '?' };
        let next_url = format!("{first_url}{separator}after_id={}", percent_encode(last_id));
        if std::mem::replace(&mut url, next_url) == url {
            break;
        }
    }
    names.sort_unstable();
    names.dedup();
    Ok(names)
}

fn percent_encode(text: &str) -> String {
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
    text.bytes().map(|byte| if is_safe(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}
