//! Which members are left out, and how they are renamed.

use deskhand_shell_kit::{Failure, Options, text};
use deskhand_shell_patterns::{Captures, Dialect, Regex, Syntax, Wildcard, WildcardOptions};

const VERSION_CONTROL: &str =
    ".git .gitignore .gitattributes .gitmodules .hg .hgignore .hgtags .svn .bzr .bzrignore CVS";

/// A pattern fits a path if it fits that or a directory above it.
pub struct Pattern {
    wildcard: Wildcard,
    is_anchored: bool,
}

impl Pattern {
    /// Exclusions are loose unless the options say otherwise, and the names of members are exact.
    pub fn new(text: &str, options: &Options, is_loose: bool) -> Self {
        let is_wild = options.last_of(&["wildcards", "no-wildcards"]).map_or(is_loose, |name| name == "wildcards");
        let text = if is_wild { text.into() } else { Wildcard::escape(text) };
        Self {
            wildcard: Wildcard::with(
                &text,
                WildcardOptions { ignores_case: options.has("ignore-case"), ..Default::default() },
            ),
            is_anchored: options.last_of(&["anchored", "no-anchored"]).map_or(!is_loose, |name| name == "anchored"),
        }
    }

    pub fn fits(&self, path: &str) -> bool {
        let path = path.trim_end_matches('/');
        let slashes = || path.match_indices('/').map(|(at, _)| at);
        let mut starts = [0].into_iter().chain(slashes().map(|at| at + 1).filter(|_| !self.is_anchored));
        starts.any(|start| {
            slashes().chain([path.len()]).any(|end| end > start && self.wildcard.is_match(&path[start..end]))
        })
    }
}

pub struct Exclusions(Vec<Pattern>);

impl Exclusions {
    pub fn new(patterns: &[String], options: &Options) -> Self {
        let usual = VERSION_CONTROL.split(' ').filter(|_| options.has("exclude-vcs"));
        Self(patterns.iter().map(String::as_str).chain(usual).map(|text| Pattern::new(text, options, true)).collect())
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.iter().any(|pattern| pattern.fits(path))
    }
}

struct Substitution {
    regex: Regex,
    replacement: String,
    is_global: bool,
}

/// The expressions of `--transform`.
pub struct Renaming(Vec<Substitution>);

impl Renaming {
    pub fn new(options: &Options) -> Result<Self, Failure> {
        let mut all = Vec::new();
        for mut rest in options.values("transform") {
            while !rest.is_empty() {
                let (pattern, replacement, after) = split(rest).ok_or("Invalid transform expression")?;
                let flags;
                (flags, rest) = after.split_once(';').unwrap_or((after, ""));
                if let Some(flag) = flags.chars().find(|flag| !"gixrhsHS".contains(*flag)) {
                    return Err(format!("Unknown flag in transform expression: {flag}").into());
                }
                let syntax = if flags.contains('x') { Syntax::Extended } else { Syntax::Basic };
                let regex = Regex::new(&pattern, Dialect::from(syntax).ignoring_case(flags.contains('i')))?;
                all.push(Substitution { regex, replacement, is_global: flags.contains('g') });
            }
        }
        Ok(Self(all))
    }

    pub fn apply(&self, name: &str) -> Result<String, Failure> {
        let mut name = text::encode(name).into_owned();
        for Substitution { regex, replacement, is_global } in &self.0 {
            let (mut scan, mut groups) = (regex.scan(&name), Captures::default());
            let (mut out, mut at) = (Vec::new(), 0);
            while let Some(found) = scan.advance(Some(&mut groups))? {
                out.extend_from_slice(&name[at..found.start]);
                let (group, mut bytes) =
                    (|number: u8| &name[groups.get(number.into()).unwrap_or(0..0)], replacement.bytes());
                while let Some(byte) = bytes.next() {
                    match (byte, if byte == b'\\' { bytes.next() } else { None }) {
                        (b'&', _) => out.extend_from_slice(group(0)),
                        (_, Some(digit @ b'0'..=b'9')) => out.extend_from_slice(group(digit - b'0')),
                        (_, Some(b'L' | b'U' | b'l' | b'u')) => {
                            return Err("--transform cannot change case here".into());
                        }
                        (_, escaped) => out.push(escaped.unwrap_or(byte)),
                    }
                }
                at = found.end;
                if !is_global {
                    break;
                }
            }
            name = [&out, &name[at..]].concat();
        }
        Ok(text::decode(&name).into())
    }
}

/// The pattern and the replacement of `s/a/b/`, and what follows.
fn split(expression: &str) -> Option<(String, String, &str)> {
    let mut letters = expression.strip_prefix('s')?.chars();
    let delimiter = letters.next()?;
    let mut part = || {
        let mut text = String::new();
        loop {
            match letters.next()? {
                c if c == delimiter => return Some(text),
                '\\' => text.extend(['\\', letters.next()?]),
                c => text.push(c),
            }
        }
    };
    Some((part()?, part()?, letters.as_str()))
}
