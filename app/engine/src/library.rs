//! Projects and conversations in the database. Every record is versioned JSON.
//!
//! Keys are `PROJECT/`, `PROJECT/CONVERSATION/` and `PROJECT/CONVERSATION/INDEX`, so one prefix covers what belongs together.

use deskhand_kernel::{Event, Stored};
use deskhand_protocol::{ConversationSummary, Message, Project};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::FileSystemDirectoryHandle;

use crate::browser::database::{CONVERSATIONS, Database, EVENTS, FOLDERS, PROJECTS, SEARCH, WORK};

pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Versioned<T> {
    pub version: u32,
    pub value: T,
}

pub struct Library(Database);

impl Library {
    pub async fn open() -> Result<Self, Message> {
        Database::open(WORK).await.map(Self)
    }

    pub async fn projects(&self) -> Result<Vec<Project>, Message> {
        let mut projects: Vec<Project> = self.records(PROJECTS, "").await?;
        projects.sort_by_key(|project| std::cmp::Reverse(project.opened_ms));
        Ok(projects)
    }

    pub async fn folder(&self, project: &str) -> Result<Option<FileSystemDirectoryHandle>, Message> {
        Ok(self.0.get(FOLDERS, &format!("{project}/")).await?.map(JsCast::unchecked_into))
    }

    pub async fn save_project(
        &self,
        project: &Project,
        folder: Option<&FileSystemDirectoryHandle>,
    ) -> Result<(), Message> {
        let key = format!("{}/", project.id);
        let mut rows = vec![(PROJECTS, key.as_str(), encode(project))];
        rows.extend(folder.map(|folder| (FOLDERS, key.as_str(), folder.into())));
        self.0.put(&rows).await
    }

    pub async fn remove_project(&self, project: &str) -> Result<(), Message> {
        self.0.delete(&format!("{project}/")).await
    }

    pub async fn conversations(&self, project: &str) -> Result<Vec<ConversationSummary>, Message> {
        self.records(CONVERSATIONS, &format!("{project}/")).await
    }

    pub async fn save_conversation(&self, summary: &ConversationSummary) -> Result<(), Message> {
        self.0.put(&[(CONVERSATIONS, &format!("{}/{}/", summary.project, summary.id), encode(summary))]).await
    }

    pub async fn remove_conversation(&self, project: &str, id: &str) -> Result<(), Message> {
        self.0.delete(&format!("{project}/{id}/")).await
    }

    pub async fn events(&self, project: &str, id: &str) -> Result<Vec<Event>, Message> {
        let prefix = format!("{project}/{id}/");
        let mut events = Vec::new();
        for (key, json) in self.0.keys(EVENTS, &prefix).await?.iter().zip(self.0.strings(EVENTS, &prefix).await?) {
            // An event that could not be saved leaves a gap. It is filled, or the next event would overwrite the last.
            let index: usize = key.trim_start_matches(&prefix).parse().unwrap_or(0);
            events.resize(index.max(events.len()), Event::lost());
            events.push(Stored::decode(&json)?);
        }
        Ok(events)
    }

    pub async fn save_event(
        &self,
        summary: &ConversationSummary,
        index: usize,
        event: &Event,
        ms: u64,
    ) -> Result<(), Message> {
        let prefix = format!("{}/{}/", summary.project, summary.id);
        let key = format!("{prefix}{index:08}");
        let mut rows =
            vec![(CONVERSATIONS, prefix.as_str(), encode(summary)), (EVENTS, &key, Stored::encode(event, ms).into())];
        // What people said is kept apart too, so that a search need not load every tool result.
        let said = match event {
            Event::Asked { prompt, .. } => prompt.text.as_str(),
            Event::Replied(reply) => &reply.text,
            _ => "",
        };
        rows.extend((!said.is_empty()).then(|| (SEARCH, key.as_str(), encode(&(&summary.id, said)))));
        self.0.put(&rows).await
    }

    /// Each message of a project, with the id of its conversation.
    pub async fn messages(&self, project: &str) -> Result<Vec<(String, String)>, Message> {
        self.records(SEARCH, &format!("{project}/")).await
    }

    /// A record that is damaged, or from a newer version, is left alone and hides no other.
    async fn records<T: DeserializeOwned>(&self, table: &str, prefix: &str) -> Result<Vec<T>, Message> {
        let records = self
            .0
            .strings(table, prefix)
            .await?
            .into_iter()
            .filter_map(|json| serde_json::from_str::<Versioned<T>>(&json).ok());
        Ok(records.filter(|record| record.version <= VERSION).map(|record| record.value).collect())
    }
}

pub fn encode(value: &impl Serialize) -> JsValue {
    serde_json::to_string(&Versioned { version: VERSION, value }).unwrap_or_default().into()
}
