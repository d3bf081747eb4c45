//! Pictures and their sizes.

use super::{Kind, big, has_at, little};

pub fn identify(bytes: &[u8]) -> Option<Kind> {
    let (words, mime) = match bytes {
        [0x89, b'P', b'N', b'G', ..] => (png(bytes)?, "image/png"),
        [0xff, 0xd8, 0xff, ..] => (jpeg(bytes), "image/jpeg"),
        [b'G', b'I', b'F', b'8', version @ (b'7' | b'9'), b'a', ..] => {
            let (width, height) = (little(bytes, 6, 2)?, little(bytes, 8, 2)?);
            (format!("GIF image data, version 8{}a, {width} x {height}", char::from(*version)), "image/gif")
        }
        [b'B', b'M', ..] if matches!(little(bytes, 14, 4)?, 40 | 108 | 124) => {
            let (width, height, bits) = (little(bytes, 18, 4)?, little(bytes, 22, 4)? as i32, little(bytes, 28, 2)?);
            (format!("PC bitmap, Windows 3.x format, {width} x {height} x {bits}"), "image/bmp")
        }
        [b'R', b'I', b'F', b'F', ..] if has_at(bytes, 8, b"WEBP") => {
            ("RIFF (little-endian) data, Web/P image".into(), "image/webp")
        }
        _ => return None,
    };
    Some(Kind::binary(words, mime))
}

fn png(bytes: &[u8]) -> Option<String> {
    let [depth, colours, _, _, interlace] = *bytes.get(24..29)? else { return None };
    let colours = match colours {
        0 => " grayscale",
        2 => "/color RGB",
        3 => " colormap",
        4 => " gray+alpha",
        _ => "/color RGBA",
    };
    let (width, height, non) = (big(bytes, 16, 4)?, big(bytes, 20, 4)?, if interlace == 0 { "non-" } else { "" });
    Some(format!("PNG image data, {width} x {height}, {depth}-bit{colours}, {non}interlaced"))
}

fn jpeg(mut bytes: &[u8]) -> String {
    let mut words = String::from("JPEG image data");
    bytes = &bytes[2..];
    while let [0xff, marker @ (..=0xd9 | 0xdb..), ..] = bytes
        && let Some(length) = big(bytes, 2, 2)
        && let Some(body) = bytes.get(4..length + 2)
    {
        words.extend(jpeg_segment(*marker, body));
        bytes = &bytes[length + 2..];
    }
    words
}

fn jpeg_segment(marker: u8, body: &[u8]) -> Option<String> {
    Some(match (marker, body) {
        (0xe0, [b'J', b'F', b'I', b'F', 0, major, minor, unit, ..]) => {
            let unit = ["aspect ratio", "resolution (DPI)", "resolution (DPCM)"].get(usize::from(*unit))?;
            let (x, y, length) = (big(body, 8, 2)?, big(body, 10, 2)?, body.len() + 2);
            format!(", JFIF standard {major}.{minor:02}, {unit}, density {x}x{y}, segment length {length}")
        }
        (0xe1, [b'E', b'x', b'i', b'f', ..]) => ", Exif standard".into(),
        (0xc0..=0xc2, [precision, _, _, _, _, components, ..]) => {
            let coding = ["baseline", "extended sequential", "progressive"][usize::from(marker - 0xc0)];
            format!(
                ", {coding}, precision {precision}, {}x{}, components {components}",
                big(body, 3, 2)?,
                big(body, 1, 2)?
            )
        }
        _ => return None,
    })
}
