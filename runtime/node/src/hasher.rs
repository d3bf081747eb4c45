//! The `Hasher` of `js/host.d.ts`.

use std::cell::RefCell;
use std::rc::Rc;

use rquickjs::{Result, Value};
use sha2::Digest;

use crate::Failure;
use crate::arguments::Arguments;
use crate::engine::Engine;
use crate::quickjs::new_bytes;

trait Hasher {
    fn add(&mut self, bytes: &[u8]);
    fn sum(&self) -> Vec<u8>;
    fn copy(&self) -> Box<dyn Hasher>;
}

impl<D: Digest + Clone + 'static> Hasher for D {
    fn add(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    fn sum(&self) -> Vec<u8> {
        self.clone().finalize().to_vec()
    }

    fn copy(&self) -> Box<dyn Hasher> {
        Box::new(self.clone())
    }
}

pub fn create<'js>(engine: &Engine<'js>, args: Arguments<'_, 'js>) -> Result<Value<'js>> {
    let hasher: Box<dyn Hasher> = match args.text(0)?.as_str() {
        "md5" => Box::new(md5::Md5::new()),
        "sha1" => Box::new(sha1::Sha1::new()),
        "sha224" => Box::new(sha2::Sha224::new()),
        "sha256" => Box::new(sha2::Sha256::new()),
        "sha384" => Box::new(sha2::Sha384::new()),
        "sha512" => Box::new(sha2::Sha512::new()),
        other => {
            return Err(engine.throw(&Failure::new("ERR_CRYPTO_INVALID_DIGEST", format!("Invalid digest: {other}"))));
        }
    };
    to_value(engine, hasher)
}

fn to_value<'js>(engine: &Engine<'js>, hasher: Box<dyn Hasher>) -> Result<Value<'js>> {
    let hasher = Rc::new(RefCell::new(hasher));
    let (updated, summed) = (hasher.clone(), hasher.clone());
    let update = engine
        .function(move |engine, args| engine.value(args.with_bytes(0, |bytes| updated.borrow_mut().add(bytes))?))?;
    let digest = engine.function(move |engine, _| new_bytes(&engine.ctx, &summed.borrow().sum()))?;
    let copy = engine.function(move |engine, _| to_value(engine, hasher.borrow().copy()))?;
    engine.object([("update", update.into_value()), ("digest", digest.into_value()), ("copy", copy.into_value())])
}
