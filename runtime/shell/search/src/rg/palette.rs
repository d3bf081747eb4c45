//! The colours of rg.

use deskhand_shell_kit::Options;

use super::bad_flag;

const RESET: &[u8] = b"\x1b[0m";
const PARTS: [&str; 4] = ["path", "line", "column", "match"];
const COLORS: [&str; 8] = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

#[derive(Clone, Copy)]
pub enum Part {
    Path,
    Line,
    Column,
    Match,
}

/// For each part, the codes for bold, italic, underline, foreground and background.
pub struct Palette(Option<[[String; 5]; PARTS.len()]>);

impl Palette {
    pub fn read(options: &Options, is_terminal: bool) -> Result<Self, String> {
        let is_on = match (options.last_of(&["color", "p"]), options.value("color")) {
            (Some("p"), _) | (_, Some("always" | "ansi")) => true,
            (_, Some("never")) => false,
            (_, None | Some("auto")) => is_terminal,
            (_, Some(other)) => return Err(bad_flag("color", format!("choice '{other}' is unrecognized"))),
        };
        let mut palette = Self(Some(Default::default()));
        let defaults = ["path:fg:magenta", "line:fg:green", "match:fg:red", "match:style:bold"];
        for spec in defaults.into_iter().chain(options.values("colors")) {
            let unknown = || bad_flag("colors", format!("unrecognized '{spec}'. Use a form such as match:fg:blue"));
            palette.set(spec).ok_or_else(unknown)?;
        }
        Ok(if is_on { palette } else { Self(None) })
    }

    fn set(&mut self, spec: &str) -> Option<()> {
        let (part, change) = spec.split_once(':')?;
        let codes = &mut self.0.as_mut()?[PARTS.iter().position(|known| *known == part)?];
        match change.split_once(':') {
            None if change == "none" => *codes = Default::default(),
            Some(("style", style)) => {
                let name = style.trim_start_matches("no");
                let index = ["bold", "italic", "underline"].iter().position(|known| *known == name)?;
                codes[index] = if name == style { ["1", "3", "4"][index].into() } else { String::new() };
            }
            Some((layer @ ("fg" | "bg"), color)) => {
                let digit = if layer == "fg" { 3 } else { 4 };
                codes[digit] = match COLORS.iter().position(|known| *known == color) {
                    Some(index) => format!("{digit}{index}"),
                    None if color.split(',').any(|number| number.parse::<u8>().is_err()) => return None,
                    None => format!("{digit}8;{};{}", if color.contains(',') { 2 } else { 5 }, color.replace(',', ";")),
                };
            }
            _ => return None,
        }
        Some(())
    }

    pub fn marks_matches(&self) -> bool {
        self.0.as_ref().is_some_and(|parts| parts[Part::Match as usize].iter().any(|code| !code.is_empty()))
    }

    pub fn paint(&self, out: &mut Vec<u8>, part: Part, write: impl FnOnce(&mut Vec<u8>)) {
        let Some(parts) = &self.0 else { return write(out) };
        out.extend(RESET);
        for code in parts[part as usize].iter().filter(|code| !code.is_empty()) {
            out.extend(format!("\x1b[{code}m").bytes());
        }
        write(out);
        out.extend(RESET);
    }
}
