use deskhand_bridge::Verb;
use deskhand_policy::Address;
use deskhand_protocol::Message;
use serde::Deserialize;
use serde_json::{Value, json};

use super::loose::{self, Fields};
use crate::output::excerpt;
use crate::{Context, Description, Effect, Outcome, Tool};

#[derive(Deserialize)]
#[serde(try_from = "Fields")]
pub struct PageOpen {
    url: String,
    new_tab: bool,
}

impl TryFrom<Fields> for PageOpen {
    type Error = String;

    fn try_from(fields: Fields) -> Result<Self, String> {
        let url = loose::text(&fields, &["url"])?.ok_or("`url` is missing")?;
        Ok(Self { url: with_scheme(url), new_tab: loose::flag(&fields, &["new_tab", "newTab"])? })
    }
}

impl Tool for PageOpen {
    const NAME: &str = "page_open";
    const EFFECT: Effect = Effect::Reads;
    const ABOUT: &str =
        "Open a page in the user's browser, with their sign-ins, and work on that tab. Load the web skill too.";

    fn parameters() -> Value {
        json!({"type": "object", "required": ["url"], "properties": {
            "url": {"type": "string"},
            "new_tab": {"type": "boolean"},
        }})
    }

    fn describe(&self) -> Description {
        let site = Address::parse(&self.url).map_or_else(|_| self.url.clone(), |address| address.site());
        let host = site.split_once("://").map_or(site.as_str(), |(_, host)| host);
        Description { title: Message::new("step-page-open").with("site", excerpt(host, 100)), input: self.url.clone() }
    }

    async fn run(self, context: Context<'_>) -> Result<Outcome, Outcome> {
        super::carry_out(context, Verb::Open { url: self.url, new_tab: self.new_tab }).await
    }
}

/// Completes `shop.example/a` and `localhost:3000`. Anything else is for the extension to judge.
pub fn with_scheme(url: String) -> String {
    let authority = url.split(['/', '?', '#']).next().unwrap_or_default();
    let is_host = match authority.split_once(':') {
        Some((_, port)) => port.parse::<u16>().is_ok(),
        None => authority.trim_matches('.').contains('.') || authority == "localhost",
    };
    match Address::parse(&format!("http://{url}")) {
        Ok(address) if is_host => format!("{}://{url}", if address.is_local() { "http" } else { "https" }),
        _ => url,
    }
}
