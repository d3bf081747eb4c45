//! The messages of `--json`, and the totals of `--stats`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::search::Hit;
use crate::select::Line;

#[derive(Clone, Copy, Default)]
pub struct Stats {
    pub ms: u64,
    pub searches: u64,
    pub searches_with_match: u64,
    pub bytes_searched: u64,
    pub bytes_printed: u64,
    pub matched_lines: u64,
    pub matches: u64,
}

impl Stats {
    pub fn add(&mut self, other: &Self) {
        self.ms += other.ms;
        self.searches += other.searches;
        self.searches_with_match += other.searches_with_match;
        self.bytes_searched += other.bytes_searched;
        self.bytes_printed += other.bytes_printed;
        self.matched_lines += other.matched_lines;
        self.matches += other.matches;
    }

    pub fn report(&self, total_ms: u64) -> String {
        let Self { searches, searches_with_match, bytes_searched, bytes_printed, matched_lines, matches, ms } = *self;
        let [searching, total] = [ms, total_ms].map(seconds);
        format!(
            "\n{matches} matches\n{matched_lines} matched lines\n{searches_with_match} files contained matches\n\
             {searches} files searched\n{bytes_printed} bytes printed\n{bytes_searched} bytes searched\n\
             {searching} seconds spent searching\n{total} seconds total\n"
        )
    }

    fn json(&self) -> String {
        let Self { searches, searches_with_match, bytes_searched, bytes_printed, matched_lines, matches, ms } = *self;
        let files = format!(r#""searches":{searches},"searches_with_match":{searches_with_match}"#);
        let bytes = format!(r#""bytes_searched":{bytes_searched},"bytes_printed":{bytes_printed}"#);
        format!(r#"{{"elapsed":{},{files},{bytes},"matched_lines":{matched_lines},"matches":{matches}}}"#, duration(ms))
    }
}

fn seconds(ms: u64) -> String {
    format!("{}.{:03}000", ms / 1000, ms % 1000)
}

fn duration(ms: u64) -> String {
    format!(r#"{{"secs":{},"nanos":{},"human":"{}s"}}"#, ms / 1000, ms % 1000 * 1_000_000, seconds(ms))
}

fn data(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) => format!(r#"{{"text":{}}}"#, serde_json::Value::from(text)),
        Err(_) => format!(r#"{{"bytes":"{}"}}"#, STANDARD.encode(bytes)),
    }
}

fn message(kind: &str, path: &[u8], fields: &str) -> String {
    format!("{{\"type\":\"{kind}\",\"data\":{{\"path\":{}{fields}}}}}\n", data(path))
}

pub fn begin(path: &[u8]) -> String {
    message("begin", path, "")
}

pub fn line(path: &[u8], line: &Line, hits: &[Hit], shows_number: bool) -> String {
    let submatch = |Hit { range, replacement }: &Hit| {
        let replacement =
            replacement.as_ref().map(|new| format!(r#","replacement":{}"#, data(new))).unwrap_or_default();
        let text = data(&line.text[range.clone()]);
        format!(r#"{{"match":{text}{replacement},"start":{},"end":{}}}"#, range.start, range.end)
    };
    let fields = format!(
        r#","lines":{},"line_number":{},"absolute_offset":{},"submatches":[{}]"#,
        data(line.text),
        serde_json::Value::from(shows_number.then_some(line.number)),
        line.offset,
        hits.iter().map(submatch).collect::<Vec<_>>().join(",")
    );
    message(if line.is_selected { "match" } else { "context" }, path, &fields)
}

pub fn end(path: &[u8], binary_offset: Option<u64>, stats: &Stats) -> String {
    message(
        "end",
        path,
        &format!(r#","binary_offset":{},"stats":{}"#, serde_json::Value::from(binary_offset), stats.json()),
    )
}

pub fn summary(stats: &Stats, total_ms: u64) -> String {
    format!(
        "{{\"data\":{{\"elapsed_total\":{},\"stats\":{}}},\"type\":\"summary\"}}\n",
        duration(total_ms),
        stats.json()
    )
}
