//! `git config`, `git remote` and `git -c`.

use std::collections::BTreeSet;

use deskhand_shell_kit::Outcome;
use deskhand_shell_patterns::{Regex, Syntax};

use crate::arguments::parse;
use crate::config::{Config, is_true, normal_key};
use crate::privacy::{printable_setting, without_credentials};
use crate::repo::Repo;
use crate::{Result, writes};

/// The settings that we heed, and those that cannot matter here.
const OVERRIDABLE: &str = "advice.statushints color.branch color.diff color.grep color.status color.ui core.abbrev \
    core.autocrlf core.excludesfile core.ignorecase core.quotepath diff.context diff.noprefix diff.renames \
    format.pretty log.date log.decorate status.branch status.relativepaths status.renames status.short \
    status.showuntrackedfiles core.pager core.fsmonitor core.hookspath safe.directory user.name user.email";

pub fn overrides<'a>(given: impl Iterator<Item = &'a str>) -> Result<Config> {
    let entry = |setting: &str| {
        let (key, value) = setting.split_once('=').map_or((setting, None), |(key, value)| (key, Some(value.into())));
        let key = normal_key(key);
        if key.starts_with("pager.") || OVERRIDABLE.split(' ').any(|known| known == key) {
            return Ok((key, value));
        }
        Err(format!("the setting {key} is not available. -c takes: {OVERRIDABLE}").into())
    };
    given.map(entry).collect::<Result<_>>().map(Config)
}

pub async fn config(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let spec = "get get-all get-regexp l|list local name-only bool default= global system add unset unset-all";
    let options = parse(args, spec)?;
    if options.last_of(&["global", "system"]).is_some() {
        return Err("only the repository's own settings can be read here: the others are outside the folder".into());
    }
    let words: Vec<&str> = options.operands.iter().map(String::as_str).collect();
    let action = options.last_of(&["get", "get-all", "get-regexp", "l", "add", "unset", "unset-all"]);
    let (action, key) = match (action, &words[..]) {
        (Some("l"), []) | (None, ["list"]) => ("l", ""),
        (None, [key] | ["get", key]) => ("get", *key),
        (Some(action), [key]) if action.starts_with("get") => (action, *key),
        _ => return Err(writes("config KEY VALUE")),
    };
    let (lists_keys, mut lines) = (["l", "get-regexp"].contains(&action), Vec::new());
    let (pattern, wanted) = (Regex::new(if lists_keys { key } else { "" }, Syntax::Extended)?, normal_key(key));
    for (key, value) in &repo.config.0 {
        // A key may hold an address too, which must not be found by its credentials.
        let key = match key.rsplit_once('.') {
            Some((section, name)) => format!("{}.{name}", without_credentials(section)),
            None => key.clone(),
        };
        if !pattern.is_match(key.as_bytes())? || (!lists_keys && key != wanted) {
            continue;
        }
        let value = value.as_ref().map(|value| printable_setting(&key, value));
        let value = if options.has("bool") { Some(value.as_deref().is_none_or(is_true).to_string()) } else { value };
        lines.push(match value.filter(|_| !options.has("name-only")) {
            value if !lists_keys => value.unwrap_or_default(),
            Some(value) => format!("{key}{}{value}", if action == "l" { '=' } else { ' ' }),
            None => key,
        });
    }
    if action == "get" {
        lines = Vec::from_iter(lines.pop().or(options.value("default").map(String::from)));
    }
    repo.finish_search(&lines.into_iter().map(|line| line + "\n").collect::<String>()).await
}

pub async fn remotes(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = parse(args, "v|verbose push")?;
    let names: BTreeSet<&str> =
        repo.config.0.iter().filter_map(|(key, _)| Some(key.strip_prefix("remote.")?.rsplit_once('.')?.0)).collect();
    let addresses = |name: &str, pushes: bool| -> Vec<String> {
        let [fetch, push] = ["url", "pushurl"].map(|key| repo.config.all(&format!("remote.{name}.{key}")));
        if pushes && !push.is_empty() { push } else { fetch }.into_iter().map(without_credentials).collect()
    };
    let verbose = |name: &&str| {
        let fetch = addresses(name, false).into_iter().take(1).map(|address| format!("{name}\t{address} (fetch)\n"));
        fetch
            .chain(addresses(name, true).iter().map(|address| format!("{name}\t{address} (push)\n")))
            .collect::<String>()
    };
    let text: String = match &options.operands[..] {
        [] if options.has("v") => names.iter().map(verbose).collect(),
        [] => names.iter().map(|name| format!("{name}\n")).collect(),
        [verb, name] if verb == "get-url" => match addresses(name, options.has("push")).first() {
            Some(address) => format!("{address}\n"),
            None => {
                repo.process.print_error(&format!("error: No such remote '{name}'\n")).await;
                return Ok(2);
            }
        },
        [verb, ..] => return Err(writes(&format!("remote {verb}"))),
    };
    repo.finish(&text).await
}
