//! Reading a stream by line, by block or whole, without copying.

use memchr::{memchr, memrchr};

use crate::stream::CHUNK_BYTES;
use crate::{Failure, MAX_HELD_BYTES, Stream, Writer};

/// Cheap to make. What it has not handed out goes back to the stream when it is dropped, for the next command.
pub struct Reader {
    stream: Stream,
    bytes: Vec<u8>,
    at: usize,
    output: Option<Writer>,
}

impl Reader {
    pub fn new(stream: Stream) -> Self {
        Self { stream, bytes: Vec::new(), at: 0, output: None }
    }

    /// Sends `output` on before each wait for input, so that a slow pipeline shows its lines as they come.
    pub fn sending(mut self, output: &Writer) -> Self {
        self.output = Some(output.clone());
        self
    }

    /// The next line with its `end`, which only the last line can lack.
    pub async fn line(&mut self, end: u8) -> Result<Option<&[u8]>, Failure> {
        let length = self.line_length(end).await?;
        Ok(self.hand_out(length))
    }

    /// One or more whole lines. It is the fast way through a large input.
    pub async fn lines(&mut self, end: u8) -> Result<Option<&[u8]>, Failure> {
        let first = self.line_length(end).await?;
        let more = &self.buffered()[first..];
        let length = first + memrchr(end, &more[..more.len().min(CHUNK_BYTES)]).map_or(0, |last| last + 1);
        Ok(self.hand_out(length))
    }

    /// The next bytes, wherever they end.
    pub async fn chunk(&mut self) -> Result<Option<&[u8]>, Failure> {
        self.is_at_end().await?;
        Ok(self.hand_out(self.buffered().len().min(CHUNK_BYTES)))
    }

    /// `length` bytes, or all that are left.
    pub async fn bytes(&mut self, length: usize) -> Result<Option<&[u8]>, Failure> {
        while self.buffered().len() < length && self.fill().await? {}
        Ok(self.hand_out(self.buffered().len().min(length)))
    }

    pub async fn all(mut self) -> Result<Vec<u8>, Failure> {
        while self.fill().await? {}
        let mut bytes = std::mem::take(&mut self.bytes);
        bytes.drain(..self.at);
        Ok(bytes)
    }

    pub async fn is_at_end(&mut self) -> Result<bool, Failure> {
        Ok(self.buffered().is_empty() && !self.fill().await?)
    }

    /// What can be had without waiting. With [`Self::consume`] and [`Self::fill`] it serves any other way to split.
    pub fn buffered(&self) -> &[u8] {
        &self.bytes[self.at..]
    }

    pub fn consume(&mut self, length: usize) {
        self.at = (self.at + length).min(self.bytes.len());
    }

    /// Takes back the last `length` bytes of what was just handed out.
    pub fn unread(&mut self, length: usize) {
        self.at = self.at.saturating_sub(length);
    }

    /// Adds to what is buffered. False at the end of the stream.
    pub async fn fill(&mut self) -> Result<bool, Failure> {
        if let Some(output) = &self.output {
            output.send().await?;
        }
        let (bytes, at) = self.stream.take().await?;
        if bytes.is_empty() {
            return Ok(false);
        }
        if self.buffered().is_empty() {
            (self.bytes, self.at) = (bytes, at);
        } else if self.buffered().len() + bytes.len() - at > MAX_HELD_BYTES {
            return Err(Failure::too_large("the input that must be held at once"));
        } else {
            self.bytes.drain(..std::mem::take(&mut self.at));
            self.bytes.extend_from_slice(&bytes[at..]);
        }
        Ok(true)
    }

    async fn line_length(&mut self, end: u8) -> Result<usize, Failure> {
        let mut searched = 0;
        loop {
            if let Some(found) = memchr(end, &self.buffered()[searched..]) {
                return Ok(searched + found + 1);
            }
            searched = self.buffered().len();
            if !self.fill().await? {
                return Ok(searched);
            }
        }
    }

    fn hand_out(&mut self, length: usize) -> Option<&[u8]> {
        self.at += length;
        (length > 0).then(|| &self.bytes[self.at - length..self.at])
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        if self.at < self.bytes.len() {
            self.stream.give_back(std::mem::take(&mut self.bytes), self.at);
        }
    }
}
