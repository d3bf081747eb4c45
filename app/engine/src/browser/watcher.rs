//! Tells the workspace of changes that other programs make to the folder.

use std::rc::Rc;

use deskhand_workspace::{Disk, Watched};
use js_sys::{Array, Function, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::FileSystemDirectoryHandle;

use super::js::{BrowserClock, call, field, object};

pub struct Watcher {
    pub disk: Rc<Watched>,
    observer: JsValue,
    _listener: Closure<dyn Fn(Array)>,
}

impl Watcher {
    /// `None` where the browser cannot watch this folder.
    pub async fn start(folder: &FileSystemDirectoryHandle, disk: Rc<dyn Disk>) -> Option<Self> {
        let disk = Rc::new(Watched::new(disk, Rc::new(BrowserClock)));
        let told = disk.clone();
        let listener = Closure::new(move |records: Array| records.iter().for_each(|record| report(&told, &record)));
        let class: Function = field(&js_sys::global(), "FileSystemObserver").dyn_into().ok()?;
        let observer = Reflect::construct(&class, &Array::of1(listener.as_ref())).ok()?;
        let watcher = Self { disk, observer, _listener: listener };
        let started = call(&watcher.observer, "observe", &[folder.into(), object(&[("recursive", true.into())])]);
        started.await.ok().map(|_| watcher)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        drop(call(&self.observer, "disconnect", &[]));
    }
}

fn report(disk: &Watched, record: &JsValue) {
    match field(record, "type").as_string().as_deref() {
        Some("errored") => disk.give_up(),
        Some("unknown") => disk.changed(""),
        _ => {
            let paths = ["relativePathComponents", "relativePathMovedFrom"].map(|name| field(record, name));
            for names in paths.iter().filter_map(JsCast::dyn_ref::<Array>) {
                disk.changed(&String::from(names.join("/")));
            }
        }
    }
}
