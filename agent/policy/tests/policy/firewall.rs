use deskhand_policy::Firewall;

use crate::{address, strings};

fn check(allowed: &[&str], denied: &[&str], permitted: &str, refused: &str) {
    let firewall = Firewall::new(&strings(allowed), &strings(denied));
    permitted.split_whitespace().for_each(|text| assert!(firewall.permits(&address(text)), "{text}"));
    refused.split_whitespace().for_each(|text| assert!(!firewall.permits(&address(text)), "{text}"));
}

#[test]
fn a_name_covers_its_www_and_a_star_its_subdomains() {
    check(&[], &["a.example"], "b.a.example aa.example a.example.org", "a.example WWW.A.example. http://a.example:81");
    check(&[], &["*.a.example"], "aa.example", "a.example x.y.a.example..");
}

#[test]
fn a_denial_wins_and_an_allowance_shuts_out_the_rest() {
    check(&["*.a.example"], &["pay.a.example"], "a.example b.a.example", "pay.a.example b.example");
    check(&["a.example"], &["*"], "", "a.example");
    check(&["not a pattern"], &[], "", "a.example");
    check(&[" "], &[], "a.example", "");
}

#[test]
fn ports_and_numeric_addresses_match_in_any_spelling() {
    check(&[], &["a.example:443", "*:8080"], "http://a.example", "a.example b.example:8080");
    check(&[], &["127.0.0.1", "::1"], "127.0.0.2", "2130706433 [::ffff:127.0.0.1] [0:0::1]:3000");
}

#[test]
fn what_people_paste_becomes_a_pattern() {
    let cases = [
        (" https://Example.com/path?q ", Some("example.com")),
        ("*://*.Example.com./*", Some("*.example.com")),
        (".example.com:8080", Some("*.example.com:8080")),
        ("[::1]:3000", Some("[::1]:3000")),
        ("*", Some("*")),
    ];
    let unusable = ["", "a b", "ex*mple.com", "*.", "a.example:99999", "10.0.0.0/8", "ftp://a.example", "me@a.example"];
    for (text, expected) in cases.into_iter().chain(unusable.map(|text| (text, None))) {
        assert_eq!(Firewall::normalise_pattern(text).as_deref(), expected, "{text}");
    }
}
