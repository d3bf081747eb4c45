//! The web as the app itself can fetch it. A page that a test has not served is kept from it by CORS.

use std::cell::RefCell;
use std::collections::HashMap;

use async_trait::async_trait;
use deskhand_kernel::Web;
use deskhand_process::{Request, Response, WebError};

#[derive(Default)]
pub struct FakeWeb {
    pub pages: RefCell<HashMap<String, Response>>,
    pub sent: RefCell<Vec<String>>,
}

#[async_trait(?Send)]
impl Web for FakeWeb {
    async fn send(&self, request: &Request) -> Result<Option<Response>, WebError> {
        self.sent.borrow_mut().push(request.url.clone());
        self.pages.borrow().get(&request.url).cloned().map(Some).ok_or_else(|| WebError::Hidden("CORS".into()))
    }
}
