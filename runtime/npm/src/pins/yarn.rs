//! yarn.lock: Yarn 1's own format, and the YAML of later versions.

use super::{Pin, Pins, request};
use crate::json::Json;
use crate::{integrity, spec, yaml};

impl Pins {
    pub fn of_yarn(text: &str) -> Result<Self, String> {
        let is_yaml = text.lines().any(|line| line.starts_with("__metadata:"));
        let entries = if is_yaml { yaml::parse(text)? } else { classic_entries(text)? };
        let mut pins = Self::default();
        for (requests, entry) in entries.entries() {
            for (name, text) in requests.split(',').map(|request| spec::split(request.trim().trim_matches('"'))) {
                pins.by_request.extend(pin(name, text, entry).map(|pin| (request(name, text), pin)));
            }
        }
        Ok(pins)
    }
}

fn pin(name: &str, text: &str, entry: &Json) -> Option<Pin> {
    let version = entry.get("version").text()?;
    if let Some((real_name, source)) = entry.get("resolution").text().map(spec::split) {
        // Its checksum is of Yarn's own zip file, so the registry's hash is the one to check.
        return match source.split_once(':')? {
            ("workspace", folder) => Some(Pin { text: format!("link:{folder}"), integrity: None }),
            ("npm" | "patch", _) => Some(Pin::version(name, real_name, version, None)),
            _ => None,
        };
    }
    let real_name = text.strip_prefix("npm:").map_or(name, |alias| spec::split(alias).0);
    let in_address = || integrity::of_sha1_hex(entry.get("resolved").text()?.rsplit_once('#')?.1);
    Some(Pin::version(name, real_name, version, entry.get("integrity").text().map(String::from).or_else(in_address)))
}

/// Only an entry's own fields are kept. What it depends on comes from the registry, with its commands and peers.
fn classic_entries(text: &str) -> Result<Json, String> {
    let (mut entries, mut current) = (Json::object(), None);
    for (index, line) in text.trim_start_matches('\u{feff}').lines().map(str::trim_end).enumerate() {
        match (line.strip_prefix("  "), line.strip_suffix(':'), current) {
            _ if line.is_empty() || line.starts_with('#') => {}
            (None, Some(requests), _) => current = Some(requests),
            (Some(field), _, Some(requests)) => {
                if let Some((key, value)) = field.split_once(' ').filter(|(key, _)| !key.is_empty()) {
                    entries.member(requests).set(key.trim_matches('"'), value.trim_matches('"'));
                }
            }
            _ => return Err(format!("line {} is neither an entry nor a field of one", index + 1)),
        }
    }
    Ok(entries)
}
