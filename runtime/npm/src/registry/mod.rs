//! Requests to a registry: retried, and made once for each name.

mod document;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use deskhand_shell_kit::Context;
use deskhand_shell_kit::system::{Action, Progress, RegistryRequest, Response, WebError};
use futures::lock::Mutex;

use crate::config::Config;
use crate::error::{Error, Result};
use crate::package::Package;
use crate::spec::{self, Wanted};
pub use document::{Document, NODE_VERSION};

const ABBREVIATED: &str = "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8, */*";
const RETRY_DELAYS_MS: [u32; 3] = [100, 1_000, 3_000];

type Slot = Rc<Mutex<Option<Result<Rc<Document>>>>>;

pub struct Registry<'a> {
    context: &'a Context,
    config: &'a Config,
    documents: RefCell<HashMap<String, Slot>>,
}

impl<'a> Registry<'a> {
    pub fn new(context: &'a Context, config: &'a Config) -> Self {
        Self { context, config, documents: RefCell::default() }
    }

    pub async fn choose(&self, name: &str, wanted: &Wanted) -> Result<Rc<Package>> {
        let document = self.document(name).await?;
        document.choose(wanted).ok_or_else(|| {
            let latest =
                document.tags.get("latest").text().map_or(String::new(), |latest| format!(" The latest is {latest}."));
            Error::new(
                "ETARGET",
                format!("No matching version found for {name}.{latest} See `npm view {name} versions`"),
            )
        })
    }

    /// With only what an install needs.
    pub async fn document(&self, name: &str) -> Result<Rc<Document>> {
        let slot = self.documents.borrow_mut().entry(name.into()).or_default().clone();
        let mut slot = slot.lock().await;
        match &*slot {
            Some(known) => known.clone(),
            None => slot.insert(self.fetch_document(name, ABBREVIATED).await.map(Rc::new)).clone(),
        }
    }

    pub async fn full_document(&self, name: &str) -> Result<Document> {
        self.fetch_document(name, "application/json").await
    }

    async fn fetch_document(&self, name: &str, accept: &str) -> Result<Document> {
        if !spec::is_valid_name(name) {
            return Err(Error::new("EINVALIDPACKAGENAME", format!("\"{name}\" is not a valid package name")));
        }
        let address = format!("{}{}", self.config.registry_of(name)?, name.replace('/', "%2f"));
        self.context.machine.system().await.progress(Progress {
            action: Action::Reading,
            file: name.into(),
            parts: None,
        });
        let body = self.get(&address, accept).await.map_err(|error| match error.has_code("E404") {
            true => error.with_line(&format!("'{name}' is not in this registry. Check the name's spelling")),
            false => error,
        })?;
        Document::parse(name, body).map_err(|reason| {
            Error::new("EJSONPARSE", format!("{address} did not answer as a registry does: {reason}"))
        })
    }

    /// An address in the shape of a registry's is asked of the configured registry first, whichever one it names.
    pub async fn archive(&self, package: &Package) -> Result<Vec<u8>> {
        let name = &package.name;
        let Some(address) = package.resolved() else {
            let exact = Wanted::parse(package.version_text()).unwrap_or(Wanted::Any);
            let published = self.choose(name, &exact).await?;
            let missing = || Error::new("E404", format!("the registry has no archive of {}", package.id()));
            return self.get(&self.addresses(&published, published.resolved().ok_or_else(missing)?)[0], "").await;
        };
        let addresses = self.addresses(package, address);
        match (self.get(&addresses[0], "").await, addresses.get(1)) {
            (Err(error), Some(own)) if error.has_code("E404") => {
                self.get(own, "").await.map_err(|later| error.with_line(later.message()))
            }
            (answer, _) => answer,
        }
    }

    fn addresses(&self, package: &Package, address: &str) -> Vec<String> {
        let moved = || {
            let registry =
                self.config.registry_of(&package.name).ok().filter(|registry| !address.starts_with(registry))?;
            let (base, file) = address.split('#').next()?.rsplit_once(&format!("/{}/-/", package.name))?;
            // A registry under a path is someone's own. Only a hash can show that ours has the same package.
            let is_sure = base.matches('/').count() == 2 || package.integrity().is_some();
            (is_sure && file.ends_with(".tgz")).then(|| format!("{registry}{}/-/{file}", package.name))
        };
        moved().into_iter().chain([address.to_string()]).collect()
    }

    pub async fn get(&self, address: &str, accept: &str) -> Result<Vec<u8>> {
        if self.config.is_on("offline") {
            return Err(Error::new("ENOTCACHED", format!("{address} is needed, and --offline forbids fetching it")));
        }
        let mut delays = RETRY_DELAYS_MS.into_iter();
        loop {
            let (code, reason, may_pass) = match self.request(address, accept).await {
                Ok(Response { status: 200..300, body, .. }) => return Ok(body),
                Ok(Response { status: 404, .. }) => ("E404", "404 Not Found".into(), false),
                Ok(Response { status: status @ (401 | 403), .. }) => {
                    let reason =
                        format!("the registry refused with {status}. Ask the user to check the token in .npmrc");
                    (if status == 401 { "E401" } else { "E403" }, reason, false)
                }
                Ok(Response { status, reason, .. }) => {
                    ("EHTTP", format!("{status} {reason}"), matches!(status, 408 | 429 | 500..))
                }
                Err(WebError::Unreachable(reason)) => ("ENETWORK", reason, true),
                Err(WebError::Denied(reason)) => ("EDENIED", reason, false),
                Err(WebError::BadRequest(reason) | WebError::Hidden(reason) | WebError::TooLarge(reason)) => {
                    ("ENETWORK", reason, false)
                }
            };
            match delays.next().filter(|_| may_pass) {
                Some(delay) => self.context.machine.sleep(delay).await,
                None => return Err(Error::new(code, format!("GET {address}: {reason}"))),
            }
        }
    }

    async fn request(&self, address: &str, accept: &str) -> std::result::Result<Response, WebError> {
        let variables = self.context.env.iter().map(|(name, value)| (name.clone(), value.clone())).collect();
        let request =
            RegistryRequest { url: address.into(), accept: accept.into(), root: self.config.root.clone(), variables };
        self.context.machine.system().await.fetch_registry(request).await
    }
}
