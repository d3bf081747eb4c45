//! A bounded pipe between two futures.

use std::cell::RefCell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Poll, Waker};

use async_trait::async_trait;

use crate::stream::CHUNK_BYTES;
use crate::{Device, Failure, Stream};

/// The end that reads, and the end that writes.
pub fn pipe() -> (Stream, Stream) {
    let shared = Rc::new(RefCell::new(Shared::default()));
    (Stream::new(ReadEnd(End(shared.clone()))), Stream::new(WriteEnd(End(shared))))
}

#[derive(Default)]
struct Shared {
    bytes: Vec<u8>,
    one_end_closed: bool,
    waiting: Vec<Waker>,
}

impl Shared {
    fn wait<T>(&mut self, waker: &Waker) -> Poll<T> {
        if !self.waiting.iter().any(|known| known.will_wake(waker)) {
            self.waiting.push(waker.clone());
        }
        Poll::Pending
    }

    fn wake(&mut self) {
        self.waiting.drain(..).for_each(Waker::wake);
    }
}

struct End(Rc<RefCell<Shared>>);

impl Drop for End {
    fn drop(&mut self) {
        let mut shared = self.0.borrow_mut();
        shared.one_end_closed = true;
        shared.wake();
    }
}

struct ReadEnd(End);

#[async_trait(?Send)]
impl Device for ReadEnd {
    async fn read(&self) -> Result<Vec<u8>, Failure> {
        poll_fn(|task| {
            let mut shared = self.0.0.borrow_mut();
            if shared.bytes.is_empty() && !shared.one_end_closed {
                return shared.wait(task.waker());
            }
            shared.wake();
            Poll::Ready(Ok(std::mem::take(&mut shared.bytes)))
        })
        .await
    }
}

struct WriteEnd(End);

#[async_trait(?Send)]
impl Device for WriteEnd {
    async fn write(&self, mut bytes: &[u8]) -> Result<(), Failure> {
        poll_fn(|task| {
            let mut shared = self.0.0.borrow_mut();
            if shared.one_end_closed {
                return Poll::Ready(Err(Failure::BrokenPipe));
            }
            if shared.bytes.len() >= CHUNK_BYTES {
                return shared.wait(task.waker());
            }
            let (now, later) = bytes.split_at(bytes.len().min(2 * CHUNK_BYTES));
            shared.bytes.extend_from_slice(now);
            bytes = later;
            shared.wake();
            if bytes.is_empty() { Poll::Ready(Ok(())) } else { shared.wait(task.waker()) }
        })
        .await
    }
}
