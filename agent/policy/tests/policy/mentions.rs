use deskhand_policy::Mentions;

use crate::{address, strings};

fn check(words: &str, named: &str, unnamed: &str) {
    let mentions = Mentions::new(&strings(&[words]));
    named.split_whitespace().for_each(|text| assert!(mentions.names_site(&address(text)), "{words}: {text}"));
    unnamed.split_whitespace().for_each(|text| assert!(!mentions.names_site(&address(text)), "{words}: {text}"));
}

#[test]
fn an_address_is_found_within_a_sentence() {
    let has = |words: &str, text| Mentions::new(&strings(&[words])).has_address(&address(text));
    assert!(has("See (https://a.example/x?y=1).", "a.example/x?y=1"));
    assert!(has("Open A.example/list/, please", "a.example/list"));
    assert!(has("请打开a.example/x然后总结。", "a.example/x"));
    assert!(has("看看 https://a.example/wiki/北京。", "a.example/wiki/北京"));
    assert!(has("[it](https://a.example/Mercury_(planet))", "a.example/Mercury_(planet)"));
    assert!(has("try localhost:3000/app!", "http://localhost:3000/app"));
    assert!(!has("a.example/x", "a.example/x?leak=1") && !has("a.example/x", "a.example/X"));
    assert!(!has("https://a.example/x", "http://a.example/x"));
}

#[test]
fn a_typed_domain_names_its_subdomains_unless_strangers_have_them() {
    check(
        "Use www.shop.example/cart",
        "shop.example id.shop.example",
        "myshop.example shop.example.org shop.example:81",
    );
    check("on id.shop.example", "id.shop.example", "shop.example other.shop.example");
    check("any co.uk or github.io site", "github.io", "evil.co.uk evil.github.io");
    check("ann.github.io and s3.amazonaws.com", "ann.github.io", "evil.github.io evil.s3.amazonaws.com");
    check("search google.com", "mail.google.com", "sites.google.com docs.google.com/forms/d/1 www.google.com/url?q=x");
    check("fill in https://docs.google.com/forms/d/1", "docs.google.com/forms/d/1/viewform", "");
}

#[test]
fn email_addresses_and_files_name_no_site() {
    check("Write to ann@gmail.com and bo@corp.example.", "", "gmail.com mail.google.com corp.example");
    check("Read notes.md, backup.zip and amazon.csv", "", "notes.md backup.zip amazon.com");
}

#[test]
fn a_local_address_is_named_only_with_its_port() {
    check("http://127.0.0.1:8080/a", "http://127.0.0.1:8080/b", "http://127.0.0.1:8081 http://localhost:8080");
    check("nas.local and localhost", "http://nas.local http://localhost", "http://a.nas.local http://localhost:3000");
    check("version 1.2 at 10:30", "", "http://1.0.0.2 http://0.0.0.10:30");
}

#[test]
fn a_service_is_named_by_its_brand() {
    check("Check my Gmail.", "mail.google.com accounts.google.com", "gmail.evil.com sites.google.com drive.google.com");
    check("my amazon orders", "www.amazon.com amazon.co.jp", "amazon.evil amazon.com.evil.example amazon.com:8443");
    check("帮我看淘宝的订单", "www.taobao.com login.taobao.com", "shop1.taobao.com");
    check(
        "Put it in Google Docs",
        "docs.google.com/document/d/1",
        "docs.google.com/forms/d/1 docs.google.com/a/b/%66orms/1",
    );
    check(
        "Copy it to Notion, then post on X and in slack",
        "notion.so x.com app.slack.com",
        "evil.notion.site evil.slack.com",
    );
    check("Найди в Википедии про GitHub", "ru.wikipedia.org github.com", "evil.github.io gist.github.com");
    check("Notionのページ", "www.notion.so", "");
}

#[test]
fn an_ordinary_word_names_nothing() {
    let words = "Cut me some slack. The notion is that our target is x. Target audience first. Zoom in on the X axis, \
        the Amazon rainforest and an apple. Indeed, the outlook is wise. Solve for X. Check my target account list.";
    check(
        words,
        "",
        "slack.com notion.so target.com x.com zoom.us amazon.com apple.com indeed.com outlook.com wise.com",
    );
}
