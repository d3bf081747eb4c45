//! `[[ … ]]`.

use deskhand_shell_kit::text;
use deskhand_shell_patterns::{Dialect, Regex, Syntax};
use futures::future::LocalBoxFuture;

use crate::builtins::{compare_numbers, compare_texts};
use crate::interpreter::{Flow, Interpreter, Ran};
use crate::options::Flag;
use crate::syntax::{Condition, Word};
use crate::variables::Array;

const BAD_REGEX: i32 = 2;

impl Interpreter {
    pub(super) fn run_test<'a>(&'a mut self, condition: &'a Condition) -> LocalBoxFuture<'a, Ran> {
        match condition {
            Condition::Any(tests) => Box::pin(self.run_tests(tests, true)),
            Condition::All(tests) => Box::pin(self.run_tests(tests, false)),
            Condition::Not(test) => Box::pin(async move { Ok((self.run_test(test).await? == 0).into()) }),
            Condition::Grouped(test) => self.run_test(test),
            Condition::Unary(operator, word) => Box::pin(async move {
                let text = match operator.as_str() {
                    "-v" => self.expand_arithmetic(&word.parts).await?,
                    _ => self.expand_text(&word.parts).await?,
                };
                self.trace_test(&[operator, &text]).await?;
                Ok((!self.test_unary(operator, &text).await?).into())
            }),
            Condition::Binary(left, operator, right) => Box::pin(self.run_comparison(left, operator, right)),
        }
    }

    async fn run_tests(&mut self, tests: &[Condition], stops_at_true: bool) -> Ran {
        let mut status = 0;
        for test in tests {
            status = self.run_test(test).await?;
            if (status == 0) == stops_at_true {
                break;
            }
        }
        Ok(status)
    }

    async fn trace_test(&mut self, words: &[&str]) -> Ran<()> {
        if !self.has(Flag::XTRACE) {
            return Ok(());
        }
        let words: Vec<_> = words.iter().map(|word| if word.is_empty() { "''" } else { word }).collect();
        Box::pin(self.trace(format!("[[ {} ]]", words.join(" ")))).await
    }

    async fn run_comparison(&mut self, left: &Word, operator: &str, right: &Word) -> Ran {
        let (left, right) = (self.expand_text(&left.parts).await?, self.expand_pattern(&right.parts).await?);
        if self.has(Flag::XTRACE) {
            let is_pattern = matches!(operator, "=" | "==" | "!=");
            self.trace_test(&[&left, operator, &right.escaped(if is_pattern { |_| true } else { |_| false })]).await?;
        }
        let holds = match operator {
            "=" | "==" | "!=" => self.is_match(&right, &left, true) == (operator != "!="),
            "=~" => return Ok(self.match_regex(&left, &right.regex())),
            "<" | ">" => compare_texts(&left, operator, &right.text),
            "-nt" | "-ot" | "-ef" => Box::pin(self.compare_files(&left, operator, &right.text)).await,
            _ => match self.speaking("[[", |shell| Ok((shell.evaluate(&left)?, shell.evaluate(&right.text)?))) {
                Ok((left, right)) => compare_numbers(left, operator, right),
                Err(Flow::Discard) => false,
                Err(flow) => return Err(flow),
            },
        };
        Ok((!holds).into())
    }

    fn match_regex(&mut self, text: &str, pattern: &str) -> i32 {
        let dialect = Dialect::from(Syntax::Extended).ignoring_case(self.has(Flag::NOCASEMATCH));
        let (bytes, dialect) = (text::encode(text), Dialect { is_bytes: self.counts_bytes(), ..dialect });
        let Ok(captures) = Regex::new(pattern, dialect).and_then(|regex| regex.captures_at(&bytes, 0)) else {
            return BAD_REGEX;
        };
        let groups = captures.iter().flat_map(|captures| captures.iter());
        self.variables.put("BASH_REMATCH", Array::of(groups.map(|at| text::decode(&bytes[at.unwrap_or(0..0)]).into())));
        captures.is_none().into()
    }
}
