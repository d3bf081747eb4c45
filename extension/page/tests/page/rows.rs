use deskhand_page::rows::tables;

use crate::html::page;

#[test]
fn a_table_gives_its_header_and_rows() {
    let found = tables(&page("<table><tr><th>A<th>B<tr><td>1<td>2</table>"));
    assert_eq!(found[0].header, ["A", "B"]);
    assert_eq!(found[0].rows, [["1", "2"]]);
}
