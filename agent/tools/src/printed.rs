//! What a program prints while it runs, kept so that it outlives a stop.

use std::cell::RefCell;

use deskhand_process::{Channel, Output};

pub type Print<'a> = &'a dyn for<'bytes> Fn(Channel, &'bytes [u8]);

#[derive(Default)]
pub struct Printed(RefCell<Output>);

impl Printed {
    pub fn add(&self, channel: Channel, bytes: &[u8]) {
        let mut output = self.0.borrow_mut();
        match channel {
            Channel::Stdout => output.stdout.extend_from_slice(bytes),
            Channel::Stderr => output.stderr.extend_from_slice(bytes),
        }
    }

    /// All that was printed, followed by what the program ended with.
    pub fn with(self, end: Output) -> Output {
        let Output { mut stdout, mut stderr, .. } = self.0.into_inner();
        if stdout.is_empty() && stderr.is_empty() {
            return end;
        }
        stdout.extend(end.stdout);
        stderr.extend(end.stderr);
        Output { stdout, stderr, ..end }
    }
}
