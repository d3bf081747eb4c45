//! The options of `set` and `shopt`.

const SET_NAMES: &str = "allexport braceexpand emacs errexit errtrace functrace hashall histexpand history ignoreeof \
    interactive-comments keyword monitor noclobber noexec noglob nolog notify nounset onecmd physical pipefail posix \
    privileged verbose vi xtrace";
const SHOPT_NAMES: &str = "autocd assoc_expand_once cdable_vars cdspell checkhash checkjobs checkwinsize cmdhist \
    compat31 compat32 compat40 compat41 compat42 compat43 compat44 complete_fullquote direxpand dirspell dotglob \
    execfail expand_aliases extdebug extglob extquote failglob force_fignore globasciiranges globskipdots globstar \
    gnu_errfmt histappend histreedit histverify hostcomplete huponexit inherit_errexit interactive_comments lastpipe \
    lithist localvar_inherit localvar_unset login_shell mailwarn no_empty_cmd_completion nocaseglob nocasematch \
    noexpand_translation nullglob patsub_replacement progcomp progcomp_alias promptvars restricted_shell \
    shift_verbose sourcepath varredir_close xpg_echo";
const ON_AT_FIRST: &str = "braceexpand hashall interactive-comments checkwinsize cmdhist complete_fullquote extquote \
    force_fignore globasciiranges globskipdots hostcomplete interactive_comments patsub_replacement progcomp \
    promptvars sourcepath";
/// They would change what a script means, so accepting them in silence would mislead.
const UNSUPPORTED: &str = "keyword onecmd compat31 compat32 compat40 compat41 compat42 compat43 extdebug";
/// In the order of `$-`.
const LETTERS: &str = "a allexport b notify e errexit f noglob h hashall k keyword m monitor n noexec p privileged \
    t onecmd u nounset v verbose x xtrace B braceexpand C noclobber E errtrace H histexpand P physical T functrace";
const FIRST_SHOPT: u8 = 32;

#[derive(Clone, Copy, PartialEq)]
pub struct Flag(u8);

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Set,
    Shopt,
}

#[derive(Clone, Copy, Default)]
pub struct Options(u128);

impl Flag {
    pub const ALLEXPORT: Self = Self::set("allexport");
    pub const BRACEEXPAND: Self = Self::set("braceexpand");
    pub const ERREXIT: Self = Self::set("errexit");
    pub const ERRTRACE: Self = Self::set("errtrace");
    pub const FUNCTRACE: Self = Self::set("functrace");
    pub const NOCLOBBER: Self = Self::set("noclobber");
    pub const NOEXEC: Self = Self::set("noexec");
    pub const NOGLOB: Self = Self::set("noglob");
    pub const NOUNSET: Self = Self::set("nounset");
    pub const PIPEFAIL: Self = Self::set("pipefail");
    pub const POSIX: Self = Self::set("posix");
    pub const VERBOSE: Self = Self::set("verbose");
    pub const XTRACE: Self = Self::set("xtrace");
    pub const DOTGLOB: Self = Self::shopt("dotglob");
    pub const EXPAND_ALIASES: Self = Self::shopt("expand_aliases");
    pub const EXTGLOB: Self = Self::shopt("extglob");
    pub const FAILGLOB: Self = Self::shopt("failglob");
    pub const GLOBSTAR: Self = Self::shopt("globstar");
    pub const INHERIT_ERREXIT: Self = Self::shopt("inherit_errexit");
    pub const LASTPIPE: Self = Self::shopt("lastpipe");
    pub const LOCALVAR_INHERIT: Self = Self::shopt("localvar_inherit");
    pub const NOCASEGLOB: Self = Self::shopt("nocaseglob");
    pub const NOCASEMATCH: Self = Self::shopt("nocasematch");
    pub const NULLGLOB: Self = Self::shopt("nullglob");
    pub const PATSUB_REPLACEMENT: Self = Self::shopt("patsub_replacement");
    pub const SHIFT_VERBOSE: Self = Self::shopt("shift_verbose");
    pub const XPG_ECHO: Self = Self::shopt("xpg_echo");
    /// The script came with `-c`.
    pub const COMMAND: Self = Self(126);
    /// The script came on stdin.
    pub const STDIN: Self = Self(127);

    const fn set(name: &str) -> Self {
        Self(position(SET_NAMES, name))
    }

    const fn shopt(name: &str) -> Self {
        Self(FIRST_SHOPT + position(SHOPT_NAMES, name))
    }
}

/// Which word of `names` is `name`. It is for constants, where a name that is not there fails the build.
const fn position(names: &str, name: &str) -> u8 {
    let (names, name) = (names.as_bytes(), name.as_bytes());
    let (mut at, mut index) = (0, 0);
    loop {
        let (start, mut is_same) = (at, true);
        while at < names.len() && names[at] != b' ' {
            is_same &= at - start < name.len() && name[at - start] == names[at];
            at += 1;
        }
        if is_same && at - start == name.len() {
            return index;
        }
        assert!(at < names.len());
        (at, index) = (at + 1, index + 1);
    }
}

impl Family {
    pub fn all(self) -> impl Iterator<Item = (&'static str, Flag)> {
        let (names, first) = if self == Self::Set { (SET_NAMES, 0) } else { (SHOPT_NAMES, FIRST_SHOPT) };
        names.split(' ').zip((first..).map(Flag))
    }

    pub fn flag(self, name: &str) -> Option<Flag> {
        self.all().find(|(known, _)| *known == name).map(|(_, flag)| flag)
    }
}

fn letters() -> impl Iterator<Item = (&'static str, &'static str)> {
    LETTERS.split(' ').step_by(2).zip(LETTERS.split(' ').skip(1).step_by(2))
}

pub fn name_of_letter(letter: char) -> Option<&'static str> {
    letters().find(|(known, _)| known.starts_with(letter)).map(|(_, name)| name)
}

impl Options {
    pub fn initial() -> Self {
        let mut options = Self::default();
        for (name, flag) in Family::Set.all().chain(Family::Shopt.all()) {
            options.set(flag, ON_AT_FIRST.split(' ').any(|on| on == name));
        }
        options
    }

    pub fn has(self, flag: Flag) -> bool {
        self.0 >> flag.0 & 1 == 1
    }

    pub fn set(&mut self, flag: Flag, is_on: bool) {
        self.0 = self.0 & !(1 << flag.0) | u128::from(is_on) << flag.0;
    }

    pub fn set_named(&mut self, family: Family, name: &str, is_on: bool) -> Result<(), String> {
        let kind = if family == Family::Set { "option" } else { "shell option" };
        let flag = family.flag(name).ok_or_else(|| format!("{name}: invalid {kind} name"))?;
        if is_on && UNSUPPORTED.split(' ').any(|unsupported| unsupported == name) {
            return Err(format!("{name}: this shell does not have that option"));
        }
        self.set(flag, is_on);
        Ok(())
    }

    /// `$-`.
    pub fn letters(self) -> String {
        let set = letters().filter_map(|(letter, name)| Some((letter, Family::Set.flag(name)?)));
        let all = set.chain([("c", Flag::COMMAND), ("s", Flag::STDIN)]);
        all.filter(|(_, flag)| self.has(*flag)).map(|(letter, _)| letter).collect()
    }

    /// `$SHELLOPTS` or `$BASHOPTS`.
    pub fn names(self, family: Family) -> String {
        family.all().filter(|(_, flag)| self.has(*flag)).map(|(name, _)| name).collect::<Vec<_>>().join(":")
    }
}
