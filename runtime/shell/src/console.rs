//! The job's own stdout and stderr, and the budget that they share.

use std::cell::Cell;
use std::rc::Rc;

use async_trait::async_trait;
use deskhand_process::{Channel, Output, System};
use deskhand_shell_kit::{Device, Failure, Stream};
use futures::channel::oneshot;

const MAX_PRINTED_BYTES: usize = 128 << 20;

struct Budget {
    printed: Cell<usize>,
    on_flood: Cell<Option<oneshot::Sender<()>>>,
}

struct Console {
    system: Rc<dyn System>,
    channel: Channel,
    is_terminal: bool,
    budget: Rc<Budget>,
}

/// Stdout, stderr, and what the job is to end with if they pass the budget.
pub fn open(system: &Rc<dyn System>, is_terminal: bool) -> (Stream, Stream, impl Future<Output = Output> + use<>) {
    let (on_flood, flood) = oneshot::channel();
    let budget = Rc::new(Budget { printed: Cell::new(0), on_flood: Cell::new(Some(on_flood)) });
    let stream =
        |channel| Stream::new(Console { system: system.clone(), channel, is_terminal, budget: budget.clone() });
    let flooded = async {
        if flood.await.is_err() {
            // The script has closed both, and may go on without them.
            std::future::pending::<()>().await;
        }
        let limit = MAX_PRINTED_BYTES >> 20;
        Output::failure(
            1,
            format!("bash: stopped, as the output passed {limit} MB. Send it to a file, or through `head`\n"),
        )
    };
    (stream(Channel::Stdout), stream(Channel::Stderr), flooded)
}

#[async_trait(?Send)]
impl Device for Console {
    async fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        let printed = self.budget.printed.get().saturating_add(bytes.len());
        self.budget.printed.set(printed);
        if printed > MAX_PRINTED_BYTES {
            // A loop would ignore an error, so the whole script is dropped instead.
            self.budget.on_flood.take().map(|on_flood| on_flood.send(()));
            return std::future::pending().await;
        }
        self.system.print(self.channel, bytes);
        Ok(())
    }

    fn is_terminal(&self) -> bool {
        self.is_terminal
    }
}
