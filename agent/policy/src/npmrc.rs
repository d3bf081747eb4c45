//! `.npmrc`: what of it a program may know, and where each of its tokens may go.

use std::collections::BTreeMap;

use crate::Address;

/// The file is private, and any private file can be renamed to it, so only keys that are known to be harmless show.
const PUBLIC_KEYS: &str = "registry access audit audit-level auto-install-peers before bin-links dry-run engine-strict \
    fetch-retries fetch-retry-factor fetch-retry-maxtimeout fetch-retry-mintimeout fetch-timeout force \
    foreground-scripts format-package-lock fund if-present ignore-scripts include include-workspace-root \
    init-author-email init-author-name init-author-url init-license init-private init-type init-version install-links \
    install-strategy legacy-peer-deps link-workspace-packages lockfile-version loglevel maxsockets min-release-age \
    node-linker node-options offline omit omit-lockfile-registry-resolved optional package-lock package-lock-only \
    prefer-dedupe prefer-offline prefer-online production progress replace-registry-host save save-dev save-exact \
    save-optional save-peer save-prefix save-prod scope script-shell shamefully-hoist strict-peer-deps \
    strict-peer-dependencies tag update-notifier workspace workspaces yes";

#[derive(Default)]
pub struct Npmrc(BTreeMap<String, String>);

/// It has no `Debug`, so that it cannot end up in a message.
pub struct Token {
    scheme: &'static str,
    pub secret: String,
}

impl Token {
    /// The value of the `Authorization` header.
    pub fn header(&self) -> String {
        format!("{} {}", self.scheme, self.secret)
    }
}

impl Npmrc {
    /// Lays a file over those added before. The values of a list, written `key[]=`, are joined by spaces.
    pub fn add(&mut self, text: &str) {
        let mut file = BTreeMap::<String, String>::new();
        // What follows a section's heading is no setting of npm's.
        let lines = text.lines().map(str::trim).take_while(|line| !line.starts_with('['));
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with([';', '#'])) {
            let (key, value) = line.split_once('=').unwrap_or((line, "true"));
            let (key, value) = (unquoted(key), unquoted(value));
            if let Some(list) = key.strip_suffix("[]") {
                file.entry(list.into()).and_modify(|all| *all = format!("{all} {value}")).or_insert(value.into());
            } else {
                file.insert(key.into(), value.into());
            }
        }
        self.0.extend(file);
    }

    pub fn without_secrets(&self) -> BTreeMap<String, String> {
        let shown = |(key, value): (&String, &String)| {
            if key == "registry" || key.starts_with('@') && key.ends_with(":registry") {
                Some((key.clone(), without_credentials(value)))
            } else {
                PUBLIC_KEYS.split_whitespace().any(|public| public == key).then(|| (key.clone(), value.clone()))
            }
        };
        self.0.iter().filter_map(shown).collect()
    }

    /// The token that is declared for the longest prefix of `address`. One that names no address is never sent.
    pub fn token(&self, address: &Address, variables: &[(String, String)]) -> Option<Token> {
        let declared = self.0.iter().filter_map(|(key, value)| {
            let (prefix, name) = key.strip_prefix("//")?.rsplit_once(':')?;
            let (scheme, rank) = match name {
                "_authToken" => ("Bearer", 1),
                "_auth" => ("Basic", 0),
                _ => return None,
            };
            // The prefix is never expanded: whoever sets the variable would choose where the token goes.
            let base = Address::parse(&format!("{}://{prefix}", address.scheme())).ok()?;
            let secret = expanded(value, variables)?;
            // The browser would refuse any other header, and might quote it in the error.
            let is_sendable = !secret.is_empty() && secret.bytes().all(|byte| byte.is_ascii_graphic());
            let length = prefix.trim_end_matches('/').len();
            (is_sendable && address.is_within(&base)).then_some(((length, rank), Token { scheme, secret }))
        });
        declared.max_by_key(|(rank, _)| *rank).map(|(_, token)| token)
    }
}

fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let quoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    quoted.unwrap_or_else(|| text.split([';', '#']).next().unwrap_or_default().trim_end())
}

fn without_credentials(address: &str) -> String {
    let address = address.split('?').next().unwrap_or_default();
    let (scheme, rest) = address.split_at(address.find("//").map_or(0, |at| at + 2));
    // A password may hold a slash, but an `@` just after one begins a scope.
    let end = rest.rmatch_indices('@').map(|(at, _)| at).find(|at| !rest[..*at].ends_with('/'));
    [scheme, &rest[end.map_or(0, |at| at + 1)..]].concat()
}

/// `None` if it needs a variable that is not set.
fn expanded(mut text: &str, variables: &[(String, String)]) -> Option<String> {
    let mut done = String::new();
    while let Some((before, after)) = text.split_once("${") {
        let (name, rest) = after.split_once('}')?;
        let found = variables.iter().find(|(known, _)| known == name.trim_end_matches('?'));
        done += before;
        done += found.map(|(_, value)| value.as_str()).or(name.ends_with('?').then_some(""))?;
        text = rest;
    }
    Some(done + text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(files: &[&str]) -> Npmrc {
        let mut npmrc = Npmrc::default();
        files.iter().for_each(|text| npmrc.add(text));
        npmrc
    }

    #[test]
    fn only_harmless_settings_show() {
        let npmrc = parsed(&[
            "save-exact=false\nfund = false ; quiet\n_auth=s1\n//a.test/:_authToken=s2\nDB_PASSWORD=s3\n# tag=old",
            "save-exact\r\nomit[]=dev\nomit[]='peer'\n@a:registry=\"https://me:s/4@a.test/@a/?key=s5\"\n[more]\ntag=x",
        ]);
        let shown: Vec<_> = npmrc.without_secrets().iter().map(|(key, value)| format!("{key}={value}")).collect();
        assert_eq!(shown, ["@a:registry=https://a.test/@a/", "fund=false", "omit=dev peer", "save-exact=true"]);
    }

    #[test]
    fn a_token_goes_only_below_its_prefix() {
        let npmrc = parsed(&["_authToken=nowhere\n//a.test/:_auth=site==\n//a.test/team:_authToken=team\n\
            //b.test:8443/:_authToken=x${SET}${UNSET?}\n//c.test/:_authToken=${UNSET}\n//${SET}.test/:_authToken=moved"]);
        let header =
            |url| npmrc.token(&Address::parse(url).unwrap(), &[("SET".into(), "d".into())]).map(|token| token.header());
        assert_eq!(header("https://a.test/team/@a%2fb").as_deref(), Some("Bearer team"));
        assert_eq!(header("https://a.test/teammate/b").as_deref(), Some("Basic site=="));
        assert_eq!(header("https://a.test/team/../b").as_deref(), Some("Basic site=="));
        assert_eq!(header("https://b.test:8443/b").as_deref(), Some("Bearer xd"));
        for other in [
            "https://a.test.other.test/",
            "https://a.test:444/",
            "https://a.test/team/%2E.%2Fb",
            "https://b.test/b",
            "https://c.test/",
            "https://d.test/",
        ] {
            assert_eq!(header(other), None, "{other}");
        }
    }
}
