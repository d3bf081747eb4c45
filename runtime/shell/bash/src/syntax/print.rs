//! Commands as text, laid out as `declare -f` does.

use super::redirects::unquoted;
use super::{Chain, Command, Condition, Descriptor, For, KEYWORDS, Kind, List, Pipeline, Redirect, Timing, Word};

pub fn function(name: &str, body: &Command) -> String {
    let mut printer = Printer::default();
    printer.function(name, body);
    printer.text
}

pub fn command(command: &Command) -> String {
    let mut printer = Printer::default();
    printer.command(command);
    printer.text
}

pub fn chain(chain: &Chain) -> String {
    let mut printer = Printer { is_one_line: true, ..Printer::default() };
    printer.chain(chain);
    printer.text
}

/// The start of a `for` or `select`.
pub fn heading(keyword: &str, parts: &For) -> String {
    let words = parts.words.as_ref().map(|words| words.iter().map(|word| &*word.raw).collect::<Vec<_>>().join(" "));
    format!("{keyword} {} in {}", parts.name, words.as_deref().unwrap_or("\"$@\""))
}

#[derive(Default)]
struct Printer {
    text: String,
    indent: usize,
    is_one_line: bool,
    /// Here-documents that must follow the present line.
    documents: String,
}

impl Printer {
    fn put(&mut self, pieces: &[&str]) {
        self.text.extend(pieces.iter().copied());
    }

    fn put_documents(&mut self) -> bool {
        let documents = std::mem::take(&mut self.documents);
        if !documents.is_empty() {
            self.put(&["\n", &documents]);
        }
        !documents.is_empty()
    }

    fn new_line(&mut self, then: &str) {
        self.put_documents();
        self.put(&["\n", &"    ".repeat(self.indent), then]);
    }

    fn semicolon(&mut self) {
        if !self.put_documents() && !self.text.ends_with(['&', '\n']) {
            self.put(&[";"]);
        }
    }

    fn block(&mut self, list: &List, is_terminated: bool) {
        self.indent += 1;
        self.new_line("");
        self.list(list);
        if is_terminated {
            self.semicolon();
        }
        self.indent -= 1;
    }

    fn list(&mut self, list: &List) {
        for (index, item) in list.iter().enumerate() {
            self.chain(&item.chain);
            let is_last = index + 1 == list.len();
            if item.is_background {
                self.put(&[" &"]);
                if !self.put_documents() && !is_last {
                    self.put(&[" "]);
                }
            } else if !is_last {
                self.semicolon();
                if self.is_one_line { self.put(&[" "]) } else { self.new_line("") }
            }
        }
    }

    fn chain(&mut self, chain: &Chain) {
        self.pipeline(&chain.first);
        for (is_and, pipeline) in &chain.rest {
            self.connect(if *is_and { " &&" } else { " ||" });
            self.pipeline(pipeline);
        }
    }

    fn connect(&mut self, operator: &str) {
        self.put(&[operator]);
        self.put_documents();
        self.put(&[" "]);
    }

    fn pipeline(&mut self, pipeline: &Pipeline) {
        let timing = pipeline.timing.map_or("", |timing| if timing == Timing::Posix { "time -p " } else { "time " });
        self.put(&[timing, if pipeline.is_negated { "! " } else { "" }]);
        for (index, command) in pipeline.commands.iter().enumerate() {
            if index > 0 {
                self.connect(" |");
            }
            self.command(command);
        }
    }

    fn function(&mut self, name: &str, body: &Command) {
        self.put(&[name, " () "]);
        self.new_line("");
        if matches!(body.kind, Kind::Group(_)) {
            self.command(body);
        } else {
            self.put(&["{ "]);
            self.indent += 1;
            self.new_line("");
            self.command(body);
            self.indent -= 1;
            self.new_line("}");
        }
        self.put_documents();
    }

    fn command(&mut self, command: &Command) {
        let start = self.text.len();
        // After a redirection a keyword is an ordinary name, and it must stay one.
        let is_keyword = |word: &Word| KEYWORDS.contains(&word.raw.as_str());
        let comes_last = matches!(&command.kind, Kind::Simple(simple) if simple.words.first().is_some_and(is_keyword));
        if !comes_last {
            self.kind(&command.kind);
        }
        for redirect in &command.redirects {
            self.put(&[if self.text.len() > start { " " } else { "" }]);
            self.redirect(redirect);
        }
        if comes_last {
            self.put(&[if self.text.len() > start { " " } else { "" }]);
            self.kind(&command.kind);
        }
    }

    fn kind(&mut self, kind: &Kind) {
        match kind {
            Kind::Simple(simple) => {
                let assignments = simple.assignments.iter().map(|assignment| assignment.raw.as_str());
                let words: Vec<_> = assignments.chain(simple.words.iter().map(|word| word.raw.as_str())).collect();
                self.put(&[&words.join(" ")]);
            }
            Kind::Group(list) if self.is_one_line => {
                self.put(&["{ "]);
                self.list(list);
                self.semicolon();
                self.put(&[" }"]);
            }
            Kind::Group(list) => {
                self.put(&["{ "]);
                self.block(list, false);
                self.new_line("}");
            }
            Kind::Subshell(list) => {
                self.put(&["( "]);
                self.list(list);
                self.put_documents();
                self.put(&[" )"]);
            }
            Kind::If { branches, otherwise } => self.conditional(branches, otherwise.as_ref()),
            Kind::While { is_until, condition, body } => {
                self.header(if *is_until { "until " } else { "while " }, condition, " do");
                self.block(body, true);
                self.new_line("done");
            }
            Kind::For(parts) => self.iteration("for", parts),
            Kind::Select(parts) => self.iteration("select", parts),
            Kind::Count(count) => {
                let parts = [&count.start, &count.test, &count.step].map(|part| part.raw.trim_start());
                self.put(&["for ((", &parts.map(|part| if part.is_empty() { "1" } else { part }).join("; "), "))"]);
                self.loop_body(&count.body);
            }
            Kind::Case(word, arms) => {
                self.put(&["case ", &word.raw, " in "]);
                self.indent += 1;
                for arm in arms {
                    self.new_line(&arm.patterns.iter().map(|word| &*word.raw).collect::<Vec<_>>().join(" | "));
                    self.put(&[")"]);
                    if arm.body.is_empty() {
                        self.put(&["\n"])
                    } else {
                        self.block(&arm.body, false)
                    }
                    self.new_line(arm.end);
                }
                self.indent -= 1;
                self.new_line("esac");
            }
            Kind::Arithmetic(expression) => self.put(&["((", &expression.raw, "))"]),
            Kind::Test(test) => self.put(&["[[ ", &condition(test), " ]]"]),
            Kind::Function(name, body) => {
                self.put(&["function "]);
                self.function(name, body);
            }
            Kind::Coprocess(name, body) => {
                let is_named = !matches!(body.kind, Kind::Simple(_));
                self.put(&["coproc ", if is_named { name } else { "" }, if is_named { " " } else { "" }]);
                self.command(body);
            }
        }
    }

    fn header(&mut self, opener: &str, condition: &List, closer: &str) {
        self.put(&[opener]);
        self.list(condition);
        self.semicolon();
        self.put(&[closer]);
    }

    /// Bash shows `elif` as an `if` inside `else`. A long chain is left flat, so that it can be read back.
    fn conditional(&mut self, branches: &[(List, List)], otherwise: Option<&List>) {
        const MAX_NESTED: usize = 8;
        let mut opened = 0;
        for (index, (condition, body)) in branches.iter().enumerate() {
            if index > 0 && branches.len() <= MAX_NESTED {
                self.new_line("else");
                self.indent += 1;
                opened += 1;
            }
            if index > 0 {
                self.new_line(if opened == 0 { "el" } else { "" });
            }
            self.header("if ", condition, " then");
            self.block(body, true);
        }
        if let Some(body) = otherwise {
            self.new_line("else");
            self.block(body, true);
        }
        for _ in 0..opened {
            self.new_line("fi;");
            self.indent -= 1;
        }
        self.new_line("fi");
    }

    fn iteration(&mut self, keyword: &str, parts: &For) {
        self.put(&[&heading(keyword, parts), ";"]);
        self.loop_body(&parts.body);
    }

    fn loop_body(&mut self, body: &List) {
        self.new_line("do");
        self.block(body, true);
        self.new_line("done");
    }

    fn redirect(&mut self, Redirect { descriptor, operator, target, document }: &Redirect) {
        let usual = if operator.starts_with('<') { 0 } else { 1 };
        let duplicates = operator.ends_with('&');
        let is_numbered = duplicates && target.raw.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        let descriptor = match descriptor {
            Descriptor::Variable(name) => format!("{{{name}}}"),
            Descriptor::Number(number) if *number != usual || duplicates => number.to_string(),
            _ if is_numbered => usual.to_string(),
            _ => String::new(),
        };
        match document.as_ref().and_then(|document| document.get()) {
            Some(document) => {
                let delimiter = unquoted(&target.raw);
                let is_plain = delimiter == target.raw || delimiter.contains('\'');
                let shown = if is_plain { target.raw.clone() } else { format!("'{delimiter}'") };
                self.put(&[&descriptor, operator, &shown]);
                self.documents.extend([&document.raw, &delimiter, "\n"]);
            }
            None => self.put(&[&descriptor, operator, if duplicates { "" } else { " " }, &target.raw]),
        }
    }
}

fn condition(test: &Condition) -> String {
    let joined = |tests: &[Condition], operator| tests.iter().map(condition).collect::<Vec<_>>().join(operator);
    match test {
        Condition::Any(tests) => joined(tests, " || "),
        Condition::All(tests) => joined(tests, " && "),
        Condition::Not(test) => format!("! {}", condition(test)),
        Condition::Grouped(test) => format!("( {} )", condition(test)),
        Condition::Unary(operator, word) => format!("{operator} {}", word.raw),
        Condition::Binary(left, operator, right) => format!("{} {operator} {}", left.raw, right.raw),
    }
}
