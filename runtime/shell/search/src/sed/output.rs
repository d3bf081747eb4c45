//! Where sed writes. A last line without an end stays so, unless more follows it.

use deskhand_shell_kit::Writer;

pub struct Output {
    pub writer: Writer,
    end: u8,
    owes_end: bool,
}

impl Output {
    pub fn new(writer: Writer, end: u8) -> Self {
        Self { writer, end, owes_end: false }
    }

    pub fn line(&mut self, text: &[u8], is_ended: bool) {
        let mut buffer = self.writer.buffer();
        if std::mem::replace(&mut self.owes_end, !is_ended) {
            buffer.push(self.end);
        }
        buffer.extend_from_slice(text);
        if is_ended {
            buffer.push(self.end);
        }
    }

    pub fn text(&mut self, text: &[u8]) {
        self.line(text, false);
        self.owes_end = false;
    }

    /// The form of `l`, folded so that no line is longer than `width`.
    pub fn list(&mut self, text: &[u8], width: usize) {
        let (mut listed, mut column) = (String::new(), 0);
        for &byte in text {
            let shown = match b"\\\x07\x08\x0c\n\r\t\x0b".iter().position(|known| *known == byte) {
                Some(at) => format!("\\{}", &"\\abfnrtv"[at..=at]),
                None if (b' '..=b'~').contains(&byte) => char::from(byte).into(),
                None => format!("\\{byte:03o}"),
            };
            if width > 0 && column + shown.len() >= width {
                listed.push_str("\\\n");
                column = 0;
            }
            listed.push_str(&shown);
            column += shown.len();
        }
        listed.push('$');
        self.line(listed.as_bytes(), true);
    }
}
