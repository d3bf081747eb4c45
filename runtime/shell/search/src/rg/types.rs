//! The file types of `-t` and `-T`.

use std::collections::BTreeMap;

use deskhand_shell_kit::Options;
use deskhand_shell_patterns::{Wildcard, expand_braces};

const KNOWN: &str = include_str!("types.txt");

pub struct Types<'a>(BTreeMap<&'a str, Vec<&'a str>>);

impl<'a> Types<'a> {
    pub fn read(options: &'a Options) -> Result<Self, String> {
        let mut types = BTreeMap::new();
        for (names, globs) in KNOWN.lines().filter_map(|line| line.split_once(": ")) {
            types.extend(names.split(' ').map(|name| (name, globs.split(' ').collect::<Vec<_>>())));
        }
        for (option, value) in &options.given {
            match (*option, value.as_deref()) {
                ("type-clear", Some(name)) => drop(types.remove(name)),
                ("type-add", Some(definition)) => {
                    let malformed = "invalid definition (format is type:glob, e.g., html:*.html)";
                    let (name, glob) = definition.split_once(':').ok_or(malformed)?;
                    let globs = match glob.strip_prefix("include:") {
                        Some(others) => {
                            let each = others.split(',').map(|other| types.get(other).cloned());
                            each.collect::<Option<Vec<_>>>().ok_or(malformed)?.concat()
                        }
                        None => vec![glob],
                    };
                    types.entry(name).or_default().extend(globs);
                }
                _ => {}
            }
        }
        Ok(Self(types))
    }

    pub fn list(&self) -> String {
        let line = |(name, globs): (&&str, &Vec<&str>)| {
            let mut globs: Vec<_> = globs.iter().flat_map(|glob| expand_braces(glob).unwrap_or_default()).collect();
            globs.sort();
            format!("{name}: {}\n", globs.join(", "))
        };
        self.0.iter().map(line).collect()
    }

    pub fn patterns(&self, name: &str) -> Result<Vec<Wildcard>, String> {
        let globs = match self.0.get(name) {
            Some(globs) => globs.clone(),
            None if name == "all" => self.0.values().flatten().copied().collect(),
            None => return Err(format!("unrecognized file type: {name}")),
        };
        let expanded = globs.into_iter().map(expand_braces).collect::<Result<Vec<_>, _>>()?;
        Ok(expanded.iter().flatten().map(|glob| Wildcard::new(glob)).collect())
    }
}
