use super::*;

fn render(source: &str) -> String {
    blocks(source).iter().map(Block::html).collect()
}

#[track_caller]
fn assert_renders(source: &str, part: &str) {
    let html = render(source);
    assert!(html.contains(part), "{html}");
}

#[test]
fn raw_html_stays_text() {
    assert_renders("a <img src=x onerror=y> b", "a &lt;img src=x onerror=y&gt; b");
    assert_renders("<script>\nalert(1)\n</script>", "&lt;script&gt;\nalert(1)\n&lt;/script&gt;");
    assert_renders("```\"><b>\n<i>\n```", "<span>\"&gt;&lt;b&gt;</span>");
}

#[test]
fn an_image_becomes_a_link() {
    let html = render("![chart](https://a.example/c.png) ![](https://a.example/d.png)");
    assert!(!html.contains("<img") && html.contains(">chart</a>") && html.contains("/d.png</a>"), "{html}");
    assert_eq!(render("[![badge](https://a.example/b.svg)](https://b.example)").matches("<a ").count(), 1);
}

#[test]
fn a_link_shows_its_real_domain() {
    let note = r#"<span class="domain">evil.example</span>"#;
    assert_renders("[bank.example](https://evil.example/x)", note);
    assert_renders("[https://bank.example/](https://evil.example/)", note);
    assert_renders("See https://bank.example@evil.example/x.", &format!("/x</a>{note}."));
    assert_renders("(https://a.example/x)", "/x</a>)");
    assert_renders("[a](https://a.example)", r#"rel="noopener noreferrer""#);
}

#[test]
fn other_schemes_are_not_links() {
    for destination in ["javascript:alert(1)", "data:text/html,x", "file:///etc/passwd", "//a.example/x", "#top"] {
        assert_eq!(render(&format!("[label]({destination})")).trim(), "<p>label</p>", "{destination}");
    }
}

#[test]
fn a_relative_link_names_a_project_file() {
    assert_renders("[the book](out/Q1%20totals.xlsx#top)", r#"data-file="out/Q1 totals.xlsx">the book</button>"#);
}

#[test]
fn tables_align_figures_without_inline_styles() {
    let table = "| Day | Sum | Mid |\n|---|---|:-:|\n| 2026-01-02 | **$1,200.50** | a<br>b |\n| 2026-01-03 | -3 | 4 |";
    assert_renders(table, r#"<th>Day</th><th class="right">Sum</th><th class="centre">Mid</th>"#);
    assert_renders(table, "a<br>");
    assert!(!render(table).contains("style"));
}

#[test]
fn code_is_coloured_and_can_be_copied() {
    assert_renders("- item\n  ```js\n  let a\n  ```", r#"<span class="code-keyword">let</span> a"#);
    assert_renders("```\nhttps://a.example\n```", r#"data-copy="">Copy</button></div><pre><code>https://a.example"#);
}

#[test]
fn finished_blocks_do_not_change_as_more_arrives() {
    let (early, late) = (blocks("# Title\n\nOne.\n\n- a\n- b"), blocks("# Title\n\nOne.\n\n- a\n- b and more\n\nEnd"));
    assert_eq!(early[..2], late[..2]);
    assert_ne!(early[2], late[2]);
}

#[test]
fn the_sanitiser_removes_what_rewriting_might_miss() {
    let hostile =
        r#"<img src="https://a.example"><p style="x" onclick="y"><a href="javascript:z">a</a></p><form></form>"#;
    let clean = sanitiser().clean(hostile).to_string();
    assert!(["img", "style", "onclick", "javascript", "form"].iter().all(|word| !clean.contains(word)), "{clean}");
}
