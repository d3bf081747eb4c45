use deskhand_page::about::{About, about};
use deskhand_page::text;
use deskhand_page::walls::{Wall, wall};

use crate::html::page;

fn read(html: &str) -> About {
    about(&page(html))
}

fn body() -> String {
    format!("<p>{}</p>", "The harbour serves the northern islands all year. ".repeat(30))
}

fn linked(json: &str) -> String {
    format!(r#"<script type="application/ld+json">{json}</script>"#)
}

#[test]
fn json_ld_gives_the_work_and_not_its_comments() {
    let graph = r##"{"@graph": [{"@type": "Comment", "author": "Troll", "datePublished": "2026-01-01"},
        {"@type": "Organization", "@id": "#org", "name": "Coast &amp; Sea"},
        {"@type": ["NewsArticle"], "headline": "Harbour grows", "datePublished": "2025-03-04T23:00:00-05:00",
         "author": [{"name": "Ann Lee"}, "Bo Chen"], "publisher": {"@id": "#org"}}]}"##;
    let expected = About {
        title: "Harbour grows".into(),
        authors: vec!["Ann Lee".into(), "Bo Chen".into()],
        publisher: Some("Coast & Sea".into()),
        date: Some("2025-03-04".into()),
    };
    assert_eq!(read(&format!("<title>Other</title>{}{}", linked("{broken"), linked(graph))), expected);
    let list = r#"[{"@type": "Article", "headline": "A", "datePublished": "2025-01-02"}, {"@type": "Article", "headline": "B"}]"#;
    assert_eq!(read(&linked(list)).date, None);
}

#[test]
fn tags_for_scholars_come_before_the_others() {
    let found = read(
        r#"<meta property="og:title" content="Read it now"><meta name="citation_title" content="Tides">
        <meta name="citation_author" content="Lee, Ann"><meta name="citation_author" content="Chen, Bo">
        <meta name="citation_journal_title" content="Sea Letters"><meta name="citation_date" content="2019/7">"#,
    );
    assert_eq!((found.title.as_str(), found.date.as_deref()), ("Tides", Some("2019-07")));
    assert_eq!(found.authors, ["Lee, Ann", "Chen, Bo"]);
    let found = read(
        r#"<title>Tides | Signal</title><meta property="og:site_name" content="Signal">
        <meta property="article:author" content="https://social.example/ann">"#,
    );
    assert_eq!((found.title.as_str(), found.authors.len()), ("Tides", 0));
}

#[test]
fn a_byline_gives_authors_and_a_date() {
    for (line, authors, date) in [
        ("By Ann Lee and Bo Chen | March 4th, 2025", "Ann Lee, Bo Chen", "2025-03-04"),
        (
            "By <a rel=author href=/ann>Ann Lee</a> on <time datetime=2025-03-04T10:00>Tuesday</time>",
            "Ann Lee",
            "2025-03-04",
        ),
        ("Published 4 Mar 2025, updated 9 May 2026", "", "2025-03-04"),
        ("2025年3月4日 09:30 作者：李安 来源：海岸报", "李安", "2025-03-04"),
        ("04.03.2025", "", "2025-03-04"),
    ] {
        let found = read(&format!("<article><h1>Tides</h1><p>{line}</p>{}</article>", body()));
        assert_eq!((found.authors.join(", ").as_str(), found.date.as_deref()), (authors, Some(date)), "{line}");
    }
}

#[test]
fn an_unknown_date_stays_unknown() {
    for near in [
        "<p>© 4 March 2025 Signal</p>",
        "<p>Last updated <time>2025-03-04</time></p>",
        "<p>03/04/2025</p>",
        "<p>31 February 2025</p>",
        "<p>The quay opened on <time>4 March 2025</time>.</p>",
        "<p>By Monday, the quay was open.</p>",
        "<div class=comment-list><p>By Troll | <time>2025-03-04</time></p></div>",
        "<h2>Comments</h2><p><time>2025-03-04</time></p>",
        "<article><p><time>2025-03-04</time></p></article>",
    ] {
        let found = read(&format!(
            "<meta name=date content=2026-12-31><header><time>2026-12-31</time></header><h1>Tides</h1>{near}{}\
             <p>2025-01-02</p><footer>© 2026</footer>",
            body()
        ));
        assert_eq!((found.date, found.authors), (None, Vec::new()), "{near}");
    }
}

#[test]
fn a_wall_is_told_from_a_page_that_only_resembles_one() {
    let judge = |html: &str| wall(&page(html), &text::main(&page(html)));
    let form = "<form><input name=user><input type=password><button>Go</button></form>";
    assert_eq!(judge("<title>Just a moment...</title><p>One second.</p>"), Some(Wall::Verification));
    assert_eq!(judge("<h1>环境异常</h1><p>完成验证后即可继续访问。</p>"), Some(Wall::Verification));
    assert_eq!(judge(&format!("<h1>Members</h1>{form}")), Some(Wall::SignIn));
    assert_eq!(judge("<title>Sign in</title><input type=email><button>Next</button>"), Some(Wall::SignIn));
    assert_eq!(judge(&format!("<h1>Why sites ask if you are human</h1>{}{form}", body())), None);
    assert_eq!(judge(&format!("<header>{form}</header><p>The ferry leaves at nine.</p>")), None);
}

#[test]
fn a_body_after_a_comma_is_the_publisher() {
    let site = r#"<meta property="og:site_name" content="Blue Heron">"#;
    for (head, byline, authors, publisher) in [
        ("", "By Tom Reyes, Cycle Retailer, February 4, 2025", "Tom Reyes", Some("Cycle Retailer")),
        ("", "By Jana Vogel and Bo Chen, Rad Journal", "Jana Vogel|Bo Chen", Some("Rad Journal")),
        ("", "By Ann Lee, Staff Writer, Reuters", "Ann Lee", Some("Reuters")),
        ("", "By Ann Lee, Bo Chen, and Cy Dunn", "Ann Lee|Bo Chen|Cy Dunn", None),
        (site, "By Ann Lee, Blue Heron", "Ann Lee", Some("Blue Heron")),
        ("<title>Tides | Blue Heron</title>", "By Ann Lee, Blue Heron", "Ann Lee", Some("Blue Heron")),
        (r#"<meta name=author content="Ann Lee, Coast News">"#, "", "Ann Lee", Some("Coast News")),
        ("", "记者 李明 2025年1月20日 两轮观察", "李明", None),
        ("", "本报记者 李明 王强 报道", "李明|王强", None),
        ("", "记者从协会获悉", "", None),
    ] {
        let found = read(&format!("{head}<article><h1>Tides</h1><p>{byline}</p>{}</article>", body()));
        assert_eq!((found.authors.join("|").as_str(), found.publisher.as_deref()), (authors, publisher), "{byline}");
    }
    assert_eq!(read("<h1>潮汐</h1><p>记者 李明 2025年1月20日</p>").date.as_deref(), Some("2025-01-20"));
}
