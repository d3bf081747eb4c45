//! A tree as text or JSON.

use deskhand_shell_formats::escapes::has_unprintable;
use deskhand_shell_formats::mode;
use deskhand_shell_formats::time::{self, Zoned};
use deskhand_shell_kit::{Options, Process, text};
use serde_json::json;

use super::Node;
use crate::names::{USER, masked};

const LINES: [&str; 4] = ["│\u{a0}\u{a0} ", "    ", "├── ", "└── "];
const ASCII_LINES: [&str; 4] = ["|   ", "    ", "|-- ", "`-- "];
const HALF_A_YEAR_MS: u64 = 6 * 31 * 86_400_000;

struct Drawing<'a> {
    options: &'a Options,
    now: Zoned,
    is_coloured: bool,
}

pub fn render(process: &Process, options: &Options, nodes: &[Node]) -> String {
    let is_terminal = process.out.stream().device().is_terminal() && !options.has("o");
    let is_coloured = options.has("C") || (is_terminal && !options.has("n") && process.variable("NO_COLOR").is_none());
    let drawing = Drawing { options, now: time::now(process), is_coloured };
    let has_children = |at: usize| nodes.get(at + 1).is_some_and(|next| next.depth > nodes[at].depth);
    // An empty root is not counted, nor one that does not exist.
    let is_counted = |at: &usize| nodes[*at].depth > 0 || has_children(*at) || nodes[*at].problem.is_some();
    let counted =
        (0..nodes.len()).filter(is_counted).map(|at| &nodes[at]).filter(|node| node.depth > 0 || node.stat.mode != 0);
    let (dirs, all) = counted.fold((0, 0), |(dirs, all), node| (dirs + usize::from(node.stat.is_dir), all + 1));
    let bytes: u64 = nodes.iter().filter(|node| node.depth == 0).map(|node| node.stat.size).sum();
    let (mut out, mut report) = (String::new(), String::new());
    if options.has("J") {
        out += &drawing.json(nodes);
        report.extend(options.has("du").then(|| format!(",\"size\":{bytes}")));
        report += &format!(",\"directories\":{dirs}");
        report.extend((!options.has("d")).then(|| format!(",\"files\":{}", all - dirs)));
        let (indent, end) = if options.has("i") { ("", "") } else { ("    ", "\n") };
        out.extend((!options.has("noreport")).then(|| format!(",{indent}{{\"type\":\"report\"{report}}}")));
        return format!("[{end}{out}{end}]\n");
    }
    let unit = if options.has("h") || options.has("si") { "" } else { " bytes" };
    report.extend(options.has("du").then(|| format!(" {}{unit} used in ", drawing.size(bytes))));
    report += &format!("{dirs} director{}", if dirs == 1 { "y" } else { "ies" });
    report.extend(
        (!options.has("d")).then(|| format!(", {} file{}", all - dirs, if all - dirs == 1 { "" } else { "s" })),
    );
    out += &drawing.text(nodes);
    out.extend((!options.has("noreport")).then(|| format!("\n{report}\n")));
    out
}

/// For each node, whether nothing follows it in its directory.
fn last_ones(nodes: &[Node]) -> Vec<bool> {
    let (mut is_last, mut is_followed) = (vec![false; nodes.len()], Vec::new());
    for (at, node) in nodes.iter().enumerate().rev() {
        is_followed.resize(node.depth + 1, false);
        is_last[at] = !std::mem::replace(&mut is_followed[node.depth], true);
    }
    is_last
}

impl Drawing<'_> {
    fn text(&self, nodes: &[Node]) -> String {
        let is_ascii = self.options.value("charset").is_some_and(|name| !name.to_lowercase().starts_with("utf"));
        let lines = if is_ascii { ASCII_LINES } else { LINES };
        let (mut out, mut trunks) = (String::new(), Vec::new());
        for (node, is_last) in nodes.iter().zip(last_ones(nodes)) {
            if node.depth > 0 && !self.options.has("i") {
                trunks.truncate(node.depth - 1);
                out.extend(trunks.iter().copied().chain([lines[2 + usize::from(is_last)]]));
                trunks.push(lines[usize::from(is_last)]);
            }
            let details: Vec<_> = self.details(node).into_iter().map(|(_, text)| text).collect();
            out.extend((!details.is_empty()).then(|| format!("[{}]  ", details.join(" "))));
            out += &self.label(node);
            out.extend(node.problem.iter().map(|problem| format!("  [{problem}]")));
            out.push('\n');
        }
        out
    }

    fn json(&self, nodes: &[Node]) -> String {
        let (step, end) = if self.options.has("i") { ("", "") } else { ("    ", "\n") };
        let mut out = String::new();
        for (at, node) in nodes.iter().enumerate() {
            let kind = if node.stat.is_dir { "directory" } else { "file" };
            out += &format!("{}{{\"type\":\"{kind}\",\"name\":{}", step.repeat(node.depth + 1), json!(self.name(node)));
            for (key, text) in self.details(node) {
                out.extend((key == "prot").then(|| format!(",\"mode\":\"{:04o}\"", node.stat.mode)));
                let is_number = key == "size" && !self.options.has("h") && !self.options.has("si");
                out += &format!(",\"{key}\":{}", if is_number { json!(node.stat.size) } else { json!(text.trim()) });
            }
            out.extend(node.problem.iter().map(|problem| format!(",\"contents\":[{{\"error\": \"{problem}\"}}]")));
            let next_depth = nodes.get(at + 1).map_or(0, |next| next.depth);
            if next_depth > node.depth {
                out += ",\"contents\":[";
            } else {
                out += "}";
                out.extend((next_depth..node.depth).rev().map(|depth| format!("{end}{}]}}", step.repeat(depth + 1))));
                out += if at + 1 < nodes.len() { "," } else { "" };
            }
            out += end;
        }
        out
    }

    fn name<'a>(&self, node: &'a Node) -> &'a str {
        if self.options.has("f") && node.depth > 0 { &node.path } else { &node.name }
    }

    fn label(&self, node: &Node) -> String {
        let (options, name) = (self.options, self.name(node));
        let octal = |c: String| {
            if has_unprintable(&c) { text::encode(&c).iter().map(|byte| format!("\\{byte:03o}")).collect() } else { c }
        };
        let mut label = match options.last_of(&["N", "q"]) {
            Some("q") => masked(name),
            None if has_unprintable(name) => name.chars().map(String::from).map(octal).collect(),
            _ => name.into(),
        };
        if options.has("Q") {
            label = format!("\"{label}\"");
        }
        if self.is_coloured && node.stat.is_dir {
            label = format!("\x1b[01;34m{label}\x1b[0m");
        }
        if options.has("F") && !options.has("d") && (node.stat.is_dir || node.stat.mode & 0o111 != 0) {
            label.push(if node.stat.is_dir { '/' } else { '*' });
        }
        label
    }

    fn details(&self, node: &Node) -> Vec<(&'static str, String)> {
        let (options, stat) = (self.options, node.stat);
        let date = || {
            let is_recent = time::to_ms(&self.now).abs_diff(stat.modified_ms) < HALF_A_YEAR_MS;
            let format = options.value("timefmt").unwrap_or(if is_recent { "%b %e %R" } else { "%b %e  %Y" });
            time::strftime(format, &time::at_ms(stat.modified_ms, self.now.time_zone()))
        };
        let details = [
            options.has("p").then(|| ("prot", mode::letters(if stat.is_dir { 'd' } else { '-' }, stat.mode))),
            options.has("u").then(|| ("user", format!("{USER:8}"))),
            options.has("g").then(|| ("group", format!("{USER:8}"))),
            options.last_of(&["s", "h", "si", "du"]).map(|_| ("size", self.size(stat.size))),
            options.last_of(&["D", "timefmt"]).map(|_| ("time", date())),
        ];
        details.into_iter().flatten().collect()
    }

    fn size(&self, bytes: u64) -> String {
        let (base, units) = match self.options.last_of(&["h", "si"]) {
            None => return format!("{bytes:11}"),
            Some("h") => (1024, "KMGTPE"),
            Some(_) => (1000, "kMGTPE"),
        };
        let Some(power @ 1..) = bytes.checked_ilog(base) else { return format!("{bytes:4}") };
        let (scaled, unit) = (bytes as f64 / base.pow(power) as f64, &units[power as usize - 1..power as usize]);
        if scaled >= 9.95 { format!("{scaled:3.0}{unit}") } else { format!("{scaled:3.1}{unit}") }
    }
}
