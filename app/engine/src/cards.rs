//! Cards that wait for the user. One is on show at a time, the oldest first.

use std::cell::RefCell;

use deskhand_protocol::Card;
use futures::channel::oneshot;

#[derive(Default)]
pub struct Cards {
    waiting: RefCell<Vec<(Card, oneshot::Sender<String>)>>,
}

impl Cards {
    /// `on_change` is called when the card appears, and when it goes because it is answered or the future is dropped.
    pub async fn ask(&self, card: Card, on_change: &dyn Fn()) -> String {
        struct OnDrop<'a>(&'a dyn Fn());
        impl Drop for OnDrop<'_> {
            fn drop(&mut self) {
                self.0();
            }
        }
        // Declared first so that it is dropped last, once the card counts as withdrawn.
        let _on_drop = OnDrop(on_change);
        let (sender, answer) = oneshot::channel();
        self.waiting.borrow_mut().push((card, sender));
        on_change();
        answer.await.unwrap_or_default()
    }

    pub fn shown(&self) -> Option<Card> {
        let mut waiting = self.waiting.borrow_mut();
        waiting.retain(|(_, sender)| !sender.is_canceled());
        waiting.first().map(|(card, _)| card.clone())
    }

    pub fn answer(&self, answer: String) {
        if self.shown().is_some() {
            let _ = self.waiting.borrow_mut().remove(0).1.send(answer);
        }
    }
}
