//! Pictures, scaled to fit the page.

use imagesize::ImageType;

use super::{DRAWING, Writer};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::xml::escape;

/// Each is both a file extension and the end of a media type.
pub const KINDS: [&str; 4] = ["png", "jpeg", "gif", "bmp"];

/// Drawings are measured in English Metric Units. A pixel is taken as 1/96 inch.
const UNITS_PER_PIXEL: f64 = 9525.0;
const UNITS_PER_TWIP: f64 = 635.0;
/// Leaves room on the page for a heading and a caption.
const MOST_OF_PAGE_HEIGHT: f64 = 0.75;

pub struct Image {
    /// Its name in the package, under `word/`.
    pub part: String,
    width: f64,
    height: f64,
}

impl Image {
    pub fn measure(number: usize, bytes: &[u8]) -> Result<Self> {
        let unusable =
            || Error::new("it is not a PNG, JPEG, GIF or BMP image", "Use one of those, or take the image out");
        let kind = match imagesize::image_type(bytes) {
            Ok(ImageType::Png) => "png",
            Ok(ImageType::Jpeg) => "jpeg",
            Ok(ImageType::Gif) => "gif",
            Ok(ImageType::Bmp) => "bmp",
            _ => return Err(unusable()),
        };
        let size =
            imagesize::blob_size(bytes).ok().filter(|size| size.width > 0 && size.height > 0).ok_or_else(unusable)?;
        let [width, height] = [size.width, size.height].map(|pixels| pixels as f64 * UNITS_PER_PIXEL);
        Ok(Self { part: format!("media/image{number}.{kind}"), width, height })
    }
}

impl Writer<'_> {
    pub(super) fn drawing(&mut self, path: &str, description: &str, room: usize) {
        let Some(image) = self.images.get(path) else { return };
        let tallest = self.text_height as f64 * MOST_OF_PAGE_HEIGHT * UNITS_PER_TWIP;
        let scale = (room as f64 * UNITS_PER_TWIP / image.width).min(tallest / image.height).min(1.0);
        let size = format!(r#"cx="{:.0}" cy="{:.0}""#, image.width * scale, image.height * scale);
        let embed = self.relate("image", &image.part.clone());
        self.drawings += 1;
        let identity = format!(r#"id="{0}" name="Picture {0}" descr="{1}""#, self.drawings, escape(description));
        self.xml += &format!(
            r#"<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0"><wp:extent {size}/>
            <wp:docPr {identity}/><a:graphic xmlns:a="{DRAWING}/main"><a:graphicData uri="{DRAWING}/picture">
            <pic:pic xmlns:pic="{DRAWING}/picture"><pic:nvPicPr><pic:cNvPr {identity}/><pic:cNvPicPr/></pic:nvPicPr>
            <pic:blipFill><a:blip r:embed="{embed}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill><pic:spPr>
            <a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>
            </pic:spPr></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"#
        );
    }
}
