//! Finding the last run of tests in a Bash script, and what the rest of the script does to its status.
//!
//! This reads words and operators, not Bash's grammar. Where it is unsure, the status counts as hidden.

use deskhand_process::TMP;
use deskhand_workspace::path;

use super::super::prose::is_in;

const RUNNERS: &str = "jest vitest mocha ava tap tape uvu jasmine qunit lab tsd";
const WRAPPERS: &str = "npx pnpx env time timeout command exec cross-env c8 nyc then do else";
/// These run a command but take its status for themselves.
const TESTERS: &str = "if elif while until !";
const VALUED_OPTIONS: &str = "-w --workspace --prefix -C --dir --cwd --filter -F --require --import --loader";
const READERS: &str = "echo printf cat head tail grep rg wc sort uniq cut tr ls git diff jq true : false exit cd pwd \
    test [ [[ fi done";
const CHECKERS: &str = "lint typecheck type-check types check format:check tsc eslint prettier";

pub struct Run {
    pub command: String,
    /// Whether the script would have failed if the tests had.
    pub failure_shows: bool,
    /// Whether a failure of the script is that of the tests.
    pub is_last: bool,
    pub is_only_run: bool,
    /// What `echo` prints before the run's status, if the script goes on to print that.
    pub status_label: Option<String>,
    pub may_write_afterwards: bool,
}

#[derive(Default)]
struct Command {
    words: Vec<String>,
    writes_project: bool,
    /// The operator after it: `;`, `&`, `|`, `&&` or `||`.
    then: &'static str,
}

impl Run {
    pub fn last_in(script: &str) -> Option<Self> {
        let commands = split(script);
        let at = commands.iter().rposition(|command| runs_tests(&command.words))?;
        let (before, run, after) = (&commands[..at], &commands[at], &commands[at + 1..]);
        let options = || before.iter().filter(|command| command.name() == "set").flat_map(|command| &command.words);
        let has_pipefail = options().any(|word| word == "pipefail");
        let exits_on_error = options().rfind(|word| word.starts_with(['-', '+']) && word.contains('e'));
        let exits_on_error = exits_on_error.is_some_and(|word| word.starts_with('-'));
        let piped = commands[at..].iter().take_while(|command| command.then == "|").count().min(after.len());
        let rest = &commands[at + piped..];
        let is_heeded = !is_in(&run.words[0], TESTERS) && before.last().is_none_or(|command| command.then != "||");
        let keeps_status = is_heeded && (piped == 0 || has_pipefail);
        let is_chain = rest.split_last().is_some_and(|(last, others)| {
            last.then == ";" && others.iter().all(|command| command.then == "&&" || command.then == "|")
        });
        let echo = rest.get(1).filter(|next| rest[0].then == ";" && next.name() == "echo");
        let status_label = echo.and_then(|echo| {
            let text = echo.words[1..].join(" ");
            let found = text.split_once("${PIPESTATUS[0]}").or(text.split_once("$?").filter(|_| keeps_status));
            found.map(|(label, _)| label.into())
        });
        // A project's `lint` may fix files, so it is passed over only if something earlier explains a change.
        let has_edited = before.iter().any(|earlier| earlier.may_write() && !earlier.is_check());
        Some(Self {
            command: run.words.join(" "),
            failure_shows: keeps_status && (is_chain || exits_on_error && rest[0].then == ";"),
            is_last: after.is_empty() || keeps_status && rest.len() == 1,
            is_only_run: !before.iter().any(|command| runs_tests(&command.words)),
            status_label,
            may_write_afterwards: after.iter().any(|later| later.may_write() && !(has_edited && later.is_check())),
        })
    }
}

impl Command {
    fn name(&self) -> &str {
        let is_name =
            |word: &&String| !is_in(word, "then else do time") && !is_in(word, TESTERS) && !word.contains('=');
        self.words.iter().find(is_name).map_or(":", |word| word)
    }

    fn is_check(&self) -> bool {
        let is_lead =
            |word: &&String| word.starts_with('-') || is_in(word, WRAPPERS) || is_in(word, "npm yarn pnpm run");
        let fixes = self.words.iter().any(|word| is_in(word, "--fix --write -w"));
        !self.writes_project
            && !fixes
            && self.words.iter().find(|word| !is_lead(word)).is_some_and(|word| is_in(word, CHECKERS))
    }

    fn may_write(&self) -> bool {
        let only_prints = match self.name() {
            "sed" | "awk" => !self.words.iter().any(|word| word.starts_with('-') && word.contains('i')),
            "tee" => self.words[1..].iter().all(|word| word.starts_with('-') || is_scratch(word)),
            name => is_in(name, READERS),
        };
        self.writes_project || !only_prints
    }
}

fn is_scratch(file: &str) -> bool {
    path::is_under(file, TMP) || file.starts_with("/dev/")
}

fn runs_tests(words: &[String]) -> bool {
    if words.iter().any(|word| is_in(word, "--help -h --version --listTests --showConfig --init --check")) {
        return false;
    }
    let is_value = |at: usize| at > 0 && is_in(&words[at - 1], VALUED_OPTIONS);
    let plain = words.iter().enumerate().filter(|(at, word)| !word.starts_with('-') && !is_value(*at));
    let is_prefix = |word: &&str| {
        is_in(word, WRAPPERS) || is_in(word, TESTERS) || word.contains('=') || word.starts_with(char::is_numeric)
    };
    let plain: Vec<_> = plain.map(|(_, word)| word.as_str()).skip_while(is_prefix).collect();
    let Some((program, arguments)) = plain.split_first() else { return false };
    let is_runner = |word: &str| is_in(path::name(word).split(['@', '.']).next().unwrap_or_default(), RUNNERS);
    match (path::name(program), arguments) {
        ("npm" | "yarn" | "pnpm", ["workspace", _, rest @ ..] | rest) => match rest {
            ["run" | "run-script" | "exec" | "x" | "dlx", name, ..] | [name, ..] => {
                is_in(name, "t tst it cit") || names_tests(name) || is_runner(name)
            }
            [] => false,
        },
        ("node" | "tsx" | "ts-node" | "bash" | "sh", _) => {
            let is_test_file = |file: &&str| !file.contains(' ') && (names_tests(file) || is_runner(file));
            words.iter().any(|word| word == "--test") || arguments.first().is_some_and(is_test_file)
        }
        _ => is_runner(program) || program.contains('/') && program.ends_with(".sh") && names_tests(program),
    }
}

/// A scratch file is a trial of the model's own, not the project's tests.
fn names_tests(name: &str) -> bool {
    let mut parts = name.split(|letter: char| !letter.is_ascii_alphabetic());
    !is_scratch(name) && parts.any(|part| is_in(part, "test tests spec specs"))
}

fn split(script: &str) -> Vec<Command> {
    let mut lexer = Lexer::default();
    let mut rest = script;
    while let Some(letter) = rest.chars().next() {
        let operator = ["&&", "||", "|&", "|", ";"].into_iter().find(|operator| rest.starts_with(operator));
        let redirection =
            ["<<<", "<<-", "<<", "&>>", "&>", ">>", ">&", ">", "<"].into_iter().find(|mark| rest.starts_with(mark));
        rest = &rest[operator.or(redirection).map_or(letter.len_utf8(), str::len)..];
        match (operator, redirection, letter) {
            (Some(operator), ..) => lexer.end_command(if operator == "|&" { "|" } else { operator }),
            (_, Some(mark), _) => {
                lexer.word.take_if(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
                lexer.end_word();
                lexer.redirection = mark;
            }
            (.., '&') => lexer.end_command("&"),
            (.., '\n') => {
                lexer.end_command(";");
                for end in lexer.here_documents.drain(..) {
                    let body = rest.split_inclusive('\n').take_while(|line| line.trim() != end);
                    rest = rest[body.map(str::len).sum()..].split_once('\n').map_or("", |(_, rest)| rest);
                }
            }
            (.., '#') if lexer.word.is_none() => rest = &rest[rest.find('\n').unwrap_or(rest.len())..],
            (.., '\'' | '"') => {
                let (quoted, after) = split_at_quote(rest, letter);
                *lexer.word.get_or_insert_default() += quoted;
                rest = after;
            }
            (.., '\\') => {
                let mut letters = rest.chars();
                letters
                    .next()
                    .filter(|next| *next != '\n')
                    .inspect(|next| lexer.word.get_or_insert_default().push(*next));
                rest = letters.as_str();
            }
            (.., ' ' | '\t' | '\r' | '(' | ')' | '`') => lexer.end_word(),
            _ => lexer.word.get_or_insert_default().push(letter),
        }
    }
    lexer.end_command(";");
    lexer.commands
}

fn split_at_quote(text: &str, quote: char) -> (&str, &str) {
    let mut is_escaped = false;
    let closes = |letter| {
        let was_escaped = is_escaped;
        is_escaped = quote == '"' && letter == '\\' && !was_escaped;
        letter == quote && !was_escaped
    };
    text.split_once(closes).unwrap_or((text, ""))
}

#[derive(Default)]
struct Lexer {
    commands: Vec<Command>,
    command: Command,
    word: Option<String>,
    /// The redirection whose operand the next word is.
    redirection: &'static str,
    here_documents: Vec<String>,
}

impl Lexer {
    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        match std::mem::take(&mut self.redirection) {
            "" if word == "{" || word == "}" => {}
            "" => self.command.words.push(word),
            "<<" | "<<-" => self.here_documents.push(word),
            "<" | "<<<" | ">&" => {}
            _ => self.command.writes_project |= !is_scratch(&word),
        }
    }

    fn end_command(&mut self, then: &'static str) {
        self.end_word();
        if !self.command.words.is_empty() || self.command.writes_project {
            self.commands.push(Command { then, ..std::mem::take(&mut self.command) });
        } else if let Some(last) = self.commands.last_mut().filter(|_| then != ";") {
            // The operator follows a group, as in `{ npm test; } | tail`.
            last.then = then;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Run;

    #[test]
    fn runs_are_told_from_mentions() {
        let runs = "npm t\nnpm --prefix app run test:unit -- -u\nyarn workspace a test\npnpm -C a exec vitest run\nyarn jest\n\
            CI=1 timeout 60 npx --yes jest@29 a.js\nnode --import tsx --test\n./node_modules/.bin/mocha\nnpx c8 ava\n\
            (cd a; node test/index.js)\nout=$(npm test 2>&1)\nbash run_tests.sh\npnpm -r test\nnpm test |";
        runs.lines().for_each(|script| assert!(Run::last_in(script).is_some(), "{script}"));
        for script in [
            "npm install -D jest",
            "npm run latest",
            "npx jest --version",
            "echo 'a; npm test' \"b\\\"; npm test\" # ; npm test",
            "cat > a.md <<'E'\nnpm test\nE\nls",
            "test -f a && cat test/a.js",
            "node -e 'require(\"./test\"); 1'",
            "node /tmp/test.js",
        ] {
            assert!(Run::last_in(script).is_none(), "{script}");
        }
    }

    #[test]
    fn any_script_can_be_read() {
        let parts = ["npm test", "|", "&", ";", "\n", "'", "\"", "\\", "<<", ">", "é", " ", "{", "echo $?", "#", "tee"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            Run::last_in(&(0..random.usize(..9)).map(|_| parts[random.usize(..parts.len())]).collect::<String>());
        }
    }
}
