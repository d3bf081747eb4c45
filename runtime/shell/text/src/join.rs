//! `join`.

use std::cmp::Ordering;

use deskhand_shell_kit::{Failure, Options, Outcome, Process, text};

use crate::input::{line_end, lines, open, two_operands};
use crate::words::{is_blank, quoted};

const SPEC: &str = "a= e= i|ignore-case j= o= t= v= 1= 2= check-order nocheck-order header z|zero-terminated";

#[derive(Default)]
struct Row<'a> {
    text: &'a [u8],
    fields: Vec<&'a [u8]>,
    key: &'a [u8],
}

struct Layout {
    key_fields: [usize; 2],
    separator: Option<u8>,
    filler: Vec<u8>,
    /// From `-o`: each is a file and a field, or `None` for the key.
    columns: Vec<Option<(usize, usize)>>,
    /// From `-o auto`: how many fields each file has.
    widths: Option<[usize; 2]>,
    end: u8,
}

pub async fn run(process: &Process) -> Outcome {
    let mut options = process.options("[OPTION]... FILE1 FILE2", SPEC).await?;
    // The fields of `-o` may be separate arguments.
    while options.has("o") && options.operands.len() > 2 {
        options.given.push(("o", Some(options.operands.remove(0))));
    }
    let paths = two_operands(&options)?;
    if paths == ["-", "-"] {
        return Err("both files cannot be standard input".into());
    }
    let mut layout = Layout::parse(&options)?;
    let mut shows_unpaired = [false; 2];
    for file in options.values("a").chain(options.values("v")) {
        shows_unpaired[file_index(file).ok_or(format!("invalid file number: {}", quoted(file)))?] = true;
    }
    let (first, second) = (open(process, paths[0]).await?, open(process, paths[1]).await?);
    let contents = <[_; 2]>::from(futures::future::try_join(first.all(), second.all()).await?);
    let (separator, key_fields, end) = (layout.separator, layout.key_fields, layout.end);
    let mut sides = [0, 1].map(|side| {
        lines(&contents[side], end).map(move |line| Row::split(line, separator, key_fields[side])).peekable()
    });
    if options.value("o") == Some("auto") {
        layout.widths = Some(sides.each_mut().map(|rows| rows.peek().map_or(0, |row| row.fields.len())));
    }
    let mut line_numbers = [1; 2];
    if options.has("header")
        && let [left, right] = sides.each_mut().map(Iterator::next)
        && (left.is_some() || right.is_some())
    {
        layout.write([left.as_ref(), right.as_ref()], &mut process.out.buffer());
        line_numbers = [2; 2];
    }
    let (ignores_case, shows_pairs) = (options.has("i"), !options.has("v"));
    let compare = |left: &Row, right: &Row| match ignores_case {
        true => left.key.iter().map(u8::to_ascii_uppercase).cmp(right.key.iter().map(u8::to_ascii_uppercase)),
        false => left.key.cmp(right.key),
    };
    let checking = options.last_of(&["check-order", "nocheck-order"]);
    let (mut has_unpaired, mut is_unsorted, mut groups) = (false, [false; 2], [Vec::new(), Vec::new()]);
    loop {
        let (order, both_go_on) = match sides.each_mut().map(|rows| rows.peek()) {
            [None, None] => break,
            [Some(_), None] => (Ordering::Less, false),
            [None, Some(_)] => (Ordering::Greater, false),
            [Some(left), Some(right)] => (compare(left, right), true),
        };
        for (side, moves) in [order.is_le(), order.is_ge()].into_iter().enumerate() {
            let (rows, group) = (&mut sides[side], &mut groups[side]);
            group.clear();
            let Some(row) = rows.next_if(|_| moves) else { continue };
            group.push(row);
            while let Some(row) = rows.next_if(|row| order.is_eq() && compare(row, &group[0]).is_eq()) {
                group.push(row);
            }
            if order.is_ne() && shows_unpaired[side] {
                layout.write([0, 1].map(|file| group.first().filter(|_| file == side)), &mut process.out.buffer());
            }
            line_numbers[side] += group.len();
            if checking.map_or(has_unpaired, |option| option == "check-order")
                && let Some(next) = rows.peek().filter(|next| compare(next, &group[0]).is_lt())
                && !std::mem::replace(&mut is_unsorted[side], true)
            {
                process
                    .warn(&format!(
                        "{}:{}: is not sorted: {}",
                        paths[side],
                        line_numbers[side],
                        text::decode(next.text)
                    ))
                    .await;
                if checking.is_some() {
                    return Ok(1);
                }
            }
        }
        has_unpaired |= order.is_ne() && both_go_on;
        for left in groups[0].iter().filter(|_| shows_pairs) {
            groups[1].iter().for_each(|right| layout.write([Some(left), Some(right)], &mut process.out.buffer()));
            process.out.send_if_full().await?;
        }
        process.out.send_if_full().await?;
    }
    if is_unsorted.contains(&true) { Err("input is not in sorted order".into()) } else { Ok(0) }
}

impl<'a> Row<'a> {
    fn split(text: &'a [u8], separator: Option<u8>, key_field: usize) -> Self {
        let fields: Vec<_> = match separator {
            _ if text.is_empty() => Vec::new(),
            Some(separator) => text.split(|byte| *byte == separator).collect(),
            None => {
                let mut fields: Vec<_> = text.split(|byte| is_blank(*byte)).filter(|field| !field.is_empty()).collect();
                if !fields.is_empty() && text.last().is_some_and(|last| is_blank(*last)) {
                    fields.push(&[]);
                }
                fields
            }
        };
        Self { text, key: fields.get(key_field).copied().unwrap_or_default(), fields }
    }
}

fn file_index(text: &str) -> Option<usize> {
    ["1", "2"].iter().position(|number| *number == text)
}

fn field_index(text: &str) -> Result<usize, String> {
    text.parse::<usize>()
        .ok()
        .and_then(|field| field.checked_sub(1))
        .ok_or(format!("invalid field number: {}", quoted(text)))
}

impl Layout {
    fn parse(options: &Options) -> Result<Self, Failure> {
        let key_field = |file| field_index(options.value(file).or(options.value("j")).unwrap_or("1"));
        let separator = match options.value("t").map(text::encode).as_deref() {
            None => None,
            Some([]) => Some(b'\n'),
            Some([byte]) => Some(*byte),
            Some(b"\\0") => Some(0),
            Some(long) => {
                return Err(format!("multi-character tab {}", quoted(&text::decode(long).replace('\\', "\\\\"))).into());
            }
        };
        let column = |spec: &str| match spec.split_once('.').map(|(file, field)| (file_index(file), field)) {
            None if spec == "0" => Ok(None),
            Some((Some(file), field)) => Ok(Some((file, field_index(field)?))),
            _ => Err(format!("invalid file number in field spec: {}", quoted(spec))),
        };
        let specs = options.values("o").filter(|list| *list != "auto").flat_map(|list| list.split([',', ' ', '\t']));
        Ok(Self {
            key_fields: [key_field("1")?, key_field("2")?],
            separator,
            filler: text::encode(options.value("e").unwrap_or_default()).into(),
            columns: specs.map(column).collect::<Result<_, String>>()?,
            widths: None,
            end: line_end(options),
        })
    }

    fn write(&self, rows: [Option<&Row>; 2], out: &mut Vec<u8>) {
        let mut put = |column: Option<(usize, usize)>| {
            let field = match column {
                None => rows[0].or(rows[1]).map(|row| row.key),
                Some((file, field)) => rows[file].and_then(|row| row.fields.get(field).copied()),
            };
            out.extend_from_slice(field.filter(|field| !field.is_empty()).unwrap_or(&self.filler));
            out.push(self.separator.unwrap_or(b' '));
        };
        self.columns.iter().copied().for_each(&mut put);
        if self.columns.is_empty() {
            put(None);
            for (file, row) in rows.iter().enumerate() {
                let width = self.widths.map_or(row.map_or(0, |row| row.fields.len()), |widths| widths[file]);
                (0..width).filter(|field| *field != self.key_fields[file]).for_each(|field| put(Some((file, field))));
            }
        }
        out.pop();
        out.push(self.end);
    }
}
