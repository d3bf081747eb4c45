//! Getting pages: through the extension, or without it as far as CORS allows.

use std::pin::pin;

use base64::prelude::{BASE64_STANDARD, Engine};
use deskhand_bridge::{Article, Verb};
use deskhand_process::WebError;
use deskhand_protocol::ToolStatus;
use futures::future::{Either, select};
use futures::{StreamExt, stream};

use super::{TAB, documents};
use crate::web::report::Report;
use crate::{Context, Outcome};

const AT_ONCE: usize = 4;
const PATIENCE_SECONDS: u32 = 45;
const REFUSED: &str = "The user refused a command's request to this site. Do not try another way.";
const HIDDEN: &str = "The site does not let other pages read it (CORS).";
const NO_TABS: &str = "Tabs can be read only through the extension.";
const WOULD_ADD: &str = "Deskhand's browser extension is not installed, so only sites that allow it can be read, without \
    sign-ins or scripts. With it you could search the web and read any page or open tab. Tell the user that they can \
    install it from Settings, Browser.";

/// One article for each of `urls`, with its text. `notes` are for the model.
pub async fn fetch(context: Context<'_>, urls: &[String], notes: &mut Vec<String>) -> Result<Vec<Article>, Outcome> {
    let research = context.browser.research();
    let refused: Vec<_> = urls.iter().map(|url| research.is_refused(url)).collect();
    let wanted: Vec<_> =
        urls.iter().zip(&refused).filter(|(_, refused)| !**refused).map(|(url, _)| url.clone()).collect();
    let mut got = if wanted.is_empty() { Vec::new() } else { gather(context, wanted, notes).await? }.into_iter();
    let mut articles = Vec::new();
    for is_refused in refused {
        let mut article =
            if is_refused { denied(REFUSED) } else { got.next().unwrap_or_else(|| failed("No answer came.")) };
        if let Some(file) = article.file.take() {
            article = match BASE64_STANDARD.decode(&file.base64) {
                Ok(bytes) => documents::from_site(context, article, &file.name, &file.media_type, bytes).await,
                Err(_) => failed("The file arrived damaged."),
            };
        }
        let pages = &research.spent().pages;
        pages.set(pages.get() + u32::from(!article.is_denied));
        articles.push(article);
    }
    Ok(articles)
}

async fn gather(context: Context<'_>, urls: Vec<String>, notes: &mut Vec<String>) -> Result<Vec<Article>, Outcome> {
    let research = context.browser.research();
    match research.work_if_installed(Verb::Gather(urls.clone())).await? {
        Some(result) if result.status != ToolStatus::Ok && result.articles.is_empty() => {
            Err(Report::from(result).outcome(context))
        }
        Some(result) => {
            notes.push(result.note);
            Ok(result.articles)
        }
        None => {
            let articles: Vec<_> =
                stream::iter(&urls).map(|url| direct(context, url)).buffered(AT_ONCE).collect().await;
            let would_help = |article: &Article| match article.failure.as_deref() {
                Some(cause) => [HIDDEN, NO_TABS].contains(&cause),
                None => article.text.trim().is_empty(),
            };
            if articles.iter().any(would_help) {
                research.offer_extension();
                notes.push(WOULD_ADD.into());
            }
            Ok(articles)
        }
    }
}

async fn direct(context: Context<'_>, url: &str) -> Article {
    if url.starts_with(TAB) {
        return failed(NO_TABS);
    }
    let request = pin!(context.browser.research().fetch(url));
    let response = match select(request, context.host.time_limit(PATIENCE_SECONDS)).await {
        Either::Left((Ok(response), _)) => response,
        Either::Left((Err(WebError::Denied(cause)), _)) => return denied(&format!("Denied: {cause}.")),
        Either::Left((Err(WebError::Hidden(_)), _)) => return failed(HIDDEN),
        Either::Left((
            Err(WebError::BadRequest(cause) | WebError::Unreachable(cause) | WebError::TooLarge(cause)),
            _,
        )) => {
            return failed(&format!("The request failed: {cause}."));
        }
        Either::Right(_) => return failed("The site did not answer in time."),
    };
    if !(200..300).contains(&response.status) {
        return failed(&format!("The site answered with the error {}.", response.status));
    }
    let media_type = response.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
    let media_type = media_type.map_or("", |(_, value)| value);
    let name = response.url.split(['?', '#']).next().and_then(|page| page.rsplit('/').next()).unwrap_or_default();
    let article = Article { url: response.url.clone(), ..Article::default() };
    documents::from_site(context, article, name, media_type, response.body).await
}

pub fn failed(cause: &str) -> Article {
    Article { failure: Some(cause.into()), ..Article::default() }
}

fn denied(cause: &str) -> Article {
    Article { is_denied: true, ..failed(cause) }
}
