//! The state that carries from one run to the next, as a script.

use deskhand_shell_formats::escapes::single_quoted;

use crate::interpreter::Interpreter;
use crate::limits::MAX_SESSION_VARIABLE_BYTES;
use crate::options::Flag;
use crate::syntax::{is_name, print};
use crate::variables::{self, Variables};

impl Interpreter {
    pub async fn restore(&mut self, session: &str) {
        let options = self.options;
        // A function may have been defined while this was on.
        self.options.set(Flag::EXTGLOB, true);
        let _ = self.run_script(session, 1, "session").await;
        (self.options, self.status) = (options, 0);
        self.options.set(Flag::EXPAND_ALIASES, true);
    }

    /// Variables that are as in `fresh` are left out, so that the next run's environment decides them.
    pub fn session(&mut self, fresh: &Variables) -> String {
        let directory = single_quoted(&self.context.cwd);
        let warning = format!("printf 'bash: %s is gone, so this starts in %s\\n' {directory} \"$PWD\" >&2");
        let mut lines = vec![format!("cd {directory} 2>/dev/null || {warning}")];
        lines.extend(
            self.inherited.directories.iter().rev().map(|path| format!("pushd -n {} >/dev/null", single_quoted(path))),
        );
        lines.push("unset OLDPWD; export OLDPWD".into());
        let now = self.variables.clone();
        let gone = fresh.sorted().into_iter().filter(|(name, _)| is_name(name) && now.get(name).is_none());
        lines.extend(gone.map(|(name, _)| format!("unset -v {name}")));
        for (name, variable) in now.sorted().into_iter().filter(|(name, _)| is_name(name) && *name != "PWD") {
            let old = fresh.get(name).filter(|_| name != "OLDPWD");
            if old.is_some_and(|old| old.attributes == variable.attributes && old.value == variable.value) {
                continue;
            }
            let declaration = (variable.value.bytes() < 64 * MAX_SESSION_VARIABLE_BYTES)
                .then(|| variables::declaration(name, variable));
            match declaration.filter(|declaration| declaration.len() <= MAX_SESSION_VARIABLE_BYTES) {
                Some(declaration) => {
                    lines.extend(old.map(|_| format!("unset -v {name}")).into_iter().chain([declaration]))
                }
                None => self.print_error(&format!(
                    "bash: {name} is over 1 MB, so the next command will not have it. Keep it in a file\n"
                )),
            }
        }
        lines.extend(
            self.aliases.iter().map(|(name, text)| format!("alias -- {}", single_quoted(&format!("{name}={text}")))),
        );
        // Functions come last, since one may have the name of a builtin that is used above.
        for (name, function) in self.functions.iter() {
            lines.push(format!("function {}", print::function(name, &function.body)));
            lines.extend(function.is_exported.then(|| format!("builtin export -f -- {name}")));
            lines.extend(function.is_readonly.then(|| format!("builtin readonly -f -- {name}")));
        }
        lines.join("\n") + "\n"
    }
}
