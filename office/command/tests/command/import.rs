//! What `office import` makes of a file, what it reports, and what it refuses to guess.

use crate::{Folder, assert_has};

#[track_caller]
fn imports(text: &str, flags: &str, expected: &str, report: &[&str]) {
    let printed = Folder::with("a.csv", text).ok(&format!("import a.csv {flags}"));
    assert_eq!(printed.stdout, expected, "{}", printed.stderr);
    assert_has(&printed.stderr, report);
}

#[track_caller]
fn refuses(text: &str, phrases: &[&str]) {
    Folder::with("a.csv", text).fails("import a.csv", phrases);
}

#[test]
fn json_holds_typed_values() {
    let text = "On,At,Zip,Card,Rate,OK,Why\n\
                7 Mar 2025,2025-03-07 09:30,=\"01067\",4000123412341234,2.5%,TRUE,\n\
                2025/3/8,2025-03-08 00:00,10115,5,n/a,false,=1+1\n";
    let expected = r#"[
{"On":"2025-03-07","At":"2025-03-07T09:30:00","Zip":"01067","Card":"4000123412341234","Rate":0.025,"OK":true,"Why":null},
{"On":"2025-03-08","At":"2025-03-08T00:00:00","Zip":"10115","Card":"5","Rate":null,"OK":false,"Why":"=1+1"}
]
"#;
    imports(text, "--json", expected, &["\"n/a\" on line 3", "fractions", "Read 2 rows from 1 file: On (date)"]);
}

#[test]
fn tsv_needs_no_quotes() {
    let text = "Name,Note\n\"Lee, Kim\",\"a\nb\"\n";
    imports(text, "--tsv", "Name\tNote\nLee, Kim\ta b\n", &["became spaces in 1 cell"]);
    imports(text, "", text, &["use --tsv"]);
}

#[test]
fn an_ambiguous_column_waits_for_its_flag() {
    let dates = "Due,N\n01/02/2025,1\n";
    refuses(dates, &["\"Due\"", "line 2", "--dates dmy"]);
    imports(dates, "--dates mdy", "Due,N\n2025-01-02,1\n", &[]);
    imports(dates, "--text due", dates, &[]);

    let numbers = "Item;Mass\nA;1.250\n";
    refuses(numbers, &["\"Mass\"", "\"1.250\" on line 2", "--decimal comma"]);
    imports(numbers, "--decimal comma", "Item,Mass\nA,1250\n", &[]);

    refuses("Due\n13/02/2025\n02/13/2025\n", &["inconsistent", "line 2", "line 3"]);
    refuses("Item;Cost\nA;1.5\nB;2,5\n", &["inconsistent", "--decimal"]);
}

#[test]
fn a_flag_for_one_file_does_not_spoil_a_file_that_proves_the_opposite() {
    let folder = Folder::with("us.csv", "Due,Cost\n03/13/2025,2.5\n03/01/2025,1.250\n")
        .and("eu.csv", "Due;Cost\n05/09/2025;1.250\n");
    let printed = folder.ok("import us.csv eu.csv --dates dmy --decimal comma");
    assert_eq!(printed.stdout, "Due,Cost\n2025-03-13,2.5\n2025-03-01,1.25\n2025-09-05,1250\n");
    assert_has(&printed.stderr, &["despite --dates dmy", "despite --decimal comma", "as --dates dmy says"]);
    let mixed = "Due\n13/02/2025\n02/14/2025\n01/02/2025\n";
    imports(mixed, "--dates dmy", "Due\n2025-02-13\n2025-02-14\n2025-02-01\n", &["line 3"]);
}

#[test]
fn eight_digits_are_a_date_only_among_dates() {
    let folder = Folder::with("a.csv", "Due,N\n2025-09-30,1\n").and("b.csv", "Due,N\n20251028,20251028\n20251101,3\n");
    assert_eq!(folder.ok("import a.csv b.csv").stdout, "Due,N\n2025-09-30,1\n2025-10-28,20251028\n2025-11-01,3\n");
    refuses("Due\n2025-09-30\n2025-10-01\n20251341\n", &["\"20251341\" on line 4"]);
}

#[test]
fn a_column_with_two_names_is_reported_once_and_can_be_renamed() {
    let folder =
        Folder::with("a.csv", "Item,Qty\nA,1\n").and("b.csv", "Item,Qty\nB,2\n").and("c.csv", "Item,Units\nC,3\n");
    let report = folder.ok("import a.csv b.csv c.csv").stderr;
    assert_has(&report, &["\"Units\" is only in c.csv", "--rename", "c.csv: has no column \"Qty\""]);
    assert_eq!(report.matches("has no column").count(), 1);
    assert_eq!(folder.ok("import a.csv b.csv c.csv --rename units=Qty").stdout, "Item,Qty\nA,1\nB,2\nC,3\n");
    folder.fails("import a.csv --rename Item=Qty", &["a.csv", "has both"]);
    folder.fails("import a.csv --rename Item", &["OLD=NEW"]);
}

#[test]
fn doubt_is_settled_by_the_nearest_evidence_and_reported() {
    imports("Mass;Cost\n1.250;2,5\n", "", "Mass,Cost\n1250,2.5\n", &["other columns", "--decimal point"]);
    imports("Mass,Cost\n\"1,250\",1.250\n", "", "Mass,Cost\n1250,1.25\n", &["\"1,250\" as 1250"]);
    imports("Due\n01.02.2025\n", "", "Due\n2025-02-01\n", &["dots put the day first"]);

    let folder = Folder::with("a.csv", "Due,N\n2/1/2025,1\n").and("b.csv", "Due,N\n2/20/2025,2\n");
    let printed = folder.ok("import a.csv b.csv");
    assert_eq!(printed.stdout, "Due,N\n2025-02-01,1\n2025-02-20,2\n");
    assert_has(&printed.stderr, &["like the other files"]);
    folder.and("c.csv", "Due,N\n20/2/2025,3\n").fails("import a.csv b.csv c.csv", &["a.csv", "ambiguous"]);
}

#[test]
fn a_row_or_cell_that_does_not_fit_is_named() {
    let long = "Item,Cost\n\"two\nlines\",1\nNuts, salted,2\nTea,3\n";
    refuses(long, &["line 4 has 3 fields", "--lenient"]);
    refuses("Name,City\nLee, Kim,Oslo\nBo,Rome\n", &["line 2 has 3 fields"]);
    refuses("Item,Cost,\nTea,1,\nNuts, salted,2\nJam,3,\n", &["line 3 has 3 fields"]);
    refuses("Item,Cost\n\"Tea,1\nJam,2\n", &["line 2 opens a quote"]);

    refuses("Name,City\nBo,Rome\nCity,Name\nOslo,Al\n", &["line 3", "another order"]);

    let short = "Item,Cost,Tax\nTea,1\nJam,2,3\n";
    refuses(short, &["line 2 has 2 fields"]);
    imports(short, "--lenient", "Item,Cost,Tax\nTea,1,\nJam,2,3\n", &["line 2"]);

    let stray = "Item,Cost\nTea,1.5\nJam,about 2\nOil,3\n";
    refuses(stray, &["\"Cost\"", "\"about 2\" on line 3"]);
    imports(stray, "--lenient", stray, &["kept as text"]);

    refuses("Due\n2025-02-28\n2025-02-30\n", &["\"2025-02-30\" on line 3"]);
    refuses("Item,Cost\nTea,$1\nJam,€2\n", &["mixes $ and €"]);
}

#[test]
fn a_file_without_a_header_does_not_lose_its_first_row() {
    refuses("Tea,1.5\nJam,2\n", &["line 1 looks like data", "--header 0"]);
    imports("Tea,1.5\nJam,2\n", "--header 0", "Column 1,Column 2\nTea,1.5\nJam,2\n", &[]);
    imports("Plan\nItem,2024,2025\nTea,1,2\n", "", "Item,2024,2025\nTea,1,2\n", &["line 1 \"Plan\""]);
}

#[test]
fn headers_of_every_shape_give_each_column_a_name() {
    let two_rows = "Shop,Spring,,Autumn,\n,Units,Cost,Units,Cost\nA,1,2,3,4\n";
    imports(two_rows, "", "Shop,Spring Units,Spring Cost,Autumn Units,Autumn Cost\nA,1,2,3,4\n", &["joined"]);
    imports(",N,n\nA,1,2\n", "", "Column 1,N,n 2\nA,1,2\n", &["\"n 2\""]);
    imports("Item,Mass\n,kg\nTea,2\n", "", "Item,Mass\nTea,2\n", &["row of units"]);
    imports("Bank:,Main\nItem,Cost\nTea,$2\nJam,$ -\n", "", "Item,Cost\nTea,2\nJam,\n", &["line 1"]);
    imports("Cost\n1,5\n2,25\n", "", "Cost\n1.5\n2.25\n", &[]);
}

#[test]
fn totals_are_told_from_customers_called_total() {
    let subtotals = "Shop,Cost\nA,1\nB,2\nTotal east,3\nC,4\nD,5\nWest total,9\n合计,12\n";
    imports(subtotals, "", "Shop,Cost\nA,1\nB,2\nC,4\nD,5\n", &["line 4", "line 7", "line 8"]);
    imports("Shop,Cost\nA,1\nB,2\n,3\n", "", "Shop,Cost\nA,1\nB,2\n", &["as a total"]);
    imports("Shop,City,Cost\nA,Oslo,1\nTotal,,9\n", "", "Shop,City,Cost\nA,Oslo,1\n", &["rows may be missing"]);

    let customers = "Shop,City,Cost\nShell,Oslo,1\nTotal,Paris,5\nTotal Wine,Reno,7\n";
    imports(customers, "", customers, &[]);
    let chance = "Shop,Cost,Units\nA,5,1\nB,7,1\nTotal Wine,3,2\n";
    imports(chance, "", chance, &["worded like a total"]);
    let doubtful = "Shop,Cost\nShell,1\nTotal,5\n";
    refuses(doubtful, &["line 3", "--totals keep"]);
    imports(doubtful, "--totals keep", doubtful, &[]);
    imports(doubtful, "--totals drop", "Shop,Cost\nShell,1\n", &["as a total"]);
}

#[test]
fn identifiers_stay_text() {
    for (cells, first) in [
        ("1001\nA12\n1003", "\"1001\""),
        ("4006381333931\n5012345678900", "\"4006381333931\""),
        ("+4915112345678", "\"+4915112345678\""),
        ("4006381333931\n17", "4006381333931"),
    ] {
        let printed = Folder::with("a.csv", format!("X\n{cells}\n")).ok("import a.csv --json");
        assert!(printed.stdout.starts_with(&format!("[\n{{\"X\":{first}}}")), "{}", printed.stdout);
    }
    imports("Units\n007\n012\n", "--number Units", "Units\n7\n12\n", &[]);
}

#[test]
fn what_would_spoil_a_sum_by_group_is_pointed_out() {
    let labels = "Area,N\nEast,1\neast.,2\n";
    imports(labels, "", labels, &["\"East\" and \"east.\""]);
    imports("Area,N\nGene\u{300}ve,1\n Genève\u{a0},2\n", "", "Area,N\nGenève,1\nGenève,2\n", &[]);
    let misread = "Bank,Main\nUser,Bo\nItem,Cost\nTea,2\n";
    imports(misread, "", misread, &["mixes figures and text"]);
    imports("Order date\n46023\n", "", "Order date\n46023\n", &["days since 1899-12-30"]);
}

#[test]
fn files_are_stacked_by_column_name() {
    let folder = Folder::with("a.csv", "Post code,Cost\n01067,1.5\n").and("stdin", "COST;Tax;post_code\n2,5;1;10115\n");
    let printed = folder.ok("import a.csv - --json --source File");
    let expected = r#"[
{"Post code":"01067","Cost":1.5,"Tax":null,"File":"a.csv"},
{"Post code":"10115","Cost":2.5,"Tax":1,"File":"stdin"}
]
"#;
    assert_eq!(printed.stdout, expected);
    assert_has(&printed.stderr, &["a.csv: has no column \"Tax\""]);
    folder.and("b.csv", "Name\nBo\n").fails("import a.csv b.csv", &["b.csv", "share no name"]);
}

#[test]
fn a_column_is_spelled_as_most_files_spell_it() {
    let printed = Folder::with("a", "COST\n1\n").and("b", "Cost\n2\n").and("c", "Cost\n3\n").ok("import a b c");
    assert_eq!(printed.stdout, "Cost\n1\n2\n3\n");
    assert_has(&printed.stderr, &["a: took column \"COST\" as \"Cost\""]);
}

#[test]
fn legacy_encodings_are_detected_or_named() {
    let text = "得意先,金額\n株式会社さくら商事,120\n東京みらい銀行,80\n";
    let folder = Folder::with("a.csv", encoding_rs::SHIFT_JIS.encode(text).0);
    assert_eq!(folder.ok("import a.csv").stdout, text);
    assert_has(&folder.ok("import a.csv").stderr, &["Shift_JIS"]);
    assert_eq!(Folder::with("a.csv", b"Cost\n\xa34.50\n\xa33").ok("import a.csv").stdout, "Cost\n4.5\n3\n");
    assert_eq!(Folder::with("a.csv", b"N\n\xe9").ok("import a.csv --encoding windows-1251").stdout, "N\nй\n");
}

#[test]
fn what_holds_for_only_some_files_is_said_of_those() {
    let folder = Folder::with("a.csv", "Cost,Due\n$1.50,1/25/2026\n").and("b.csv", "Cost;Due\n2,5;2026-01-26\n");
    let report = folder.ok("import a.csv b.csv").stderr;
    let phrases = [
        "has $ in a.csv but no sign in b.csv",
        "b.csv: read column \"Cost\" with a decimal comma, as in \"2,5\" on line 2",
        "a.csv: read column \"Due\" with the month first",
    ];
    assert_has(&report, &phrases);
    assert_has(&folder.ok("import a.csv").stderr, &["is in $"]);
}

#[test]
fn markdown_shows_numbers_as_a_report_would() {
    let text = "Item,Cost,Share,Year,Order no\nA|B,-$1234567.5,5%,2025,10432\nC,$3,12.5%,2026,10433\n";
    let expected = "\
| Item | Cost | Share | Year | Order no |
| --- | ---: | ---: | ---: | ---: |
| A\\|B | -$1,234,567.50 | 5.0% | 2025 | 10432 |
| C | $3.00 | 12.5% | 2026 | 10433 |
";
    imports(text, "--md", expected, &[]);
}

#[test]
fn a_total_that_was_never_computed_is_left_out_too() {
    let folder =
        Folder::with("a.csv", "Day,Region,Amount\n2026-01-02,North,5\n2026-01-03,South,7\nTotal,,=SUM(C2:C3)\n");
    let printed = folder.ok("import a.csv");
    assert_eq!(printed.stdout, "Day,Region,Amount\n2026-01-02,North,5\n2026-01-03,South,7\n");
    assert!(printed.stderr.contains("left out as a total"), "{}", printed.stderr);
}
