//! The link to a canvas. In the browser, `app/viewer/painter.js` is at the other end.

use async_trait::async_trait;
use deskhand_office_core::error::{Error, Result};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Holds one file at a time.
#[async_trait(?Send)]
pub trait Painter {
    /// `format` is `xlsx`, `docx` or `pptx`.
    async fn open(&self, format: &str, bytes: &[u8]) -> std::result::Result<(), Failure>;
    async fn call(&self, method: &str, request: Value) -> std::result::Result<Answer, Failure>;
    fn close(&self);
}

pub enum Answer {
    Json(Value),
    Png(Vec<u8>),
}

pub enum Failure {
    NotLoaded(String),
    TooLarge(String),
    Other(String),
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let instead = "See its text with `office read`, and its faults with `office check`";
        match failure {
            Failure::NotLoaded(detail) => Error::new(
                format!("the drawing code could not be loaded ({detail})"),
                "Check the connection, or reload Deskhand",
            ),
            Failure::TooLarge(detail) => Error::new(format!("it is past the limit for drawing ({detail})"), instead),
            Failure::Other(detail) => Error::new(format!("it could not be drawn ({detail})"), instead),
        }
    }
}

/// An open file, which is closed with this.
pub struct Drawing<'a>(&'a dyn Painter);

impl<'a> Drawing<'a> {
    pub async fn open(painter: &'a dyn Painter, format: &str, bytes: &[u8]) -> Result<Self> {
        painter.open(format, bytes).await?;
        Ok(Self(painter))
    }

    pub async fn ask<T: DeserializeOwned>(&self, method: &str, request: Value) -> Result<T> {
        match self.0.call(method, request).await? {
            Answer::Json(value) => {
                Ok(serde_json::from_value(value).map_err(|error| Failure::Other(error.to_string()))?)
            }
            Answer::Png(_) => Err(Failure::Other(format!("{method} gave a picture")).into()),
        }
    }

    pub async fn png(&self, method: &str, request: Value) -> Result<Vec<u8>> {
        match self.0.call(method, request).await? {
            Answer::Png(png) => Ok(png),
            Answer::Json(_) => Err(Failure::Other(format!("{method} gave no picture")).into()),
        }
    }
}

impl Drop for Drawing<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}
