//! `read` and `mapfile`.

use std::pin::pin;

use deskhand_shell_formats::escapes::single_quoted;
use deskhand_shell_kit::{Failure, Reader, Stream, text};
use futures::FutureExt;
use futures::future::{Either, select};

use super::{Given, integer};
use crate::execute::ExpandedElement;
use crate::expand::Separators;
use crate::interpreter::{Flow, Interpreter, Ran};
use crate::limits::MAX_TEXT_BYTES;
use crate::syntax::{is_name, split_reference};
use crate::variables::Key;

const TIMED_OUT: i32 = 142;

#[derive(Default)]
struct Line {
    text: String,
    /// Where a backslash protected a character.
    escaped: Vec<usize>,
}

struct Extent {
    /// `None` for `-N`.
    delimiter: Option<u8>,
    characters: Option<usize>,
    is_raw: bool,
}

fn input(shell: &mut Interpreter, given: &Given) -> Ran<Stream> {
    let Some(number) = given.value('u') else { return Ok(shell.context.stream(0)) };
    match number.parse().map(|descriptor| shell.context.streams.get(&descriptor).cloned()) {
        Ok(Some(stream)) => Ok(stream),
        Ok(None) => shell.refuse(format_args!("{number}: invalid file descriptor: Bad file descriptor")),
        Err(_) => shell.refuse(format_args!("{number}: invalid file descriptor specification")),
    }
}

fn delimiter(given: &Given) -> u8 {
    given.value('d').map_or(b'\n', |delimiter| text::encode(delimiter).first().copied().unwrap_or(0))
}

fn count(shell: &mut Interpreter, text: Option<&str>, what: &str) -> Ran<Option<usize>> {
    let parse = |text| integer(text).and_then(|number| usize::try_from(number).ok());
    text.map(|text| parse(text).map_or_else(|| shell.refuse(format_args!("{text}: invalid {what}")), Ok)).transpose()
}

fn unreadable<T>(shell: &mut Interpreter, failure: Failure) -> Ran<T> {
    if let Failure::Said(reason) = failure { shell.refuse(reason) } else { Err(Flow::Refused(1)) }
}

pub async fn read(shell: &mut Interpreter, args: &[String]) -> Ran {
    let given = shell.options(args, "ersa:d:i:n:N:p:t:u:")?;
    if let Some(name) =
        given.operands.iter().map(String::as_str).chain(given.value('a')).find(|name| split_reference(name).is_none())
    {
        return Ok(shell.refuse_name(name));
    }
    let characters = count(shell, given.value('N').or(given.value('n')), "number")?;
    let extent = Extent { delimiter: (!given.has('N')).then(|| delimiter(&given)), characters, is_raw: given.has('r') };
    let stream = input(shell, &given)?;
    if let Some(prompt) = given.value('p').filter(|_| stream.device().is_terminal()) {
        shell.print_error(prompt);
        shell.deliver().await?;
    }
    let (mut reader, mut line) = (Reader::new(stream), Line::default());
    let read = match given.value('t') {
        None => Some(shell.wait_for(line.read(&mut reader, &extent)).await?),
        Some(seconds) => {
            let Some(seconds) = seconds.parse::<f64>().ok().filter(|seconds| *seconds >= 0.0) else {
                return shell.refuse(format_args!("{seconds}: invalid timeout specification"));
            };
            if seconds == 0.0 {
                Box::pin(shell.context.machine.sleep(0)).await;
                return Ok(reader.is_at_end().now_or_never().is_none().into());
            }
            shell
                .wait_for(Box::pin(read_in_time(shell, (seconds * 1000.0) as u32, &mut line, &mut reader, &extent)))
                .await?
        }
    };
    let status = match read {
        Some(read) => (!read.or_else(|failure| unreadable(shell, failure))?).into(),
        None => TIMED_OUT,
    };
    let separators = if given.has('N') { Separators(Some(Default::default())) } else { shell.separators() };
    if let Some(name) = given.value('a') {
        let (mut at, mut elements) = (line.skip_blanks(0, &separators), Vec::new());
        while at < line.text.len() {
            elements.push(ExpandedElement::plain(line.field(&mut at, &separators).into()));
        }
        shell.assign_array(name, elements, false)?;
    } else if let Some((last, first)) = given.operands.split_last() {
        let mut at = line.skip_blanks(0, &separators);
        for name in first {
            shell.assign_reference(name, line.field(&mut at, &separators))?;
        }
        shell.assign_reference(last, line.rest(at, &separators))?;
    } else {
        shell.assign("REPLY", None, line.text.into(), false)?;
    }
    Ok(status)
}

/// `None` if time ran out. What had come by then is in the line.
async fn read_in_time(
    shell: &Interpreter,
    ms: u32,
    line: &mut Line,
    reader: &mut Reader,
    extent: &Extent,
) -> Option<Result<bool, Failure>> {
    let timer = async { shell.context.machine.host.sleep(ms).await };
    if let Either::Left((read, _)) = select(pin!(line.read(reader, extent)), pin!(timer)).await {
        return Some(read);
    }
    line.push(&text::decode(reader.buffered()), extent.is_raw);
    reader.consume(reader.buffered().len());
    None
}

impl Line {
    /// False if the input ended first.
    async fn read(&mut self, reader: &mut Reader, extent: &Extent) -> Result<bool, Failure> {
        let (Some(delimiter), None) = (extent.delimiter, extent.characters) else {
            return Box::pin(self.read_characters(reader, extent)).await;
        };
        while let Some(bytes) = reader.line(delimiter).await? {
            if self.text.len() + bytes.len() > MAX_TEXT_BYTES {
                return Err(crate::limits::too_large("the line", MAX_TEXT_BYTES).into());
            }
            let whole = bytes.strip_suffix(&[delimiter]);
            let is_continued = self.push(&text::decode(whole.unwrap_or(bytes)), extent.is_raw);
            if whole.is_none() || !is_continued {
                return Ok(whole.is_some());
            }
            self.push_escaped(delimiter.into());
        }
        Ok(false)
    }

    async fn read_characters(&mut self, reader: &mut Reader, extent: &Extent) -> Result<bool, Failure> {
        let (mut left, mut is_escaped) = (extent.characters.unwrap_or(usize::MAX), false);
        while left > 0 && self.text.len() < MAX_TEXT_BYTES {
            if reader.is_at_end().await? {
                return Ok(false);
            }
            let first = reader.buffered()[0];
            let wanted = (first.leading_ones() as usize).clamp(1, 4);
            while reader.buffered().len() < wanted && reader.fill().await? {}
            let bytes = reader.buffered().get(..wanted).filter(|bytes| str::from_utf8(bytes).is_ok());
            let bytes = bytes.unwrap_or(&reader.buffered()[..1]);
            let (c, length) = (text::decode(bytes).chars().next().unwrap_or_default(), bytes.len());
            reader.consume(length);
            let before = self.text.len();
            match std::mem::take(&mut is_escaped) {
                true => self.push_escaped(c),
                false if Some(first) == extent.delimiter => break,
                false if c == '\\' && !extent.is_raw => is_escaped = true,
                false => self.text.extend((c != '\0').then_some(c)),
            }
            left -= usize::from(self.text.len() > before);
        }
        Ok(true)
    }

    /// True if it ends with a backslash that protects what comes next.
    fn push(&mut self, text: &str, is_raw: bool) -> bool {
        if memchr::memchr2(0, if is_raw { 0 } else { b'\\' }, text.as_bytes()).is_none() {
            self.text.push_str(text);
            return false;
        }
        let mut characters = text.chars().filter(|c| *c != '\0');
        while let Some(c) = characters.next() {
            match (c == '\\' && !is_raw).then(|| characters.next()) {
                Some(Some(next)) => self.push_escaped(next),
                Some(None) => return true,
                None => self.text.push(c),
            }
        }
        false
    }

    fn push_escaped(&mut self, c: char) {
        if c != '\n' && c != '\0' {
            self.escaped.push(self.text.len());
            self.text.push(c);
        }
    }

    fn is_plain(&self, at: usize) -> bool {
        self.escaped.binary_search(&at).is_err()
    }

    fn find(&self, from: usize, is_wanted: impl Fn(usize, char) -> bool) -> usize {
        self.text[from..]
            .char_indices()
            .find(|(at, c)| is_wanted(from + at, *c))
            .map_or(self.text.len(), |(at, _)| from + at)
    }

    fn skip_blanks(&self, from: usize, separators: &Separators) -> usize {
        self.find(from, |at, c| !(separators.is_blank(c) && self.is_plain(at)))
    }

    /// Takes a field, and the separator after it.
    fn field(&self, at: &mut usize, separators: &Separators) -> &str {
        let (start, end) = (*at, self.find(*at, |at, c| separators.has(c) && self.is_plain(at)));
        *at = self.skip_blanks(end, separators);
        if let Some(separator) = self.text[*at..].chars().next().filter(|c| separators.has(*c) && self.is_plain(*at)) {
            *at = self.skip_blanks(*at + separator.len_utf8(), separators);
        }
        &self.text[start..end]
    }

    /// What the last variable gets.
    fn rest(&self, start: usize, separators: &Separators) -> &str {
        let mut at = start;
        let field =
            if separators.all().is_empty() { return &self.text[start..] } else { self.field(&mut at, separators) };
        if at == self.text.len() { field } else { self.text[start..].trim_end_matches(|c| separators.is_blank(c)) }
    }
}

pub async fn mapfile(shell: &mut Interpreter, args: &[String]) -> Ran {
    let given = shell.options(args, "td:n:O:s:u:C:c:")?;
    let name = given.operands.first().map_or("MAPFILE", String::as_str);
    if !is_name(name) {
        return Ok(shell.refuse_name(name));
    }
    if shell.is_associative(name) {
        return shell.refuse(format_args!("{name}: not an indexed array"));
    }
    let most = count(shell, given.value('n'), "line count")?.filter(|most| *most > 0).unwrap_or(usize::MAX);
    let mut skipped = count(shell, given.value('s'), "line count")?.unwrap_or(0);
    let origin = count(shell, given.value('O'), "array origin")?;
    let quantum = count(shell, given.value('c'), "callback quantum")?.unwrap_or(5000);
    let (mut reader, delimiter, mut stored) = (Reader::new(input(shell, &given)?), delimiter(&given), 0);
    shell.assign_array(name, Vec::new(), origin.is_some())?;
    while stored < most {
        let Some(bytes) =
            shell.wait_for(reader.line(delimiter)).await?.or_else(|failure| unreadable(shell, failure))?
        else {
            break;
        };
        if skipped > 0 {
            skipped -= 1;
            continue;
        }
        let bytes = bytes.strip_suffix(&[delimiter]).filter(|_| given.has('t')).unwrap_or(bytes);
        let line = text::decode(&bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]).into_owned();
        let index = (origin.unwrap_or(0) as i64).saturating_add(stored as i64);
        stored += 1;
        if let Some(callback) = given.value('C').filter(|_| stored.is_multiple_of(quantum)) {
            shell.run_script(&format!("{callback} {index} {}", single_quoted(&line)), shell.line, "mapfile").await?;
        }
        shell.assign(name, Some(Key::Index(index)), line.into(), false)?;
    }
    Ok(0)
}
