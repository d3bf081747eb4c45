//! bashkit's text commands turn every byte that is not UTF-8 into U+FFFD, in silence. This keeps the damage out of files.

use std::sync::Mutex;

#[derive(Default)]
pub struct EncodingWatch(Mutex<State>);

#[derive(Default)]
struct State {
    /// The first file that the script has read which is text, but not UTF-8.
    legacy_file: Option<String>,
    has_tripped: bool,
}

impl EncodingWatch {
    pub fn note_read(&self, path: &str, bytes: &[u8]) {
        let is_utf16 = matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
        if std::str::from_utf8(bytes).is_err()
            && (is_utf16 || !bytes.contains(&0))
            && let Ok(mut state) = self.0.lock()
        {
            state.legacy_file.get_or_insert_with(|| path.into());
        }
    }

    /// Why `bytes` must not be written. After one refusal every change is refused, or `…; mv tmp file` would empty the file.
    pub fn refusal(&self, bytes: &[u8]) -> Option<String> {
        let mut state = self.0.lock().ok()?;
        state.has_tripped |= state.legacy_file.is_some() && is_garbled(bytes);
        state.legacy_file.as_deref().filter(|_| state.has_tripped).map(|file| format!("Refused, as {}", advice(file)))
    }

    pub fn warning(&self, printed: &[u8]) -> Option<String> {
        let state = self.0.lock().ok()?;
        state.legacy_file.as_deref().filter(|_| is_garbled(printed)).map(|file| format!("bash: {}\n", advice(file)))
    }
}

fn is_garbled(bytes: &[u8]) -> bool {
    std::str::from_utf8(bytes).is_ok_and(|text| text.contains('\u{FFFD}'))
}

fn advice(file: &str) -> String {
    format!(
        "{file} is not UTF-8 and text commands garble it. Read it with `office import` or iconv, or change it with the edit tool"
    )
}
