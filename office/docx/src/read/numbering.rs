//! Works out the number that Word shows before a paragraph, since a text may refer to "clause 4.2".

use std::collections::HashMap;

use roxmltree::Node;

use deskhand_office_core::xml::Element;

const LEVELS: usize = 9;

#[derive(Default)]
pub struct Numbering {
    definitions: HashMap<String, [Level; LEVELS]>,
    lists: HashMap<String, List>,
    /// Lists with one definition count on from each other.
    counters: HashMap<String, [Option<u32>; LEVELS]>,
}

struct List {
    definition: String,
    /// Numbers to start again from, each used once.
    restarts: [Option<u32>; LEVELS],
}

#[derive(Default)]
struct Level {
    start: u32,
    format: String,
    /// Such as `%1.%2)`.
    text: String,
}

pub enum Marker {
    Bullet,
    Label(String),
}

fn by_level<'a, 'input>(parent: Node<'a, 'input>, name: &'static str, level: usize) -> Option<Node<'a, 'input>> {
    parent.all(name).find(|node| node.get("ilvl").and_then(|found| found.parse().ok()) == Some(level))
}

impl Numbering {
    pub fn read(root: Node) -> Self {
        let definitions = root.all("abstractNum").filter_map(|definition| {
            let levels = std::array::from_fn(|index| {
                let value = |name| by_level(definition, "lvl", index)?.value_at(&[name]);
                Level {
                    start: value("start").and_then(|start| start.parse().ok()).unwrap_or(1),
                    format: value("numFmt").unwrap_or("bullet").into(),
                    text: value("lvlText").unwrap_or("").chars().take(60).collect(),
                }
            });
            Some((definition.get("abstractNumId")?.to_owned(), levels))
        });
        let lists = root.all("num").filter_map(|list| {
            let restarts = std::array::from_fn(|index| {
                by_level(list, "lvlOverride", index)?.value_at(&["startOverride"])?.parse().ok()
            });
            Some((
                list.get("numId")?.to_owned(),
                List { definition: list.value_at(&["abstractNumId"])?.into(), restarts },
            ))
        });
        Self { definitions: definitions.collect(), lists: lists.collect(), counters: HashMap::new() }
    }

    /// Counts one more paragraph of the list.
    pub fn next(&mut self, list: &str, level: usize) -> Option<Marker> {
        let list = self.lists.get_mut(list)?;
        let levels = self.definitions.get(&list.definition)?;
        let own = levels.get(level)?;
        let counters = self.counters.entry(list.definition.clone()).or_default();
        let counted_on = counters[level].map_or(own.start, |last| last.saturating_add(1));
        counters[level] = Some(list.restarts[level].take().unwrap_or(counted_on));
        counters[level + 1..].fill(None);
        if own.format == "bullet" {
            return Some(Marker::Bullet);
        }
        let label = levels.iter().zip(counters).zip(1..).fold(own.text.clone(), |label, ((level, counter), place)| {
            label.replace(&format!("%{place}"), &spell(counter.unwrap_or(level.start), &level.format))
        });
        (!label.is_empty()).then_some(Marker::Label(label))
    }
}

fn spell(number: u32, format: &str) -> String {
    match (format, number as usize) {
        ("none", _) => String::new(),
        ("lowerLetter", 1..=260) => spell(number, "upperLetter").to_lowercase(),
        ("lowerRoman", 1..=3999) => spell(number, "upperRoman").to_lowercase(),
        ("upperLetter", number @ 1..=260) => {
            char::from(b'A' + ((number - 1) % 26) as u8).to_string().repeat(number.div_ceil(26))
        }
        ("upperRoman", number @ 1..=3999) => {
            let digit = |value: usize, [one, five, ten]: [&str; 3]| match value % 10 {
                4 => [one, five].concat(),
                9 => [one, ten].concat(),
                value => five.repeat(value / 5) + &one.repeat(value % 5),
            };
            let hundreds = digit(number / 100, ["C", "D", "M"]);
            ["M".repeat(number / 1000), hundreds, digit(number / 10, ["X", "L", "C"]), digit(number, ["I", "V", "X"])]
                .concat()
        }
        _ => number.to_string(),
    }
}
