//! Command lines, read as npm reads them: an option may stand anywhere, and any switch has a `--no-` form.

use std::collections::BTreeMap;

use crate::error::{Error, Result};

const SWITCHES: &str = "all bin-links dry-run force frozen-lockfile global help if-present ignore-scripts \
    include-workspace-root json legacy-peer-deps offline optional package-lock package-lock-only parseable production \
    recursive save save-dev save-exact save-optional save-peer save-prod version workspace-root workspaces yes";
/// What these ask for is so already, or only tunes something that is not here, such as a spinner.
const IDLE_SWITCHES: &str = "audit check-files color foreground-scripts fund ignore-engines non-interactive \
    prefer-offline prefer-online progress pure-lockfile shamefully-hoist stream unicode unsafe-perm update-notifier";
const VALUED: &str = "cache call depth filter include location loglevel omit only package prefix registry save-prefix \
    scope tag workspace";

/// Pairs of a spelling and what it stands for.
pub type Aliases = &'static [(&'static str, &'static str)];

pub const NPM_ALIASES: Aliases = &[
    ("-a", "--all"),
    ("-C", "--prefix"),
    ("-c", "--call"),
    ("-D", "--save-dev"),
    ("-d", "--loglevel=info"),
    ("-E", "--save-exact"),
    ("-f", "--force"),
    ("-g", "--global"),
    ("-h", "--help"),
    ("-O", "--save-optional"),
    ("-P", "--save-prod"),
    ("-p", "--parseable"),
    ("-q", "--loglevel=warn"),
    ("-S", "--save"),
    ("-s", "--loglevel=silent"),
    ("-v", "--version"),
    ("-w", "--workspace"),
    ("-ws", "--workspaces"),
    ("-y", "--yes"),
    ("--dev", "--include=dev"),
    ("--no", "--no-yes"),
    ("--prod", "--production"),
    ("--quiet", "--loglevel=warn"),
    ("--silent", "--loglevel=silent"),
    ("--verbose", "--loglevel=verbose"),
    ("--ws", "--workspaces"),
];

#[derive(Clone, Default)]
pub struct Flags {
    values: BTreeMap<String, Vec<String>>,
    /// Names that are none of the above. `npm run` hands them to the script as variables.
    pub unknown: Vec<String>,
}

impl Flags {
    /// Gives the operands. Options end at `--`, or as soon as `is_end` holds for the operands so far.
    pub fn read(
        &mut self,
        args: &[String],
        aliases: Aliases,
        is_end: impl Fn(&[String]) -> bool,
    ) -> Result<Vec<String>> {
        let spelled_out =
            |arg: &str| aliases.iter().chain(NPM_ALIASES).find(|(alias, _)| *alias == arg).map(|(_, long)| *long);
        let (mut operands, mut args) = (Vec::new(), args.iter());
        while !is_end(&operands)
            && let Some(arg) = args.next().filter(|arg| *arg != "--")
        {
            if !arg.starts_with('-') || arg == "-" {
                operands.push(arg.clone());
                continue;
            }
            let (name, given) = arg.split_once('=').map_or((arg.as_str(), None), |(name, value)| (name, Some(value)));
            let letters = || name.chars().skip(1).map(|letter| spelled_out(&format!("-{letter}"))).collect();
            let longs = spelled_out(name).map(|long| vec![long]).or_else(letters).unwrap_or_else(|| vec![name]);
            for long in longs {
                let (name, fixed) = long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
                self.take(name.trim_start_matches('-'), fixed.or(given), &mut args)?;
            }
        }
        operands.extend(args.cloned());
        Ok(operands)
    }

    fn take(&mut self, name: &str, given: Option<&str>, args: &mut std::slice::Iter<'_, String>) -> Result<()> {
        let is_in = |list: &str, name: &str| list.split_whitespace().any(|known| known == name);
        if is_in(VALUED, name) {
            let value = given.or_else(|| args.next().map(String::as_str));
            self.set(name, value.ok_or_else(|| Error::usage(format!("--{name} needs a value")))?);
            return Ok(());
        }
        let (name, value) = name.strip_prefix("no-").map_or((name, given.unwrap_or("true")), |name| (name, "false"));
        if !is_in(SWITCHES, name) && !is_in(IDLE_SWITCHES, name) {
            self.unknown.push(name.into());
        }
        self.set(name, value);
        Ok(())
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.values.entry(name.into()).or_default().push(value.into());
    }

    pub fn all(&self, name: &str) -> &[String] {
        self.values.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).last().map(String::as_str)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value != "false")
    }
}
