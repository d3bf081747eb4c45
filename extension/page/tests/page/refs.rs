use deskhand_page::{Id, Kind, Outline, RefError, Refs};

use crate::html;

/// `first` is the browser's id of its first node after the document, so that pages can share nodes or not.
fn table(rows: &[(&str, &str)], first: u32) -> Outline {
    let rows: String =
        rows.iter().map(|(name, id)| format!("<tr><td>{name}<td>{id}<td><button>Open</button>")).collect();
    let mut page = html::page(&format!("<table>{rows}</table>"));
    page.nodes.iter_mut().skip(1).zip(first..).for_each(|(node, backend)| node.backend = backend);
    Outline::new(page)
}

fn button(outline: &Outline, row: usize) -> Id {
    outline.entries.iter().filter(|entry| entry.kind == Kind::Element).nth(row).unwrap().node
}

#[test]
fn a_ref_does_not_go_to_a_row_that_only_begins_the_same() {
    let (mut refs, before) = (Refs::default(), table(&[("Acme", "INV-1"), ("Birch", "INV-2")], 100));
    let number = refs.number(&before, button(&before, 0));
    for first in [100, 900] {
        let next_page = table(&[("Acme", "INV-3"), ("Cedar", "INV-4")], first);
        assert_eq!(refs.resolve(&next_page, number), Err(RefError::Stale("Open".into())));
    }
    assert_eq!(refs.resolve(&before, number + 1), Err(RefError::Unknown));
}

#[test]
fn whatever_happens_to_a_list_a_ref_finds_its_own_record_or_none() {
    let mut found = 0;
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let ids: Vec<_> = (0..30).map(|number| format!("INV-{number}")).collect();
        let mut rows: Vec<_> =
            ids.iter().map(|id| (["Acme", "Birch", "Cedar", "Dale"][random.usize(..4)], id.as_str())).collect();
        let (mut refs, before) = (Refs::default(), table(&rows[..12], 100));
        let numbered: Vec<_> = (0..12).map(|row| (refs.number(&before, button(&before, row)), rows[row])).collect();
        random.shuffle(&mut rows);
        rows.truncate(random.usize(1..30));
        let after = table(&rows, if random.bool() { 100 } else { 9_000 });
        for (number, record) in numbered {
            let place = rows.iter().position(|row| *row == record).map(|row| button(&after, row));
            let resolved = refs.resolve(&after, number).ok();
            assert!(resolved.is_none() || resolved == place, "seed {seed}, {record:?}");
            found += usize::from(resolved.is_some());
        }
    }
    assert!(found > 1_000, "{found}");
}

#[test]
fn a_ref_in_one_menu_does_not_go_to_the_next_that_opens() {
    let with_open = |open: usize| {
        let menu = |row| format!("<ul {}><li><button>Archive</button></ul>", if row == open { "" } else { "hidden" });
        Outline::new(html::page(&(menu(0) + &menu(1))))
    };
    let (mut refs, first, second) = (Refs::default(), with_open(0), with_open(1));
    let number = refs.number(&first, button(&first, 0));
    assert_ne!(refs.number(&second, button(&second, 0)), number);
    assert!(refs.resolve(&second, number).is_err());
}
