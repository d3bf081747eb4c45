//! The page's words.

use deskhand_catalogue::Catalogue;
use deskhand_protocol::Message;

const ENGLISH: [&str; 4] = [
    include_str!("../../../locales/en/ui.ftl"),
    include_str!("../../../locales/en/engine.ftl"),
    include_str!("../../../locales/en/citations.ftl"),
    include_str!("../../../locales/en/models.ftl"),
];

thread_local! {
    static CATALOGUE: Catalogue = Catalogue::new("en", &ENGLISH);
}

/// The text of an entry without arguments. Always pass a literal: a test looks for them.
pub fn t(id: &str) -> String {
    Message::new(id).text()
}

pub trait Text {
    fn text(&self) -> String;
}

impl Text for Message {
    fn text(&self) -> String {
        CATALOGUE.with(|catalogue| catalogue.text(self))
    }
}
