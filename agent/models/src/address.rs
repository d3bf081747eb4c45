//! Server addresses, as people paste them.

use std::net::{Ipv4Addr, Ipv6Addr};

use deskhand_protocol::{Format, ModelSettings};

/// Whether an address is on this computer or its private network.
pub fn is_local(url: &str) -> bool {
    let (host, _) = authority(url);
    if let Ok(ip) = host.parse::<Ipv4Addr>() {
        return is_local_v4(ip);
    }
    if let Ok(ip) = host.parse::<Ipv6Addr>() {
        let is_mapped_local = ip.to_ipv4_mapped().is_some_and(is_local_v4);
        return ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local() || is_mapped_local;
    }
    host == "localhost" || host.ends_with(".localhost") || host.ends_with(".local")
}

fn is_local_v4(ip: Ipv4Addr) -> bool {
    ip.is_loopback() || ip.is_private() || ip.is_link_local() || ip.is_unspecified()
}

/// The host in lower case, and the port if one is written.
pub(crate) fn authority(url: &str) -> (String, Option<u16>) {
    let url = url.trim();
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    // Browsers read a backslash as a slash.
    let authority = rest.split(['/', '\\', '?', '#']).next().unwrap_or_default();
    let authority = authority.rsplit('@').next().unwrap_or_default();
    let (host, port) = match authority.rsplit_once(':') {
        Some((host, port)) if !port.ends_with(']') => (host, port.parse().ok()),
        _ => (authority, None),
    };
    (host.trim_matches(['[', ']']).trim_end_matches('.').to_ascii_lowercase(), port)
}

/// An address with its scheme, and without the endpoint that documentation often shows on its end.
pub(crate) fn base_url(model: &ModelSettings) -> String {
    let pasted = model.base_url.trim().split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
    let endpoints = ["/chat/completions", "/responses", "/messages", "/models"];
    let mut base = endpoints.iter().find_map(|endpoint| pasted.strip_suffix(endpoint)).unwrap_or(pasted);
    if model.format == Format::Anthropic {
        base = base.strip_suffix("/v1").unwrap_or(base);
    }
    match (base.contains("://"), is_local(base)) {
        (true, _) => base.into(),
        (false, true) => format!("http://{base}"),
        (false, false) => format!("https://{base}"),
    }
}

/// The URL of one endpoint. By custom, Anthropic's base URL leaves out the version and OpenAI's includes it.
pub(crate) fn endpoint(model: &ModelSettings, path: &str) -> String {
    let version = if model.format == Format::Anthropic { "/v1" } else { "" };
    let query = model.base_url.trim().split('#').next().and_then(|url| url.split_once('?'));
    match query {
        Some((_, query)) => format!("{}{version}/{path}?{query}", base_url(model)),
        None => format!("{}{version}/{path}", base_url(model)),
    }
}

/// The host and port, as a message names a server.
pub(crate) fn server_name(url: &str) -> String {
    match authority(url) {
        (host, Some(port)) if host.contains(':') => format!("[{host}]:{port}"),
        (host, Some(port)) => format!("{host}:{port}"),
        (host, None) => host,
    }
}
