//! Names that Chrome and Edge refuse to create. They are refused in the draft, so that Apply cannot fail on them.

const MAX_BYTES: usize = 248;
const SHORTCUTS: [&str; 3] = ["lnk", "scf", "url"];

/// Why `name` cannot be used, if it cannot.
pub fn refusal(name: &str) -> Option<String> {
    let lower = name.to_ascii_lowercase();
    let extension = lower.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_edge = |letter: char| letter.is_whitespace() || letter == '~';
    let reason = if let Some(letter) = name.chars().find(|letter| is_forbidden(*letter)) {
        format!("it contains {letter:?}")
    } else if name.starts_with(is_edge) || name.ends_with(is_edge) || name.ends_with('.') {
        "it starts or ends with a space or ~, or ends with a dot".into()
    } else if SHORTCUTS.contains(&extension) || (extension.starts_with('{') && extension.ends_with('}')) {
        "Windows treats that ending as a shortcut".into()
    } else if is_device(&lower) || ["desktop.ini", "thumbs.db", "conin$", "conout$"].contains(&lower.as_str()) {
        "Windows reserves it".into()
    } else if extension == "crswap" {
        "the browser uses that ending for its own files".into()
    } else if name.len() > MAX_BYTES {
        format!("it is longer than {MAX_BYTES} bytes")
    } else {
        return None;
    };
    Some(format!("The browser cannot save this name, because {reason}. Choose another name"))
}

fn is_forbidden(letter: char) -> bool {
    // Unicode's format characters, which are invisible, and its noncharacters.
    let is_invisible = matches!(u32::from(letter),
        0xAD | 0x600..=0x605 | 0x61C | 0x6DD | 0x70F | 0x180E | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x206F
        | 0xFDD0..=0xFDEF | 0xFEFF | 0xFFF9..=0xFFFB | 0xFFFE | 0xFFFF | 0xE0001..=0xE007F);
    letter.is_control() || is_invisible || r#":?*"<>|\"#.contains(letter)
}

fn is_device(lower: &str) -> bool {
    match lower.split('.').next().unwrap_or_default().as_bytes() {
        b"con" | b"prn" | b"aux" | b"nul" | b"clock$" => true,
        [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit] => (b'1'..=b'9').contains(digit),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::refusal;

    #[test]
    fn names_that_the_browser_refuses_are_refused() {
        let long = "é".repeat(125);
        for name in [
            "a.",
            " a",
            "a ",
            "~$a.docx",
            "a~",
            "10:30.txt",
            "a\nb",
            "a\u{200D}b",
            "a.LNK",
            "a.{1}",
            "Con.txt",
            "lpt1",
            "Thumbs.db",
            &long,
        ] {
            assert!(refusal(name).is_some(), "{name:?} was allowed");
        }
    }

    #[test]
    fn everyday_names_are_allowed() {
        for name in [".env", "[id].tsx", "a~1.txt", "报告 📈.docx", "console.js", "com10", "url", "run.exe"] {
            assert_eq!(refusal(name), None);
        }
    }
}
