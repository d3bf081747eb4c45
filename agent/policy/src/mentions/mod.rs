//! The addresses and sites that the user has named.

use crate::Address;
use crate::address::is_under;

pub struct Mentions(Vec<Address>);

impl Mentions {
    pub fn new(words: &[String]) -> Self {
        Self(words.iter().flat_map(|text| text.split_whitespace()).filter_map(|it| Address::parse(it).ok()).collect())
    }

    pub fn has_address(&self, address: &Address) -> bool {
        self.0.contains(address)
    }

    pub fn names_site(&self, address: &Address) -> bool {
        self.0
            .iter()
            .any(|typed| is_under(&address.host(), &typed.host()) && typed.url().port() == address.url().port())
    }
}
