//! `office compare`, on versions that `office` itself makes.

use deskhand_protocol::{Argument, Comparison, Fate, Message, Passage};

use crate::Folder;

fn said(message: &Message) -> String {
    let arguments = message.args.values().map(|argument| match argument {
        Argument::Count(count) => format!(" {count}"),
        Argument::Text(text) => format!(" {text}"),
    });
    message.id.trim_start_matches("compared-").to_owned() + &arguments.collect::<String>()
}

fn marked(passage: &Passage) -> String {
    let span = |(fate, text): &(Fate, String)| match fate {
        Fate::Removed => format!("[-{text}]"),
        Fate::Added => format!("[+{text}]"),
        _ => text.clone(),
    };
    let cells: Vec<String> = passage.cells.iter().map(|cell| cell.iter().map(span).collect()).collect();
    format!("{:?}: {}", passage.fate, cells.join(" | "))
}

/// One line for each thing that the changes panel would show.
fn compared(folder: &Folder, extension: &str) -> Vec<String> {
    let json = folder.ok(&format!("compare a.{extension} b.{extension}")).stdout;
    let Comparison { sections, notes, .. } = serde_json::from_str(&json).unwrap();
    let mut lines = Vec::new();
    for section in sections {
        lines.extend(section.title.map(|title| format!("# {} ({:?})", said(&title), section.fate)));
        lines.extend(section.notes.iter().map(said));
        lines.extend(section.cells.iter().map(|cell| {
            let [old, new] = [&cell.old, &cell.new].map(|side| format!("{}={}", side.value, side.formula));
            format!("{}: {} > {}", cell.address, old.trim_end_matches('='), new.trim_end_matches('='))
        }));
        lines.extend(section.passages.iter().map(marked));
        lines.extend((section.unlisted > 0).then(|| format!("{} more", section.unlisted)));
    }
    lines.into_iter().chain(notes.iter().map(said)).collect()
}

fn edited(folder: Folder, extension: &str, operations: &str) -> Vec<String> {
    let folder = folder.and("ops.json", operations);
    folder.ok(&format!("edit a.{extension} ops.json --out b.{extension}"));
    compared(&folder, extension)
}

fn workbook() -> Folder {
    let rows =
        r#"[["Item","Qty","Double"],["Tea",2,"=B2*2"],["Jam",3,"=B3*2"],["Oil",4,"=B4*2"],["All","=SUM(B2:B4)"]]"#;
    let folder = Folder::with("ops.json", format!(r#"[{{"op":"set","range":"Data!A1","rows":{rows}}}]"#));
    folder.ok("edit a.xlsx ops.json");
    folder
}

#[test]
fn a_cell_shows_its_old_and_new_value_and_formula() {
    let operations = r#"[{"op":"set","range":"B2","value":5},{"op":"set","range":"C3","value":"=B3+B3"}]"#;
    let expected = [
        "# sheet Data (Edited)",
        "B2: 2 > 5",
        "C2: 4=B2*2 > 10=B2*2",
        "C3: 6=B3*2 > 6=B3+B3",
        "B5: 9=SUM(B2:B4) > 12=SUM(B2:B4)",
    ];
    assert_eq!(edited(workbook(), "xlsx", operations), expected);
}

#[test]
fn an_inserted_row_does_not_mark_those_below_it() {
    let operations = r#"[{"op":"insert","range":"Data!3:3"},{"op":"set","range":"A3","rows":[["Rye",1]]}]"#;
    let expected =
        ["# sheet Data (Edited)", "rows-moved 3", "A3:  > Rye", "B3:  > 1", "B6: 9=SUM(B2:B4) > 10=SUM(B2:B5)"];
    assert_eq!(edited(workbook(), "xlsx", operations), expected);
}

#[test]
fn formatting_alone_is_called_that_and_a_new_chart_is_not() {
    let bold = r#"[{"op":"style","range":"A1:C1","bold":true}]"#;
    assert_eq!(edited(workbook(), "xlsx", bold), ["# sheet Data (Restyled)", "cells-restyled 3 A1:C1"]);
    assert_eq!(edited(workbook(), "xlsx", r#"[{"op":"width","range":"A:A","width":40}]"#), ["formatting-only"]);
    let chart = r#"[{"op":"chart","type":"column","data":"Data!A1:B4","at":"Data!E1"}]"#;
    assert_eq!(edited(workbook(), "xlsx", chart), ["charts"]);
}

#[test]
fn a_renamed_sheet_is_still_the_same_sheet() {
    let operations = r#"[{"op":"rename_sheet","name":"Data","to":"Stock"},{"op":"add_sheet","name":"Notes"},
        {"op":"set","range":"Notes!B2","value":"Checked"}]"#;
    let expected = ["# sheet Stock (Edited)", "renamed Data", "# sheet Notes (Added)", "B2:  > Checked"];
    assert_eq!(edited(workbook(), "xlsx", operations), expected);
}

#[test]
fn a_long_list_of_cells_is_cut_and_counted() {
    let table = |step: usize| (0..5_000).fold("N\n".to_owned(), |text, row| format!("{text}{}\n", row * 2 + step));
    let folder = Folder::with("a.csv", table(0)).and("b.csv", table(1));
    folder.ok("convert S=a.csv a.xlsx");
    folder.ok("convert S=b.csv b.xlsx");
    let lines = compared(&folder, "xlsx");
    assert_eq!((lines[1].as_str(), lines[301].as_str()), ("A2: 0 > 1", "4700 more"));
}

fn converted(extension: &str, old: &str, new: &str) -> Vec<String> {
    let folder = Folder::with("a.md", old).and("b.md", new);
    folder.ok(&format!("convert a.md a.{extension}"));
    folder.ok(&format!("convert b.md b.{extension}"));
    compared(&folder, extension)
}

const TERMS: &str = "# Terms\n\n## Payment\n\nPay **within** 30 days, 2 * 3 times.\n\n**结论：**收入增长\n\n\
    | Item | Fee |\n|---|---|\n| Tea | 1,200 |\n| Jam | 5 |\n\n## Notice\n\nWrite to [us](https://a.example/).\n\nOld clause.\n";

#[test]
fn paragraphs_are_plain_words_under_their_heading() {
    let new =
        TERMS.replace("30", "60").replace("增长", "下降").replace("1,200", "1,250").replace("a.example", "b.example");
    let expected = [
        "# under Payment (Same)",
        "Edited: Pay within [-30][+60] days, 2 * 3 times.",
        "Edited: 结论：收入[-增长][+下降]",
        "Same: Item | Fee",
        "Edited: Tea | [-1,200][+1,250]",
        "# under Notice (Same)",
        "Edited: Write to us (https://[-a][+b].example/).",
        "Removed: Old clause.",
        "Added: Something else entirely",
    ];
    assert_eq!(converted("docx", TERMS, &new.replace("Old clause.", "- Something *else* entirely")), expected);
}

#[test]
fn a_paragraph_that_only_became_bold_says_so() {
    let expected = ["# under Notice (Same)", "Restyled: Old clause."];
    assert_eq!(converted("docx", TERMS, &TERMS.replace("Old clause", "Old **clause**")), expected);
    assert_eq!(converted("docx", TERMS, TERMS), ["same"]);
}

const SLIDES: [&str; 4] =
    ["## Sales\n\nUp 5% in the north\n\n", "## Costs\n\nFlat\n\n", "## Risks\n\nSupply\n\n", "## Plan\n\nHire\n\n"];

#[test]
fn slides_are_found_again_in_a_deck_that_was_made_anew() {
    let new = [SLIDES[3], "## Team\n\nTen people\n\n", &SLIDES[0].replace("Sales", "Revenue"), SLIDES[1]].concat();
    let expected = [
        "# titled-slide 1 Plan (Moved)",
        "slide-was 4",
        "# titled-slide 2 Team (Added)",
        "Added: Ten people",
        "# titled-slide 3 Risks (Removed)",
        "Removed: Supply",
        "# titled-slide 3 Revenue (Edited)",
        "Edited: [-Sales][+Revenue]",
    ];
    assert_eq!(converted("pptx", &SLIDES.concat(), &new), expected);
}

#[test]
fn a_damaged_version_is_an_error() {
    let folder = workbook();
    let cut = folder.bytes("a.xlsx")[..200].to_vec();
    folder.and("b.xlsx", cut).fails("compare a.xlsx b.xlsx", &["b.xlsx", "damaged"]);
}
