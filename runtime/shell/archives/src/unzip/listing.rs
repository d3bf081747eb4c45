//! Info-ZIP's listings.

use deskhand_shell_formats::mode;
use deskhand_shell_formats::time::MONTHS;
use deskhand_shell_kit::Options;
use zip::CompressionMethod;

use super::Item;

pub fn files(count: usize) -> String {
    format!("{count} file{}", if count == 1 { "" } else { "s" })
}

fn saved_percent(size: u64, packed: u64) -> f64 {
    if size == 0 { 0.0 } else { 100.0 - packed as f64 * 100.0 / size as f64 }
}

fn totals(items: &[Item]) -> (u64, u64) {
    items
        .iter()
        .fold((0, 0), |(size, packed), item| (item.size.saturating_add(size), item.packed.saturating_add(packed)))
}

/// For `unzip -l` and `-v`.
pub fn table(options: &Options, items: &[Item]) -> String {
    let is_wide = options.has("v");
    let saved = |size, packed| saved_percent(size, packed).round() as i64;
    let row = |item: &Item| {
        let Item { name, size, packed, crc, time: [year, month, day, hour, minute, _], .. } = item;
        let when = format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}");
        let method = if item.method == CompressionMethod::Stored { "Stored" } else { "Defl:N" };
        if is_wide {
            format!("{size:8}  {method} {packed:8} {:3}% {when} {crc:08x}  {name}\n", saved(*size, *packed))
        } else {
            format!("{size:9}  {when}   {name}\n")
        }
    };
    let (rows, (size, packed), count): (String, _, _) =
        (items.iter().map(row).collect(), totals(items), files(items.len()));
    if options.given.iter().filter(|(name, _)| *name == "q").count() > 1 {
        rows
    } else if is_wide {
        format!(
            " Length   Method    Size  Cmpr    Date    Time   CRC-32   Name\n\
             --------  ------  ------- ---- ---------- ----- --------  ----\n{rows}\
             --------          -------  ---                            -------\n\
             {size:8}         {packed:8} {:3}%                            {count}\n",
            saved(size, packed)
        )
    } else {
        format!(
            "  Length      Date    Time    Name\n---------  ---------- -----   ----\n{rows}\
             ---------                     -------\n{size:9}                     {count}\n"
        )
    }
}

/// For `zipinfo`, of an archive at `path` that has so many bytes and members.
pub fn info(options: &Options, items: &[Item], path: &str, bytes: usize, members: usize) -> String {
    let style = options.last_of(&["1", "2", "s", "l"]);
    let is_framed = options.operands.len() == 1 && !matches!(style, Some("1" | "2"));
    let is_summary = options.operands.len() == 1 && style.is_none() && options.last_of(&["h", "t"]).is_some();
    let shows = |part| style != Some("1") && (options.has(part) || (is_framed && !is_summary));
    let mut out = String::new();
    if shows("h") {
        out += &format!("Archive:  {path}\nZip file size: {bytes} bytes, number of entries: {members}\n");
    }
    for item in items.iter().filter(|_| !is_summary) {
        if !matches!(style, Some("1" | "2")) {
            out += &details(item, style == Some("l"), options.has("T"));
        }
        out.extend([&item.name, "\n"]);
    }
    if shows("t") {
        let ((size, packed), count) = (totals(items), files(items.len()));
        out += &format!(
            "{count}, {size} bytes uncompressed, {packed} bytes compressed:  {:.1}%\n",
            saved_percent(size, packed)
        );
    }
    out
}

fn details(item: &Item, is_long: bool, has_decimal_time: bool) -> String {
    let Item { size, version: (major, minor), time: [year, month, day, hour, minute, second], .. } = item;
    let kind = match item.name.ends_with('/') {
        _ if item.is_link => 'l',
        true => 'd',
        false => '-',
    };
    let when = if has_decimal_time {
        format!("{year}{month:02}{day:02}.{hour:02}{minute:02}{second:02}")
    } else {
        format!("{:02}-{}-{day:02} {hour:02}:{minute:02}", year % 100, &MONTHS[(*month).clamp(1, 12) as usize - 1][..3])
    };
    let (letters, system) = (mode::letters(kind, item.mode), if item.is_from_unix { "unx" } else { "fat" });
    let (flags, packed) = (if item.is_encrypted { "B-" } else { "b-" }, is_long.then(|| format!(" {:8}", item.packed)));
    let method = if item.method == CompressionMethod::Stored { "stor" } else { "defN" };
    format!("{letters} {major:2}.{minor} {system} {size:8} {flags}{} {method} {when} ", packed.unwrap_or_default())
}
