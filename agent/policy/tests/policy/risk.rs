use deskhand_policy::{RiskKind, judge_dialog, judge_link};

#[test]
fn a_browser_dialog_is_judged_by_what_it_proposes() {
    let cases = [
        ("Delete this row?", Some(RiskKind::Delete)),
        ("Wirklich löschen?", Some(RiskKind::Delete)),
        ("Send to 40 people?", Some(RiskKind::Send)),
        ("Cancel your subscription?", Some(RiskKind::Account)),
        ("Enter your password", Some(RiskKind::Password)),
        ("Are you sure?", Some(RiskKind::Authorise)),
        ("Show the next page?", None),
        ("Name of the new list", None),
        ("Clear the filters?", None),
    ];
    for (message, kind) in cases {
        assert_eq!(judge_dialog(message).map(|risk| risk.kind), kind, "{message}");
    }
    assert_eq!(judge_dialog("¥3,300 を請求します。").unwrap().amount.unwrap(), "¥3,300");
}

#[test]
fn a_link_is_judged_by_its_label_and_its_address() {
    let kind = |label, path| judge_link(label, &format!("https://a.example{path}")).map(|risk| risk.kind);
    assert_eq!(kind("Unsubscribe", "/u/7"), Some(RiskKind::Account));
    assert_eq!(kind("More", "/items/7/delete"), Some(RiskKind::Delete));
    assert_eq!(kind("", "/?do=approve&id=7"), Some(RiskKind::Authorise));
    assert_eq!(kind("Order history", "/orders"), None);
    assert_eq!(kind("Results", "/search?q=delete"), None);
    assert_eq!(kind("Delete a branch", "/docs/delete"), None);
    assert_eq!(kind("Read on", "/2031/delete-your-old-tweets-today"), None);
}
