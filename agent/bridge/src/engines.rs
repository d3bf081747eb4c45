//! The search engines that the extension knows.

pub struct Engine {
    pub id: &'static str,
    pub name: &'static str,
    /// Its address up to the query. SearXNG's follows the address that the user has set.
    search: &'static str,
    /// Where it may redirect to, such as a country's site or a captcha, with their subdomains.
    pub domains: &'static [&'static str],
}

pub const SEARXNG: &str = "searxng";

/// In the default order. Whoever sets up a SearXNG wants it first.
pub static ENGINES: [Engine; 5] = [
    Engine { id: SEARXNG, name: "SearXNG", search: "/search?q=", domains: &[] },
    Engine {
        id: "google",
        name: "Google",
        search: "https://www.google.com/search?q=",
        domains: &["google.com", "google.com.hk"],
    },
    Engine { id: "bing", name: "Bing", search: "https://www.bing.com/search?q=", domains: &["bing.com"] },
    Engine {
        id: "duckduckgo",
        name: "DuckDuckGo",
        search: "https://html.duckduckgo.com/html/?q=",
        domains: &["duckduckgo.com"],
    },
    Engine { id: "baidu", name: "Baidu", search: "https://www.baidu.com/s?ie=utf-8&wd=", domains: &["baidu.com"] },
];

impl Engine {
    pub fn by_id(id: &str) -> Option<&'static Self> {
        ENGINES.iter().find(|engine| engine.id == id)
    }

    /// The address that an encoded query is added to. SearXNG has none until the user has set theirs.
    pub fn search_address(&self, searxng: &str) -> Option<String> {
        if self.id != SEARXNG {
            return Some(self.search.into());
        }
        let base = searxng.split(['?', '#']).next()?.trim_end_matches('/');
        let base = base.strip_suffix("/search").filter(|rest| !rest.ends_with('/')).unwrap_or(base);
        (!base.is_empty()).then(|| format!("{base}{}", self.search))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn searxng_is_found_from_its_home_page_or_a_pasted_search() {
        let address = |given| Engine::by_id(SEARXNG).unwrap().search_address(given);
        assert_eq!(address("https://a.example/sx/").unwrap(), "https://a.example/sx/search?q=");
        assert_eq!(address("https://a.example/search?q=tea").unwrap(), "https://a.example/search?q=");
        assert_eq!(address("http://search/").unwrap(), "http://search/search?q=");
        assert_eq!(address(""), None);
    }
}
