//! Text for the user, as an entry of the message catalogue in `app/locales`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub id: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub args: BTreeMap<String, Argument>,
    /// Raw words from a server or the browser, shown behind a disclosure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remedy: Option<Remedy>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Argument {
    Count(u64),
    Text(String),
}

/// The button that fixes a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Remedy {
    /// Open the model settings.
    ConnectModel,
    AcceptDataNotice,
    /// Send [`crate::Command::Resume`].
    Resume,
    /// Ask the browser for the folder again.
    GrantAccess,
    /// Open the changes panel.
    ReviewChanges,
    /// Open the settings that offer the browser extension.
    InstallExtension,
}

impl Message {
    pub fn new(id: &str) -> Self {
        Self { id: id.into(), args: BTreeMap::new(), detail: None, remedy: None }
    }

    pub fn with(mut self, name: &str, text: impl ToString) -> Self {
        self.args.insert(name.into(), Argument::Text(text.to_string()));
        self
    }

    /// Adds a number that selects a plural form.
    pub fn count(mut self, name: &str, count: usize) -> Self {
        self.args.insert(name.into(), Argument::Count(count as u64));
        self
    }

    pub fn detail(mut self, detail: impl ToString) -> Self {
        self.detail = Some(detail.to_string());
        self
    }

    pub fn remedy(mut self, remedy: Remedy) -> Self {
        self.remedy = Some(remedy);
        self
    }
}
