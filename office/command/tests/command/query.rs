//! `office query`: its results, where it differs from SQLite on purpose, and what it refuses.

use fastrand::Rng;

use crate::{Folder, assert_has};

/// Queries, each with the rows that SQLite 3.40 gives for it.
const AGREED: &str = include_str!("sql/agreed.txt");

fn folder() -> Folder {
    Folder::with("sales.csv", include_str!("sql/sales.csv")).and("goals.csv", include_str!("sql/goals.csv"))
}

fn command(sql: &str) -> String {
    format!("query '{}' sales.csv goals.csv --tsv", sql.replace('\'', r"'\''"))
}

fn rows(sql: &str) -> Vec<String> {
    folder().ok(&command(sql)).stdout.lines().skip(1).map(|row| row.replace('\t', "|")).collect()
}

#[test]
fn results_agree_with_sqlite() {
    for case in AGREED.split("\n\n") {
        let mut lines = case.lines();
        let sql = lines.next().unwrap();
        assert_eq!(rows(sql), lines.map(|row| row[1..].trim_start()).collect::<Vec<_>>(), "{sql}");
    }
}

#[test]
fn arithmetic_is_decimal() {
    assert_eq!(rows("SELECT 1000000.1 - 1000000, 0.1 + 0.2 = 0.3, 1 / 2, round(1.005, 2)"), ["0.1|true|0.5|1.01"]);
    assert_eq!(rows("SELECT round(1250, -2), median(Units), round(stddev(Units), 3) FROM sales"), ["1300|3|3.552"]);

    let mut random = Rng::with_seed(13);
    let mut cents: Vec<i64> = (0..2000).map(|_| random.i64(0..10_000_000_000)).collect();
    cents.extend(cents.clone().into_iter().map(|cents| -cents).chain([7]));
    let amounts: String = cents.iter().map(|&cents| format!("{:.2}\n", cents as f64 / 100.0)).collect();
    let folder = Folder::with("a.csv", format!("Amount\n{amounts}"));
    assert_eq!(folder.ok("query 'SELECT sum(Amount) AS Sum FROM t' a.csv").stdout, "Sum\n0.07\n");
}

#[test]
fn dates_have_functions_for_their_parts() {
    let parts = "year(Day), quarter(Day), EXTRACT(MONTH FROM Day), week(Day), date_trunc('week', Day)";
    assert_eq!(rows(&format!("SELECT {parts} FROM sales WHERE Id = 7")), ["2026|2|4|14|2026-03-30"]);
    assert_eq!(rows("SELECT date('2026-01-31 10:00:00', '+1 month')"), ["2026-02-28"]);
}

#[test]
fn files_are_tables_by_stem_by_name_or_all_together() {
    let folder = Folder::with("in/jan-26.csv", "Unit Price\n1.5\n").and("feb.csv", "unit price;N\n2,25;1\n");
    folder.ok("convert A=in/jan-26.csv B=feb.csv book.xlsx");
    let sum = |from: &str, files: &str| folder.ok(&format!("query 'SELECT sum(unit_price) AS s FROM {from}' {files}"));
    assert_eq!(sum("t", "in/jan-26.csv feb.csv other=book.xlsx").stdout, "s\n3.75\n");
    assert_eq!(sum("x", "x=in/jan-26.csv x=feb.csv").stdout, "s\n3.75\n");
    assert_eq!(sum("book.B", "book.xlsx").stdout, "s\n2.25\n");
    let one = sum("jan_26", "in/jan-26.csv feb.csv");
    assert_eq!(one.stdout, "s\n1.5\n");
    assert_has(&one.stderr, &["Table jan_26 has 1 row from 1 file: Unit Price (number)", "did not use feb.csv"]);
}

#[test]
fn a_join_reports_the_rows_that_it_drops_or_repeats() {
    let report = |sql| folder().ok(&command(sql)).stderr;
    assert_has(&report("SELECT 1 FROM sales JOIN goals USING (Region)"), &["of 8 rows on the left, 2 had no match"]);
    assert_has(&report("SELECT 1 FROM goals JOIN sales USING (Region)"), &["2 had several matches"]);
}

#[test]
fn a_pivot_is_printed_for_a_report() {
    let sql = "SELECT Item, quarter(Day) AS Q, sum(Units * unit_price * 1000) FROM t WHERE Id > 2 GROUP BY ALL";
    let expected = "\
| Item | (empty) | 1 | 2 |
| --- | ---: | ---: | ---: |
| 50% off |  |  | 3,500.00 |
| Jam | 2,300.00 | 11,250.00 |  |
| Oat milk |  | -3,400.00 |  |
| Tea |  | 2,200.00 |  |
| tea |  |  |  |
";
    assert_eq!(folder().ok(&format!("query '{sql}' sales.csv --pivot q --md")).stdout, expected);
    let ungrouped = "query 'SELECT Region, Item, Units FROM t' sales.csv --pivot Item";
    folder().fails(ungrouped, &["several values for \"South\", \"Jam\"", "GROUP BY"]);
}

#[test]
fn a_comment_at_the_start_is_not_taken_for_an_option() {
    assert_eq!(rows("-- All sales\nSELECT count(*) FROM sales"), ["8"]);
}

#[test]
fn json_loses_no_column_to_a_repeated_name() {
    let printed = folder().ok("query 'SELECT Id, Id, Day FROM t LIMIT 1' sales.csv --json");
    assert_eq!(printed.stdout, "[\n{\"Id\":1,\"Id 2\":1,\"Day\":\"2026-01-05\"}\n]\n");
}

#[test]
fn what_would_give_a_wrong_answer_is_an_error() {
    for (sql, phrase) in [
        ("SELECT Item, sum(Units) FROM sales GROUP BY Region", "\"Item\" can have several values"),
        ("SELECT rank() OVER (ORDER BY Id) FROM sales GROUP BY Region", "\"Id\" can have several values"),
        ("SELECT sum(Item) FROM sales", "the text \"Tea\" is used as a number"),
        ("SELECT 1 FROM sales WHERE strftime('%m', Day) = 1", "the text \"01\" is compared with the number 1"),
        ("SELECT 1 FROM sales JOIN goals ON Id = Lead", "is compared with"),
        ("SELECT 1 FROM sales WHERE Id IN (SELECT Lead FROM goals)", "is compared with"),
        ("SELECT 1 FROM sales WHERE Region = \"North\"", "no column \"North\""),
        ("SELECT Region FROM sales, goals", "more than one column"),
        ("SELECT 1 FROM sales WHERE sum(Units) > 1", "HAVING"),
        ("SELECT (SELECT Goal FROM goals g WHERE g.Region = s.Region) FROM sales s", "use a JOIN"),
        ("SELECT (SELECT Goal FROM goals)", "several rows"),
        ("SELECT CAST(Item AS REAL) FROM sales", "TRY_CAST"),
        ("SELECT 1e20 * 1e20", "too large"),
        ("SELECT date('now')", "not a date"),
        ("SELECT 1 FROM orders", "\"t\", \"sales\", \"goals\""),
        ("SELECT Unit Price Each FROM sales", "double quotes"),
        ("DELETE FROM sales", "exactly one SELECT"),
        (&format!("SELECT 1{}", "+1".repeat(150)), "too deep"),
        (&format!("SELECT 1{}", "+1".repeat(100_000)), "2000 words"),
    ] {
        folder().fails(&command(sql), &[phrase]);
    }
}

#[test]
fn no_clause_is_ignored() {
    for sql in [
        "SELECT TOP 1 Id FROM sales",
        "SELECT Id FROM sales FETCH FIRST 1 ROW ONLY",
        "SELECT DISTINCT ON (Region) Id FROM sales",
        "SELECT * EXCEPT (Id) FROM sales",
        "SELECT Id FROM sales QUALIFY Id = 1",
        "SELECT Id FROM sales TABLESAMPLE (10 PERCENT)",
        "SELECT Region FROM sales GROUP BY ROLLUP (Region)",
        "SELECT group_concat(Item ORDER BY Id DESC) FROM sales",
        "SELECT lag(Units) IGNORE NULLS OVER (ORDER BY Id) FROM sales",
        "SELECT sum(Units) OVER (ORDER BY Id RANGE 2 PRECEDING) FROM sales",
        "SELECT 1 FROM sales NATURAL JOIN goals",
        "SELECT 1 EXCEPT ALL SELECT 2",
    ] {
        folder().fails(&command(sql), &["not supported"]);
    }
}

#[test]
fn a_query_with_swapped_words_runs_or_is_refused() {
    let queries: Vec<Vec<&str>> =
        AGREED.lines().filter(|line| line.starts_with(['S', 'W'])).map(|sql| sql.split(' ').collect()).collect();
    let words = queries.concat();
    let mut random = Rng::with_seed(14);
    for _ in 0..1500 {
        let mut sql = random.choice(&queries).unwrap().clone();
        let at = random.usize(..sql.len());
        sql[at] = random.choice(&words).unwrap();
        let output = folder().run(&command(&sql.join(" ")));
        assert_eq!(output.exit_code == 0, !output.stdout.is_empty(), "{sql:?}");
    }
}
