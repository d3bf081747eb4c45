//! IndexedDB, as tables of values under string keys that sort by project and conversation.

use deskhand_protocol::Message;
use indexed_db_futures::KeyRange;
use indexed_db_futures::database::Database as Idb;
use indexed_db_futures::error::Error;
use indexed_db_futures::prelude::*;
use indexed_db_futures::transaction::TransactionMode;
use wasm_bindgen::JsValue;

const VERSION: u8 = 1;

pub const PROJECTS: &str = "projects";
pub const FOLDERS: &str = "folders";
pub const CONVERSATIONS: &str = "conversations";
pub const EVENTS: &str = "events";
pub const SEARCH: &str = "search";
pub const SOURCES: &str = "sources";

pub struct Schema {
    name: &'static str,
    tables: &'static [&'static str],
}

pub const WORK: Schema = Schema { name: "deskhand", tables: &[PROJECTS, FOLDERS, CONVERSATIONS, EVENTS, SEARCH] };
pub const CITATION_LIBRARY: Schema = Schema { name: "deskhand-sources", tables: &[SOURCES] };

/// A connection, and its tables.
pub struct Database(Idb, &'static [&'static str]);

impl Drop for Database {
    /// An open connection would hold up a newer version's upgrade.
    fn drop(&mut self) {
        self.0.clone().close();
    }
}

impl Database {
    pub async fn open(Schema { name, tables }: Schema) -> Result<Self, Message> {
        let create = move |_, database: Idb| {
            tables.iter().try_for_each(|table| database.create_object_store(table).build().map(drop))
        };
        let opened = Idb::open(name).with_version(VERSION).with_on_upgrade_needed(create).await;
        Ok(Self(opened.map_err(problem)?, tables))
    }

    pub async fn get(&self, table: &str, key: &str) -> Result<Option<JsValue>, Message> {
        let get =
            async { self.0.transaction(table).build()?.object_store(table)?.get(key.to_string()).primitive()?.await };
        get.await.map_err(problem::<Error>)
    }

    /// The strings whose keys start with `prefix`, in key order.
    pub async fn strings(&self, table: &str, prefix: &str) -> Result<Vec<String>, Message> {
        let get = async {
            self.0
                .transaction(table)
                .build()?
                .object_store(table)?
                .get_all::<String>()
                .with_query::<String, _>(range(prefix))
                .primitive()?
                .await
        };
        Ok(get.await.map_err(problem::<Error>)?.map(Result::unwrap_or_default).collect())
    }

    /// The keys that start with `prefix`, in order.
    pub async fn keys(&self, table: &str, prefix: &str) -> Result<Vec<String>, Message> {
        let get = async {
            self.0
                .transaction(table)
                .build()?
                .object_store(table)?
                .get_all_keys::<String>()
                .with_query::<String, _>(range(prefix))
                .primitive()?
                .await
        };
        Ok(get.await.map_err(problem::<Error>)?.map(Result::unwrap_or_default).collect())
    }

    /// Writes all the rows or none.
    pub async fn put(&self, rows: &[(&str, &str, JsValue)]) -> Result<(), Message> {
        let put = async {
            let transaction = self.0.transaction(self.1).with_mode(TransactionMode::Readwrite).build()?;
            for (table, key, value) in rows {
                transaction
                    .object_store(table)?
                    .put(value.clone())
                    .with_key(key.to_string())
                    .without_key_type()
                    .primitive()?
                    .await?;
            }
            transaction.commit().await
        };
        put.await.map_err(problem)
    }

    /// Deletes from every table the rows whose keys start with `prefix`.
    pub async fn delete(&self, prefix: &str) -> Result<(), Message> {
        let delete = async {
            let transaction = self.0.transaction(self.1).with_mode(TransactionMode::Readwrite).build()?;
            for table in self.1 {
                transaction.object_store(table)?.delete::<String, _>(range(prefix)).primitive()?.await?;
            }
            transaction.commit().await
        };
        delete.await.map_err(problem)
    }
}

fn range(prefix: &str) -> KeyRange<String> {
    KeyRange::Bound(prefix.into(), false, format!("{prefix}\u{FFFF}"), false)
}

fn problem<E: std::fmt::Debug + std::fmt::Display>(error: E) -> Message {
    let kind = format!("{error:?}");
    if kind.contains("Quota") {
        Message::new("storage-full")
    } else if kind.contains("Version") {
        Message::new("storage-newer")
    } else {
        Message::new("storage-unreadable")
    }
    .detail(error)
}
