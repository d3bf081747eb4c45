//! The user's own list of the sites that may, and may not, be reached.

use std::fmt;

use url::Host;

use crate::Address;
use crate::address::{is_plain_host, is_under, without_www};

pub struct Firewall {
    /// `None` if the user allowed nothing in particular. An unreadable pattern still closes the list.
    allowed: Option<Vec<Pattern>>,
    denied: Vec<Pattern>,
}

impl Firewall {
    pub fn new(allowed: &[String], denied: &[String]) -> Self {
        let parse = |texts: &[String]| texts.iter().filter_map(|text| Pattern::parse(text)).collect();
        let is_closed = allowed.iter().any(|text| !text.trim().is_empty());
        Self { allowed: is_closed.then(|| parse(allowed)), denied: parse(denied) }
    }

    /// A denial wins, and if any pattern is allowed then nothing else is.
    pub fn permits(&self, address: &Address) -> bool {
        let (host, port) = (canonical(&address.host()).unwrap_or_else(|| address.host()), address.port());
        let matches = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.matches(&host, port));
        !matches(&self.denied) && self.allowed.as_deref().is_none_or(matches)
    }

    /// The pattern that a pasted address or name stands for.
    pub fn normalise_pattern(text: &str) -> Option<String> {
        Pattern::parse(text).map(|pattern| pattern.to_string())
    }
}

struct Pattern {
    hosts: Hosts,
    port: Option<u16>,
}

enum Hosts {
    All,
    /// With or without `www.`.
    One(String),
    Below(String),
}

impl Pattern {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let rest = match text.split_once("://") {
            Some((scheme, rest)) if ["http", "https", "*"].contains(&scheme.to_ascii_lowercase().as_str()) => rest,
            _ => text,
        };
        let (authority, path) = rest.split_at(rest.find(['/', '\\', '?', '#']).unwrap_or(rest.len()));
        let (host, port) = split_port(authority)?;
        let hosts = match host.strip_prefix("*.").or(host.strip_prefix('.')) {
            _ if host == "*" => Hosts::All,
            Some(domain) => Hosts::Below(canonical(domain).filter(|domain| !is_ip(domain))?),
            None => Hosts::One(canonical(host)?),
        };
        // `10.0.0.0/8` is a range, and taking it for one host would leave the rest open.
        let is_range = matches!(&hosts, Hosts::One(host) if is_ip(host))
            && rest.len() == text.len()
            && path.strip_prefix('/').is_some_and(|bits| bits.parse::<u8>().is_ok());
        (!is_range).then_some(Self { hosts, port })
    }

    fn matches(&self, host: &str, port: u16) -> bool {
        self.port.is_none_or(|known| known == port)
            && match &self.hosts {
                Hosts::All => true,
                Hosts::One(known) => without_www(known) == without_www(host),
                Hosts::Below(domain) => is_under(host, domain),
            }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.hosts {
            Hosts::All => write!(formatter, "*")?,
            Hosts::One(host) => write!(formatter, "{host}")?,
            Hosts::Below(domain) => write!(formatter, "*.{domain}")?,
        }
        self.port.map_or(Ok(()), |port| write!(formatter, ":{port}"))
    }
}

fn split_port(authority: &str) -> Option<(&str, Option<u16>)> {
    let is_bare_v6 = !authority.starts_with('[') && authority.matches(':').count() > 1;
    match authority.rsplit_once(':').filter(|_| !is_bare_v6 && !authority.ends_with(']')) {
        Some((host, "*")) => Some((host, None)),
        Some((host, port)) => Some((host, Some(port.parse().ok()?))),
        None => Some((authority, None)),
    }
}

/// The one spelling of a host. An IPv4 address that is wrapped in an IPv6 one is unwrapped.
fn canonical(host: &str) -> Option<String> {
    if !is_plain_host(host) {
        return None;
    }
    let is_bare_v6 = host.contains(':') && !host.starts_with('[');
    let host = if is_bare_v6 { format!("[{host}]") } else { host.into() };
    match Host::parse(host.trim_end_matches('.')).ok()? {
        Host::Domain(name) => {
            let name = name.trim_end_matches('.');
            let is_label = |label: &str| {
                !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            };
            name.split('.').all(is_label).then(|| name.into())
        }
        Host::Ipv4(ip) => Some(ip.to_string()),
        Host::Ipv6(ip) => Some(ip.to_ipv4_mapped().map_or_else(|| format!("[{ip}]"), |ip| ip.to_string())),
    }
}

fn is_ip(host: &str) -> bool {
    !matches!(Host::parse(host), Ok(Host::Domain(_)))
}
