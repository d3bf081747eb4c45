use super::*;

const NUMBERS: &str = r#"[{"op":"set","range":"A1","rows":[[1,10],[2,20],[3,30]]}]"#;

#[test]
fn formulas_are_stored_as_a_file_spells_them() {
    let folder = book(NUMBERS);
    folder.ok("set b.xlsx 'D1==xlookup(2,a1:a3,B1:B3)' 'D2==LET(x,A2,x*x)' 'D3==SUM(A1:A3*B1:B3)' 'D4==SUMPRODUCT(LEN(B1:B3)*A1:A3)'");
    assert_has(
        &folder.part("b.xlsx", SHEET),
        &[
            "<f>_xlfn.XLOOKUP(2,A1:A3,B1:B3)</f><v>20<",
            "_xlfn.LET(_xlpm.x,A2,_xlpm.x*_xlpm.x)</f><v>4<",
            r#"<f t="array" ref="D3">SUM(A1:A3*B1:B3)</f><v>140<"#,
            "<f>SUMPRODUCT(LEN(B1:B3)*A1:A3)</f><v>12<",
        ],
    );
}

#[test]
fn a_spill_grows_and_shrinks_and_its_readers_follow() {
    let folder = book(NUMBERS);
    folder.ok("set b.xlsx 'D1==SEQUENCE(A2)' 'E1==SUM(D1#)' 'F1==D4*2'");
    folder.ok("set b.xlsx A2=4");
    assert_has(&cells(&folder, "D:F"), &["| 1 | 1 | 10 | 8 |", "| 4 | 4 |"]);
    folder.fails("set b.xlsx D3=0", &["formula in D1"]);
    folder.ok("set b.xlsx A2=1");
    assert_has(&cells(&folder, "D1:F1"), &["| 1 | 1 | 1 | 0 |"]);
    assert_has(&cells(&folder, "D2:D9"), &["is empty"]);
}

#[test]
fn shared_formulas_and_names_are_computed() {
    let folder = book(NUMBERS);
    edit(
        &folder,
        r#"[{"op":"set","range":"C1:C2","value":"=A1*Both"},{"op":"name","name":"Both","range":"=SUM(Sheet1!$B$1:$B$2)"}]"#,
    );
    let folder = altered(&folder, SHEET, "<f>A1*Both", r#"<f t="shared" ref="C1:C2" si="0">A1*Both"#);
    let folder = altered(&folder, SHEET, "<f>A2*Both</f>", r#"<f t="shared" si="0"/>"#);
    folder.ok("set b.xlsx C1=0 B1=80");
    assert_has(&cells(&folder, "C2"), &["| 200 |"]);
}

#[test]
fn what_cannot_be_computed_is_reported_and_not_left_stale() {
    let folder = book(NUMBERS);
    folder.ok("set b.xlsx 'C1==ABS(A1)' 'C2==IFERROR(C1,0)+1'");
    let folder = altered(&folder, SHEET, "ABS(", "MYMACRO(");
    assert_has(&folder.ok("check b.xlsx").stderr, &["could not verify Sheet1!C1"]);
    assert_has(
        &folder.ok("set b.xlsx A1=5 'D1==D1+1' 'E1==1/0'").stderr,
        &["C1: the function MYMACRO", "C2: it depends", "circular", "#DIV/0! in Sheet1!E1"],
    );
    assert_has(&cells(&folder, "C1:C2"), &["=MYMACRO(A1)", "=IFERROR"]);
}

#[test]
fn check_finds_stale_results_errors_and_narrow_columns() {
    let folder = book(NUMBERS);
    folder.ok("set b.xlsx 'C1==A1+B1' 'C2==NA()' 'C3==RAND()' D1=2026-03-31");
    let folder = altered(&folder, SHEET, "<v>11</v>", "<v>12</v>");
    let faults = |folder: &Folder| String::from_utf8(folder.run("check b.xlsx").stdout).unwrap();
    assert_has(&faults(&folder), &["C1 has a stale result", "C2 shows the error #N/A"]);
    edit(&folder, r#"[{"op":"recalculate"},{"op":"clear","range":"C2"},{"op":"width","range":"D:D","width":5}]"#);
    assert_eq!(
        faults(&folder),
        "b.xlsx: Sheet1!D1 is too wide for column D and shows as ####; the width operation fits it\n"
    );
}

#[test]
fn brackets_keep_their_meaning() {
    let folder = book(NUMBERS);
    folder.ok(r#"set b.xlsx 'A5==2*(A1&A2)' 'B5==(A1+1)%' 'C5==(A1=1)&"a""b"' 'D5==(A1>2)=(A3>1)' 'E5==A1-(A2-A3)'"#);
    assert_has(&cells(&folder, "5:5"), &[r#"| 24 | 0.02 | TRUEa"b | FALSE | 2 |"#]);
}
