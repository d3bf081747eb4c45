//! What a page's JSON-LD says of the work that it holds.

use std::collections::HashMap;

use serde_json::Value;

use super::{About, date};
use crate::tidy;

/// The ends of the names of types, the likeliest to be the work first. Comments, events and products are not among them.
const WORKS: [&[&str]; 2] =
    [&["Article", "Posting", "Report", "Dataset", "Thesis", "Recipe", "HowTo", "Question"], &["Page", "CreativeWork"]];

pub fn read(scripts: &[String]) -> About {
    // Many sites leave line breaks in their strings.
    let parse = |script: &String| serde_json::from_str::<Value>(&script.replace(['\n', '\r', '\t'], " ")).ok();
    let documents: Vec<_> = scripts.iter().filter_map(parse).collect();
    let things = documents.iter().flat_map(each).flat_map(|it| [it].into_iter().chain(each(&it["@graph"])));
    let things: Vec<_> = things.flat_map(|it| [it, &it["mainEntity"]]).collect();
    let by_id: HashMap<_, _> =
        things.iter().filter_map(|it| Some((it["@id"].as_str()?, it["name"].as_str()?))).collect();
    let name = |who: &Value| {
        who.as_str().or(who["name"].as_str()).or_else(|| by_id.get(who["@id"].as_str()?).copied()).map(plain)
    };
    let work = WORKS.iter().find_map(|ends| {
        let is_work = |kind: &Value| kind.as_str().is_some_and(|kind| ends.iter().any(|end| kind.ends_with(end)));
        let mut works = things.iter().filter(|it| each(&it["@type"]).iter().any(is_work));
        // A page that describes different works is a list of them.
        works.next().filter(|first| works.all(|other| title(other) == title(first)))
    });
    let Some(work) = work else { return About::default() };
    About {
        title: title(work).map(plain).unwrap_or_default(),
        authors: each(&work["author"]).iter().filter_map(name).collect(),
        publisher: each(&work["publisher"]).iter().find_map(name),
        date: work["datePublished"].as_str().and_then(date::stated),
    }
}

fn title(work: &Value) -> Option<&str> {
    work["headline"].as_str().or(work["name"].as_str())
}

/// Any property may hold one value or several.
fn each(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// Templates escape these strings as if they were HTML.
fn plain(text: &str) -> String {
    let escapes =
        [("&quot;", "\""), ("&#39;", "'"), ("&#039;", "'"), ("&#8217;", "’"), ("&nbsp;", " "), ("&amp;", "&")];
    tidy(&escapes.iter().fold(text.to_string(), |text, (escape, letter)| text.replace(escape, letter)))
}
