use std::collections::HashSet;

use deskhand_page::rows::{Table, tables};

use crate::html::page;
use crate::random;

const SURROUNDINGS: &str = "<nav><ul><li><a href=/a>Home</a><li><a href=/b>Orders</a><li><a href=/c>Help</a></ul></nav>\
    <ul><li><a href=/1>1</a><li><a href=/2>2</a><li><a href=/3>3</a><li><a href=/4>Next</a></ul>\
    <ul><li>Returns are free for thirty days<li>We deliver on Saturdays too</ul><h1>Orders</h1>";

fn best(html: &str) -> Table {
    tables(&page(&format!("{SURROUNDINGS}{html}"))).remove(0)
}

/// The header and the rows, with `|` between cells.
fn lines(html: &str) -> Vec<String> {
    let Table { header, rows, .. } = best(html);
    std::iter::once(header).chain(rows).map(|row| row.join("|").replace("https://shop.example", "")).collect()
}

#[test]
fn a_table_gives_its_records_and_nothing_else() {
    let html = "<table><caption>May</caption><thead><tr><th>No. ▲<th>Sum<th>Sum<th hidden>Id\
        <tr><td><input value=filter><td><td></thead><tr><td><a href=/o/1>007</a><td>1,50 €<td><td hidden>x\
        <tr><td>No.<td>Sum<td>Sum<tr><td><a href=/o/2>008</a><td><a href=/x>2</a><tr><td><td><td>\
        <tr><td colspan=3>Page 1 of 9<tfoot><tr><td>Total<td>3,50 €</table>";
    assert_eq!(lines(html), ["No.|Sum|Sum 2|No. link", "007|1,50 €||/o/1", "008|2||/o/2"]);
    assert_eq!(best(html).title, "May");
}

#[test]
fn spans_fill_the_cells_that_they_cover() {
    let html = "<table><tr><th rowspan=2>Area<th colspan=2>2024<tr><th>Q1<th>Q2\
        <tr><th rowspan=2>North<td>1<td>2<tr><td colspan=99999999>n/a</table>";
    assert_eq!(lines(html), ["Area|2024 Q1|2024 Q2", "North|1|2", "North|n/a|n/a"]);
}

#[test]
fn a_row_across_the_table_names_a_group_or_adds_to_a_record() {
    let groups = "<table><tr><th>A<th>B<tr><th colspan=2>May<tr><td>1<td>2<tr><td colspan=2>June<tr><td>3<td>4</table>";
    assert_eq!(lines(groups), ["A|B|group", "1|2|May", "3|4|June"]);
    let details = "<table><tr><th>A<th>B<tr><td>1<td>2<tr><td colspan=2>Late<tr><td>3<td>4</table>";
    assert_eq!(lines(details), ["A|B|details", "1|2|Late", "3|4|"]);
}

#[test]
fn a_header_is_found_in_plain_cells_or_in_a_table_of_its_own() {
    assert_eq!(lines("<table><tr><td>Name<td>Age<tr><td>Ann<td>41</table>"), ["Name|Age", "Ann|41"]);
    assert_eq!(lines("<table><tr><td>Bo<td>7<tr><td>Ann<td>41</table>"), ["column 1|column 2", "Bo|7", "Ann|41"]);
    let split = "<div><table><tr><th>Name<th>Town<th></table></div><div><table><tr><td>Ann<td>Oslo</table></div>";
    assert_eq!(lines(split), ["Name|Town", "Ann|Oslo"]);
}

#[test]
fn the_table_within_a_layout_table_is_the_data() {
    let html = "<table><tr><td>Side<td><table><tr><th>A<th>B<tr><td>1<td><table><tr><td>x<td>y</table></table></table>";
    assert_eq!(lines(html), ["A|B", "1|x y"]);
}

#[test]
fn cells_give_the_values_of_their_fields() {
    let html = "<table><tr><th aria-label=Chosen><input type=checkbox><th>Count<th>Size<th>State<th>Key\
        <tr><td><input type=checkbox checked><td><input value=3><td><select><option>S<option selected>M</select>\
        <td><img alt=Sent><td><input type=password value=hunter2></table>";
    assert_eq!(lines(html), ["Chosen|Count|Size|State|Key", "yes|3|M|Sent|•"]);
}

#[test]
fn an_aria_grid_is_joined_and_ordered_by_its_indexes() {
    let piece = |row: u8, column: u8, text: &str| {
        let role = if row == 1 { "columnheader" } else { "gridcell" };
        format!("<div role=row aria-rowindex={row}><div role={role} aria-colindex={column}>{text}</div></div>")
    };
    let pieces = [(1, 1, "Name"), (3, 1, "Bo"), (2, 1, "Ann"), (1, 2, "Age"), (3, 2, "7"), (2, 2, "41")];
    let html = format!("<div role=grid>{}</div>", pieces.map(|(row, column, text)| piece(row, column, text)).concat());
    assert_eq!(lines(&html), ["Name|Age", "Ann|41", "Bo|7"]);
}

#[test]
fn a_description_list_gives_pairs() {
    let html = "<dl><dt>Colour<dd>Red<dd>Blue<div><dt>Weight<dd>2 kg</div></dl>";
    assert_eq!(lines(html), ["term|description", "Colour|Red; Blue", "Weight|2 kg"]);
}

fn product(number: u8, extra: &str) -> String {
    format!(
        "<div class='col-4'><div class='product-card p{number}'><a href=/p/{number}><img alt='Spade {number}'></a>{extra}\
        <h3><a href=/p/{number}><em>Spade</em> {number}</a></h3><span itemprop=sku>S-{number}</span>\
        <div class='mt-2 card__price'><span>$</span><span>{number}</span><span>.50</span></div>\
        <p><b>Seller:</b> Ann</p></div></div>"
    )
}

#[test]
fn cards_are_aligned_though_parts_are_missing_and_a_grid_wraps_them() {
    let extra = "<span class='badge badge-success'>Sale</span><a class=tag>steel</a><a class=tag>ash</a>";
    let [one, two, three, four] = [product(1, ""), product(2, extra), product(3, ""), product(4, "")];
    let html = format!("<div class=products><div class=row>{one}{two}</div><div class=row>{three}{four}</div></div>");
    let expected = [
        "badge|tag|title|sku|price|Seller|title link",
        "||Spade 1|S-1|$1.50|Ann|/p/1",
        "Sale|steel; ash|Spade 2|S-2|$2.50|Ann|/p/2",
        "||Spade 3|S-3|$3.50|Ann|/p/3",
        "||Spade 4|S-4|$4.50|Ann|/p/4",
    ];
    assert_eq!(lines(&html), expected);
    assert_eq!(best(&html).title, "Orders");
}

#[test]
fn a_rare_part_outside_the_body_of_a_card_is_kept() {
    let body = "<div class=card-body><h3>Spade</h3><p class=price>$5</p><p class=size>M</p><p class=stock>9</p></div>";
    let card = |n| format!("<div class=card>{}{body}</div>", if n == 2 { "<span class=badge>New</span>" } else { "" });
    assert_eq!(best(&(0..4).map(card).collect::<String>()).header, ["badge", "title", "price", "size", "stock"]);
}

#[test]
fn a_last_page_with_one_row_has_the_same_header() {
    let lists: [(&str, &dyn Fn(u8) -> String); _] = [
        ("<div class=products>", &|n| product(n, "")),
        ("<table><tr><th>No<th>Sum", &|n| format!("<tr><td>{n}<td>$5")),
        ("<ul>", &|n| format!("<li><a href=/o/{n}>Order {n}</a> <span>May {n}</span> <span>$5</span></li>")),
        ("<div>", &|n| format!("<div class=order><dl><dt>Number<dd>{n}<dt>Placed<dd>May {n}</dl></div>")),
        ("<div id=results>", &|n| {
            format!("<div><div class=font-bold>Ann {n}</div><div class=text-sm>Oslo</div></div>")
        }),
        ("<section>", &|n| format!("<article><h2>Job {n}</h2><p class=pay>$5</p></article>")),
        ("<div>", &|n| format!("<div class=person><b class=name>Ann {n}</b> <i class=town>Oslo</i></div>")),
    ];
    for (opening, row) in lists {
        let full = lines(&format!("{opening}{}", (1..=5).map(row).collect::<String>()));
        assert_eq!(full.len(), 6, "{full:?}");
        assert_eq!(lines(&format!("{opening}{}", row(5))), [full[0].as_str(), full[5].as_str()]);
    }
}

#[test]
fn unnamed_columns_keep_their_numbers_when_an_optional_part_appears() {
    let card =
        |extra| format!("<li>{extra}<div class='text-lg text-red-500'>Spade</div><div class=text-sm>$5</div></li>");
    let html = format!("<ul>{}{}</ul>", card(""), card("<div class=uppercase>New</div>").replace("red", "green"));
    assert_eq!(lines(&html), ["column 3|column 1|column 2", "|Spade|$5", "New|Spade|$5"]);
}

#[test]
fn a_table_of_divs_takes_its_header_and_leaves_its_pager() {
    let html = "<div><div class='line head'><div>Item</div><div>State</div></div>\
        <div class='odd line'><div>Spade</div><div class=is-new>New</div></div>\
        <div class='even line'><div>Rake</div><div class=is-used>Used</div></div>\
        <div class=line><div>Hoe</div><div class=is-new>New</div></div><p>Next page</p></div>";
    assert_eq!(lines(html), ["Item|State", "Spade|New", "Rake|Used", "Hoe|New"]);
}

#[test]
fn a_speaker_is_no_label_and_a_comment_is_one_cell() {
    let said = |name| format!("<li><b class=who>{name}:</b><div class=comment-body><p>Yes.</p><p>No.</p></div></li>");
    let html = format!("<ul>{}</ul>", ["Ann", "Bo", "Cy"].map(said).concat());
    assert_eq!(lines(&html), ["who|comment", "Ann:|Yes. No.", "Bo:|Yes. No.", "Cy:|Yes. No."]);
}

#[test]
fn menus_rank_last() {
    let firsts: Vec<_> = tables(&page(SURROUNDINGS)).into_iter().map(|table| table.rows[0][0].clone()).collect();
    assert_eq!((firsts[0].as_str(), firsts.len()), ("Returns are free for thirty days", 3));
}

#[test]
fn the_tables_of_a_random_page_are_rectangular_with_distinct_names() {
    let mut count = 0;
    for seed in 0..1500 {
        for Table { header, rows, .. } in tables(&page(&random::html(seed))) {
            let names: HashSet<_> = header.iter().filter(|name| !name.is_empty()).collect();
            assert!(names.len() == header.len() && rows.iter().all(|row| row.len() == header.len()), "seed {seed}");
            assert!(!rows.concat().concat().contains("hunter2"), "seed {seed}");
            count += 1;
        }
    }
    assert!(count > 500, "only {count} tables");
}
