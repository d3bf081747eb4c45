//! The parts of `chrome.storage` and `chrome.permissions` that the pages use. Stored values are JSON text.

use js_sys::{Array, Object, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    type StorageArea;
    #[wasm_bindgen(thread_local_v2, js_namespace = ["chrome", "storage"], js_name = local)]
    static LOCAL: StorageArea;
    #[wasm_bindgen(thread_local_v2, js_namespace = ["chrome", "storage"], js_name = session)]
    static SESSION: StorageArea;
    #[wasm_bindgen(method)]
    fn get(this: &StorageArea, key: &str) -> Promise;
    #[wasm_bindgen(method)]
    fn set(this: &StorageArea, items: &Object) -> Promise;
    #[wasm_bindgen(method)]
    fn remove(this: &StorageArea, key: &str) -> Promise;

    #[wasm_bindgen(js_namespace = ["chrome", "storage", "onChanged"], js_name = addListener)]
    fn on_storage_changed(listener: &JsValue);
    #[wasm_bindgen(js_namespace = ["chrome", "permissions", "onAdded"], js_name = addListener)]
    fn on_permission_added(listener: &JsValue);
    #[wasm_bindgen(js_namespace = ["chrome", "permissions", "onRemoved"], js_name = addListener)]
    fn on_permission_removed(listener: &JsValue);
    #[wasm_bindgen(js_namespace = ["chrome", "permissions"], js_name = getAll)]
    fn all_permissions() -> Promise;
    #[wasm_bindgen(catch, js_namespace = ["chrome", "permissions"], js_name = request)]
    fn request_permissions(wanted: &Object) -> Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_namespace = ["chrome", "permissions"], js_name = remove)]
    fn remove_permissions(unwanted: &Object) -> Result<Promise, JsValue>;
}

#[derive(Clone, Copy)]
pub enum Storage {
    Local,
    Session,
}

impl Storage {
    pub async fn read(self, key: &str) -> Result<Option<String>, JsValue> {
        Ok(Reflect::get(&self.call(|area| area.get(key)).await?, &key.into())?.as_string())
    }

    pub async fn write(self, key: &str, text: &str) -> Result<(), JsValue> {
        self.call(|area| area.set(&object(key, &text.into()))).await.map(drop)
    }

    pub async fn forget(self, key: &str) -> Result<(), JsValue> {
        self.call(|area| area.remove(key)).await.map(drop)
    }

    fn call(self, method: impl FnOnce(&StorageArea) -> Promise) -> JsFuture {
        JsFuture::from(match self {
            Self::Local => LOCAL.with(method),
            Self::Session => SESSION.with(method),
        })
    }
}

/// Calls `changed` now, and whenever storage or a permission changes for as long as the page lasts.
pub fn follow(changed: impl Fn() + 'static) {
    changed();
    let listener = Closure::<dyn Fn()>::new(changed).into_js_value();
    on_storage_changed(&listener);
    on_permission_added(&listener);
    on_permission_removed(&listener);
}

pub async fn granted_permissions() -> Result<Vec<String>, JsValue> {
    let names = Reflect::get(&JsFuture::from(all_permissions()).await?, &"permissions".into())?;
    Ok(names.dyn_into::<Array>()?.iter().filter_map(|name| name.as_string()).collect())
}

/// Whether the user granted it. The browser asks only just after a click or a key.
pub async fn request_permission(name: &str) -> Result<bool, JsValue> {
    Ok(JsFuture::from(request_permissions(&permission(name))?).await?.is_truthy())
}

pub async fn remove_permission(name: &str) -> Result<(), JsValue> {
    JsFuture::from(remove_permissions(&permission(name))?).await.map(drop)
}

/// The words of a thrown error.
pub fn cause(error: &JsValue) -> String {
    Reflect::get(error, &"message".into()).ok().and_then(|message| message.as_string()).unwrap_or_default()
}

fn permission(name: &str) -> Object {
    object("permissions", &Array::of1(&name.into()))
}

fn object(key: &str, value: &JsValue) -> Object {
    let object = Object::new();
    let _ = Reflect::set(&object, &key.into(), value);
    object
}
