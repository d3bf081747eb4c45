//! What the user has allowed at each site.

use std::collections::HashMap;

use crate::Address;

/// What a request does beyond reading from its site.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Need {
    /// It may change something there, which cannot be undone.
    pub sends: bool,
    /// It follows redirects. A browser does not show where one leads until it has gone there.
    pub redirects: bool,
}

impl Need {
    pub fn of(method: &str, follows_redirects: bool) -> Self {
        let only_reads = ["GET", "HEAD"].iter().any(|safe| method.eq_ignore_ascii_case(safe));
        Self { sends: !only_reads, redirects: follows_redirects }
    }
}

#[derive(Debug, Default)]
pub struct Grants(HashMap<String, Need>);

impl Grants {
    pub fn covers(&self, address: &Address, need: Need) -> bool {
        self.0
            .get(&address.site())
            .is_some_and(|granted| granted.sends >= need.sends && granted.redirects >= need.redirects)
    }

    pub fn grant(&mut self, address: &Address, need: Need) {
        let granted = self.0.entry(address.site()).or_default();
        granted.sends |= need.sends;
        granted.redirects |= need.redirects;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grant_covers_one_site_and_no_more_than_was_shown() {
        let address = |text| Address::parse(text).unwrap();
        let (mut grants, get) = (Grants::default(), Need::of("get", false));
        assert!(!grants.covers(&address("https://a.example/"), get));
        grants.grant(&address("https://a.example/one"), get);
        assert!(grants.covers(&address("https://a.example/two?x"), Need::of("HEAD", false)));
        for other in ["http://a.example/", "https://a.example:8443/", "https://b.a.example/"] {
            assert!(!grants.covers(&address(other), get), "{other}");
        }
        assert!(!grants.covers(&address("https://a.example/"), Need::of("DELETE", false)));
        assert!(!grants.covers(&address("https://a.example/"), Need::of("GET", true)));
        grants.grant(&address("https://a.example/"), Need::of("POST", false));
        assert!(grants.covers(&address("https://a.example/"), Need::of("PUT", false)));
    }
}
