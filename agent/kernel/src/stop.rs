//! The Stop button, as seen by work in progress.

use std::pin::pin;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{Either, Shared, select};

#[derive(Clone)]
pub struct StopSignal(Shared<oneshot::Receiver<()>>);

impl StopSignal {
    /// The signal fires when the sender is used or dropped.
    pub fn channel() -> (oneshot::Sender<()>, Self) {
        let (sender, receiver) = oneshot::channel();
        (sender, Self(receiver.shared()))
    }

    /// Awaits `work`, or drops it at once on Stop.
    pub async fn guard<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        match select(self.0.clone(), pin!(work)).await {
            Either::Left(_) => None,
            Either::Right((result, _)) => Some(result),
        }
    }

    pub fn has_fired(&self) -> bool {
        self.0.clone().now_or_never().is_some()
    }
}
