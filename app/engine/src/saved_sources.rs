//! The citation library. It belongs to no project, so it has a database of its own, with one row for each address.

use deskhand_protocol::{Message, Source, Update};
use serde::de::IgnoredAny;

use crate::browser::database::{CITATION_LIBRARY, Database, SOURCES};
use crate::library::{VERSION, Versioned, encode};
use crate::port;

pub struct SavedSources {
    database: Database,
    pub sources: Vec<Source>,
}

impl SavedSources {
    /// Reads the library afresh, since any tab may change it. Nothing can be done to one that a newer version wrote.
    pub async fn open() -> Result<Self, Message> {
        let database = Database::open(CITATION_LIBRARY).await?;
        let sources = decode(&database.strings(SOURCES, "").await?)?;
        Ok(Self { database, sources })
    }

    pub async fn save(self, sources: &[Source]) -> Result<(), Message> {
        let keys: Vec<_> = sources.iter().map(|source| key(&source.address)).collect();
        let rows: Vec<_> = keys.iter().zip(sources).map(|(key, source)| (SOURCES, &**key, encode(source))).collect();
        self.database.put(&rows).await.map(|()| port::send(&Update::SavedSources))
    }

    /// With no address, removes all.
    pub async fn remove(self, address: Option<&str>) -> Result<(), Message> {
        self.database.delete(&address.map(key).unwrap_or_default()).await.map(|()| port::send(&Update::SavedSources))
    }
}

/// Rows are deleted by prefix, and one address may begin another.
fn key(address: &str) -> String {
    format!("{address}\n")
}

/// In the order of their titles. A damaged row hides no other.
fn decode(rows: &[String]) -> Result<Vec<Source>, Message> {
    let is_newer =
        |row: &String| serde_json::from_str(row).is_ok_and(|row: Versioned<IgnoredAny>| row.version > VERSION);
    if rows.iter().any(is_newer) {
        return Err(Message::new("storage-newer"));
    }
    let source = |row: &String| Some(serde_json::from_str::<Versioned<Source>>(row).ok()?.value);
    let mut sources: Vec<_> = rows.iter().filter_map(source).collect();
    sources.sort_by_cached_key(|source| source.title.to_lowercase());
    Ok(sources)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(version: u32, title: &str) -> String {
        format!(r#"{{"version":{version},"value":{{"title":"{title}"}}}}"#)
    }

    #[test]
    fn a_damaged_row_hides_no_other() {
        let sources = decode(&[row(1, "Tea"), "{".into(), row(1, "coffee")]).unwrap();
        assert_eq!(sources.iter().map(|source| &source.title).collect::<Vec<_>>(), ["coffee", "Tea"]);
    }

    #[test]
    fn a_library_from_a_newer_version_is_refused() {
        assert_eq!(decode(&[row(1, "Tea"), r#"{"version":2,"value":7}"#.into()]).unwrap_err().id, "storage-newer");
    }
}
