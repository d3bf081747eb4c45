//! A deck as JSON, for scripts. It is turned into the Markdown that says the same.

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::markdown::print::{self, escape};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Deck {
    title: Option<String>,
    subtitle: Option<String>,
    author: Option<String>,
    date: Option<String>,
    slides: Vec<Slide>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Slide {
    title: String,
    section: bool,
    layout: Option<String>,
    body: Option<String>,
    bullets: Vec<String>,
    columns: Vec<String>,
    table: Vec<Vec<Value>>,
    chart: Option<Value>,
    image: Option<String>,
    source: Option<String>,
    notes: Option<String>,
}

pub fn to_markdown(json: &str) -> Result<String> {
    let deck: Deck = serde_json::from_str(json).map_err(|error| {
        let example = r#"{"title": "…", "slides": [{"title": "…", "bullets": ["…"]}]}"#;
        Error::new(format!("it is not a deck ({error})"), format!("Write it like {example}; see `office help pptx`"))
    })?;
    let fields = [("title", deck.title), ("subtitle", deck.subtitle), ("author", deck.author), ("date", deck.date)];
    let matter: String =
        fields.iter().filter_map(|(key, value)| Some(format!("{key}: {}\n", one_line(value.as_ref()?)))).collect();
    let matter = if matter.is_empty() { matter } else { format!("---\n{matter}---\n") };
    Ok(matter + &deck.slides.iter().map(Slide::markdown).collect::<String>())
}

fn one_line(text: &str) -> String {
    text.replace(['\r', '\n'], " ")
}

fn comment(name: &str, value: &str) -> String {
    format!("<!-- {name}: {} -->", value.replace("-->", "→"))
}

impl Slide {
    fn markdown(&self) -> String {
        let cell = |value: &Value| match value {
            Value::Null => String::new(),
            Value::String(text) => escape(text),
            other => other.to_string(),
        };
        let rows: Vec<Vec<String>> = self.table.iter().map(|row| row.iter().map(cell).collect()).collect();
        let blocks = [
            Some(format!("{} {}", if self.section { "#" } else { "##" }, one_line(&self.title))),
            self.layout.as_ref().map(|name| comment("layout", name)),
            self.notes.as_ref().map(|notes| comment("notes", notes)),
            self.source.as_ref().map(|source| comment("source", source)),
            self.body.clone(),
            Some(self.bullets.iter().map(|bullet| format!("- {}\n", one_line(bullet))).collect()),
            Some(self.columns.join("\n\n<!-- column -->\n\n")),
            (!rows.is_empty()).then(|| print::table(&rows)),
            self.chart.as_ref().map(|chart| format!("```chart\n{chart}\n```")),
            self.image.as_ref().map(|path| format!("![](<{}>)", path.replace('%', "%25"))),
        ];
        blocks.into_iter().flatten().map(|block| block + "\n\n").collect()
    }
}
