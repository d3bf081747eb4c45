//! What `.gitattributes` says of a file, and the line ends that follow from it.

use std::collections::HashMap;
use std::rc::Rc;

use deskhand_shell_diffs::edits::lines;
use deskhand_shell_diffs::quoting::unquote;
use deskhand_shell_kit::Failure;
use deskhand_shell_patterns::{Rule, Rules};

use crate::Result;
use crate::config::is_true;
use crate::objects::is_binary;
use crate::repo::{Repo, read_text};

/// Each line's pattern and settings.
pub type AttributeRules = Vec<(Rules, String)>;

/// A value is `set`, `unset`, or what followed the `=`.
#[derive(Default)]
pub struct Attributes(HashMap<String, String>);

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    fn apply(&mut self, setting: &str) {
        if setting == "binary" {
            ["-diff", "-merge", "-text"].into_iter().for_each(|part| self.apply(part));
        }
        if let Some(name) = setting.strip_prefix('!') {
            self.0.remove(name);
            return;
        }
        let unset = setting.strip_prefix('-').map(|name| (name, "unset"));
        let (name, value) = unset.or(setting.split_once('=')).unwrap_or((setting, "set"));
        self.0.insert(name.into(), value.into());
    }
}

fn parse_rule(line: &str) -> Option<(Rules, String)> {
    let line = line.trim_start();
    let (pattern, settings) =
        unquote(line).or_else(|| line.split_once([' ', '\t']).map(|(pattern, rest)| (pattern.into(), rest)))?;
    let rule = Rule::parse(&pattern, false).filter(|rule| !rule.is_exception)?;
    Some((Rules(vec![rule]), settings.into()))
}

fn has_crlf(data: &[u8]) -> bool {
    memchr::memmem::find(data, b"\r\n").is_some()
}

/// The guess that guards the conversion of line ends, which is stricter than the one for diffs.
fn looks_like_text(data: &[u8]) -> bool {
    let has_lone_return = memchr::memchr_iter(b'\r', data).any(|at| data.get(at + 1) != Some(&b'\n'));
    let is_control = |byte: &&u8| **byte == 127 || (**byte < 32 && !b"\x08\t\n\x0c\r\x1b".contains(byte));
    let controls = data.strip_suffix(b"\x1a").unwrap_or(data).iter().filter(is_control).count();
    !has_lone_return && !data.contains(&0) && controls <= (data.len() - controls) / 128
}

impl Repo<'_> {
    pub async fn attributes(&self, path: &str) -> Attributes {
        let dirs = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
        let files = dirs.map(|end| (self.on_disk(&format!("{}.gitattributes", &path[..end])), &path[end..]));
        let mut attributes = Attributes::default();
        for (file, below) in files.chain([(format!("{}/info/attributes", self.common_dir), path)]) {
            if !self.attribute_rules.borrow().contains_key(&file) {
                let rules = read_text(&self.files, &file).await.lines().filter_map(parse_rule).collect();
                self.attribute_rules.borrow_mut().insert(file.clone(), Rc::new(rules));
            }
            let rules = self.attribute_rules.borrow()[&file].clone();
            for (_, settings) in rules.iter().filter(|(pattern, _)| pattern.deciding(below, false).is_some()) {
                settings.split_whitespace().for_each(|setting| attributes.apply(setting));
            }
        }
        attributes
    }

    pub async fn treats_as_binary(&self, path: &str, data: &[u8]) -> bool {
        match self.attributes(path).await.get("diff") {
            Some("unset") => true,
            Some("set") => false,
            _ => is_binary(data),
        }
    }

    /// With its line ends as git would store them.
    pub async fn read_work_file(&self, path: &str) -> Result<Vec<u8>> {
        let data = self.files.read(&self.on_disk(path)).await.map_err(Failure::about(path))?;
        if !has_crlf(&data) || !self.stores_line_feeds(path, &data).await? {
            return Ok(data);
        }
        let pieces = lines(&data).into_iter().flat_map(|line| match line.strip_suffix(b"\r\n") {
            Some(body) => [body, b"\n"],
            None => [line, b""],
        });
        Ok(pieces.flatten().copied().collect())
    }

    async fn stores_line_feeds(&self, path: &str, data: &[u8]) -> Result<bool> {
        let attributes = self.attributes(path).await;
        let text = attributes.get("text").or(attributes.get("crlf"));
        match (text, attributes.get("eol")) {
            (Some("unset"), _) => return Ok(false),
            (Some("set" | "input"), _) | (None, Some("lf" | "crlf")) => return Ok(true),
            _ => {}
        }
        let (stored, size_on_disk) = match self.index.get(path) {
            Some(entry) => (self.store.read(entry.file.id).await?.data, entry.size as usize),
            None => Default::default(),
        };
        // The setting is usually global, and so unseen, but it shows in a file that was larger than its blob.
        let autocrlf = self.config.get("core.autocrlf").map_or(size_on_disk > stored.len(), is_true);
        Ok((text == Some("auto") || autocrlf) && looks_like_text(data) && !has_crlf(&stored))
    }
}
