//! Requests to a package registry. Its token is added here, after any card, and is kept out of what comes back.

use deskhand_policy::{Address, Need, Npmrc};
use deskhand_process::{NpmConfig, ROOT, RegistryRequest, Request, Response, WebError};
use deskhand_protocol::{Card, Message};
use deskhand_workspace::text::Text;
use deskhand_workspace::{Actor, path};

use crate::network::{check_not_refused, place, refusal};
use crate::{Host, Network, Web};

const READS: Need = Need { sends: false, redirects: true };
const HIDDEN: &str = "[hidden]";
/// A shorter secret, such as `test`, also occurs by chance, and hiding it there would spoil a good answer.
const DISTINCTIVE_BYTES: usize = 16;
const GZIP: &[u8] = &[0x1f, 0x8b];

pub async fn npm_config(host: &dyn Host, root: &str) -> NpmConfig {
    NpmConfig { registry: host.settings().registry(), npmrc: npmrc(host, root).await.without_secrets() }
}

async fn npmrc(host: &dyn Host, root: &str) -> Npmrc {
    let root = path::from_project(root);
    let mut dirs: Vec<_> = [root.as_str()].into_iter().chain(path::ancestors(&root)).collect();
    // `npx` installs under /tmp, and needs the project's registries there too.
    if !dirs.contains(&ROOT) {
        dirs.push(ROOT);
    }
    let mut npmrc = Npmrc::default();
    for dir in dirs.into_iter().rev() {
        let bytes = host.workspace().peek(&path::join(dir, ".npmrc")).await.unwrap_or_default();
        Text::decode(&bytes).inspect(|text| npmrc.add(&text.content));
    }
    npmrc
}

impl Network {
    pub async fn fetch_registry(
        &self,
        host: &dyn Host,
        web: &dyn Web,
        actor: &Actor,
        RegistryRequest { url, accept, root, variables }: RegistryRequest,
    ) -> Result<Response, WebError> {
        let address = Address::parse(&url).map_err(refusal)?;
        check_not_refused(host, actor, &address)?;
        let is_chosen = Address::parse(&host.settings().registry()).is_ok_and(|chosen| address.is_within(&chosen));
        if !is_chosen {
            let title = Message::new("approve-registry").with("site", address.site()).with("place", place(&address));
            let card = || Card::Approval { title, subject: format!("GET {address}") };
            self.ensure(host, actor, &address, READS, card).await?;
        }
        // A prefix names no scheme, so a lock file could otherwise have the token cross the internet in the clear.
        let is_safe = address.scheme() == "https" || address.is_local() || is_chosen;
        let token = npmrc(host, &root).await.token(&address, &variables).filter(|_| is_safe);
        let headers = [("accept", Some(accept)), ("authorization", token.as_ref().map(|token| token.header()))];
        let given = |(name, value): (&str, Option<String>)| Some((name.into(), value.filter(|text| !text.is_empty())?));
        let request = Request {
            method: "GET".into(),
            url: address.to_string(),
            headers: headers.into_iter().filter_map(given).collect(),
            body: Vec::new(),
            follows_redirects: true,
        };
        let mut response = match web.send(&request).await {
            Ok(Some(response)) => response,
            Ok(None) | Err(WebError::Hidden(_)) => return Err(cors_refusal(&address, token.is_some())),
            Err(error) => return Err(error),
        };
        // Where a registry redirects to is often signed, which is a secret too.
        let reached = Address::parse(&std::mem::replace(&mut response.url, request.url)).map_err(refusal)?;
        // Registries keep their archives on other public sites, but none has cause to lead into the user's network.
        if reached.is_local() && reached.site() != address.site() {
            let title = Message::new("approve-redirected").with("site", reached.site()).with("place", place(&reached));
            let card = || Card::Approval { title, subject: reached.site() };
            self.ensure(host, actor, &reached, Need::default(), card).await?;
        }
        token.inspect(|token| hide(&token.secret, &mut response));
        Ok(response)
    }
}

fn cors_refusal(address: &Address, has_token: bool) -> WebError {
    let header = if has_token { ", and the Authorization header" } else { "" };
    WebError::Hidden(format!(
        "the registry at {} answered, but not in a way that a web page may read (CORS), and npm runs in a web page \
        here. Some registries answer so only for a package that does not exist, so check the name. Otherwise the \
        registry must allow this page's origin{header}; or the user can choose another in Settings, or run npm \
        install on their computer, whose node_modules is then used",
        address.site()
    ))
}

/// A registry may quote the token, above all when it refuses it.
fn hide(secret: &str, response: &mut Response) {
    let hidden = |text: &str| text.replace(secret, HIDDEN);
    response.reason = hidden(&response.reason);
    response.headers.retain(|(name, value)| !name.contains(secret) && !value.contains(secret));
    let is_refusal = !(200..300).contains(&response.status);
    if is_refusal || secret.len() >= DISTINCTIVE_BYTES && !response.body.starts_with(GZIP) {
        let text = String::from_utf8_lossy(&response.body);
        if text.contains(secret) {
            response.body = hidden(&text).into();
        }
    }
}
