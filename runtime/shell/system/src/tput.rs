//! `tput` and `clear`, as for `xterm-256color`.

use deskhand_shell_kit::{Outcome, Process};

const CLEAR: &str = "\x1b[H\x1b[2J\x1b[3J";
const CODES: [(&str, &str); 15] = [
    ("bold", "\x1b[1m"),
    ("dim", "\x1b[2m"),
    ("sitm", "\x1b[3m"),
    ("ritm", "\x1b[23m"),
    ("smul", "\x1b[4m"),
    ("rmul", "\x1b[24m"),
    ("rev", "\x1b[7m"),
    ("smso", "\x1b[7m"),
    ("rmso", "\x1b[27m"),
    ("sgr0", "\x1b(B\x1b[m"),
    ("op", "\x1b[39;49m"),
    ("el", "\x1b[K"),
    ("cr", "\r"),
    ("clear", CLEAR),
    ("colors", "256\n"),
];

pub async fn clear(process: &Process) -> Outcome {
    process.options("", "x").await?;
    process.out.print(CLEAR).await.map(|()| 0)
}

pub async fn run(process: &Process) -> Outcome {
    let known = format!("cols, lines, setaf N, setab N, {}", CODES.map(|(name, _)| name).join(", "));
    let options = process.options(&format!("CAPABILITY\nIt knows {known}."), "T=").await?;
    let name = options.operands.first().ok_or("missing capability")?;
    let text = match name.as_str() {
        "cols" => format!("{}\n", process.variable("COLUMNS").unwrap_or("80")),
        "lines" => format!("{}\n", process.variable("LINES").unwrap_or("24")),
        "setaf" | "setab" => {
            let base = if name == "setaf" { 30 } else { 40 };
            match options
                .operands
                .get(1)
                .and_then(|number| number.parse::<u8>().ok())
                .ok_or("a colour is from 0 to 255")?
            {
                colour @ ..8 => format!("\x1b[{}m", base + colour),
                colour @ 8..16 => format!("\x1b[{}m", base + 52 + colour),
                colour => format!("\x1b[{};5;{colour}m", base + 8),
            }
        }
        _ => match CODES.iter().find(|(known, _)| known == name) {
            Some((_, code)) => code.to_string(),
            None => return Err(format!("unknown terminfo capability '{name}'. It knows {known}").into()),
        },
    };
    process.out.print(&text).await.map(|()| 0)
}
