use deskhand_page::snapshot::{Part, parse};
use deskhand_page::text::{find, main, whole};
use deskhand_page::{Page, Rect};

use crate::html::page;
use crate::random;

const PROSE: &str = "The harbour was dredged over three winters, and the first ships came in with the spring tides.";

fn links(names: &str) -> String {
    names.split(' ').map(|name| format!("<li><a href='/{name}'>{name}</a></li>")).collect()
}

#[track_caller]
fn assert_main(html: &str, kept: &[&str], dropped: &[&str]) {
    let (text, all) = (main(&page(html)), whole(&page(html)));
    kept.iter().for_each(|phrase| assert!(text.contains(phrase), "{phrase} is missing from:\n{text}"));
    dropped.iter().for_each(|phrase| assert!(!text.contains(phrase) && all.contains(phrase), "{phrase} in:\n{text}"));
}

fn place(page: &mut Page, text: &str, levels_up: usize, bounds: Rect) {
    let found = page.nodes.iter().position(|node| node.text == text).unwrap();
    let id = page.ancestry(found).nth(levels_up).unwrap();
    page.nodes[id].bounds = Some(bounds);
}

#[test]
fn blocks_become_markdown() {
    let html = "<h1>Title <a href=#top>¶</a></h1><p>One <b>bo</b>ld\n line<br>and <code>code</code>, <s>old</s></p>\
        <ol start=3><li>Three<ul><li>Inner<li><p>Two</p><p>parts</p></ul><li>Four</ol>\
        <blockquote><p>Said</p><p>twice</p></blockquote><p># no heading</p><p>10<sup>2</sup></p>\
        <pre><code class=language-rust>fn a() {\n    ```\n}</code><button>Copy</button></pre>";
    let expected = "# Title\n\nOne bold line\nand `code`, ~~old~~\n\n3. Three\n   - Inner\n   - Two\n     parts\n4. Four\n\n\
        > Said\n>\n> twice\n\n\\# no heading\n\n10^2\n\n````rust\nfn a() {\n    ```\n}\n````";
    assert_eq!(whole(&page(html)), expected);
}

#[test]
fn a_data_table_is_a_table_and_a_layout_table_is_not() {
    let data = "<table><caption>Stock</caption><tr><th>Name<th>Left<tr><td>a|b<td><p>1</p><p>2</p></table>";
    assert_eq!(whole(&page(data)), "Stock\n\n| Name | Left |\n| --- | --- |\n| a\\|b | 1 2 |");
    let layout = format!("<table><tr><td>Side<td><h1>Title</h1><p>Text</p>{data}</table>");
    assert_eq!(whole(&page(&layout)), format!("Side\n\n# Title\n\nText\n\n{}", whole(&page(data))));
}

#[test]
fn only_what_shows_is_read() {
    let mut page = page(
        "<p>Shown<span>for readers</span></p><p hidden>a</p><details><summary>More</summary>b</details>\
        <p style='visibility:hidden'>c<b style='visibility:visible'>Back</b></p><iframe srcdoc='<p>Framed'></iframe>",
    );
    place(&mut page, "for readers", 1, Rect { x: 0.0, y: 0.0, width: 1.0, height: 1.0 });
    assert_eq!(whole(&page), "Shown\n\nMore\n\nBack\n\nFramed");
}

#[test]
fn a_margin_parts_words_and_a_drop_capital_does_not() {
    let mut page = page("<p><span>Name</span><span>Price</span></p><p><span style='display:block'>O</span>nce</p>");
    place(&mut page, "Price", 0, Rect { x: 108.0, y: 20.0, width: 40.0, height: 20.0 });
    assert_eq!(whole(&page), "Name Price\n\nOnce");
}

#[test]
fn fields_give_their_values_but_a_password_does_not() {
    let html = "<p>Name<input value=Ann>Secret<input type=password value=hunter2><input type=checkbox checked>\
        <select><option>S<option selected>M</select>";
    assert_eq!(whole(&page(html)), "Name Ann Secret • [x] M");
}

#[test]
fn an_address_is_given_once_and_only_if_it_leads_elsewhere() {
    let html = "<p><a href='/a_(b)'>First </a><a href=#x>here</a> <a href='javascript:go()'>run</a> \
        <a href='/a_(b)'>again</a> <a href=https://b.example/>b.example</a> <a href=#/orders>Orders</a>";
    let expected = "[First](https://shop.example/a_%28b%29) here run again b.example \
        [Orders](https://shop.example/page#/orders)";
    assert_eq!(whole(&page(html)), expected);
}

#[test]
fn prose_that_is_dense_with_links_gives_no_addresses() {
    let body: String = (0..30).map(|n| format!("<p>{PROSE} <a href=/wiki/{n}>Topic {n}</a></p>")).collect();
    let text = whole(&page(&format!("{body}<ul><li><a href=/source>Source</a></ul>")));
    assert!(text.contains("tides. Topic 7\n") && text.ends_with("- [Source](https://shop.example/source)"));
}

#[test]
fn a_picture_is_described_only_if_that_adds_something() {
    let html =
        "<p><img alt='Sales by month'></p><p><img alt=IMG_1.jpg><img alt=''></p><p><img alt=Spade></p><h2>Spade</h2>";
    assert_eq!(whole(&page(html)), "![Sales by month]\n\n## Spade");
}

#[test]
fn an_article_loses_what_surrounds_it() {
    let html = format!(
        "<header><ul>{}</ul></header><div class=cookie-banner>We use cookies. <button>Accept</button></div>\
        <nav>{}</nav><main><article><header><h1>Harbour</h1><a href=/ann>Ann</a></header><p>{}</p>\
        <div class=ad-slot>Buy boats</div><aside>A dredger digs mud.</aside><footer>Corrected on Monday</footer></article>\
        <div class=relatedStories><ul>{}</ul></div></main><div id=comments><p>I was there.</p></div>\
        <footer>All rights reserved</footer>",
        links("Home World"),
        links("Sport"),
        PROSE.repeat(4),
        links("Canals Locks"),
    );
    let kept = ["# Harbour", "Ann", PROSE, "A dredger", "Corrected", "I was there."];
    assert_main(&html, &kept, &["World", "cookies", "Sport", "Buy boats", "Canals", "rights"]);
}

#[test]
fn menus_are_found_with_no_names_to_go_by_and_in_chinese() {
    let story = "<p>港口经过三个冬天的疏浚，第一批船只随着春潮驶入。</p>".repeat(12);
    let (top, side) = (links("首页 新闻 体育"), links("运河的历史 船闸的原理"));
    let html = format!("<div><ul>{top}</ul></div><div><div><h1>港口</h1>{story}</div><div><ul>{side}</ul></div></div>");
    assert_main(&html, &["# 港口", "春潮驶入"], &["体育", "船闸"]);
}

#[test]
fn a_thread_keeps_every_comment_with_its_author() {
    let comment = |n| {
        format!(
            "<div class=comment><header><a href=/u{n}>user{n}</a> <a href=/c{n}>May {n}</a></header><p>Reply {n}</p>\
            <div class=comment-footer>{n} votes</div></div>"
        )
    };
    let comments: String = (1..=9).map(comment).collect();
    let html = format!("<nav>{}</nav><h1>Why?</h1><p>Asked.</p><div>{comments}</div>", links("Forum"));
    assert_main(&html, &["Asked.", "user1", "Reply 5", "user9", "9 votes"], &["Forum"]);
}

#[test]
fn pages_that_are_not_prose_keep_their_content() {
    let menu = format!("<nav>{}</nav>", links("Account"));
    assert_main(&format!("{menu}<h1>Files</h1><ul>{}</ul>", links("a.pdf b.pdf c.pdf")), &["b.pdf"], &["Account"]);
    let small_ads = "<div class=ad>Bicycle, red, 40 euros</div>".repeat(5);
    assert_main(&format!("{menu}<h1>For sale</h1>{small_ads}"), &["Bicycle"], &["Account"]);
    let checkout = format!("{menu}<main><h1>Pay</h1><p>{PROSE}</main><aside class=sidebar>Total <b>$42</b></aside>");
    assert_main(&checkout, &["Total $42"], &["Account"]);
    let bakery = format!("{menu}<div class='menu cookies'><p>Oat cookie, $2</p><button>Add</button></div><p>{PROSE}");
    assert_main(&bakery, &["Oat cookie"], &["Account"]);
    assert_main(&menu, &["Account"], &[]);
}

#[test]
fn a_phrase_is_found_across_marks_and_shown_plain() {
    let page = page(
        "<h2>Tides</h2><p>It’s the <a href=/x>high</a>\n <b>wa</b>\u{ad}ter_mark<sup><a href=#n>[1]</a></sup> of \
        <code>a*b</code> in every single year.</p><nav>Elsewhere</nav>",
    );
    let shown = "Tides › It’s the high water_mark[1] of a*b in every single year.";
    assert_eq!(find(&page, "IT'S  the"), [shown]);
    assert_eq!(find(&page, "high water_mark[1] of a*b"), [shown]);
    assert_eq!(find(&page, "high water_mark of a*b"), [shown.replace("[1]", "")]);
    assert_eq!(find(&page, "year high"), [shown]);
    assert_eq!(find(&page, "elsewhere"), ["Tides › Elsewhere"]);
    assert!(find(&page, "low water").is_empty() && find(&page, " ").is_empty());
}

#[test]
fn a_phrase_is_found_in_any_script_and_across_blocks() {
    let page = page(
        "<p><ruby>東京<rt>とうきょう</rt></ruby>の港は\n三年かけて掘られた。</p><p>ΟΔΟΣ Straße ＡＢＣ</p><h2>Café</h2><p>opens at nine",
    );
    for query in ["東京の港は三年", "東京とうきょうの港", "οδος STRASSE abc", "Cafe opens at nine"]
    {
        assert_eq!(find(&page, query).len(), 1, "{query}");
    }
}

#[test]
fn a_match_comes_with_its_row_or_its_neighbours() {
    let page =
        page("<table><tr><th>Name<th>Age<tr><td>Ann<td>41<tr><td>Bo<td>7</table><h2>Sum</h2><p>Total</p><p>$9</p>");
    assert_eq!(find(&page, "ann"), ["Ann · 41"]);
    assert_eq!(find(&page, "total"), ["Sum › Total $9"]);
}

#[test]
fn a_long_paragraph_is_cut_around_each_match() {
    let filler = "é ".repeat(400);
    let found = find(&page(&format!("<p>{filler}needle one, needle two {filler}needle three {filler}")), "needle");
    assert_eq!(found.len(), 2);
    assert!(found[0].contains("needle one, needle two") && found[1].contains("needle three"));
    assert!(found.iter().all(|it| it.starts_with('…') && it.ends_with('…') && it.chars().count() < 620));
}

#[test]
fn a_very_deep_page_fits_a_small_stack() {
    for opening in ["<div class=card>x", "<ul><li>x", "<blockquote>x", "<table><tr><th>h<th>i<tr><td>x<td>"] {
        let page = page(&(opening.repeat(5000 / opening.matches('<').count()) + "bottom"));
        let read = move || {
            assert!(main(&page).contains("bottom") && main(&page).len() < 500_000);
            assert_eq!(find(&page, "bottom").len(), 1);
            assert!(deskhand_page::rows::tables(&page).len() < 100);
        };
        std::thread::Builder::new().stack_size(256 << 10).spawn(read).unwrap().join().unwrap();
    }
}

#[test]
fn every_visible_word_of_a_random_page_is_read_and_found() {
    for seed in 0..500 {
        let html = random::html(seed);
        let page = page(&html);
        let is_read = |id: &usize| page.closest(*id, |node| node.is(&["rt", "select", "pre"])).is_none();
        let shown = (0..page.nodes.len()).filter(|id| page.nodes[*id].is_visible).filter(is_read);
        let count: usize = shown.map(|id| page.nodes[id].text.matches("価格").count()).sum();
        let all = whole(&page);
        assert!(all.matches("価格").count() >= count, "seed {seed}: {html}");
        assert!(count == 0 || !find(&page, "価格").is_empty(), "seed {seed}");
        assert!(!(all + &main(&page) + &find(&page, "s 12").concat()).contains("hunter2"), "seed {seed}");
    }
}

#[test]
fn text_that_the_browser_has_not_laid_out_yet_is_read() {
    let read = |laziness: &str| {
        let json = serde_json::json!({
            "strings": ["#document", "DIV", "P", "#text", "Far down", "hidden", "block", "visible", "auto", laziness],
            "documents": [{
                "nodes": {
                    "parentIndex": [-1, 0, 1, 2, 1, 4],
                    "nodeName": [0, 1, 2, 3, 2, 3],
                    "nodeValue": [-1, -1, -1, 4, -1, 5],
                    "backendNodeId": [1, 2, 3, 4, 5, 6],
                    "attributes": [[], [], [], [], [5, -1], []],
                },
                "layout": {
                    "nodeIndex": [0, 1],
                    "styles": [[], [6, 7, 8, 9]],
                    "bounds": [[0, 0, 1280, 720], [0, 9000, 1280, 0]],
                },
            }],
        });
        let part = Part { snapshot: serde_json::from_value(json).unwrap(), session: None, owner: None };
        whole(&parse(&[part], &|_| true).page)
    };
    assert_eq!([read("auto"), read("visible")], ["Far down", ""]);
}

#[test]
fn a_side_box_about_other_pages_goes_even_without_links() {
    for side in [
        "<aside>Most read: Scooter sales jump 44%</aside>",
        "<div class=sidebar><h3>Trending now</h3><p>Scooter sales jump 44%</p></div>",
        "<aside>热门文章：Scooter</aside>",
    ] {
        let facts = "<aside>Popular ferries carry 900 people a day.</aside>";
        let html = format!("<article><h1>Harbour</h1><p>{}</article>{side}{facts}", PROSE.repeat(8));
        assert_main(&html, &[PROSE, "900 people"], &["Scooter"]);
    }
}
