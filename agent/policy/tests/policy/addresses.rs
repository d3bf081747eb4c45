use deskhand_policy::is_local_ip;

use crate::address;

#[test]
fn a_query_is_shown_decoded_but_cannot_hide_anything() {
    assert_eq!(address("a.example/?q=caf%C3%A9%20au%0Alait%E2%80%AE").query().unwrap(), "q=café au%0Alait%E2%80%AE");
    assert_eq!(address("a.example/?").query(), None);
}

#[test]
fn a_root_has_no_path_and_no_query() {
    assert!(address("a.example#top").is_root());
    assert!(!address("a.example/b").is_root() && !address("a.example/?b").is_root());
}

#[test]
fn a_site_may_gain_www_or_https_and_nothing_else() {
    let is_same = |from, to| address(from).is_same_site(&address(to));
    assert!(is_same("http://a.example/x", "https://www.a.example./y"));
    assert!(is_same("www.a.example:8443", "a.example:8443"));
    assert!(!is_same("https://a.example", "http://a.example"));
    assert!(!is_same("http://a.example:8080", "https://a.example:8080"));
    assert!(!is_same("a.example", "a.example:8443") && !is_same("a.example", "b.a.example"));
}

#[test]
fn a_servers_address_is_known_to_be_local() {
    for ip in ["127.0.0.1", "10.0.0.8", "[::1]", "fe80::1%eth0", "::ffff:192.168.1.1", "0x7f.1"] {
        assert!(is_local_ip(ip), "{ip}");
    }
    for ip in ["203.0.113.7", "[2001:db8::1]", "", "example.com"] {
        assert!(!is_local_ip(ip), "{ip}");
    }
}
