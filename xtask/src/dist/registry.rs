//! The site's default npm registry: the one that npm uses on the machine that builds it.

use anyhow::{Context, Result};

use crate::command::Run;
use crate::setup::Tools;

pub fn default(tools: &Tools) -> Result<String> {
    let configured = tools.command("npm").args(["config", "get", "registry"]).read().context(
        "npm did not name its registry. If that address holds a password, set npm_config_registry to one without",
    )?;
    without_credentials(configured.trim()).context("`npm config get registry` gives no http or https address")
}

fn without_credentials(address: &str) -> Option<String> {
    let (scheme, rest) = address.split_once("://").filter(|(scheme, _)| ["http", "https"].contains(scheme))?;
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    Some(format!("{scheme}://{}/{}", authority.rsplit('@').next()?, path.split(['?', '#']).next()?))
}

#[cfg(test)]
mod tests {
    use super::without_credentials;

    #[test]
    fn no_credentials_reach_the_site() {
        assert_eq!(without_credentials("https://me:p@ss@r.test/@a/?key=1").as_deref(), Some("https://r.test/@a/"));
        assert_eq!(without_credentials("http://r.test:81").as_deref(), Some("http://r.test:81/"));
        assert_eq!(without_credentials("undefined"), None);
    }
}
