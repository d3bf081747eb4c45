//! Reads CSL-JSON. Only what is known to be sound is handed to the CSL library, which panics on some valid input.

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::is_east_asian;
use hayagriva::citationberg::json;
use serde_json::{Map, Value, json};

const MOST_ITEMS: usize = 10_000;
const MOST_NAMES: usize = 50;
const LONGEST_TEXT: usize = 500;
const LONGEST_ADDRESS: usize = 4000;
#[rustfmt::skip]
const TEXTS: [&str; 13] = [
    "type", "title", "container-title", "publisher", "publisher-place", "archive_location", "DOI", "volume", "issue",
    "page", "edition", "genre", "language",
];
const EXAMPLE: &str = r#"Give an array of CSL items, such as [{"id": "1", "title": "…", "URL": "https://…"}]"#;

pub struct Item {
    /// Its `id`, where that is a number.
    pub(crate) number: Option<usize>,
    pub(crate) title: String,
    /// Only ever HTTP or HTTPS.
    pub(crate) url: Option<String>,
    /// Of a file in the project.
    pub(crate) path: Option<String>,
    /// The first author, or else the publisher.
    pub(crate) maker: Option<String>,
    pub(crate) csl: json::Item,
}

impl Item {
    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        let all = match serde_json::from_str(text) {
            Ok(Value::Array(all)) => all,
            Ok(one @ Value::Object(_)) => vec![one],
            Ok(_) => return Err(Error::new("it is not a list of sources", EXAMPLE)),
            Err(error) => return Err(Error::new(format!("it is not JSON ({error})"), EXAMPLE)),
        };
        if all.len() > MOST_ITEMS {
            return Err(Error::too_large(format!("{MOST_ITEMS} sources")));
        }
        let unusable = |place| Error::new(format!("item {place} is not an object with a title or a URL"), EXAMPLE);
        all.iter().zip(1..).map(|(given, place): (_, usize)| Self::new(given).ok_or_else(|| unusable(place))).collect()
    }

    fn new(given: &Value) -> Option<Self> {
        let mut fields: Map<_, _> =
            TEXTS.iter().filter_map(|&name| Some((name.into(), text(&given[name])?.into()))).collect();
        let url = given["URL"].as_str().and_then(web_address);
        let path = text(&given["archive_location"]);
        let title = text(&given["title"]).or(url.clone()).or(path.clone())?;
        fields.insert("id".into(), "item".into());
        fields.insert("title".into(), title.clone().into());
        fields.entry("type").or_insert(if url.is_some() { "webpage" } else { "document" }.into());
        fields.extend(url.clone().map(|url| ("URL".into(), url.into())));
        // The styles would word a path as a shelf in an archive, or drop it.
        fields.remove("archive_location");
        for role in ["author", "editor"] {
            let names: Vec<_> =
                given[role].as_array().into_iter().flatten().take(MOST_NAMES).filter_map(name).collect();
            fields.extend((!names.is_empty()).then(|| (role.into(), names.into())));
        }
        for kind in ["issued", "accessed"] {
            fields.extend(date(&given[kind]).map(|parts| (kind.into(), json!({ "date-parts": [parts] }))));
        }
        let fields = Value::Object(fields);
        let first = &fields["author"][0];
        let makers = [&first["literal"], &first["family"], &fields["container-title"], &fields["publisher"]];
        let maker = makers.into_iter().find_map(text);
        Some(Self {
            number: text(&given["id"]).and_then(|id| id.parse().ok()),
            maker,
            csl: serde_json::from_value(fields).ok()?,
            title,
            url,
            path,
        })
    }
}

/// On one line.
fn text(value: &Value) -> Option<String> {
    let text = value.as_str().map(String::from).or(value.as_u64().map(|number| number.to_string()))?;
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    (!line.is_empty()).then(|| shortened(&line, LONGEST_TEXT))
}

pub(crate) fn shortened(text: &str, most: usize) -> String {
    let Some((end, _)) = text.char_indices().nth(most) else { return text.into() };
    let end = text[..end].rfind(' ').filter(|space| space * 2 > end).unwrap_or(end);
    format!("{}…", text[..end].trim_end_matches([',', ':', ';', ' ']))
}

fn web_address(address: &str) -> Option<String> {
    let address = address.trim();
    let is_web =
        address.split_once("://").is_some_and(|(scheme, _)| ["http", "https"].contains(&&*scheme.to_lowercase()));
    (is_web && address.len() <= LONGEST_ADDRESS).then(|| address.replace(char::is_control, "").replace(' ', "%20"))
}

fn name(given: &Value) -> Option<Value> {
    if let Some(whole) = text(given).or(text(&given["literal"])) {
        return Some(json!({ "literal": whole }));
    }
    Some(match (text(&given["family"]), text(&given["given"])) {
        // Such a name is neither turned round nor cut to initials.
        (Some(family), Some(first)) if family.chars().all(is_east_asian) => json!({ "literal": family + &first }),
        (Some(family), Some(first)) => json!({
            "family": family,
            "given": first,
            "non-dropping-particle": text(&given["non-dropping-particle"]),
            "dropping-particle": text(&given["dropping-particle"]),
            "suffix": text(&given["suffix"]),
        }),
        (family, first) => json!({ "literal": family.or(first)? }),
    })
}

/// The year, month and day, as far as they are possible. Of a range, its start.
fn date(given: &Value) -> Option<Vec<u32>> {
    let parts: Vec<String> = match given["date-parts"][0].as_array() {
        Some(parts) => parts.iter().map_while(text).collect(),
        None => text(given).or(text(&given["raw"]))?.split(['-', 'T']).map(String::from).collect(),
    };
    let possible = |(part, most): (&String, u32)| part.parse().ok().filter(|number| (1..=most).contains(number));
    let parts: Vec<u32> = parts.iter().zip([9999, 12, 31]).map_while(possible).collect();
    (!parts.is_empty()).then_some(parts)
}
