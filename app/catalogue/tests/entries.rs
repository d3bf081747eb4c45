//! The files of `app/locales/en` hold what the source asks for, and no more.

use std::{collections::BTreeSet, fs, path::Path};

use deskhand_catalogue::Catalogue;
use deskhand_protocol::Message;
use fluent_bundle::{FluentBundle, FluentResource};

/// The app or the extension. Each loads only its own files.
struct Part {
    files: Vec<String>,
    source: String,
}

impl Part {
    fn read(files: &[&str], folders: &[&str]) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let file = |name| fs::read_to_string(root.join(format!("app/locales/en/{name}.ftl"))).unwrap();
        let source = folders.iter().map(|folder| product_source(&root.join(folder))).collect();
        Self { files: files.iter().map(file).collect(), source }
    }

    fn entries(&self) -> Vec<&str> {
        let starts = self.files.iter().flat_map(|file| file.lines());
        starts.filter(|line| line.starts_with(char::is_alphabetic)).filter_map(|line| line.split(' ').next()).collect()
    }

    fn uses(&self, id: &str) -> bool {
        // The browser's own messages have underscores.
        let name = id.replace('-', "_");
        let mut forms = vec![format!("\"{id}\""), format!("__MSG_{name}__")];
        if id.starts_with("overlay-") {
            forms.extend([format!("\"{name}\""), format!("'{name}'")]);
        }
        forms.iter().any(|form| self.source.contains(form))
            || self.files.iter().any(|file| file.contains(&format!("{{ {id} }}")))
    }
}

fn parts() -> [Part; 2] {
    [
        Part::read(&["ui", "engine", "models", "citations"], &["agent", "app", "office", "runtime"]),
        Part::read(&["extension", "cards"], &["extension"]),
    ]
}

/// All source under `folder` that can name an entry, without tests.
fn product_source(folder: &Path) -> String {
    let mut source = String::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_string_lossy();
        if name.starts_with('.') || ["target", "node_modules", "tests", "tests.rs"].contains(&&*name) {
            continue;
        }
        if path.is_dir() {
            source += &product_source(&path);
        } else if name.ends_with(".rs") || name == "manifest.json" || folder.ends_with("extension/worker/js") {
            source += fs::read_to_string(&path).unwrap().split("#[cfg(test)]\nmod tests {").next().unwrap();
        }
    }
    source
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
    for part in parts() {
        let entries = part.entries();
        let used = [literals_passed_to("Message::new", &part.source), literals_passed_to("t", &part.source)];
        assert!(used.iter().all(|ids| !ids.is_empty()));
        let missing: BTreeSet<_> = used.concat().into_iter().filter(|id| !entries.contains(id)).collect();
        assert!(missing.is_empty(), "not in app/locales/en: {missing:?}");
    }
}

#[test]
fn every_entry_is_used() {
    for part in parts() {
        let unused: Vec<_> = part.entries().into_iter().filter(|id| !part.uses(id)).collect();
        assert!(unused.is_empty(), "never used: {unused:?}");
    }
}

#[test]
fn the_files_parse_and_no_entry_is_defined_twice() {
    for part in parts() {
        let mut bundle = FluentBundle::new(Vec::new());
        for file in part.files {
            let resource = FluentResource::try_new(file).map_err(|(_, errors)| errors).unwrap();
            bundle.add_resource(resource).unwrap();
        }
    }
}

#[test]
fn counts_choose_a_plural_and_leave_no_isolation_marks() {
    let catalogue = Catalogue::new("en", &[include_str!("../../locales/en/ui.ftl")]);
    assert_eq!(catalogue.text(&Message::new("steps-read").count("count", 1)), "Read 1 item");
    assert_eq!(catalogue.text(&Message::new("steps-read").count("count", 3)), "Read 3 items");
}
