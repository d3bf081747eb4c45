//! Turns message ids into the user's words.

use deskhand_protocol::{Argument, Message};
use fluent_bundle::{FluentArgs, FluentBundle, FluentResource};

const ENGLISH: [&str; 3] = [
    include_str!("../../../locales/en/ui.ftl"),
    include_str!("../../../locales/en/engine.ftl"),
    include_str!("../../../locales/en/models.ftl"),
];

thread_local! {
    static BUNDLE: FluentBundle<FluentResource> = bundle("en", &ENGLISH);
}

fn bundle(language: &str, sources: &[&str]) -> FluentBundle<FluentResource> {
    let mut bundle = FluentBundle::new(language.parse().into_iter().collect());
    // The marks would end up in copied text and in what scripts are given.
    bundle.set_use_isolating(false);
    for source in sources {
        let resource = FluentResource::try_new(source.to_string()).unwrap_or_else(|(readable, _)| readable);
        bundle.add_resource_overriding(resource);
    }
    bundle
}

/// The text of an entry without arguments. Always pass a literal: a test looks for them.
pub fn t(id: &str) -> String {
    format(id, None)
}

pub trait Text {
    fn text(&self) -> String;
}

impl Text for Message {
    fn text(&self) -> String {
        let mut args = FluentArgs::new();
        for (name, value) in &self.args {
            match value {
                Argument::Count(count) => args.set(name.as_str(), *count),
                Argument::Text(text) => args.set(name.as_str(), text.as_str()),
            }
        }
        format(&self.id, Some(&args))
    }
}

fn format(id: &str, args: Option<&FluentArgs>) -> String {
    BUNDLE.with(|bundle| match bundle.get_message(id).and_then(|message| message.value()) {
        Some(pattern) => bundle.format_pattern(pattern, args, &mut Vec::new()).into_owned(),
        // A stored conversation may name an entry that has since been removed.
        None => id.to_string(),
    })
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeSet, fs, path::Path};

    use super::*;

    fn entries() -> Vec<&'static str> {
        let starts = ENGLISH.iter().flat_map(|source| source.lines());
        starts.filter(|line| line.starts_with(char::is_alphabetic)).filter_map(|line| line.split(' ').next()).collect()
    }

    /// All Rust source under `folder`, without tests.
    fn product_source(folder: &Path) -> String {
        let mut source = String::new();
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_name().unwrap().to_string_lossy();
            if name.starts_with('.') || ["target", "dist", "node_modules", "tests", "tests.rs"].contains(&&*name) {
                continue;
            }
            if path.is_dir() {
                source += &product_source(&path);
            } else if name.ends_with(".rs") {
                source += fs::read_to_string(&path).unwrap().split("#[cfg(test)]\nmod tests {").next().unwrap();
            }
        }
        source
    }

    fn repository_source() -> String {
        product_source(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."))
    }

    fn literals_passed_to<'a>(function: &str, source: &'a str) -> Vec<&'a str> {
        source
            .match_indices(&format!("{function}("))
            .filter(|(at, _)| !source[..*at].ends_with(|before: char| before.is_alphanumeric() || before == '_'))
            .filter_map(|(at, call)| source[at + call.len()..].trim_start().strip_prefix('"')?.split('"').next())
            .collect()
    }

    #[test]
    fn every_id_in_the_source_has_an_entry() {
        let (source, entries) = (repository_source(), entries());
        let used = [literals_passed_to("Message::new", &source), literals_passed_to("t", &source)];
        assert!(used.iter().all(|ids| !ids.is_empty()));
        let missing: BTreeSet<_> = used.concat().into_iter().filter(|id| !entries.contains(id)).collect();
        assert!(missing.is_empty(), "not in app/locales/en: {missing:?}");
    }

    #[test]
    fn every_entry_is_used() {
        let source = repository_source();
        let is_included = |id: &str| ENGLISH.iter().any(|file| file.contains(&format!("{{ {id} }}")));
        let is_used = |id: &str| source.contains(&format!("\"{id}\"")) || is_included(id);
        let unused: Vec<_> = entries().into_iter().filter(|id| !is_used(id)).collect();
        assert!(unused.is_empty(), "never used: {unused:?}");
    }

    #[test]
    fn the_files_parse_and_no_entry_is_defined_twice() {
        let mut bundle = FluentBundle::new(Vec::new());
        for source in ENGLISH {
            let resource = FluentResource::try_new(source.to_string()).map_err(|(_, errors)| errors).unwrap();
            bundle.add_resource(resource).unwrap();
        }
    }

    #[test]
    fn counts_choose_a_plural_and_leave_no_isolation_marks() {
        assert_eq!(Message::new("steps-read").count("count", 1).text(), "Read 1 item");
        assert_eq!(Message::new("steps-read").count("count", 3).text(), "Read 3 items");
    }
}
