//! Buffered output.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use crate::stream::CHUNK_BYTES;
use crate::{Failure, Stream, text};

/// Clones share the buffer. Any writer but a process's own must be ended with [`Self::finish`].
#[derive(Clone)]
pub struct Writer {
    stream: Stream,
    buffer: Rc<RefCell<Vec<u8>>>,
}

impl Writer {
    pub fn new(stream: Stream) -> Self {
        Self { stream, buffer: Rc::default() }
    }

    pub fn stream(&self) -> &Stream {
        &self.stream
    }

    pub async fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        if bytes.len() >= CHUNK_BYTES {
            self.send().await?;
            return self.stream.write(bytes).await;
        }
        self.buffer().extend_from_slice(bytes);
        self.send_if_full().await
    }

    pub async fn print(&self, text: &str) -> Result<(), Failure> {
        self.write(&text::encode(text)).await
    }

    /// For a hot loop to fill without waiting. Let go of it, then call [`Self::send_if_full`].
    pub fn buffer(&self) -> RefMut<'_, Vec<u8>> {
        self.buffer.borrow_mut()
    }

    pub fn is_full(&self) -> bool {
        self.buffer.borrow().len() >= CHUNK_BYTES
    }

    pub async fn send_if_full(&self) -> Result<(), Failure> {
        if self.is_full() { self.send().await } else { Ok(()) }
    }

    pub async fn send(&self) -> Result<(), Failure> {
        let mut bytes = self.buffer.take();
        self.stream.write(&bytes).await?;
        if self.buffer().is_empty() {
            bytes.clear();
            self.buffer.replace(bytes);
        }
        Ok(())
    }

    /// Sends the rest, and reports a write that failed late.
    pub async fn finish(&self) -> Result<(), Failure> {
        self.send().await?;
        self.stream.device().flush().await
    }
}
