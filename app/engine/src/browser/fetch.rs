//! The models' transport, over `fetch`.

use async_trait::async_trait;
use deskhand_models::{HttpRequest, HttpResponse, NetworkError, Transport};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{
    AbortController, AbortSignal, Headers, ReferrerPolicy, RequestCredentials, RequestInit, RequestMode, Response,
};

use super::js::{self, call, field, object, resolved, scope, words};

pub const PROBE_MS: u32 = 4_000;

pub struct Fetch;

/// Ends the request when it is dropped, so that Stop also stops the provider's meter.
pub struct Abort(pub AbortController);

impl Drop for Abort {
    fn drop(&mut self) {
        self.0.abort();
    }
}

#[async_trait(?Send)]
impl Transport for Fetch {
    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, NetworkError> {
        send(request).await.map_err(network_error)
    }

    async fn is_reachable(&self, url: &str) -> bool {
        let init = anonymous(&AbortSignal::timeout_with_u32(PROBE_MS));
        init.set_mode(RequestMode::NoCors);
        resolved::<Response>(scope().fetch_with_str_and_init(url, &init)).await.is_ok()
    }

    async fn is_local_network_denied(&self) -> bool {
        let permissions = field(&scope().navigator(), "permissions");
        // Chrome has split and renamed this permission. A name that it does not know rejects.
        for name in ["loopback-network", "local-network", "local-network-access"] {
            if call(&permissions, "query", &[object(&[("name", name.into())])])
                .await
                .is_ok_and(|status| field(&status, "state") == "denied")
            {
                return true;
            }
        }
        false
    }

    fn origin(&self) -> String {
        scope().location().origin()
    }

    async fn sleep(&self, ms: u32) {
        js::sleep(ms).await;
    }
}

async fn send(request: HttpRequest) -> Result<HttpResponse, JsValue> {
    let abort = Abort(AbortController::new()?);
    let init = anonymous(&abort.0.signal());
    init.set_headers(&headers(&request.headers)?.into());
    if let Some(body) = &request.body {
        init.set_method("POST");
        init.set_body(&body.into());
    }
    let response: Response = resolved(scope().fetch_with_str_and_init(&request.url, &init)).await?;
    let reader = response.body().map(|body| body.get_reader());
    let body = futures::stream::try_unfold((reader, abort), async |(reader, abort)| {
        let Some(source) = &reader else { return Ok(None) };
        let chunk = field(&call(source, "read", &[]).await.map_err(network_error)?, "value");
        Ok(chunk.dyn_into::<Uint8Array>().ok().map(|chunk| (chunk.to_vec(), (reader, abort))))
    });
    Ok(HttpResponse { status: response.status(), headers: header_list(&response), body: Box::pin(body) })
}

pub fn headers(list: &[(impl AsRef<str>, String)]) -> Result<Headers, JsValue> {
    let headers = Headers::new()?;
    list.iter().try_for_each(|(name, value)| headers.append(name.as_ref(), value)).map(|()| headers)
}

pub fn header_list(response: &Response) -> Vec<(String, String)> {
    let text = |pair: &JsValue, index: &str| field(pair, index).as_string().unwrap_or_default();
    Array::from(&response.headers()).iter().map(|pair| (text(&pair, "0"), text(&pair, "1"))).collect()
}

pub fn anonymous(signal: &AbortSignal) -> RequestInit {
    let init = RequestInit::new();
    init.set_credentials(RequestCredentials::Omit);
    init.set_referrer_policy(ReferrerPolicy::NoReferrer);
    init.set_signal(Some(signal));
    init
}

fn network_error(error: JsValue) -> NetworkError {
    NetworkError(words(&error))
}
