//! `uniq`.

use deskhand_shell_kit::{Failure, Options, Outcome, Process, Writer};

use crate::input::{at_most, line_end, lines, open, operand};
use crate::words::{about, choice, is_blank, number, put_number};

const SPEC: &str = "c|count d|repeated D all-repeated=? f|skip-fields= group=? i|ignore-case s|skip-chars= u|unique \
                    z|zero-terminated w|check-chars= #";

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... [INPUT [OUTPUT]]", SPEC).await?;
    at_most(&options, 2)?;
    let mut groups = Groups::new(&options)?;
    let mut input = open(process, operand(&options, 0)).await?;
    let out = match operand(&options, 1) {
        "-" => process.out.clone(),
        path => Writer::new(process.create(path, false).await.map_err(|error| about(path, &error))?),
    };
    while let Some(block) = input.lines(groups.end).await? {
        lines(block, groups.end).for_each(|line| groups.add(line, &mut out.buffer()));
        out.send_if_full().await?;
    }
    groups.finish(&mut out.buffer());
    out.finish().await?;
    Ok(0)
}

#[derive(Default)]
struct Groups {
    skipped_fields: usize,
    skipped_bytes: usize,
    compared_bytes: usize,
    ignores_case: bool,
    end: u8,
    counts: bool,
    shows_single: bool,
    shows_repeated: bool,
    /// Whether every line of a group is shown, and where empty lines go.
    spacing: Option<&'static str>,
    first: Vec<u8>,
    count: u64,
    has_shown: bool,
}

impl Groups {
    fn new(options: &Options) -> Result<Self, Failure> {
        let shows_all = options.last_of(&["D", "all-repeated"]).is_some();
        let spacing = if options.has("group") {
            if shows_all || options.last_of(&["c", "d", "u"]).is_some() {
                return Err("--group is mutually exclusive with -c/-d/-D/-u".into());
            }
            Some(choice(
                options.value("group").unwrap_or("separate"),
                "group",
                &["prepend", "append", "separate", "both"],
            )?)
        } else if shows_all {
            if options.has("c") {
                return Err("printing all duplicated lines and repeat counts is meaningless".into());
            }
            let method = options.value("all-repeated").unwrap_or("none");
            Some(choice(method, "all-repeated", &["none", "prepend", "separate"])?)
        } else {
            None
        };
        Ok(Self {
            skipped_fields: number(options, options.last_of(&["f", "#"]).unwrap_or("f"), "number of fields to skip")?
                .unwrap_or(0),
            skipped_bytes: number(options, "s", "number of bytes to skip")?.unwrap_or(0),
            compared_bytes: number(options, "w", "number of bytes to compare")?.unwrap_or(usize::MAX),
            ignores_case: options.has("i"),
            end: line_end(options),
            counts: options.has("c"),
            shows_single: !options.has("d") && !shows_all,
            shows_repeated: !options.has("u"),
            spacing,
            ..Self::default()
        })
    }

    fn key<'a>(&self, mut line: &'a [u8]) -> &'a [u8] {
        for _ in 0..self.skipped_fields.min(line.len()) {
            line = &line[line.iter().take_while(|byte| is_blank(**byte)).count()..];
            line = &line[line.iter().take_while(|byte| !is_blank(**byte)).count()..];
        }
        let line = line.get(self.skipped_bytes..).unwrap_or_default();
        line.get(..self.compared_bytes).unwrap_or(line)
    }

    fn add(&mut self, line: &[u8], out: &mut Vec<u8>) {
        let (old, new) = (self.key(&self.first), self.key(line));
        if self.count == 0 || !(old == new || self.ignores_case && old.eq_ignore_ascii_case(new)) {
            self.close(out);
            line.clone_into(&mut self.first);
        }
        self.count += 1;
        // The first line goes out as soon as it is known to be wanted, so that a pipeline keeps moving.
        if self.shows_repeated && !self.counts && self.count == if self.shows_single { 1 } else { 2 } {
            self.show_first(out);
        }
        if self.spacing.is_some() && self.count > 1 {
            out.extend_from_slice(line);
            out.push(self.end);
        }
    }

    fn close(&mut self, out: &mut Vec<u8>) {
        let is_wanted = if self.count == 1 { self.shows_single } else { self.count > 1 && self.shows_repeated };
        if is_wanted && (self.counts || !self.shows_repeated) {
            self.show_first(out);
        }
        self.count = 0;
    }

    fn show_first(&mut self, out: &mut Vec<u8>) {
        match self.spacing {
            Some("prepend" | "both") => out.push(self.end),
            Some("separate" | "append") if self.has_shown => out.push(self.end),
            _ => {}
        }
        self.has_shown = true;
        if self.counts {
            put_number(out, self.count, 7);
            out.push(b' ');
        }
        out.extend_from_slice(&self.first);
        out.push(self.end);
    }

    fn finish(&mut self, out: &mut Vec<u8>) {
        self.close(out);
        if self.has_shown && matches!(self.spacing, Some("append" | "both")) {
            out.push(self.end);
        }
    }
}
