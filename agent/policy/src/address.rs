//! Web addresses, read as the browser will read them.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use url::{Host, Url};

use crate::text::is_invisible;

/// An HTTP or HTTPS address in its normal form, which is the one to show and the one to fetch.
#[derive(Clone, Debug, PartialEq)]
pub struct Address(Url);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AddressError {
    Malformed,
    NotWeb,
    /// `https://bank.example@other.example` reads like the first site and goes to the second.
    HasCredentials,
}

impl Address {
    pub fn parse(text: &str) -> Result<Self, AddressError> {
        let mut url = Url::parse(text).map_err(|_| AddressError::Malformed)?;
        if !["http", "https"].contains(&url.scheme()) {
            return Err(AddressError::NotWeb);
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(AddressError::HasCredentials);
        }
        url.set_fragment(None);
        Ok(Self(url))
    }

    /// The scheme, host and port: what the user allows.
    pub fn site(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    pub fn scheme(&self) -> &str {
        self.0.scheme()
    }

    /// In lower-case ASCII, without a port or trailing dots. An IPv6 address keeps its brackets.
    pub fn host(&self) -> String {
        self.0.host_str().unwrap_or_default().trim_end_matches('.').into()
    }

    /// The port that a request goes to, stated or not.
    pub(crate) fn port(&self) -> u16 {
        self.0.port_or_known_default().unwrap_or_default()
    }

    pub(crate) fn url(&self) -> &Url {
        &self.0
    }

    /// The query as a person would read it.
    pub fn query(&self) -> Option<String> {
        let query = self.0.query().filter(|query| !query.is_empty())?;
        let decoded = percent_decode_str(query).decode_utf8_lossy();
        // Decoded, these would hide or reorder what is shown.
        let show = |letter: char| match letter.is_control() || is_invisible(letter) {
            true => percent_encode(letter.to_string().as_bytes(), NON_ALPHANUMERIC).to_string(),
            false => letter.to_string(),
        };
        Some(decoded.chars().map(show).collect())
    }

    /// Whether it has no path and no query.
    pub fn is_root(&self) -> bool {
        self.0.path() == "/" && self.0.query().is_none_or(str::is_empty)
    }

    /// Whether `other` has the same origin, or differs only by `www.` or by a move from HTTP up to HTTPS.
    pub fn is_same_site(&self, other: &Self) -> bool {
        let is_upgrade = self.scheme() == "http" && self.0.port().is_none() && other.0.port().is_none();
        without_www(&self.host()) == without_www(&other.host())
            && (is_upgrade || (self.scheme() == other.scheme() && self.port() == other.port()))
    }

    /// Whether it is at or below the path of `base`, on the same site.
    pub fn is_within(&self, base: &Self) -> bool {
        // Some servers decode a path before they resolve its dots.
        let decoded = self.0.path().to_ascii_lowercase().replace("%2e", ".").replace("%2f", "/").replace("%5c", "/");
        let rest = self.0.path().strip_prefix(base.0.path().trim_end_matches('/'));
        self.site() == base.site()
            && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            && !decoded.split(['/', ';']).any(|name| name == "..")
    }

    /// Whether it is on this computer or its network, as far as the address alone shows.
    pub fn is_local(&self) -> bool {
        match self.0.host() {
            Some(Host::Ipv4(ip)) => is_local_v4(ip),
            Some(Host::Ipv6(ip)) => is_local_v6(ip),
            Some(Host::Domain(name)) => name.trim_end_matches('.').rsplit_once('.').is_none_or(|(_, last)| {
                ["localhost", "local", "internal", "lan", "home", "corp", "arpa"].contains(&last)
            }),
            None => false,
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Whether an IP address, as a browser reports a server's, is on this computer or its network.
pub fn is_local_ip(text: &str) -> bool {
    let bare = text.trim().trim_start_matches('[').split([']', '%']).next().unwrap_or_default();
    match bare.parse() {
        Ok(IpAddr::V4(ip)) => is_local_v4(ip),
        Ok(IpAddr::V6(ip)) => is_local_v6(ip),
        Err(_) => is_plain_host(bare) && matches!(Host::parse(bare), Ok(Host::Ipv4(ip)) if is_local_v4(ip)),
    }
}

/// The parser is built without Unicode tables, so it takes an international name only in its `xn--` form.
pub(crate) fn is_plain_host(host: &str) -> bool {
    host.is_ascii() && !host.contains('%')
}

/// `www.com` is a site of its own, so a name of two parts is kept whole.
pub(crate) fn without_www(host: &str) -> &str {
    host.strip_prefix("www.").filter(|rest| rest.contains('.')).unwrap_or(host)
}

/// Whether `host` is `domain` or a subdomain of it.
pub(crate) fn is_under(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

fn is_local_v4(ip: Ipv4Addr) -> bool {
    let is_shared_by_carrier = matches!(ip.octets(), [100, 64..=127, ..]);
    ip.is_loopback() || ip.is_private() || ip.is_link_local() || ip.octets()[0] == 0 || is_shared_by_carrier
}

fn is_local_v6(ip: Ipv6Addr) -> bool {
    ip.to_ipv4().is_some_and(is_local_v4) || ip.is_unique_local() || ip.is_unicast_link_local()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_named_in_one_way() {
        let site = |text| Address::parse(text).unwrap().site();
        assert_eq!(site("HTTPS://Example.COM:443/a?b#c"), "https://example.com");
        assert_eq!(site("http://0x7f.1:8080"), "http://127.0.0.1:8080");
        assert_eq!(site("https://a.example\\@b.example/"), "https://a.example");
    }

    #[test]
    fn only_plain_web_addresses_are_taken() {
        assert_eq!(Address::parse("file:///notes.txt"), Err(AddressError::NotWeb));
        assert_eq!(Address::parse("https://a.example@b.example"), Err(AddressError::HasCredentials));
        assert!(Address::parse("https://\u{430}pple.example").ok().is_none_or(|address| address.site().is_ascii()));
        assert_eq!(Address::parse("https://a b"), Err(AddressError::Malformed));
    }

    #[test]
    fn local_addresses_are_known_in_any_spelling() {
        let is_local = |host: &str| Address::parse(&format!("http://{host}/")).unwrap().is_local();
        let local = "localhost a.localhost. nas printer.local 2130706433 10.1.2.3 192.168.0.1 169.254.0.9 0.0.0.0 \
            100.100.0.1 [::1] [::] [::ffff:10.0.0.1] [fd00::1] [fe80::1]";
        local.split_whitespace().for_each(|host| assert!(is_local(host), "{host}"));
        let public = "example.com localhost.example.com 172.32.0.1 [2001:db8::1]";
        public.split_whitespace().for_each(|host| assert!(!is_local(host), "{host}"));
    }
}
