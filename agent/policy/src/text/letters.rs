//! Letters that stand for others, or for nothing.

/// A combining mark, the letters that bear it, and the same letters without it.
const ACCENTS: &[(char, &str, &str)] = &[
    ('\u{300}', "àèìòùầằềồờừỳ", "aeiouâăêôơưy"),
    ('\u{301}', "áéíóúýćĺńŕśźấắếốớứ", "aeiouyclnrszâăêôơư"),
    ('\u{302}', "âêîôûĉĝĥĵŝŵŷậệộ", "aeioucghjswyạẹọ"),
    ('\u{303}', "ãñõĩũẫẵẽễỗỡữỹ", "anoiuâăeêôơưy"),
    ('\u{304}', "āēīōū", "aeiou"),
    ('\u{306}', "ăĕğĭŏŭặ", "aegiouạ"),
    ('\u{307}', "ċėġż", "cegz"),
    ('\u{308}', "äëïöüÿ", "aeiouy"),
    ('\u{309}', "ảẩẳẻểỉỏổởủửỷ", "aâăeêioôơuưy"),
    ('\u{30a}', "åů", "au"),
    ('\u{30b}', "őű", "ou"),
    ('\u{30c}', "čďěľňřšťž", "cdelnrstz"),
    ('\u{31b}', "ơư", "ou"),
    ('\u{323}', "ạẹịọợụựỵ", "aeioơuưy"),
    ('\u{327}', "çģķļņŗşţ", "cgklnrst"),
    ('\u{328}', "ąęįų", "aeiu"),
    ('\u{335}', "đłø", "dlo"),
];

/// Cyrillic, Greek and phonetic letters, and the Latin ones that they pass for in either case. Word lists are folded
/// in the same way, so Russian still matches Russian.
const LOOK_ALIKES: (&str, &str) = (
    "авеёкмнорстухіјѕԁӏһԛԝαβεζηικμνορτυχıɑɡᴀʙᴄᴅᴇɢʜɪᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏ",
    "abeekmhopctyxijsdlhqwabezhikmnoptyxiagabcdeghiklmnoprstuvwy",
);

pub fn is_invisible(letter: char) -> bool {
    matches!(letter,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}'
        | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{3164}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}' | '\u{e0000}'..='\u{e0fff}')
}

/// Thai, Chinese, Japanese and Korean, in which spaces do not show where a word ends.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter,
        '\u{e01}'..='\u{e3a}' | '\u{e40}'..='\u{e4e}' | '々' | '\u{3041}'..='\u{30fa}' | 'ー' | '\u{3400}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7a3}' | '\u{ff66}'..='\u{ff9f}')
}

/// The ASCII character for a full-width, circled or mathematical one.
pub fn plain(letter: char) -> char {
    let code = u32::from(letter);
    let ascii = match code {
        0xff01..=0xff5e => code - 0xfee0,
        0x24b6..=0x24e9 => 0x61 + (code - 0x24b6) % 26,
        0x1d400..=0x1d6a3 => 0x61 + (code - 0x1d400) % 26,
        0x1d7ce..=0x1d7ff => 0x30 + (code - 0x1d7ce) % 10,
        0x1f130..=0x1f189 if (code - 0x1f130) % 32 < 26 => 0x61 + (code - 0x1f130) % 32,
        0x210e => 0x68,
        _ => code,
    };
    char::from_u32(ascii).unwrap_or(letter)
}

/// The Latin letter under a lower-case one. Its accents are added to `marks`.
pub(super) fn bare(letter: char, marks: &mut Vec<char>) -> char {
    if letter.is_ascii() {
        return letter;
    }
    let swap = |from: &str, to: &str| from.chars().zip(to.chars()).find(|(it, _)| *it == letter).map(|(_, it)| it);
    match ACCENTS.iter().find_map(|(mark, from, to)| Some((*mark, swap(from, to)?))) {
        Some((mark, base)) => {
            marks.push(mark);
            bare(base, marks)
        }
        None => swap(LOOK_ALIKES.0, LOOK_ALIKES.1).unwrap_or(letter),
    }
}
