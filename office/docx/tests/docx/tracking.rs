//! Tracked changes: making, accepting and rejecting them.

use std::collections::HashSet;

use crate::{BODY, Folder, assert_has, document, edit, from_markdown, read, run};

/// Each character of the present text, with the size of its run.
fn sized_letters(folder: &Folder) -> Vec<(char, String)> {
    let xml = folder.part("a.docx", BODY);
    let tree = roxmltree::Document::parse(&xml).unwrap();
    let texts = tree.descendants().filter(|node| node.tag_name().name() == "t");
    let letters = texts.flat_map(|text| {
        let size = text.parent().unwrap().descendants().find(|node| node.tag_name().name() == "sz").unwrap();
        text.text().unwrap().chars().map(move |letter| (letter, size.attributes().next().unwrap().value().to_owned()))
    });
    letters.collect()
}

#[test]
fn a_replacement_does_not_depend_on_where_the_runs_are_cut() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..150 {
        let mut letters = |count| {
            (0..random.usize(count))
                .map(|_| random.choice("ab é中.1".chars().collect::<Vec<_>>()).unwrap())
                .collect::<Vec<_>>()
        };
        let (text, with) = (letters(4..24), String::from_iter(letters(0..6)));
        let (mut runs, mut rest) = (String::new(), &text[..]);
        while !rest.is_empty() {
            let piece = String::from_iter(rest.split_off(..random.usize(1..=rest.len().min(5))).unwrap());
            let run = run(&piece).replace("<w:t ", &format!(r#"<w:rPr><w:sz w:val="{}"/></w:rPr><w:t "#, rest.len()));
            runs += &match random.u8(..5) {
                0 => format!(r#"<w:ins w:id="{}" w:author="Bo">{run}</w:ins>"#, rest.len()),
                1 => format!("<w:hyperlink>{run}</w:hyperlink><w:proofErr/>"),
                _ => run,
            };
        }
        let start = random.usize(..text.len());
        let find = String::from_iter(&text[start..random.usize(start + 1..=text.len())]);
        let (text, operation) = (
            String::from_iter(text),
            format!(r#"{{"op": "replace", "find": "{find}", "with": "{with}", "all": true}}"#),
        );
        let [plain, tracked] = [(); 2].map(|()| document(&format!("<w:p>{runs}</w:p>"), &[]));
        let before = sized_letters(&plain);
        edit(&plain, &operation, "");
        edit(&tracked, &operation, "--track");

        let after = sized_letters(&plain);
        assert_eq!(
            after.iter().map(|(letter, _)| letter).collect::<String>(),
            text.replace(&find, &with),
            "{operation} in {runs}"
        );
        let untouched = text[..text.find(&find).unwrap()].chars().count();
        assert_eq!(after[..untouched], before[..untouched]);
        assert_eq!(sized_letters(&tracked), after);
        let xml = tracked.part("a.docx", BODY);
        let ids: Vec<_> = xml.split("w:id=\"").skip(1).map(|rest| rest.split('"').next()).collect();
        assert_eq!(ids.len(), HashSet::<_>::from_iter(&ids).len(), "{xml}");
        if find != with {
            edit(&tracked, r#"{"op": "reject", "author": "Deskhand"}"#, "");
        }
        assert_eq!(sized_letters(&tracked), before, "{operation} in {runs}");
    }
}

#[test]
fn accepting_gives_the_plain_edit_and_rejecting_gives_the_original() {
    let markdown = "One\n\nTwo[^1]\n\n| A | B |\n| --- | --- |\n| 1 | 2 |\n| 3 | 4 |\n\nThree\n\n[^1]: Note";
    let operations = r##"{"op": "insert", "before": 1,
        "markdown": "# Head\n\n| C |\n|---|\n| [d](https://example.com) |"},
        {"op": "delete", "paragraph": 2}, {"op": "delete", "table": 1, "row": 2},
        {"op": "add_rows", "table": 1, "rows": [[5, 6]]},
        {"op": "set", "paragraph": "Three", "text": "Three more"}, {"op": "insert", "markdown": "End"}"##;
    let plain = edit(&from_markdown(markdown), operations, "");
    for (verdict, expected) in [("accept", plain.as_str()), ("reject", markdown)] {
        let folder = from_markdown(markdown);
        edit(&folder, operations, "--track");
        assert_has(&folder.part("a.docx", BODY), &["<w:delText", "<w:ins "]);
        assert_eq!(edit(&folder, &format!(r#"{{"op": "{verdict}"}}"#), ""), expected);
        assert!(!folder.part("a.docx", BODY).contains("w:author"));
    }
}

#[test]
fn changes_made_in_word_are_listed_and_settled_one_by_one() {
    let body = format!(
        r#"<w:p><w:pPr><w:rPr><w:del w:id="1" w:author="Al"/></w:rPr></w:pPr>{}</w:p><w:p><w:r><w:rPr><w:b/>
        <w:rPrChange w:id="2" w:author="Bo"><w:rPr><w:i/></w:rPr></w:rPrChange></w:rPr><w:t>b</w:t></w:r>
        <w:del w:id="3" w:author="Bo"><w:r><w:delText>c</w:delText></w:r></w:del></w:p>"#,
        run("a ")
    );
    let folder = document(&body, &[]);
    let listed = [
        "id 1: deleted by Al in paragraph 1\n",
        "id 2: formatted by Bo in paragraph 2",
        r#"id 3: deleted by Bo in paragraph 2: "c""#,
    ];
    assert_has(&folder.ok("inspect a.docx").stdout, &listed);
    assert_eq!(edit(&folder, r#"{"op": "accept", "ids": [1]}"#, ""), "a **b**");
    edit(&folder, r#"{"op": "reject", "author": "Bo"}"#, "");
    assert_eq!(read(&folder, "a.docx"), "a *b*c");
}
