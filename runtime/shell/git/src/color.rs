//! Git's default colours.

use deskhand_shell_kit::Options;

use crate::Result;
use crate::config::is_true;
use crate::repo::Repo;

pub const PLAIN: &str = "";
pub const BOLD: &str = "1";
pub const RED: &str = "31";
pub const GREEN: &str = "32";
pub const YELLOW: &str = "33";
pub const BLUE: &str = "34";
pub const MAGENTA: &str = "35";
pub const CYAN: &str = "36";
pub const ON_RED: &str = "41";
pub const RESET: &str = "\x1b[m";

#[derive(Clone, Copy, Default)]
pub struct Palette {
    pub is_on: bool,
}

impl Palette {
    /// `area` is as in the setting `color.diff`.
    pub fn of_settings(repo: &Repo, area: &str) -> Self {
        let when = repo.config.get(&format!("color.{area}")).or(repo.config.get("color.ui")).unwrap_or("auto");
        Self::when(repo, when)
    }

    pub fn choose(repo: &Repo, options: &Options, area: &str) -> Result<Self> {
        match options.given.iter().rfind(|(name, _)| ["color", "no-color"].contains(name)) {
            None => Ok(Self::of_settings(repo, area)),
            Some(("no-color", _)) => Ok(Self::default()),
            Some((_, when)) => match when.as_deref().unwrap_or("always") {
                when @ ("always" | "auto" | "never") => Ok(Self::when(repo, when)),
                _ => Err("option `color' expects \"always\", \"auto\", or \"never\"".into()),
            },
        }
    }

    fn when(repo: &Repo, when: &str) -> Self {
        Self { is_on: when == "always" || (when != "never" && is_true(when) && repo.is_on_terminal()) }
    }

    /// Git resets after plain text too.
    pub fn paint(self, color: &str, text: &str) -> String {
        match color {
            _ if !self.is_on => text.into(),
            PLAIN => format!("{text}{RESET}"),
            _ => format!("\x1b[{color}m{text}{RESET}"),
        }
    }

    /// Leaves empty text empty.
    pub fn paint_any(self, color: &str, text: &str) -> String {
        if text.is_empty() { String::new() } else { self.paint(color, text) }
    }
}

impl Repo<'_> {
    pub fn is_on_terminal(&self) -> bool {
        self.process.out.stream().device().is_terminal()
    }
}

/// The escape sequence for words such as `bold red blue`: attributes, a foreground and a background.
pub fn escape_for(words: &str) -> Option<String> {
    const COLORS: [&str; 8] = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
    const ATTRIBUTES: [&str; 10] = ["", "bold", "dim", "italic", "ul", "blink", "", "reverse", "", "strike"];
    if words == "reset" {
        return Some(RESET.into());
    }
    let (mut attributes, mut colors, mut grounds) = (Vec::new(), Vec::new(), [30, 40].into_iter());
    for word in words.split_whitespace() {
        if let Some(code) = ATTRIBUTES.iter().position(|name| *name == word) {
            attributes.push(code);
            continue;
        }
        let ground = grounds.next()? + if word.starts_with("bright") { 60 } else { 0 };
        if word != "normal" {
            colors.push(ground + COLORS.iter().position(|name| *name == word.trim_start_matches("bright"))?);
        }
    }
    attributes.sort_unstable();
    let codes: Vec<_> = attributes.iter().chain(&colors).map(usize::to_string).collect();
    Some(if codes.is_empty() { String::new() } else { format!("\x1b[{}m", codes.join(";")) })
}
