//! Reading the arguments of a host function.

use rquickjs::{Ctx, FromJs, Result, TypedArray, Value};

use crate::{encodings, quickjs};

#[derive(Clone, Copy)]
pub struct Arguments<'a, 'js> {
    pub ctx: &'a Ctx<'js>,
    pub values: &'a [Value<'js>],
}

/// A string whose lone surrogates have become U+FFFD.
pub struct Text(pub String);

impl<'js> FromJs<'js> for Text {
    fn from_js(_: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        Ok(Self(String::from_utf8(encodings::utf8(value.get()?)?)?))
    }
}

impl<'js> Arguments<'_, 'js> {
    pub fn get<T: FromJs<'js>>(&self, index: usize) -> Result<T> {
        let value = self.values.get(index).cloned().unwrap_or_else(|| Value::new_undefined(self.ctx.clone()));
        T::from_js(self.ctx, value)
    }

    pub fn text(&self, index: usize) -> Result<String> {
        Ok(self.get::<Text>(index)?.0)
    }

    /// Source text, which keeps its lone surrogates.
    pub fn source(&self, index: usize) -> Result<rquickjs::CString<'js>> {
        self.get::<rquickjs::String>(index)?.to_cstring()
    }

    pub fn flag(&self, index: usize) -> Result<bool> {
        Ok(self.get::<Option<bool>>(index)?.unwrap_or(false))
    }

    pub fn with_bytes<T>(&self, index: usize, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        Ok(match self.get::<Option<TypedArray<u8>>>(index)? {
            Some(array) => quickjs::with_bytes(&array, read),
            None => read(&[]),
        })
    }

    pub fn bytes(&self, index: usize) -> Result<Vec<u8>> {
        self.with_bytes(index, <[u8]>::to_vec)
    }

    pub fn after_first(&self) -> Self {
        Self { ctx: self.ctx, values: self.values.get(1..).unwrap_or_default() }
    }
}
