//! Waiting until a page has done what an action set off.

use serde_json::json;

use super::Tab;
use crate::chrome::{self, now};

const POLL_MS: u32 = 30;
const QUIET_MS: f64 = 100.0;
/// Some pages never stop changing, or always have a request under way.
const RESTLESS_MS: f64 = 1_200.0;
const CHATTY_MS: f64 = 10_000.0;
const LONGEST_MS: f64 = 35_000.0;

impl Tab {
    pub async fn settle(self) {
        let (mut started, mut polled, mut idle_since) = (now(), now(), now());
        while self.with(|tab| tab.is_attached && tab.dialog.is_none()) && now() - started < LONGEST_MS {
            // The time that the user takes over a card does not count.
            if self.with(|tab| !tab.held.is_empty()) {
                started += now() - polled;
            }
            polled = now();
            let is_busy = self.with(|tab| {
                let is_chatty = now() - started > CHATTY_MS;
                tab.live.busy.retain(|what, until| {
                    *until > now() && !(is_chatty && *what != tab.top_frame && !what.starts_with("pop-up"))
                });
                !tab.held.is_empty() || !tab.live.busy.is_empty()
            });
            if is_busy {
                idle_since = now();
            } else {
                let quiet = self.in_page("quietFor", json!([])).await.ok().and_then(|ms| ms.as_f64()).unwrap_or(0.0);
                let idle = now() - idle_since;
                if (quiet.min(idle) >= QUIET_MS || idle > RESTLESS_MS) && self.live(|live| live.busy.is_empty()) {
                    return;
                }
            }
            chrome::sleep(POLL_MS).await;
        }
    }
}
