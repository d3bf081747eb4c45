//! Walks the XML of a part as it is unpacked, so that a large sheet is never held whole.

use std::borrow::Cow;
use std::io::{BufRead, BufReader};

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;

use crate::error::{Error, Result};
use crate::package::{Part, unpacking_error};

pub struct Stream<'a> {
    reader: Reader<BufReader<Part<'a>>>,
    buffer: Vec<u8>,
    /// The start tag that was last opened, without its brackets.
    tag: String,
    /// Whether that tag closed itself, and its end has not been reported yet.
    is_closing: bool,
}

pub enum Step {
    Open,
    Close,
}

impl<'a> Stream<'a> {
    /// Starts inside the root element.
    pub fn new(part: Part<'a>) -> Result<Self> {
        let reader = Reader::from_reader(BufReader::with_capacity(1 << 16, part));
        let mut stream = Self { reader, buffer: Vec::new(), tag: String::new(), is_closing: false };
        stream.child().map(|_| stream)
    }

    /// Goes to the next tag, and adds the text on the way to `text`.
    pub fn step(&mut self, mut text: Option<&mut String>) -> Result<Step> {
        if std::mem::take(&mut self.is_closing) {
            return Ok(Step::Close);
        }
        loop {
            self.buffer.clear();
            let event = self.reader.read_event_into(&mut self.buffer).map_err(|error| match error {
                quick_xml::Error::Io(error) => unpacking_error(&error),
                error => Error::damaged(error),
            })?;
            match (&event, &mut text) {
                (Event::Start(tag) | Event::Empty(tag), _) => {
                    self.is_closing = matches!(event, Event::Empty(_));
                    self.tag.clear();
                    self.tag.push_str(utf8(tag)?);
                    return Ok(Step::Open);
                }
                (Event::End(_), _) => return Ok(Step::Close),
                (Event::Eof, _) => return Err(Error::damaged("its XML is cut short")),
                (Event::Text(piece), Some(text)) => text.push_str(utf8(piece)?),
                (Event::CData(piece), Some(text)) => text.push_str(utf8(piece)?),
                (Event::GeneralRef(name), Some(text)) => {
                    text.push_str(&unescape(&format!("&{};", utf8(name)?)).map_err(Error::damaged)?);
                }
                _ => {}
            }
        }
    }

    /// Opens the next child of the current element. False at that element's end.
    pub fn child(&mut self) -> Result<bool> {
        Ok(matches!(self.step(None)?, Step::Open))
    }

    /// Opens the next child of this name, and skips the others.
    pub fn child_named(&mut self, name: &str) -> Result<bool> {
        while self.child()? {
            if self.name() == name {
                return Ok(true);
            }
            self.skip()?;
        }
        Ok(false)
    }

    /// Leaves the current element.
    pub fn skip(&mut self) -> Result<()> {
        self.leave(None)
    }

    /// Leaves the current element, and adds all the text in it to `text`.
    pub fn text(&mut self, text: &mut String) -> Result<()> {
        self.leave(Some(text))
    }

    fn leave(&mut self, mut text: Option<&mut String>) -> Result<()> {
        let mut depth = 1_usize;
        while depth > 0 {
            match self.step(text.as_deref_mut())? {
                Step::Open => depth += 1,
                Step::Close => depth -= 1,
            }
        }
        Ok(())
    }

    /// Unpacks the rest, since the checksum is compared only at the end.
    pub fn finish(self) -> Result<()> {
        self.reader.into_inner().into_inner().finish()
    }

    fn name_length(&self) -> usize {
        self.tag.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(self.tag.len())
    }

    /// Of the element that was last opened, without its prefix.
    pub fn name(&self) -> &str {
        let name = &self.tag[..self.name_length()];
        name.bytes().position(|byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
    }

    /// Each attribute's name without its prefix, and its value.
    pub fn attributes(&self) -> impl Iterator<Item = (&[u8], Cow<'_, str>)> {
        let mut attributes = Attributes::new(&self.tag, self.name_length());
        attributes.with_checks(false);
        attributes.map_while(|attribute| {
            let attribute = attribute.ok()?;
            let Cow::Borrowed(value) = attribute.value else { return None };
            let value = str::from_utf8(value).ok()?;
            Some((attribute.key.local_name().into_inner(), unescape(value).unwrap_or(value.into())))
        })
    }

    pub fn get(&self, name: &str) -> Option<Cow<'_, str>> {
        self.attributes().find(|(found, _)| *found == name.as_bytes()).map(|(_, value)| value)
    }

    /// Lets `read` take one whole child straight from the bytes, which is several times as fast as parsing it. `read`
    /// shortens the slice by what it takes, or gives `None` for any spelling but the one that it knows.
    pub fn short_cut<T>(&mut self, read: impl FnOnce(&mut &[u8]) -> Option<T>) -> Option<T> {
        let source = self.reader.get_mut();
        let mut rest = Some(source.buffer()).filter(|_| !self.is_closing)?;
        let found = read(&mut rest)?;
        let taken = source.buffer().len() - rest.len();
        source.consume(taken);
        Some(found)
    }
}

fn utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|_| Error::damaged("its XML is not UTF-8"))
}
