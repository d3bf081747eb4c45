//! Text files, read in whatever encoding they have and written back the same way.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// How much of a file is looked at to tell its kind.
const SAMPLE: usize = 64 << 10;

pub struct Text {
    /// Without the byte order mark, and with its line ends as they are.
    pub content: String,
    encoding: &'static Encoding,
    has_bom: bool,
}

impl Text {
    /// `None` for a binary file.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (encoding, bom) = match Encoding::for_bom(bytes) {
            Some(found) => found,
            None => (guess_encoding(bytes)?, 0),
        };
        let content = encoding.decode_without_bom_handling(&bytes[bom..]).0.into_owned();
        Some(Self { content, encoding, has_bom: bom > 0 })
    }

    pub fn encoding_name(&self) -> &'static str {
        self.encoding.name()
    }

    /// `text` with CRLF line ends, if most lines of this file have them.
    pub fn with_line_ends(&self, text: &str) -> String {
        let is_crlf = self.content.matches("\r\n").count() * 2 > self.content.matches('\n').count();
        if is_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.into() }
    }

    /// `text` in this file's encoding, or the first character that the encoding lacks.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>, char> {
        let text = if self.has_bom { format!("\u{FEFF}{}", text.trim_start_matches('\u{FEFF}')) } else { text.into() };
        if self.encoding == UTF_16LE {
            return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        if self.encoding == UTF_16BE {
            return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        let (bytes, _, lacks_some) = self.encoding.encode(&text);
        let is_lacking = |letter: &char| self.encoding.encode(letter.encode_utf8(&mut [0; 4])).2;
        match lacks_some.then(|| text.chars().find(is_lacking)).flatten() {
            Some(letter) => Err(letter),
            None => Ok(bytes.into_owned()),
        }
    }
}

fn guess_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    if sample.contains(&0) {
        // Latin text in UTF-16 has a zero in every other byte.
        let zeros = |first: usize| sample.iter().skip(first).step_by(2).filter(|byte| **byte == 0).count();
        return match (zeros(0), zeros(1)) {
            (0, odd) if odd * 3 > sample.len() => Some(UTF_16LE),
            (even, 0) if even * 3 > sample.len() => Some(UTF_16BE),
            _ => None,
        };
    }
    let Err(fault) = std::str::from_utf8(bytes) else { return Some(UTF_8) };
    let start = fault.valid_up_to().saturating_sub(SAMPLE / 2);
    let end = bytes.len().min(start + SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], end == bytes.len());
    Some(detector.guess(None, Utf8Detection::Deny))
}

#[cfg(test)]
mod tests {
    use super::Text;

    #[test]
    fn every_encoding_is_written_back_byte_for_byte() {
        let gbk = encoding_rs::GBK.encode("日期,客户,金额\n上海华东贸易有限公司\n").0.into_owned();
        let files: [(&[u8], &str); 5] = [
            (b"\xEF\xBB\xBFcaf\xC3\xA9\r\n", "café\r\n"),
            (b"Le caf\xE9 est pr\xEAt\n", "Le café est prêt\n"),
            (b"\xFF\xFEa\0\xE9\0", "aé"),
            (b"\0a\0b", "ab"),
            (&gbk, "日期,客户,金额\n上海华东贸易有限公司\n"),
        ];
        for (bytes, content) in files {
            let text = Text::decode(bytes).unwrap();
            assert_eq!(text.content, content);
            assert_eq!(text.encode(content).unwrap(), bytes);
        }
    }

    #[test]
    fn a_character_that_the_encoding_lacks_is_named() {
        assert_eq!(Text::decode(b"Le caf\xE9 est pr\xEAt").unwrap().encode("é 中"), Err('中'));
    }

    #[test]
    fn binary_is_not_text() {
        assert!(Text::decode(b"PK\x03\x04\x14\0\0\0\x08\0").is_none());
    }
}
