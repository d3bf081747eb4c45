//! Puts an image file into a PDF.

use std::io::Cursor;

use deskhand_office_core::error::{Error, Result};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use lopdf::{Document, ObjectId, Stream, dictionary};

use super::compressed;

const MOST_PIXELS: u64 = 50_000_000;
const POINTS_PER_PIXEL: f32 = 0.75;

pub struct Picture {
    pub path: String,
    pixels: (u32, u32),
    colors: Stream,
    opacity: Option<Stream>,
}

impl Picture {
    pub fn decode(path: &str, bytes: &[u8]) -> Result<Self> {
        let unreadable = |cause: &dyn std::fmt::Display| {
            Error::new(format!("it cannot be read as an image ({cause})"), "Use a PNG, JPEG, GIF or BMP file")
                .about(path)
        };
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| unreadable(&error))?;
        let is_jpeg = reader.format() == Some(ImageFormat::Jpeg);
        let mut decoder = reader.into_decoder().map_err(|error| unreadable(&error))?;
        let pixels = decoder.dimensions();
        if !(1..=MOST_PIXELS).contains(&(u64::from(pixels.0) * u64::from(pixels.1))) {
            return Err(Error::new("an image may have from 1 to 50 million pixels", "Use a resized copy").about(path));
        }
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        if let Some(space) = jpeg_color_space(bytes).filter(|_| is_jpeg && orientation == Orientation::NoTransforms) {
            let mut colors = Stream::new(description(pixels, space), bytes.to_vec());
            colors.dict.set("Filter", "DCTDecode");
            return Ok(Self { path: path.into(), pixels, colors, opacity: None });
        }
        let mut image = DynamicImage::from_decoder(decoder).map_err(|error| unreadable(&error))?;
        image.apply_orientation(orientation);
        let (pixels, rgba) = ((image.width(), image.height()), image.into_rgba8().into_raw());
        let colors = rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        let opacity: Vec<u8> = rgba.chunks(4).map(|pixel| pixel[3]).collect();
        let is_opaque = opacity.iter().all(|&alpha| alpha == u8::MAX);
        let opacity = (!is_opaque).then(|| compressed(description(pixels, "DeviceGray"), opacity));
        Ok(Self { path: path.into(), pixels, colors: compressed(description(pixels, "DeviceRGB"), colors), opacity })
    }

    pub fn size(&self) -> (f32, f32) {
        (self.pixels.0 as f32 * POINTS_PER_PIXEL, self.pixels.1 as f32 * POINTS_PER_PIXEL)
    }

    pub fn embed(mut self, pdf: &mut Document) -> ObjectId {
        if let Some(opacity) = self.opacity {
            self.colors.dict.set("SMask", pdf.add_object(opacity));
        }
        pdf.add_object(self.colors)
    }
}

fn description((width, height): (u32, u32), space: &str) -> lopdf::Dictionary {
    dictionary! {
        "Type" => "XObject", "Subtype" => "Image", "Width" => width, "Height" => height,
        "ColorSpace" => space, "BitsPerComponent" => 8,
    }
}

/// For a JPEG that can go in as it is. The decoder reports a CMYK one as RGB, so the frame header is read here.
fn jpeg_color_space(bytes: &[u8]) -> Option<&'static str> {
    let mut rest = bytes.get(2..)?;
    loop {
        match *rest {
            [0xff, 0xc0..=0xc2, _, _, 8, _, _, _, _, 1, ..] => return Some("DeviceGray"),
            [0xff, 0xc0..=0xc2, _, _, 8, _, _, _, _, 3, ..] => return Some("DeviceRGB"),
            [0xff, 0xc4 | 0xdb.., high, low, ..] => {
                rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..)?
            }
            _ => return None,
        }
    }
}
