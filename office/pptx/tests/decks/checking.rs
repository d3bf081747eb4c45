use deskhand_office_testing::assert_has;

use crate::{deck, patched};

#[test]
fn each_kind_of_fault_is_found() {
    let (first, second) = ("ppt/slides/slide1.xml", "ppt/slides/slide2.xml");
    let essay = "word ".repeat(900);
    for (part, old, new, fault) in [
        (first, "Short", essay.as_str(), "slide 1: shape 3 \"Text\" overflows"),
        (second, "cell", essay.as_str(), "slide 2: shape 3 \"Table\" runs past the edge"),
        (second, r#"<a:off x="685800""#, r#"<a:off x="99685800""#, "is off the slide"),
        (first, r#"id="3""#, r#"id="2""#, "two shapes have the id 2"),
        ("ppt/presentation.xml", r#"id="257""#, r#"id="256""#, "two slides have the id 256"),
        ("ppt/_rels/presentation.xml.rels", "slide2.xml", "slide9.xml", "slide9.xml, which is missing"),
    ] {
        let output = patched(deck("## A\nShort\n## B\n| a |\n| - |\n| cell |"), part, old, new).run("check a.pptx");
        assert_has(&String::from_utf8(output.stdout).unwrap(), &[fault]);
        assert_eq!(output.exit_code, 1);
    }
}
