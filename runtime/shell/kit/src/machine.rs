//! What all the processes of one job share: the system, the clock, and writes that are not yet stored.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use async_trait::async_trait;
use deskhand_process::{FileError, FileOp, FileReply, System};
use futures::future::join_all;
use futures::lock::Mutex;

use crate::stream::CHUNK_BYTES;
use crate::{Device, Failure, Stream};

const MAX_UNSTORED_BYTES: usize = 4 << 20;
const STEPS_PER_LOOK: u32 = 256;
const MAX_BUSY_MS: u64 = 25;

#[async_trait(?Send)]
pub trait Host {
    fn now_ms(&self) -> u64;

    /// Lets timers and messages through, even for 0.
    async fn sleep(&self, ms: u32);

    /// The user's zone by its IANA name. It applies where `TZ` is not set.
    fn time_zone(&self) -> String;

    /// Fills `bytes` unpredictably.
    fn random(&self, bytes: &mut [u8]);
}

pub struct Machine {
    pub host: Rc<dyn Host>,
    system: Rc<dyn System>,
    random: RefCell<fastrand::Rng>,
    /// Each message to the system is slow, so writes gather here until something could tell.
    unstored: RefCell<BTreeMap<String, Unstored>>,
    unstored_bytes: Cell<usize>,
    storing: Mutex<()>,
    failed: RefCell<HashMap<String, FileError>>,
    steps: Cell<u32>,
    busy_since: Cell<u64>,
}

struct Unstored {
    replaces: bool,
    bytes: Vec<u8>,
}

impl Machine {
    pub fn new(system: Rc<dyn System>, host: Rc<dyn Host>) -> Rc<Self> {
        let mut seed = [0; 8];
        host.random(&mut seed);
        Rc::new(Self {
            system,
            random: fastrand::Rng::with_seed(u64::from_le_bytes(seed)).into(),
            unstored: RefCell::default(),
            unstored_bytes: Cell::new(0),
            storing: Mutex::new(()),
            failed: RefCell::default(),
            steps: Cell::new(0),
            busy_since: host.now_ms().into(),
            host,
        })
    }

    /// The system, once it has all that was written.
    pub async fn system(&self) -> &dyn System {
        self.store().await;
        &*self.system
    }

    pub async fn file(&self, op: FileOp) -> Result<FileReply, FileError> {
        self.system().await.file(op).await
    }

    pub fn random(&self) -> RefMut<'_, fastrand::Rng> {
        self.random.borrow_mut()
    }

    /// Any loop that might never wait calls this on each turn, so that `timeout` and background jobs get theirs.
    pub async fn breathe(&self) {
        if self.is_out_of_breath() {
            self.sleep(0).await;
        }
    }

    /// Cheap enough for a hot loop, which then calls [`Self::sleep`] with 0.
    pub fn is_out_of_breath(&self) -> bool {
        self.steps.set(self.steps.get().wrapping_add(1));
        self.steps.get().is_multiple_of(STEPS_PER_LOOK)
            && self.host.now_ms().abs_diff(self.busy_since.get()) >= MAX_BUSY_MS
    }

    pub async fn sleep(&self, ms: u32) {
        self.store().await;
        self.host.sleep(ms).await;
        self.busy_since.set(self.host.now_ms());
    }

    pub(crate) fn sink(self: &Rc<Self>, path: String, is_emptied: bool) -> Stream {
        self.failed.borrow_mut().remove(&path);
        Stream::new(Sink { machine: self.clone(), path, is_emptied: is_emptied.into() })
    }

    pub(crate) fn endless(self: &Rc<Self>, is_random: bool) -> Stream {
        Stream::new(Endless { machine: self.clone(), is_random })
    }

    async fn store(&self) {
        let _storing = self.storing.lock().await;
        if self.unstored_bytes.replace(0) == 0 {
            return;
        }
        let store = |(path, Unstored { replaces, bytes }): (String, Unstored)| async move {
            let op = if replaces { FileOp::Write(path.clone(), bytes) } else { FileOp::Append(path.clone(), bytes) };
            if let Err(error) = self.system.file(op).await {
                self.failed.borrow_mut().insert(path, error);
            }
        };
        join_all(self.unstored.take().into_iter().map(store)).await;
    }
}

struct Sink {
    machine: Rc<Machine>,
    path: String,
    /// The first bytes then go as a whole file, which the workspace can find to be unchanged.
    is_emptied: Cell<bool>,
}

impl Sink {
    fn check(&self) -> Result<(), Failure> {
        let failed = self.machine.failed.borrow();
        failed.get(&self.path).map_or(Ok(()), |error| Err(format!("write error: {}: {error}", self.path).into()))
    }
}

#[async_trait(?Send)]
impl Device for Sink {
    async fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        self.check()?;
        let machine = &self.machine;
        let fresh = Unstored { replaces: self.is_emptied.take(), bytes: Vec::new() };
        machine.unstored.borrow_mut().entry(self.path.clone()).or_insert(fresh).bytes.extend_from_slice(bytes);
        machine.unstored_bytes.set(machine.unstored_bytes.get() + bytes.len());
        if machine.unstored_bytes.get() > MAX_UNSTORED_BYTES { self.flush().await } else { Ok(()) }
    }

    async fn flush(&self) -> Result<(), Failure> {
        self.machine.store().await;
        self.check()
    }

    fn path(&self) -> Option<&str> {
        Some(&self.path)
    }
}

/// `/dev/zero` or `/dev/urandom`.
struct Endless {
    machine: Rc<Machine>,
    is_random: bool,
}

#[async_trait(?Send)]
impl Device for Endless {
    async fn read(&self) -> Result<Vec<u8>, Failure> {
        self.machine.breathe().await;
        let mut bytes = vec![0; CHUNK_BYTES];
        if self.is_random {
            self.machine.host.random(&mut bytes);
        }
        Ok(bytes)
    }

    async fn write(&self, _bytes: &[u8]) -> Result<(), Failure> {
        Ok(())
    }
}
