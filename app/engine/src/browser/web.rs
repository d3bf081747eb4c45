//! The requests of programs, over `fetch`: without cookies, and within what CORS lets a page read.

use async_trait::async_trait;
use deskhand_kernel::Web;
use deskhand_process::{Request, Response, WebError};
use deskhand_workspace::MAX_FILE_BYTES;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, AbortSignal, RequestCache, RequestMode, RequestRedirect, ResponseType, Url};

use super::fetch::{Abort, Fetch, PROBE_MS, anonymous, header_list, headers};
use super::js::{call, field, resolved, scope, words};

const MAX_BODY_BYTES: usize = MAX_FILE_BYTES as usize / 2;
const CORS: &str = "the site answered, but does not let web pages read it (CORS), and this shell runs in a web page. \
    Retrying will not help. Use an address that allows it, as most public APIs do, or ask the user to download the file";
const CORS_AFTER_SENDING: &str = "the site is there, but does not let web pages read its answer (CORS), and this shell \
    runs in a web page. It may have acted on the request, so do not send it again without asking the user";
const UNREACHABLE: &str = "the site could not be reached. Check the address and the connection. A browser also \
    refuses a bad certificate, and http: from an https: page";

#[async_trait(?Send)]
impl Web for Fetch {
    async fn send(&self, request: &Request) -> Result<Option<Response>, WebError> {
        let refused =
            |error: JsValue| WebError::BadRequest(format!("the browser refuses this request: {}", words(&error)));
        let abort = Abort(AbortController::new().map_err(refused)?);
        let prepared = prepare(request, &abort.0.signal()).map_err(refused)?;
        let Ok(answer) = resolved::<web_sys::Response>(scope().fetch_with_request(&prepared)).await else {
            return Err(diagnose(request).await);
        };
        if answer.type_() == ResponseType::Opaqueredirect {
            return Ok(None);
        }
        let mut body = Vec::new();
        if let Some(reader) = answer.body().map(|body| body.get_reader()) {
            let broken = |_| WebError::Unreachable("the connection broke before the end. Try again".into());
            while let Ok(chunk) =
                field(&call(&reader, "read", &[]).await.map_err(broken)?, "value").dyn_into::<Uint8Array>()
            {
                body.extend(chunk.to_vec());
                if body.len() > MAX_BODY_BYTES {
                    return Err(WebError::TooLarge(format!(
                        "the answer is over the limit of {} MB",
                        MAX_BODY_BYTES >> 20
                    )));
                }
            }
        }
        Ok(Some(Response {
            status: answer.status(),
            reason: answer.status_text(),
            url: answer.url(),
            headers: header_list(&answer),
            body,
        }))
    }
}

fn prepare(request: &Request, signal: &AbortSignal) -> Result<web_sys::Request, JsValue> {
    let init = anonymous(signal);
    init.set_method(&request.method);
    init.set_headers(&headers(&request.headers)?.into());
    init.set_cache(RequestCache::NoStore);
    init.set_redirect(if request.follows_redirects { RequestRedirect::Follow } else { RequestRedirect::Manual });
    if !request.body.is_empty() {
        init.set_body(&Uint8Array::from(request.body.as_slice()));
    }
    web_sys::Request::new_with_str_and_init(&request.url, &init)
}

/// The browser reports every failure alike. A request whose answer is not read shows whether the site is there.
async fn diagnose(request: &Request) -> WebError {
    let init = anonymous(&AbortSignal::timeout_with_u32(PROBE_MS));
    init.set_method("HEAD");
    init.set_mode(RequestMode::NoCors);
    // Such a request always follows redirects, so it goes to the site's root and carries nothing of the first.
    let root = Url::new(&request.url).map(|url| url.origin()).unwrap_or_default();
    match resolved::<JsValue>(scope().fetch_with_str_and_init(&root, &init)).await {
        Ok(_) if ["GET", "HEAD"].contains(&request.method.as_str()) => WebError::Hidden(CORS.into()),
        Ok(_) => WebError::Hidden(CORS_AFTER_SENDING.into()),
        Err(_) => WebError::Unreachable(UNREACHABLE.into()),
    }
}
