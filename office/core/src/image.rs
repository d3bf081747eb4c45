//! Storing a picture in a document or a deck.

use imagesize::ImageType;

use crate::editor::Editor;
use crate::error::{Error, Result};

/// Adds a picture under `folder`. Returns its part's name, and its width and height in pixels.
pub fn add(editor: &mut Editor, folder: &str, bytes: Vec<u8>) -> Result<(String, [f64; 2])> {
    let unusable = || Error::new("it is not a PNG, JPEG, GIF or BMP image", "Use one of those, or take the image out");
    let kind = match imagesize::image_type(&bytes) {
        Ok(ImageType::Png) => "png",
        Ok(ImageType::Jpeg) => "jpeg",
        Ok(ImageType::Gif) => "gif",
        Ok(ImageType::Bmp) => "bmp",
        _ => return Err(unusable()),
    };
    let size =
        imagesize::blob_size(&bytes).ok().filter(|size| size.width > 0 && size.height > 0).ok_or_else(unusable)?;
    let part = editor.add(&format!("{folder}/media/image#.{kind}"), &format!("image/{kind}"), bytes)?;
    Ok((part, [size.width as f64, size.height as f64]))
}
