//! Character sets by name. The web's encodings are widened (its Latin-1 is Windows-1252), so the plain ones are here.

use encoding_rs::{DecoderResult, Encoder, EncoderResult, Encoding, ISO_2022_JP};

const CP437: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";
const CP850: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐└┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u{ad}±‗¾¶§÷¸°¨·¹³²■\u{a0}";
pub const NAMES: &str = "ASCII UTF-8 UTF-16 UTF-16LE UTF-16BE UTF-32 UTF-32LE UTF-32BE UCS-2 UCS-4 ISO-8859-1 LATIN1 \
    ISO-8859-2 ISO-8859-3 ISO-8859-4 ISO-8859-5 ISO-8859-6 ISO-8859-7 ISO-8859-8 ISO-8859-9 ISO-8859-10 ISO-8859-13 \
    ISO-8859-14 ISO-8859-15 ISO-8859-16 WINDOWS-874 WINDOWS-1250 WINDOWS-1251 WINDOWS-1252 WINDOWS-1253 WINDOWS-1254 \
    WINDOWS-1255 WINDOWS-1256 WINDOWS-1257 WINDOWS-1258 CP437 CP850 CP866 CP932 CP936 CP949 CP950 CP1250 CP1251 CP1252 \
    KOI8-R KOI8-U MACINTOSH SHIFT_JIS EUC-JP ISO-2022-JP EUC-KR GB2312 GBK GB18030 BIG5";

pub enum Charset {
    Utf8,
    /// UTF-16 or UTF-32.
    Wide {
        size: usize,
        is_big_endian: bool,
        has_mark: bool,
    },
    /// ASCII, and these characters for the bytes above it.
    Single(Vec<Option<char>>),
    Multi(&'static Encoding, Box<Encoder>),
}

/// A stretch of decoded input.
pub enum Decoded<'a> {
    Character(char, usize),
    Text(&'a str, usize),
    Illegal(usize),
    Incomplete,
}

impl Charset {
    pub fn named(name: &str) -> Option<Self> {
        let plain = name.to_ascii_lowercase().replace(['-', '_'], "");
        let wide = |size, is_big_endian, has_mark| Some(Self::Wide { size, is_big_endian, has_mark });
        let label = match &plain[..] {
            "" | "utf8" => return Some(Self::Utf8),
            "ascii" | "usascii" | "ansix3.41968" | "us" => return Some(Self::Single(vec![None; 128])),
            "iso88591" | "latin1" | "l1" | "cp819" | "88591" => {
                return Some(Self::Single(('\u{80}'..='ÿ').map(Some).collect()));
            }
            "cp437" | "ibm437" | "437" => return Some(Self::Single(CP437.chars().map(Some).collect())),
            "cp850" | "ibm850" | "850" => return Some(Self::Single(CP850.chars().map(Some).collect())),
            "utf16" | "unicode" => return wide(2, false, true),
            "utf16le" | "ucs2" | "ucs2le" | "unicodelittle" => return wide(2, false, false),
            "utf16be" | "ucs2be" | "unicodebig" => return wide(2, true, false),
            "utf32" => return wide(4, false, true),
            "utf32le" | "ucs4le" => return wide(4, false, false),
            "utf32be" | "ucs4" | "ucs4be" => return wide(4, true, false),
            "cp932" => "shift_jis",
            "cp936" | "euccn" => "gbk",
            "cp949" | "uhc" | "euckr" => "euc-kr",
            "cp950" => "big5",
            "cp874" => "windows-874",
            "eucjp" => "euc-jp",
            "latin9" => "iso-8859-15",
            "macroman" => "macintosh",
            plain => plain,
        };
        let encoding = Encoding::for_label_no_replacement(name.as_bytes())
            .or(Encoding::for_label_no_replacement(label.as_bytes()))?;
        if !encoding.is_single_byte() {
            return Some(Self::Multi(encoding, encoding.new_encoder().into()));
        }
        let is_iso = plain.starts_with("iso") || plain.starts_with('l');
        let character = |byte: u8| match byte {
            ..0xa0 if is_iso => Some(byte.into()),
            _ => encoding
                .decode_without_bom_handling_and_without_replacement(&[byte])?
                .chars()
                .next()
                .filter(|c| !c.is_control()),
        };
        Some(Self::Single((0x80..=0xff).map(character).collect()))
    }

    /// Hands each stretch and its offset to `take`, until that fails.
    pub fn decode<E>(&self, bytes: &[u8], mut take: impl FnMut(Decoded, usize) -> Result<(), E>) -> Result<(), E> {
        let mut at = 0;
        let mut take = |decoded: Decoded, at: &mut usize| {
            let length = match decoded {
                Decoded::Character(_, length) | Decoded::Text(_, length) | Decoded::Illegal(length) => length,
                Decoded::Incomplete => bytes.len() - *at,
            };
            take(decoded, std::mem::replace(at, *at + length))
        };
        match *self {
            Self::Utf8 => {
                for chunk in bytes.utf8_chunks() {
                    chunk.valid().chars().try_for_each(|c| take(Decoded::Character(c, c.len_utf8()), &mut at))?;
                    match chunk.invalid() {
                        [] => {}
                        cut @ [0xc2..=0xf4, ..] if at + cut.len() == bytes.len() => take(Decoded::Incomplete, &mut at)?,
                        invalid => take(Decoded::Illegal(invalid.len()), &mut at)?,
                    }
                }
            }
            Self::Single(ref upper) => {
                for byte in bytes {
                    let c = byte.checked_sub(0x80).map_or(Some(char::from(*byte)), |index| upper[usize::from(index)]);
                    take(c.map_or(Decoded::Illegal(1), |c| Decoded::Character(c, 1)), &mut at)?;
                }
            }
            Self::Wide { size, mut is_big_endian, has_mark } => {
                let unit = |at: usize, is_big_endian: bool| {
                    let (digits, add) =
                        (bytes.get(at..at + size)?.iter(), |value, byte: &u8| value << 8 | u32::from(*byte));
                    Some(if is_big_endian { digits.fold(0, add) } else { digits.rfold(0, add) })
                };
                if let Some(order) = [false, true].into_iter().find(|order| has_mark && unit(0, *order) == Some(0xfeff))
                {
                    (is_big_endian, at) = (order, size);
                }
                while at < bytes.len() {
                    let (code, length) = match (unit(at, is_big_endian), unit(at + size, is_big_endian)) {
                        (Some(high @ 0xd800..0xdc00), Some(low @ 0xdc00..0xe000)) if size == 2 => {
                            (Some(0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff)), 4)
                        }
                        (Some(0xd800..0xdc00), None) => (None, size),
                        (code, _) => (code, size),
                    };
                    let decoded =
                        |code| char::from_u32(code).map_or(Decoded::Illegal(size), |c| Decoded::Character(c, length));
                    take(code.map_or(Decoded::Incomplete, decoded), &mut at)?;
                }
            }
            Self::Multi(encoding, _) => {
                let (mut decoder, mut text, mut read) =
                    (encoding.new_decoder_without_bom_handling(), String::with_capacity(4096), 0);
                loop {
                    text.clear();
                    let (result, length) =
                        decoder.decode_to_string_without_replacement(&bytes[read..], &mut text, true);
                    read += length;
                    let (bad, after) = if let DecoderResult::Malformed(bad, after) = result {
                        (bad.into(), after.into())
                    } else {
                        (0usize, 0usize)
                    };
                    take(Decoded::Text(&text, (read - after - bad).saturating_sub(at)), &mut at)?;
                    match result {
                        DecoderResult::InputEmpty => break,
                        DecoderResult::OutputFull => {}
                        DecoderResult::Malformed(..) => take(Decoded::Illegal(bad), &mut at)?,
                    }
                }
            }
        }
        Ok(())
    }

    /// False if the set lacks `c`.
    pub fn encode(&mut self, c: char, out: &mut Vec<u8>) -> bool {
        match self {
            Self::Utf8 | Self::Single(_) if c.is_ascii() => out.push(c as u8),
            Self::Utf8 => out.extend(c.encode_utf8(&mut [0; 4]).bytes()),
            Self::Single(upper) => match upper.iter().position(|known| *known == Some(c)) {
                Some(index) => out.push(0x80 + index as u8),
                None => return false,
            },
            Self::Wide { size, is_big_endian, has_mark } => {
                let marks = std::mem::take(has_mark);
                let mut put = |unit: u32| match is_big_endian {
                    true => out.extend_from_slice(&unit.to_be_bytes()[4 - *size..]),
                    false => out.extend_from_slice(&unit.to_le_bytes()[..*size]),
                };
                if marks {
                    put(0xfeff);
                }
                if *size == 4 {
                    put(c.into())
                } else {
                    c.encode_utf16(&mut [0; 2]).iter().for_each(|unit| put((*unit).into()))
                }
            }
            // Its encoder would shift state before it refused, and two shifts in a row are illegal.
            Self::Multi(encoding, _) if *encoding == ISO_2022_JP && encoding.encode(c.encode_utf8(&mut [0; 4])).2 => {
                return false;
            }
            Self::Multi(_, encoder) => {
                out.reserve(16);
                let (result, _) =
                    encoder.encode_from_utf8_to_vec_without_replacement(c.encode_utf8(&mut [0; 4]), out, false);
                return result == EncoderResult::InputEmpty;
            }
        }
        true
    }

    /// Returns a set that shifts between states to its first.
    pub fn finish(&mut self, out: &mut Vec<u8>) {
        if let Self::Multi(_, encoder) = self {
            out.reserve(16);
            let _ = encoder.encode_from_utf8_to_vec_without_replacement("", out, true);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Charset, Decoded, NAMES};

    #[test]
    fn every_listed_set_decodes_what_it_encodes_and_survives_noise() {
        let mut random = fastrand::Rng::with_seed(1);
        for name in NAMES.split_whitespace() {
            let (mut charset, mut bytes, mut back) = (Charset::named(name).expect(name), Vec::new(), String::new());
            let kept: String = "a é€ Жא日本語😀z".chars().filter(|c| charset.encode(*c, &mut bytes)).collect();
            charset.finish(&mut bytes);
            let charset = Charset::named(name).unwrap();
            let whole = charset.decode(&bytes, |decoded, at| {
                match decoded {
                    Decoded::Character(c, _) => back.push(c),
                    Decoded::Text(text, _) => back.push_str(text),
                    _ => return Err(at),
                }
                Ok(())
            });
            assert_eq!((whole, back), (Ok(()), kept), "{name}");
            let noise: Vec<_> = (0..999).map(|_| random.u8(..)).collect();
            assert_eq!(
                charset.decode(&noise, |_, at| if at <= noise.len() { Ok(()) } else { Err(at) }),
                Ok(()),
                "{name}"
            );
        }
    }
}
