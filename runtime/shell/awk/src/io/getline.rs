//! Reading a record, for the main loop or for `getline`.

use std::ops::Range;

use deskhand_shell_kit::Failure;

use super::main_input::Stage;
use super::source::{Found, Source};
use crate::compile::code::{Address, Special};
use crate::data::text::Text;
use crate::data::value::Value;
use crate::syntax::tree::Redirect;
use crate::vm::{Flow, Pause, Vm};

/// gawk holds this much of stdout back, which shows in how it mixes with stderr and with commands' output.
const HELD_OUTPUT: usize = 4096;

enum Got {
    /// With its value, unless it has become `$0`.
    Record(Option<Value>),
    End,
    /// The op will run again.
    Interrupted,
}

impl Vm<'_> {
    pub fn next_record(&mut self) -> Flow {
        if let Got::End = self.read_main(false)? {
            self.pc = self.program.end as usize;
        }
        Ok(())
    }

    #[inline(always)]
    fn read_main(&mut self, wants_value: bool) -> Flow<Got> {
        match &mut self.input.stage {
            Stage::Finished => return Ok(Got::End),
            Stage::Reading(source) => match source.find(&self.settings.separator)? {
                Found::NeedsMore => return self.retry(Pause::Fill(None)),
                Found::End => {}
                Found::Record(terminator) => {
                    for counter in [Special::NR, Special::FNR] {
                        match &mut self.stack[counter as usize] {
                            Value::Number(count) => *count += 1.0,
                            count => *count = Value::Number(count.number() + 1.0),
                        }
                    }
                    let ending = self.input.sets_terminator.then(|| &mut self.stack[Special::RT as usize]);
                    return Ok(Got::Record(take(
                        source,
                        terminator,
                        (!wants_value).then_some(&mut self.record),
                        ending,
                    )));
                }
            },
            _ => {}
        }
        self.advance_input().map(|()| Got::Interrupted)
    }

    /// Its operands stay on the stack until it has a result.
    pub fn getline(&mut self, address: Option<Address>, from: Option<Redirect>) -> Flow {
        let got = match from {
            None => Some(self.read_main(address.is_some())?),
            Some(redirect) => self.read_redirected(redirect, address.is_some())?,
        };
        let (result, value) = match got {
            Some(Got::Interrupted) => return Ok(()),
            Some(Got::Record(value)) => (1.0, value),
            Some(Got::End) => (0.0, None),
            None => (-1.0, None),
        };
        if let (Some(target), Some(value)) = (address.map(|address| self.target(address)).transpose()?, value) {
            self.write(target, value)?;
        }
        self.push(Value::Number(result));
        Ok(())
    }

    /// `None` if it cannot be opened.
    fn read_redirected(&mut self, redirect: Redirect, wants_value: bool) -> Flow<Option<Got>> {
        let name = self.redirection_name()?;
        let Some(input) = self.redirections.inputs.get_mut(&name) else {
            let Some(error) = self.redirections.open_error.take() else {
                return self.retry(Pause::OpenInput(name, redirect));
            };
            self.set(Special::ERRNO, error.message.as_str().into());
            self.pop();
            return Ok(None);
        };
        let got = match input.source.find(&self.settings.separator)? {
            Found::NeedsMore => return self.retry(Pause::Fill(Some(name))),
            Found::End => Got::End,
            Found::Record(terminator) => {
                let ending = self.input.sets_terminator.then(|| &mut self.stack[Special::RT as usize]);
                Got::Record(take(&mut input.source, terminator, (!wants_value).then_some(&mut self.record), ending))
            }
        };
        self.pop();
        Ok(Some(got))
    }

    pub async fn fill(&mut self, name: Option<Text>) -> Result<(), Failure> {
        let out = &self.process.out;
        if out.buffer().len() >= HELD_OUTPUT {
            out.send().await?;
        }
        if let Some(coprocess) = name.as_ref().and_then(|name| self.redirections.coprocess(name)) {
            coprocess.send().await?;
        }
        match (name.and_then(|name| self.redirections.inputs.get_mut(&name)), &mut self.input.stage) {
            (Some(input), _) => input.source.fill().await,
            (None, Stage::Reading(source)) => source.fill().await,
            _ => Ok(()),
        }
    }
}

#[inline(always)]
fn take(
    source: &mut Source,
    terminator: Range<usize>,
    record: Option<&mut super::Record>,
    ending: Option<&mut Value>,
) -> Option<Value> {
    let bytes = source.reader.buffered();
    let line = &bytes[..terminator.start];
    let value = record.is_none().then(|| Value::input(line));
    if let Some(record) = record {
        record.set_line(line);
    }
    if let Some(ending) = ending {
        *ending = Value::String(Text::new(&bytes[terminator.clone()]));
    }
    source.reader.consume(terminator.end);
    value
}
