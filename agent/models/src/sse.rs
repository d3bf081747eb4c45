//! Server-sent events, from chunks that may split anywhere.

/// Enough for an error, or for a whole reply from a server that ignores `stream`.
const STRAY_LIMIT: usize = 4 << 20;

#[derive(Default)]
pub(crate) struct Decoder {
    line: Vec<u8>,
    data: String,
    stray: String,
    after_carriage_return: bool,
}

impl Decoder {
    /// The data of each event that `chunk` completes. Event names are left out: every format repeats them in the data.
    pub fn push(&mut self, chunk: &[u8]) -> Vec<String> {
        let mut events = Vec::new();
        for &byte in chunk {
            match byte {
                b'\n' if self.after_carriage_return => {}
                b'\n' | b'\r' => events.extend(self.end_line()),
                _ => self.line.push(byte),
            }
            self.after_carriage_return = byte == b'\r';
        }
        events
    }

    /// The last event, if no blank line followed it, and the lines that belonged to no event.
    pub fn finish(mut self) -> (Option<String>, String) {
        let last = self.end_line().or_else(|| self.end_line());
        (last, self.stray)
    }

    fn end_line(&mut self) -> Option<String> {
        let bytes = std::mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}');
        if line.is_empty() {
            let data = std::mem::take(&mut self.data);
            return (!data.trim().is_empty()).then(|| data.trim().into());
        }
        // Some builds of llama.cpp report a failure in a field named `error`.
        if let Some(data) = line.strip_prefix("data:") {
            self.data.push_str(data);
            self.data.push('\n');
        } else if let Some(error) = line.strip_prefix("error:") {
            self.data = format!("{{\"error\":{error}}}");
        } else if !is_other_field(line) && self.stray.len() < STRAY_LIMIT {
            self.stray.push_str(line);
            self.stray.push('\n');
        }
        None
    }
}

fn is_other_field(line: &str) -> bool {
    [":", "event:", "id:", "retry:"].iter().any(|field| line.starts_with(field))
}
