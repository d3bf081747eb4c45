//! Where a link on a results page leads.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use url::Url;

const AD_PATHS: [&str; 5] = ["/aclk", "/aclick", "/y.js", "/baidu.php", "/pagead/aclk"];
const AD_HOSTS: [&str; 2] = ["googleadservices.com", "doubleclick.net"];

/// The address of the result, or nothing for an ad or a page of the engine's own.
pub fn target(engine: &Url, link: &str) -> Option<String> {
    let link = web(link)?;
    if !is_own(engine, &link) {
        return (!is_ad(&link)).then(|| link.into());
    }
    let value = |key: &str| link.query_pairs().find(|(known, _)| known == key).map(|(_, value)| value.into_owned());
    let wrapped = match link.path() {
        "/url" => value("url").or_else(|| value("q"))?,
        "/l/" => value("uddg")?,
        "/ck/a" => {
            let bytes = BASE64_URL_SAFE_NO_PAD.decode(value("u")?.strip_prefix("a1")?.trim_end_matches('=')).ok()?;
            String::from_utf8(bytes).ok()?
        }
        // Only the engine can tell where these lead.
        "/link" | "/goto" => return value("url").map(|_| link.to_string()),
        _ => return None,
    };
    web(&wrapped).filter(|inner| !is_own(engine, inner) && !is_ad(inner)).map(String::from)
}

fn web(address: &str) -> Option<Url> {
    Url::parse(address).ok().filter(|url| ["http", "https"].contains(&url.scheme()))
}

fn host(url: &Url) -> &str {
    let host = url.host_str().unwrap_or_default();
    host.strip_prefix("www.").unwrap_or(host)
}

fn is_under(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// A subdomain, such as the engine's encyclopedia or its manuals, is a site like any other.
fn is_own(engine: &Url, link: &Url) -> bool {
    is_under(host(engine), host(link)) && engine.port() == link.port()
}

fn is_ad(link: &Url) -> bool {
    AD_PATHS.contains(&link.path()) || AD_HOSTS.iter().any(|domain| is_under(host(link), domain))
}
