//! Reading and changing the stored settings, and the permissions that go with them.

use std::rc::Rc;

use deskhand_bridge::stored::{LENT_KEYS, SETTINGS, SETTINGS_VERSION, Settings};
use deskhand_protocol::Message;
use futures::lock::Mutex;
use serde_json::Value;
use wasm_bindgen::JsValue;

use crate::chrome::{self, Storage};

thread_local! {
    /// Without it, the second of two quick changes would undo the first.
    static TURN: Rc<Mutex<()>> = Rc::default();
}

#[derive(Clone, PartialEq)]
pub struct Saved {
    pub settings: Settings,
    pub permissions: Vec<String>,
}

pub async fn read() -> Result<Saved, Message> {
    Ok(Saved { settings: settings().await?, permissions: chrome::granted_permissions().await.map_err(failed)? })
}

/// Edits what is stored now, since the service worker writes there too.
pub async fn change(edit: impl FnOnce(&mut Settings)) -> Result<(), Message> {
    let turn = TURN.with(Rc::clone);
    let _turn = turn.lock().await;
    let mut settings = settings().await?;
    edit(&mut settings);
    Storage::Local.write(SETTINGS, &serde_json::to_string(&settings).unwrap_or_default()).await.map_err(failed)
}

pub async fn unpair() -> Result<(), Message> {
    // In this order, no key can be lent between the two.
    change(|settings| settings.paired = None).await?;
    Storage::Session.forget(LENT_KEYS).await.map_err(failed)
}

pub async fn switch_data(kind: &str, permission: Option<&str>, is_on: bool) -> Result<(), Message> {
    if let Some(permission) = permission.filter(|_| is_on)
        && !chrome::request_permission(permission).await.map_err(failed)?
    {
        return Err(Message::new("options-permission-refused"));
    }
    change(|settings| {
        settings.browser_data.retain(|other| other != kind);
        settings.browser_data.extend(is_on.then(|| kind.to_owned()));
    })
    .await?;
    match permission.filter(|_| !is_on) {
        Some(permission) => chrome::remove_permission(permission).await.map_err(failed),
        None => Ok(()),
    }
}

async fn settings() -> Result<Settings, Message> {
    parse(Storage::Local.read(SETTINGS).await.map_err(failed)?.as_deref())
}

fn parse(stored: Option<&str>) -> Result<Settings, Message> {
    let unreadable = |_| Message::new("options-unreadable");
    let stored: Value = serde_json::from_str(stored.unwrap_or("{}")).map_err(unreadable)?;
    if stored["version"].as_u64() > Some(SETTINGS_VERSION.into()) {
        return Err(Message::new("options-newer"));
    }
    serde_json::from_value(stored).map_err(unreadable)
}

fn failed(error: JsValue) -> Message {
    Message::new("options-failed").with("cause", chrome::cause(&error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_settings_that_this_version_understands_are_read() {
        assert_eq!(parse(None), Ok(Settings::default()));
        assert_eq!(parse(Some(r#"{"version":1,"denied":["a.example"]}"#)).unwrap().denied, ["a.example"]);
        assert_eq!(parse(Some(r#"{"version":2,"denied":{}}"#)).unwrap_err().id, "options-newer");
        assert_eq!(parse(Some(r#"{"version":1,"denied":{}}"#)).unwrap_err().id, "options-unreadable");
        assert_eq!(parse(Some("{")).unwrap_err().id, "options-unreadable");
    }
}
