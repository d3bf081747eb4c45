//! Line icons on a 24-unit grid. They only decorate: a word always goes with them.

use yew::prelude::*;

use crate::logic::paths;

#[derive(Clone, Copy, PartialEq)]
pub struct Icon(&'static str);

impl Icon {
    pub const ALERT: Self = Self("M12 4 2.8 20h18.4zM12 10v4.5M12 17.3v.2");
    pub const ATTACH: Self = Self(
        "m19.5 11.5-7.4 7.4a4.6 4.6 0 0 1-6.5-6.5l7.8-7.8a3.1 3.1 0 0 1 4.4 4.4l-7.7 7.7a1.5 1.5 0 0 1-2.2-2.2l7-7",
    );
    pub const BACK: Self = Self("M19 12H5m6-6-6 6 6 6");
    pub const BOOK: Self =
        Self("M12 6.5C10 5 7 4.5 3.5 5v13c3.5-.5 6.5 0 8.5 1.5 2-1.5 5-2 8.5-1.5V5C17 4.5 14 5 12 6.5zm0 0v13");
    pub const BOOKMARK: Self = Self("M8 4h8a2 2 0 0 1 2 2v14l-6-4-6 4V6a2 2 0 0 1 2-2z");
    pub const BROWSER: Self = Self("M5 5h14a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2zM3 9.5h18");
    pub const CHANGES: Self =
        Self("M6 3h12a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM9 10h6m-3-3v6m-3 4h6");
    pub const CHAT: Self = Self("M6 4h12a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2H9l-5 4V6a2 2 0 0 1 2-2z");
    pub const CHECK: Self = Self("m5 12.5 4.5 4.5L19 7.5");
    pub const CHEVRON: Self = Self("m9.5 6 6 6-6 6");
    pub const CIRCLE: Self = Self("M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16z");
    pub const CLOSE: Self = Self("M6 6l12 12M18 6 6 18");
    pub const COMPUTER: Self = Self("M6 5h12a1 1 0 0 1 1 1v10H5V6a1 1 0 0 1 1-1zM2.5 19.5h19");
    pub const COPY: Self = Self(
        "M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2zM5 14.7A2 2 0 0 1 4 13V6a2 2 0 0 1 2-2h7a2 2 0 0 1 1.7 1",
    );
    pub const DOCUMENT: Self = Self("M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zm0 0v5h5M9 13h6m-6 4h4");
    pub const DONE: Self = Self("M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zm-3.8 9.3 2.6 2.6 5-5.3");
    pub const DOWN: Self = Self("M12 5v14m-6-6 6 6 6-6");
    pub const DOWNLOAD: Self = Self("M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14");
    pub const EDIT: Self = Self("m4 20 1-4.5L16 4.5a2.1 2.1 0 0 1 3 0l.5.5a2.1 2.1 0 0 1 0 3L8.5 19zM14 6.5l3.5 3.5");
    pub const EXTERNAL: Self = Self("M8 16 17 7M9 7h8v8");
    pub const EYE: Self = Self(
        "M2.5 12C4.5 7.8 8 5.5 12 5.5s7.5 2.3 9.5 6.5c-2 4.2-5.5 6.5-9.5 6.5S4.5 16.2 2.5 12zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
    );
    pub const FILE: Self = Self("M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zm0 0v5h5");
    pub const FIT: Self = Self("M3 5v14M21 5v14M7 12h10M10 9l-3 3 3 3m4-6 3 3-3 3");
    pub const FOLDER: Self = Self("M3 7a2 2 0 0 1 2-2h4.2l2.3 2.5H19a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z");
    pub const IMAGE: Self =
        Self("M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM4 17l5-5 8 8M15 9v.1");
    pub const INFO: Self = Self("M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zm0 8v5.5m0-8.7v.1");
    pub const KEY: Self = Self("M8 11.5a4.25 4.25 0 1 0 0 8.5 4.25 4.25 0 0 0 0-8.5zm3 1.3L20 4m-3.5 3.5 3 3");
    pub const LOCK: Self =
        Self("M7 11h10a2 2 0 0 1 2 2v5a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2v-5a2 2 0 0 1 2-2zm1 0V8a4 4 0 0 1 8 0v3");
    pub const MENU: Self = Self("M4 7h16M4 12h16M4 17h16");
    pub const MINUS: Self = Self("M5 12h14");
    pub const MORE: Self = Self("M5.5 11.3a.7.7 0 1 0 .01 0m6.5 0a.7.7 0 1 0 .01 0m6.5 0a.7.7 0 1 0 .01 0");
    pub const PLUS: Self = Self("M12 5v14M5 12h14");
    pub const REDO: Self = Self("m15 4.5 5 5-5 5m5-5H9.5a5 5 0 0 0 0 10H13");
    pub const SEARCH: Self = Self("M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zm4.8 11.3L20 20");
    pub const SETTINGS: Self = Self(
        "M4 7.5h8m5 0h3M4 16.5h3m5 0h8M14.5 5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zm-5 9a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
    );
    pub const SHIELD: Self = Self("m12 3 7.5 2.8V12c0 4.3-3 7.4-7.5 9-4.5-1.6-7.5-4.7-7.5-9V5.8zm-3 9 2.2 2.2L15 10");
    pub const SPARK: Self = Self("M12 3c.8 5.5 3.5 8.2 9 9-5.5.8-8.2 3.5-9 9-.8-5.5-3.5-8.2-9-9 5.5-.8 8.2-3.5 9-9z");
    pub const SPINNER: Self = Self("M12 4a8 8 0 1 1-8 8");
    pub const STOP: Self = Self("M8 7h8a1 1 0 0 1 1 1v8a1 1 0 0 1-1 1H8a1 1 0 0 1-1-1V8a1 1 0 0 1 1-1z");
    pub const SWITCH: Self = Self("m8 9.5 4-4 4 4m-8 5 4 4 4-4");
    pub const TABLE: Self =
        Self("M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM4 9.5h16M4 14.7h16M10 9.5V20");
    pub const TERMINAL: Self = Self("m5 7 5 5-5 5m8 0h6");
    pub const THEME: Self = Self("M20 14.5A8.5 8.5 0 1 1 9.5 4 7.5 7.5 0 0 0 20 14.5z");
    pub const TRASH: Self = Self("M4.5 7h15M9.5 7V4.5h5V7M6.5 7l.8 13h9.4l.8-13");
    pub const UNDO: Self = Self("m9 4.5-5 5 5 5m-5-5h10.5a5 5 0 0 1 0 10H11");
    pub const UP: Self = Self("M12 19V5m-6 6 6-6 6 6");
    pub const UPLOAD: Self = Self("M12 15V4M7.5 8.5 12 4l4.5 4.5M5 19.5h14");

    pub fn of_file(path: &str) -> Self {
        match paths::extension(path).as_str() {
            "csv" | "tsv" | "xlsx" | "xlsm" | "xls" | "ods" => Self::TABLE,
            "docx" | "doc" | "odt" | "md" | "txt" | "pdf" | "pptx" => Self::DOCUMENT,
            "png" | "jpg" | "jpeg" | "gif" | "webp" | "svg" => Self::IMAGE,
            _ => Self::FILE,
        }
    }

    pub fn of_project(has_folder: bool) -> Self {
        if has_folder { Self::FOLDER } else { Self::BROWSER }
    }

    pub fn html(self) -> Html {
        let class =
            classes!("icon", (self == Self::SPINNER).then_some("spin"), (self == Self::CHEVRON).then_some("chevron"));
        html! { <svg {class} viewBox="0 0 24 24" aria-hidden="true"><path d={self.0} /></svg> }
    }
}

pub fn logo() -> Html {
    html! { <img class="logo" src="/icon.svg" alt="" /> }
}
