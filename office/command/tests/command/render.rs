//! What `office render` asks a painter for, and what it refuses. The browser tests look at the pixels.

use async_trait::async_trait;
use deskhand_office::render::{Answer, Failure, Painter};
use deskhand_office_testing::process::{Job, Output, System};
use deskhand_office_testing::{Folder, Program};
use serde_json::{Value, json};

/// Any file has three sheets of 5,000 rows and 4 columns, in cells of 100 by 20 pixels. The first is hidden, and on
/// the last a chart reaches 450 pixels past the start of column F.
struct Fake;

#[async_trait(?Send)]
impl Painter for Fake {
    async fn open(&self, _: &str, _: &[u8]) -> Result<(), Failure> {
        Ok(())
    }

    async fn call(&self, method: &str, request: Value) -> Result<Answer, Failure> {
        let span =
            |from: &str, to: &str| request["area"][to].as_u64().unwrap() + 1 - request["area"][from].as_u64().unwrap();
        let page = |name, hidden| json!({ "name": name, "hidden": hidden, "width": 1280, "height": 720 });
        let chart = json!({ "row": 9, "column": 6, "beyond": { "width": 450, "height": 0 } });
        Ok(Answer::Json(match method {
            "pages" => json!([page("Old", true), page("Data", false), page("Q's", false)]),
            "contents" if request["index"] == 2 => {
                json!({ "lastRow": 3, "lastColumn": 4, "isChart": false, "drawings": [chart] })
            }
            "contents" => json!({ "lastRow": 5000, "lastColumn": 4, "isChart": false, "drawings": [] }),
            "measure" => {
                json!({ "width": 50 + 100 * span("left", "right"), "height": 22 + 20 * span("top", "bottom") })
            }
            "faults" => json!([]),
            _ => return Ok(Answer::Png(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x02\0\0\0\x01".into())),
        }))
    }

    fn close(&self) {}
}

#[derive(Default)]
struct Painting;

impl Program for Painting {
    async fn run(job: &Job, system: &dyn System) -> Output {
        deskhand_office::run_with(job, system, Some(&Fake)).await
    }
}

fn folder() -> Folder<Painting> {
    let folder = Folder::with("a.csv", "Item\nTea\n").and("a.md", "## One");
    folder.ok("convert a.csv a.xlsx");
    folder.ok("convert a.md a.pptx");
    folder
}

#[test]
fn a_sheet_takes_in_its_charts_and_a_long_one_says_what_is_left_out() {
    let printed = folder().ok("render a.xlsx s.png --all");
    assert_eq!(
        printed.stdout,
        "Wrote s-2.png: sheet 2 of 3, \"Data\", cells A1:D78 of A1:D5000 (--range draws the rest), 2 x 1 pixels\n\
         Wrote s-3.png: sheet 3 of 3, \"Q's\", cells A1:J9, 2 x 1 pixels\n"
    );
    assert!(printed.stderr.contains("hidden sheet \"Old\""));
}

#[test]
fn pages_sheets_and_ranges_are_chosen_as_asked() {
    let folder = folder();
    for (command, start) in [
        ("render a.xlsx s.png", "Wrote s.png: sheet 2 of 3"),
        ("render a.xlsx s.png --sheet old --range b2:c9", "Wrote s.png: sheet 1 of 3, \"Old\", cells B2:C9, "),
        ("render --range \"'Q''s'!B2\" a.xlsx s.png", "Wrote s.png: sheet 3 of 3, \"Q's\", cells B2, "),
        ("render a.pptx p.png --page 1", "Wrote p.png: slide 1 of 3 (hidden)"),
        ("render a.pptx p.v1.png --pages 3,2", "Wrote p.v1-3.png: slide 3 of 3"),
    ] {
        let printed = folder.ok(command).stdout;
        assert!(printed.starts_with(start), "{command}: {printed}");
    }
}

#[test]
fn a_mistake_or_a_bad_file_draws_nothing() {
    let folder = folder();
    let cut = folder.bytes("a.pptx")[..900].to_vec();
    let folder = folder.and("cut.pptx", cut);
    for (command, phrases) in [
        ("render a.pptx p.jpg", ["ends in .png", "office render --help"]),
        ("render a.pptx p.png --page 4", ["a.pptx: there is no page 4", "from 1 to 3"]),
        ("render a.pptx p.png --all --page 1", ["only one of", "office render --help"]),
        ("render a.pptx p.png --sheet Data", ["no sheets", "--page"]),
        ("render a.xlsx p.png --sheet Nope", ["no sheet \"Nope\"", "\"Data\""]),
        ("render a.xlsx p.png --range top", ["--range cannot be \"top\"", "A1:H40"]),
        ("render a.csv p.png", ["ends in .xlsx", "office convert"]),
        ("render cut.pptx p.png", ["cut.pptx: the file is damaged", "fresh copy"]),
    ] {
        folder.fails(command, &phrases);
    }
}
