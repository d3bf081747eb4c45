//! The notes and threaded comments on the cells of an XLSX sheet.

use std::collections::{HashMap, HashSet};
use std::fmt;

use super::strings::decode_text;
use crate::error::Result;
use crate::package::Package;
use crate::xml::{self, Element};

pub struct Comment {
    pub cell: String,
    pub author: String,
    pub text: String,
}

/// On one line.
impl fmt::Display for Comment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Excel starts a note with its author's name.
        let text = self.text.strip_prefix(&format!("{}:", self.author)).unwrap_or(&self.text);
        let author = if self.author.is_empty() { String::new() } else { format!(" by {}", self.author) };
        write!(formatter, "Comment on {}{author}: {}", self.cell, text.split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

/// `sheet` is the name of its part.
pub fn comments(package: &mut Package, sheet: &str) -> Result<Vec<Comment>> {
    let (links, mut found) = (package.relationships(sheet)?, Vec::new());
    if let Some(link) = links.iter().find(|link| link.kind == "threadedComment") {
        let (people, text) = (people(package)?, package.text(&link.target)?);
        found.extend(xml::parse(&text)?.root_element().all("threadedComment").map(|comment| Comment {
            cell: comment.get("ref").unwrap_or_default().into(),
            author: comment.get("personId").and_then(|id| people.get(id)).cloned().unwrap_or_default(),
            text: comment.at(&["text"]).and_then(|text| text.text()).unwrap_or_default().into(),
        }));
    }
    if let Some(link) = links.iter().find(|link| link.kind == "comments") {
        // A thread has a note too, which stands in for it in older versions.
        let threaded: HashSet<String> = found.iter().map(|comment| comment.cell.clone()).collect();
        let text = package.text(&link.target)?;
        let document = xml::parse(&text)?;
        let authors: Vec<_> = document.root().all_within("author").map(|name| name.text().unwrap_or("")).collect();
        let notes = document.root().all_within("comment").map(|note| {
            let pieces = note.all_within("t").filter(|piece| piece.parent().is_some_and(|run| run.name() != "rPh"));
            let author = note.get("authorId").and_then(|id| authors.get(id.parse::<usize>().ok()?));
            Comment {
                cell: note.get("ref").unwrap_or_default().into(),
                author: author.copied().unwrap_or_default().chars().take(100).collect(),
                text: decode_text(&pieces.filter_map(|piece| piece.text()).collect::<String>()).into(),
            }
        });
        found.extend(notes.filter(|note| !threaded.contains(&note.cell)));
    }
    Ok(found)
}

/// Names by id.
fn people(package: &mut Package) -> Result<HashMap<String, String>> {
    let main = package.main_part()?.unwrap_or_default();
    let Some(link) = package.relationships(&main)?.into_iter().find(|link| link.kind == "person") else {
        return Ok(HashMap::new());
    };
    let text = package.text(&link.target)?;
    let document = xml::parse(&text)?;
    let people = document.root_element().all("person");
    Ok(people
        .filter_map(|one| Some((one.get("id")?.into(), one.get("displayName")?.chars().take(100).collect())))
        .collect())
}
