//! One table, saved in many combinations of the ways that people save tables, must always read the same.

use fastrand::Rng;

use crate::Folder;

const SHOPS: [&str; 6] = ["Åsa & Co", "Lee, Kim", "The \"Nook\"", "A; B", "東京店", "Plain"];

struct Sale {
    day: u32,
    shop: &'static str,
    cents: i64,
}

fn amount(cents: i64, style: usize) -> String {
    let (thousands, mark) = [("", '.'), (",", '.'), (".", ','), ("\u{a0}", ',')][style];
    let (whole, fraction) = (cents.abs() / 100, cents.abs() % 100);
    let whole =
        if whole < 1000 { whole.to_string() } else { format!("{}{thousands}{:03}", whole / 1000, whole % 1000) };
    match (cents < 0, style) {
        (true, 1) => format!("(${whole}{mark}{fraction:02})"),
        (false, 1) => format!("${whole}{mark}{fraction:02}"),
        (negative, _) => format!("{}{whole}{mark}{fraction:02}", if negative { "-" } else { "" }),
    }
}

fn save(sales: &[Sale], random: &mut Rng) -> String {
    let separator = random.choice([",", ";", "\t", "|"]).unwrap();
    let (money, dates, quote_all, padded) = (random.usize(..4), random.usize(..5), random.bool(), random.bool());
    let joint = if random.bool() { format!("{separator} ") } else { separator.to_owned() };
    let trailing = if random.u8(..4) == 0 { separator } else { "" };
    let line = |cells: &[&str]| {
        let quote = |cell: &&str| match quote_all || cell.contains(separator) || cell.contains('"') {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => (*cell).to_owned(),
        };
        let cells = cells.iter().chain([&""; 3]).take(if padded { 3 } else { cells.len() });
        cells.map(quote).collect::<Vec<_>>().join(&joint) + trailing
    };
    let header = line(&["Day", "Shop", "Cost"]);
    let mut lines = Vec::new();
    let mut maybe = |lines: &mut Vec<String>, text: String| lines.extend((random.u8(..4) == 0).then_some(text));
    maybe(&mut lines, format!("sep={separator}"));
    maybe(&mut lines, line(&["Sales, by shop"]));
    maybe(&mut lines, line(&["Printed:", "2025-07-01"]));
    maybe(&mut lines, line(&[""]));
    lines.push(header.clone());
    for Sale { day, shop, cents } in sales {
        let spellings = ["2025-06-#", "#/06/2025", "6/#/25", "#.06.2025", "# June 2025"];
        lines.push(line(&[&spellings[dates].replace('#', &day.to_string()), shop, &amount(*cents, money)]));
        maybe(&mut lines, line(&[""]));
        maybe(&mut lines, header.clone());
    }
    maybe(&mut lines, line(&["Total", "", &amount(sales.iter().map(|sale| sale.cents).sum(), money)]));
    maybe(&mut lines, line(&["Source: the till"]));
    lines.join(random.choice(["\n", "\r\n", "\r"]).unwrap())
}

fn encode(text: &str, random: &mut Rng) -> Vec<u8> {
    let text = if random.bool() { format!("\u{feff}{text}") } else { text.to_owned() };
    match random.u8(..4) {
        0 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        1 => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    }
}

#[test]
fn every_way_of_saving_gives_the_same_rows() {
    let mut random = Rng::with_seed(5);
    for _ in 0..2000 {
        let sales: Vec<Sale> = (0..random.usize(1..6))
            .map(|_| Sale {
                day: random.u32(13..29),
                shop: random.choice(SHOPS).unwrap(),
                cents: random.i64(-9000..900_000),
            })
            .collect();
        let text = save(&sales, &mut random);
        let output = Folder::with("a.csv", encode(&text, &mut random)).run("import a.csv --tsv");
        let rows =
            sales.iter().map(|sale| format!("2025-06-{}\t{}\t{}\n", sale.day, sale.shop, sale.cents as f64 / 100.0));
        let expected = format!("Day\tShop\tCost\n{}", rows.collect::<String>());
        let report = String::from_utf8_lossy(&output.stderr);
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{text:?}\n{report}");
    }
}
