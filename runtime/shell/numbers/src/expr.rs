//! `expr`

use deskhand_shell_kit::{Failure, Outcome, Process, text};
use deskhand_shell_patterns::{Dialect, Regex, Syntax};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

const USAGE: &str = "EXPRESSION\nOperators: | & < <= = != >= > + - * / % : match substr index length ( )";
/// The loosest first.
const LEVELS: [&[&str]; 6] =
    [&["|"], &["&"], &["<", "<=", "=", "==", "!=", ">=", ">"], &["+", "-"], &["*", "/", "%"], &[":"]];
const MAX_DEPTH: usize = 200;

type Value = Result<String, Failure>;

pub async fn run(process: &Process) -> Outcome {
    if matches!(&process.args[..], [only] if only == "--help" || only == "--version") {
        process.options(USAGE, "").await?;
    }
    let words = &process.args[usize::from(process.args.first().is_some_and(|first| first == "--"))..];
    if words.is_empty() {
        return Err("missing operand".into());
    }
    let dialect = Dialect::from(Syntax::Basic).in_locale_of(process);
    let mut evaluator = Evaluator { words, next: 0, depth: 0, dialect };
    let value = evaluator.binary(0, true)?;
    if let Some(extra) = evaluator.peek() {
        return Err(format!("syntax error: unexpected argument ‘{extra}’").into());
    }
    process.out.print(&format!("{value}\n")).await?;
    Ok(is_null(&value).into())
}

struct Evaluator<'a> {
    words: &'a [String],
    next: usize,
    depth: usize,
    dialect: Dialect,
}

impl<'a> Evaluator<'a> {
    fn peek(&self) -> Option<&'a str> {
        self.words.get(self.next).map(String::as_str)
    }

    fn previous(&self) -> &str {
        &self.words[self.next - 1]
    }

    fn take(&mut self) -> Result<&'a str, Failure> {
        let word = self.peek().ok_or_else(|| format!("syntax error: missing argument after ‘{}’", self.previous()))?;
        self.next += 1;
        Ok(word)
    }

    /// The side of `|` or `&` that does not count is only parsed.
    fn binary(&mut self, least: usize, counts: bool) -> Value {
        let mut left = self.operand(counts)?;
        while let Some(operator) = self.peek()
            && let Some(level) = (least..LEVELS.len()).find(|level| LEVELS[*level].contains(&operator))
        {
            self.next += 1;
            let is_decided = matches!((operator, is_null(&left)), ("|", false) | ("&", true));
            let right = self.binary(level + 1, counts && !is_decided)?;
            if counts {
                left = self.apply(left, operator, right)?;
            }
        }
        Ok(left)
    }

    fn operand(&mut self, counts: bool) -> Value {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("the expression is nested more than {MAX_DEPTH} deep").into());
        }
        let value = match self.take()? {
            "+" => self.take()?.into(),
            ")" => return Err("syntax error: unexpected ')'".into()),
            "(" => {
                let inner = self.binary(0, counts)?;
                match self.peek() {
                    Some(")") => self.next += 1,
                    Some(other) => return Err(format!("syntax error: expecting ')' instead of ‘{other}’").into()),
                    None => return Err(format!("syntax error: expecting ')' after ‘{}’", self.previous()).into()),
                }
                inner
            }
            "length" => self.characters(counts)?.len().to_string(),
            "index" => {
                let (text, wanted) = (self.characters(counts)?, self.characters(counts)?);
                text.iter().position(|c| wanted.contains(c)).map_or(0, |at| at + 1).to_string()
            }
            "substr" => {
                let (text, start, length) = (self.characters(counts)?, self.count(counts)?, self.count(counts)?);
                let kept = text.into_iter().skip(start.wrapping_sub(1)).take(length);
                text::decode(&kept.flatten().collect::<Vec<_>>()).into()
            }
            "match" => {
                let (text, pattern) = (self.operand(counts)?, self.operand(counts)?);
                if counts { self.find(&text, &pattern)? } else { text }
            }
            word => word.into(),
        };
        self.depth -= 1;
        Ok(value)
    }

    fn characters(&mut self, counts: bool) -> Result<Vec<Vec<u8>>, Failure> {
        let text = self.operand(counts)?;
        Ok(match self.dialect.is_bytes {
            true => text::encode(&text).iter().map(|byte| vec![*byte]).collect(),
            false => text.chars().map(|c| text::encode(c.encode_utf8(&mut [0; 4])).into()).collect(),
        })
    }

    fn count(&mut self, counts: bool) -> Result<usize, Failure> {
        let number = integer(&self.operand(counts)?).filter(BigInt::is_positive);
        Ok(number.map_or(0, |number| number.to_usize().unwrap_or(usize::MAX)))
    }

    fn apply(&self, left: String, operator: &str, right: String) -> Value {
        let numbers = integer(&left).zip(integer(&right));
        let order = numbers
            .as_ref()
            .map_or_else(|| text::encode(&left).cmp(&text::encode(&right)), |(left, right)| left.cmp(right));
        let number = match (operator, numbers) {
            ("|", _) => return Ok([left, right].into_iter().find(|value| !is_null(value)).unwrap_or("0".into())),
            ("&", _) => return Ok(if is_null(&left) || is_null(&right) { "0".into() } else { left }),
            (":", _) => return self.find(&left, &right),
            ("<", _) => order.is_lt().into(),
            ("<=", _) => order.is_le().into(),
            ("=" | "==", _) => order.is_eq().into(),
            ("!=", _) => order.is_ne().into(),
            (">=", _) => order.is_ge().into(),
            (">", _) => order.is_gt().into(),
            (_, None) => return Err("non-integer argument".into()),
            ("+", Some((left, right))) => left + right,
            ("-", Some((left, right))) => left - right,
            ("*", Some((left, right))) => left * right,
            (_, Some((_, right))) if right.is_zero() => return Err("division by zero".into()),
            ("/", Some((left, right))) => left / right,
            (_, Some((left, right))) => left % right,
        };
        Ok(number.to_string())
    }

    fn find(&self, text: &str, pattern: &str) -> Value {
        let (regex, bytes) = (Regex::new(pattern, self.dialect)?, text::encode(text));
        let found = regex.captures_at(&bytes, 0)?.filter(|found| found.whole().start == 0).unwrap_or_default();
        Ok(match regex.group_count() {
            0 if self.dialect.is_bytes => found.whole().len().to_string(),
            0 => text::decode(&bytes[found.whole()]).chars().count().to_string(),
            _ => text::decode(&bytes[found.get(1).unwrap_or_default()]).into(),
        })
    }
}

fn integer(text: &str) -> Option<BigInt> {
    text.strip_prefix('-').unwrap_or(text).bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

fn is_null(value: &str) -> bool {
    value.is_empty() || integer(value).is_some_and(|number| number.is_zero())
}
