//! Which addresses a task may reach, and the cards for the rest.

use std::collections::BTreeSet;

use deskhand_bridge::stored::{Card, Choice, Settings};
use deskhand_policy::{Address, AddressError, Firewall, Mentions, is_local_ip};
use deskhand_protocol::Message;
use serde_json::json;

use crate::cards::{self, Wording};
use crate::failure::{Failure, Result};
use crate::work::Job;
use crate::{chrome, settings, state};

const NOT_WEB: &str = "Only http and https pages can be worked on, never the browser's own.";

#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// The model gave the address.
    Given,
    /// A page led to it, or shows it already.
    Followed,
}

pub fn site_of(url: &str) -> String {
    url::Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default()
}

fn parse(url: &str) -> Result<Address> {
    Address::parse(url).map_err(|error| match error {
        AddressError::Malformed => {
            Failure::error("That is not a web address. Give a whole one, starting with https://.")
        }
        AddressError::NotWeb => Failure::denied(NOT_WEB),
        AddressError::HasCredentials => Failure::denied("An address with a user name in it cannot be opened."),
    })
}

/// What no card can allow.
pub fn check(settings: &Settings, url: &str) -> Result<Address> {
    let address = parse(url)?;
    if settings.paired.as_ref().is_none_or(|app| is_same_server(app, &address)) {
        return Err(Failure::denied("Deskhand does not work on its own pages.").quoting(address.site()));
    }
    if !Firewall::new(&settings.allowed, &settings.denied).permits(&address) {
        let note = "The user's firewall blocks that site. Do not try another way to it; tell them.";
        return Err(Failure::denied(note).quoting(address.site()));
    }
    Ok(address)
}

fn is_same_server(app: &str, address: &Address) -> bool {
    let plain =
        |site: &str| site.replace("//localhost", "//127.0.0.1").replace(".:", ":").trim_end_matches('.').to_string();
    plain(app) == plain(&address.site())
}

pub async fn reachable(url: &str) -> Result<Address> {
    check(&settings::load().await, url)
}

pub fn may_show_frame(job: &Job, settings: &Settings, url: &str, page: &str) -> bool {
    let url = url.strip_prefix("blob:").unwrap_or(url);
    if url.starts_with("http") { admit_frame(job, settings, url, page).is_ok() } else { !url.starts_with("chrome") }
}

fn has(sites: impl IntoIterator<Item = impl AsRef<str>>, address: &Address) -> bool {
    sites.into_iter().any(|site| Address::parse(site.as_ref()).is_ok_and(|site| site.is_same_site(address)))
}

/// Whether the user has named, started on or allowed the site.
pub fn is_known(job: &Job, settings: &Settings, address: &Address) -> bool {
    has(&settings.trusted_sites, address)
        || job.grants(|grants| has(&grants.sites, address))
        || Mentions::new(&job.task().words).names_site(address)
}

/// For the page that a tab shows.
pub async fn admit_shown(job: &Job, url: &str) -> Result<()> {
    if url == "about:blank" {
        Ok(())
    } else {
        admit(job, url.strip_prefix("blob:").unwrap_or(url), Route::Followed).await
    }
}

/// A page has frames from many sites, so none raises a card.
pub fn admit_frame(job: &Job, settings: &Settings, url: &str, page: &str) -> Result<()> {
    let address = check(settings, url)?;
    job.check_not_refused(&marks(&address)).map_err(|failure| failure.quoting(address.site()))?;
    let is_in_local_page = Address::parse(page).is_ok_and(|page| page.is_local());
    if address.is_local() && !is_in_local_page && !is_known(job, settings, &address) {
        return Err(Failure::refused().quoting(address.site()));
    }
    Ok(())
}

pub fn marks(address: &Address) -> [String; 2] {
    [format!("site {}", address.site()), address_mark(address)]
}

/// What a refused address is known by, whether it is clicked, opened, read or saved.
pub fn address_mark(address: impl std::fmt::Display) -> String {
    format!("address {address}")
}

pub async fn admit(job: &Job, url: &str, route: Route) -> Result<()> {
    let settings = settings::load().await;
    let address = check(&settings, url)?;
    let (site, task) = (address.site(), job.task());
    job.check_not_refused(&marks(&address))?;
    let is_trusted = has(&settings.trusted_sites, &address);
    let is_known = is_known(job, &settings, &address);
    let is_linked = |url: &str| !task.is_scripted && state::thread(&job.thread, |it| it.links.contains_key(url));
    // The site's own scripts can read a fragment.
    let fragment = url.split_once('#').map_or("", |(_, fragment)| fragment);
    let whole = if fragment.is_empty() { address.to_string() } else { format!("{address}#{fragment}") };
    let is_given = (address.is_root() || Mentions::new(&task.words).has_address(&address))
        && task.words.iter().map(String::as_str).chain([""]).any(|words| words.contains(fragment));
    let is_composed = route == Route::Given
        && !is_trusted
        && !is_given
        && !job.grants(|grants| has(&grants.any_address, &address) || grants.addresses.contains(&whole))
        && !is_linked(&whole);
    if is_composed || !is_known {
        let [whole_site, this_address] = marks(&address);
        let refused = if is_known { vec![this_address] } else { vec![whole_site] };
        let card = address_card(&address, is_composed, is_known).fact(Message::new("card-fragment"), fragment);
        let choice = job.ask_or_refuse(card, &site, refused).await.map_err(|it| it.quoting(&site))?.choice;
        job.grants(|grants| grants.addresses.insert(whole));
        grant(job, &address, choice).await?;
    }
    let is_located = is_vouched_for(job, &settings, &address) || job.grants(|grants| grants.located.contains(&site));
    if !address.is_local() && !is_located {
        locate(job, &address).await?;
    }
    job.grants(|grants| grants.located.insert(site));
    Ok(())
}

/// Whether the user has typed or trusts this very name, wherever it leads.
pub fn is_vouched_for(job: &Job, settings: &Settings, address: &Address) -> bool {
    let is_host = |word: &str| word.trim_matches('.').eq_ignore_ascii_case(&address.host());
    let ends_host = |letter: char| !letter.is_ascii_alphanumeric() && !".-_".contains(letter);
    has(&settings.trusted_sites, address) || job.task().words.iter().any(|words| words.split(ends_host).any(is_host))
}

/// A public name can lead to a private address.
pub async fn locate(job: &Job, address: &Address) -> Result<()> {
    let site = address.site();
    let answered = chrome::call("loader.addressOf", json!([site])).await.unwrap_or_default();
    let Some(ip) = answered.as_str().filter(|ip| is_local_ip(ip)) else { return Ok(()) };
    let card = site_card(Message::new("card-local"), address)
        .explained(Message::new("card-local-name-why"))
        .fact(Message::new("card-leads-to"), ip);
    let choice = job.ask_or_refuse(card, &site, vec![format!("site {site}")]).await?.choice;
    grant(job, address, choice).await
}

async fn grant(job: &Job, address: &Address, choice: Choice) -> Result<()> {
    let site = address.site();
    job.grants(|grants| {
        grants.sites.insert(site.clone());
        grants.addresses.insert(address.to_string());
        grants.any_address.extend((choice == Choice::Task).then(|| site.clone()));
    });
    state::save().await;
    if choice == Choice::Always {
        settings::change(|settings| {
            let sites: BTreeSet<_> = settings.trusted_sites.drain(..).chain([site]).collect();
            settings.trusted_sites.extend(sites);
        })
        .await?;
    }
    Ok(())
}

fn site_card(title: Message, address: &Address) -> Card {
    cards::card(title)
        .fact(Message::new("card-site"), address.site())
        .fact(Message::new("card-address"), if address.is_root() { String::new() } else { address.to_string() })
        .fact(Message::new("card-query"), address.query().unwrap_or_default().replace('&', "\n"))
        .choice(Choice::Allow, Message::new("card-allow-task"))
        .choice(Choice::Always, Message::new("card-allow-always"))
}

fn address_card(address: &Address, is_composed: bool, is_known: bool) -> Card {
    let (title, explanation) = match (address.is_local() && !is_known, is_composed) {
        (true, _) => (Message::new("card-local"), Message::new("card-local-why")),
        (false, true) => (Message::new("card-composed"), Message::new("card-composed-why")),
        (false, false) => (Message::new("card-new-site"), Message::new("card-new-site-why")),
    };
    let card = site_card(title, address).explained(explanation);
    if !is_composed {
        return card;
    }
    card.choice(Choice::Allow, Message::new("card-allow-address"))
        .choice(Choice::Task, Message::new("card-allow-any-address"))
}
