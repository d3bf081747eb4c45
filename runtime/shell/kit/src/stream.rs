//! What a file descriptor refers to.

use std::cell::RefCell;
use std::rc::Rc;

use async_trait::async_trait;

use crate::{Failure, MAX_HELD_BYTES};

const BAD_DESCRIPTOR: &str = "Bad file descriptor";
pub(crate) const CHUNK_BYTES: usize = 64 << 10;

/// A source or a sink of bytes. Dropping it closes it.
#[async_trait(?Send)]
pub trait Device {
    /// The next bytes, and none at the end.
    async fn read(&self) -> Result<Vec<u8>, Failure> {
        Err(format!("read error: {BAD_DESCRIPTOR}").into())
    }

    async fn write(&self, _bytes: &[u8]) -> Result<(), Failure> {
        Err(format!("write error: {BAD_DESCRIPTOR}").into())
    }

    /// Stores what was written, and reports a write that failed late.
    async fn flush(&self) -> Result<(), Failure> {
        Ok(())
    }

    fn is_terminal(&self) -> bool {
        false
    }

    /// Whether it is like `/dev/null`, where a pipe or a file would be real input.
    fn is_null(&self) -> bool {
        false
    }

    /// Whether it reads a file, whose size is known, as a pipe's is not.
    fn is_file(&self) -> bool {
        false
    }

    /// The absolute path of the file that it writes.
    fn path(&self) -> Option<&str> {
        None
    }
}

/// Clones share one position, as descriptors do. The device is closed when the last one is dropped.
#[derive(Clone)]
pub struct Stream(Rc<Open<dyn Device>>);

struct Open<D: ?Sized> {
    /// Bytes that came from the device, and how many of them have been taken.
    ahead: RefCell<(Vec<u8>, usize)>,
    device: D,
}

impl Stream {
    pub fn new(device: impl Device + 'static) -> Self {
        Self(Rc::new(Open { ahead: RefCell::default(), device }))
    }

    pub fn null() -> Self {
        Self::new(Null)
    }

    pub fn closed() -> Self {
        Self::new(Closed)
    }

    pub fn of_bytes(bytes: Vec<u8>) -> Self {
        Self::holding(bytes, Ended { is_file: false })
    }

    pub fn of_file(bytes: Vec<u8>) -> Self {
        Self::holding(bytes, Ended { is_file: true })
    }

    fn holding(bytes: Vec<u8>, device: Ended) -> Self {
        let stream = Self::new(device);
        stream.0.ahead.replace((bytes, 0));
        stream
    }

    /// A sink that keeps what is written to it.
    pub fn collecting() -> (Self, Collected) {
        let collected = Collected::default();
        (Self::new(collected.clone()), collected)
    }

    pub fn device(&self) -> &dyn Device {
        &self.0.device
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub async fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        if bytes.is_empty() { Ok(()) } else { self.0.device.write(bytes).await }
    }

    /// A buffer, and where its unread bytes start. There are none at the end of the stream.
    pub(crate) async fn take(&self) -> Result<(Vec<u8>, usize), Failure> {
        let (bytes, at) = self.0.ahead.take();
        if at < bytes.len() { Ok((bytes, at)) } else { Ok((self.0.device.read().await?, 0)) }
    }

    pub(crate) fn give_back(&self, mut bytes: Vec<u8>, at: usize) {
        let (later, later_at) = self.0.ahead.take();
        bytes.extend_from_slice(&later[later_at..]);
        self.0.ahead.replace((bytes, at));
    }
}

struct Closed;

impl Device for Closed {}

struct Ended {
    is_file: bool,
}

#[async_trait(?Send)]
impl Device for Ended {
    fn is_file(&self) -> bool {
        self.is_file
    }

    async fn read(&self) -> Result<Vec<u8>, Failure> {
        Ok(Vec::new())
    }
}

struct Null;

#[async_trait(?Send)]
impl Device for Null {
    async fn read(&self) -> Result<Vec<u8>, Failure> {
        Ok(Vec::new())
    }

    async fn write(&self, _bytes: &[u8]) -> Result<(), Failure> {
        Ok(())
    }

    fn is_null(&self) -> bool {
        true
    }
}

#[derive(Clone, Default)]
pub struct Collected(Rc<RefCell<Vec<u8>>>);

impl Collected {
    pub fn take(&self) -> Vec<u8> {
        self.0.take()
    }
}

#[async_trait(?Send)]
impl Device for Collected {
    async fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        let mut collected = self.0.borrow_mut();
        if collected.len() + bytes.len() > MAX_HELD_BYTES {
            return Err(Failure::too_large("the captured output"));
        }
        collected.extend_from_slice(bytes);
        Ok(())
    }
}
