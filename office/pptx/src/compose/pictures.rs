//! Pictures, each stored once however often it is shown.

use std::collections::HashMap;

use deskhand_office_core::editor::Editor;
use deskhand_office_core::error::Result;
use deskhand_office_core::image;

use crate::geometry::Rect;
use crate::theme;

/// Larger than this, a small picture looks blurred.
const MOST_POINTS_PER_PIXEL: f64 = 1.5;

pub struct Picture {
    pub part: String,
    width: f64,
    height: f64,
}

/// Stores each file in the deck, and keeps its path as the key.
pub fn store(editor: &mut Editor, folder: &str, files: Vec<(String, Vec<u8>)>) -> Result<HashMap<String, Picture>> {
    let stored = |(path, bytes): (String, Vec<u8>)| {
        let (part, [width, height]) = image::add(editor, folder, bytes).map_err(|error| error.about(&path))?;
        Ok((path, Picture { part, width, height }))
    };
    files.into_iter().map(stored).collect()
}

impl Picture {
    /// The `blipFill` and `spPr` that show all of it in `room`, or that crop it to fill `room`.
    pub fn xml(&self, link: &str, room: Rect, fills: bool) -> String {
        let (across, down) = (room.width / self.width, room.height / self.height);
        let scale = if fills { across.max(down) } else { across.min(down).min(MOST_POINTS_PER_PIXEL) };
        let (width, height) = (room.width.min(self.width * scale), room.height.min(self.height * scale));
        let rect = Rect::new(room.x + (room.width - width) / 2.0, room.y, width, height);
        let [side, top] =
            [width / self.width, height / self.height].map(|shown| ((1.0 - shown / scale) * 50_000.0) as i64);
        format!(
            "<p:blipFill><a:blip r:embed=\"{link}\"/><a:srcRect l=\"{side}\" t=\"{top}\" r=\"{side}\" b=\"{top}\"/>\
             <a:stretch><a:fillRect/></a:stretch></p:blipFill><p:spPr>{}</p:spPr>",
            theme::outline(rect)
        )
    }
}
