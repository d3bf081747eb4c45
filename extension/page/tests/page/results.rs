//! The pages here are model-written in the shape of each engine's, without its class names.

use deskhand_page::results::{Results, read};
use deskhand_page::walls::Wall;

use crate::html::page;

const GOOGLE: &str = "https://www.google.com/search?q=harbour";
const FIRST: &str = "It handled 48,300 containers in 2025.";
const SECOND: &str = "Ferries leave the harbour every hour.";

fn at(url: &str, query: &str, html: &str) -> Results {
    let mut page = page(&format!("<form><input value='{query}'></form>{html}"));
    (page.frames[0].url, page.frames[0].base_url) = (url.into(), url.into());
    read(&page, query)
}

fn hits(url: &str, html: &str) -> Vec<[String; 3]> {
    match at(url, "harbour", html) {
        Results::Hits(hits) => hits.into_iter().map(|hit| [hit.url, hit.title, hit.snippet]).collect(),
        other => panic!("{other:?}"),
    }
}

fn expected() -> [[&'static str; 3]; 2] {
    [["https://port.example/report?y=1", "Report", FIRST], ["https://ferry.example/", "Ferries", SECOND]]
}

#[test]
fn google() {
    let block = |link: &str, title: &str, snippet: &str| {
        format!(
            "<div><div><div><span><a {link}><h3>{title}</h3><div><span>The site of the northern port authority, in full</span>\
             <cite>port.example › report</cite></div></a></span></div><div><span>{snippet}</span></div></div></div>"
        )
    };
    let html = [
        format!("<div><span>Sponsored</span>{}</div>", block("href=https://ads.example/", "Buy", SECOND)),
        block("href=https://shop.example/ data-rw='/aclk?sa=1'", "Buy more", SECOND),
        block("href='/url?q=https://port.example/report%3Fy%3D1&sa=U'", "Report", FIRST),
        block("href=/search?q=harbours", "More like this", SECOND),
        block("href=https://ferry.example/", "Ferries", "Ferries leave the <em>harbour</em> every hour."),
        block("href=https://ferry.example/", "Ferries again", SECOND),
        format!("<footer>{}</footer>", block("href=https://policies.google.com/", "Privacy", SECOND)),
    ];
    assert_eq!(hits(GOOGLE, &html.concat()), expected());
}

#[test]
fn bing() {
    let html = format!(
        "<main><ol><li><h2><a href='/aclick?ld=1'>Buy</a></h2><p>{SECOND}</p></li>
        <li><h2><a href=https://ads.example/>Buy</a></h2><p><span>Ad</span>{SECOND}</p></li>
        <li><div><a href=/ck/a><cite>https://port.example</cite></a></div>
        <h2><a href='/ck/a?!&&p=1&u=a1aHR0cHM6Ly9wb3J0LmV4YW1wbGUvcmVwb3J0P3k9MQ&ntb=1'>Report</a></h2><div><p>{FIRST}</p></div></li>
        <li><h2><a href='/ck/a?u=a1L2ltYWdlcw'>Images</a></h2><p>{SECOND}</p></li>
        <li><h2><a href=https://ferry.example/>Ferries</a></h2><p>{SECOND}</p></li></ol></main>"
    );
    assert_eq!(hits("https://www.bing.com/search?q=harbour", &html), expected());
}

#[test]
fn duckduckgo() {
    let block = |to: &str, title: &str, snippet: &str| {
        let link = format!("href='//duckduckgo.com/l/?uddg={to}&rut=1'");
        format!(
            "<div><h2><a {link}>{title}</a></h2><div><a {link}>a.example/{}</a></div><a {link}>{snippet}</a></div>",
            "x".repeat(60)
        )
    };
    let html = block("https%3A%2F%2Fduckduckgo.com%2Fy.js%3Fad_domain%3Da", "Buy", SECOND)
        + &block("https%3A%2F%2Fport.example%2Freport%3Fy%3D1", "Report", FIRST)
        + &block("javascript%3Avoid(0)", "Odd", FIRST)
        + &block("https%3A%2F%2Fferry.example%2F", "Ferries", SECOND);
    assert_eq!(hits("https://html.duckduckgo.com/html/?q=harbour", &html), expected());
}

#[test]
fn baidu_keeps_its_opaque_addresses() {
    let html = "<div><div><h3><a href='http://www.baidu.com/link?url=ad'>买</a></h3><div>港口设备特价出售</div><a>广告</a></div>
        <div><h3><a href='http://www.baidu.com/link?url=Ab1'><em>港口</em>年报</a></h3><div>全年吞吐量4.83万标准箱。</div></div>
        <div><h3><a href='https://baike.baidu.com/item/1'>港口</a></h3></div></div>";
    let expected = [
        ["http://www.baidu.com/link?url=Ab1", "港口年报", "全年吞吐量4.83万标准箱。"],
        ["https://baike.baidu.com/item/1", "港口", ""],
    ];
    assert_eq!(hits("https://www.baidu.com/s?wd=harbour", html), expected);
}

#[test]
fn searxng_with_one_result_about_ads() {
    let html = "<main><article><a href=https://a.example/>a.example</a><h3><a href=https://a.example/>Rates</a></h3>
        <p>What an <b>ad</b> costs today.</p></article><div>This page was made in a fifth of a second by a server.</div></main>";
    assert_eq!(
        hits("http://127.0.0.1:8888/search", html),
        [["https://a.example/", "Rates", "What an ad costs today."]]
    );
}

#[test]
fn nothing_found_a_wall_and_a_strange_page_are_told_apart() {
    let judge = |html: &str| at(GOOGLE, "harbour", html);
    assert_eq!(judge("<p>Your search did not match any documents.</p>"), Results::Nothing);
    assert_eq!(judge("<p>抱歉没有找到与“harbour”相关的网页。</p>"), Results::Nothing);
    assert_eq!(judge("<p>We have seen unusual traffic from your network.</p>"), Results::Wall(Wall::Verification));
    assert_eq!(judge("<h1>Before you continue</h1><p>We use cookies.</p>"), Results::Wall(Wall::Consent));
    assert_eq!(judge("<h2><a href=https://a.example/>Our app</a></h2><canvas></canvas>"), Results::NotUnderstood);
    assert_eq!(judge(""), Results::NotUnderstood);
    assert_eq!(at(GOOGLE, "sql no results", "<h1>sql no results</h1>"), Results::NotUnderstood);
}
