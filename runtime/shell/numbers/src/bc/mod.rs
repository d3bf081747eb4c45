//! `bc`. Each line is compiled and run as soon as it is whole.

mod arithmetic;
mod code;
mod expressions;
mod lexer;
mod machine;
mod notation;
mod statements;

use code::{Names, Op};
use deskhand_shell_kit::{Failure, Outcome, Process, Reader, text};
use lexer::Lexer;
use machine::{Machine, Pause};
use statements::{Item, Parser, Refusal};

const USAGE: &str = "[OPTION]... [FILE]...\nGNU bc. A number may have up to 2,000,000 digits.";
const LINE_LENGTH: usize = 70;

pub async fn run(process: &Process) -> Outcome {
    let options = process.options(USAGE, "l|mathlib q|quiet").await?;
    let line_length = match process.variable("BC_LINE_LENGTH").map(|length| length.parse().unwrap_or(0)) {
        None | Some(1 | 2) => LINE_LENGTH,
        Some(length) => length,
    };
    let mut calculator = Calculator { process, names: Names::default(), machine: Machine::new(line_length) };
    if options.has("l") {
        calculator.load(&deskhand_shell_kit::Stream::of_bytes(include_bytes!("library.bc").into()), "library").await?;
        calculator.machine.adopt_library();
    }
    for path in &options.operands {
        let Ok(file) = process.open(path).await else {
            process.print_error(&format!("File {path} is unavailable.\n")).await;
            return Ok(1);
        };
        calculator.load(&file, path).await?;
    }
    calculator.load(&process.stream(0), "(standard_in)").await.map(|()| 0)
}

struct Calculator<'a> {
    process: &'a Process,
    names: Names,
    machine: Machine,
}

impl Calculator<'_> {
    async fn load(&mut self, stream: &deskhand_shell_kit::Stream, name: &str) -> Result<(), Failure> {
        let mut lexer = Lexer::default();
        let mut number = 0;
        let mut input = Reader::new(stream.clone()).sending(&self.process.out);
        while let Some(line) = input.line(b'\n').await? {
            number += 1;
            if !lexer.add(line)? {
                continue;
            }
            match Parser::parse(&lexer.tokens, &mut self.names) {
                Err(Refusal::Unfinished) => continue,
                Err(Refusal::Quit) => return Err(Failure::Status(0)),
                Err(Refusal::EarlyNewline) => {
                    self.process.print_error(&format!("{name} {}: syntax error\n", number + 1)).await
                }
                Err(Refusal::Invalid(message)) => {
                    self.process.print_error(&format!("{name} {number}: {message}\n")).await
                }
                Ok(items) => {
                    let is_stdin = stream.is_same(&self.process.stream(0));
                    self.carry_out(items, is_stdin.then_some(&mut input)).await?;
                }
            }
            lexer = Lexer::default();
        }
        if !lexer.is_empty() {
            self.process.print_error(&format!("{name} {}: syntax error\n", number + 1)).await;
        }
        Ok(())
    }

    async fn carry_out(&mut self, items: Vec<Item>, mut stdin: Option<&mut Reader>) -> Result<(), Failure> {
        let mut code: Vec<Op> = Vec::new();
        for item in items {
            match item {
                Item::Define(name, function) => self.machine.define(name, function),
                Item::Run(ops) => code = ops,
            }
        }
        self.machine.start(code, &self.names);
        loop {
            let pause = self.machine.run(&self.process.machine);
            self.process.out.write(&std::mem::take(&mut self.machine.output.bytes)).await?;
            match pause {
                Pause::Done => return Ok(()),
                Pause::Halt => return Err(Failure::Status(0)),
                Pause::Breathe => self.process.machine.sleep(0).await,
                Pause::Send => {}
                Pause::Exhausted(failure) => return Err(failure),
                Pause::Warning(message) => self.report("warning", &message).await,
                Pause::Error(message) => {
                    self.report("error", &message).await;
                    self.machine.unwind();
                    return Ok(());
                }
                Pause::Read => {
                    let mut own = self.process.stdin();
                    let line = stdin.as_deref_mut().unwrap_or(&mut own).line(b'\n').await?;
                    self.machine.supply(text::decode(line.ok_or("read() found no more input")?).trim());
                }
            }
        }
    }

    async fn report(&self, kind: &str, message: &str) {
        self.process.print_error(&format!("Runtime {kind} (func={}): {message}\n", self.machine.function_name())).await;
    }
}
