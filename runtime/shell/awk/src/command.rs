//! The command line, and the loop that serves the machine's pauses.

use deskhand_shell_kit::{Failure, Options, Outcome, Process};
use deskhand_shell_patterns::Dialect;
use futures::future::{Either, select};
use futures::{FutureExt, StreamExt};

use crate::compile::code::{Program, Special};
use crate::compile::compile;
use crate::data::value::Value;
use crate::io::IN_PLACE_VARIABLES;
use crate::sources::Sources;
use crate::syntax::parser::parse;
use crate::vm::{Flow, Pause, Settings, Stop, Vm};

const USAGE: &str = "[OPTION]... 'PROGRAM' [FILE | NAME=VALUE]...
The language of gawk 5.4, with -i inplace and --csv. There is no -M (use bc), @load, @namespace or SYMTAB.
--posix and --traditional leave the extensions on.";
const OPTIONS: &str = "+ F|field-separator= v|assign= f|file= e|source= E|exec= i|include= k|csv b|characters-as-bytes \
                       r|re-interval P|posix c|traditional O|optimize V W=";

pub async fn run(process: &Process) -> Outcome {
    let mut options = process.options(USAGE, OPTIONS).await?;
    if let Some(other) = options.values("W").find(|name| *name != "version") {
        return Err(format!("option `-W {other}' unrecognized").into());
    } else if options.has("V") || options.has("W") {
        process.out.print(&format!("{} (Deskhand) {}\n", process.name, env!("CARGO_PKG_VERSION"))).await?;
        return Ok(0);
    }
    let mut sources = Sources::gather(process, &mut options).await?;
    let is_bytes = options.has("b") || Dialect::default().in_locale_of(process).is_bytes;
    let program = build(process, &mut sources, is_bytes).await?;
    let settings = Settings::new(is_bytes, options.has("k"), sources.is_in_place());
    let mut vm = Vm::new(process, &program, settings, &options.operands);
    let children = futures::stream::iter(vm.redirections.children.take()).flatten();
    let children = children.for_each_concurrent(None, |child| child);
    match select(execute(&mut vm, &options, &sources).boxed_local(), children).await {
        Either::Left((outcome, _)) => outcome,
        Either::Right(((), program)) => program.await,
    }
}

async fn build(process: &Process, sources: &mut Sources, is_bytes: bool) -> Result<Program, Failure> {
    let tokens = sources.tokens(process).await?;
    for (at, warning) in tokens.iter().flat_map(|tokens| &tokens.warnings) {
        process.warn(&format!("{} warning: {warning}", sources.place(*at))).await;
    }
    match tokens.and_then(|tokens| compile(&parse(&tokens.list)?, is_bytes)) {
        Ok(mut program) => {
            for name in IN_PLACE_VARIABLES.into_iter().filter(|_| sources.is_in_place()) {
                let count = program.globals.len() as u32;
                program.globals.entry(name.into()).or_insert(count);
            }
            Ok(program)
        }
        Err(error) => {
            for line in sources.explain(error) {
                process.warn(&line).await;
            }
            Err(Failure::Status(1))
        }
    }
}

fn assign_options(vm: &mut Vm, options: &Options) -> Flow {
    for (option, value) in &options.given {
        let assignment = match (*option, value) {
            ("F", Some(separator)) => format!("FS={separator}"),
            ("v", Some(assignment)) => assignment.clone(),
            _ => continue,
        };
        if !vm.assign_operand(&assignment.as_str().into())? {
            return Err(format!("`{assignment}' argument to `-v' not in `var=value' form").into());
        }
    }
    Ok(())
}

async fn execute(vm: &mut Vm<'_>, options: &Options, sources: &Sources) -> Outcome {
    let mut served = assign_options(vm, options);
    let ended = loop {
        let Err(Stop(pause)) = served.and_then(|()| vm.run());
        served = match *pause {
            Pause::Halt => break Ok(vm.status),
            Pause::Failed(Failure::Said(message)) => {
                vm.process.warn(&format!("{}fatal: {message}", whereabouts(vm, sources))).await;
                break Err(Failure::Status(2));
            }
            Pause::Failed(failure) => break Err(failure),
            Pause::Warn(message) => {
                vm.process.warn(&format!("{}warning: {message}", whereabouts(vm, sources))).await;
                Ok(())
            }
            pause => serve(vm, pause).await,
        };
    };
    let closed = vm.close_all().await;
    ended.and_then(|status| closed.map(|()| status))
}

async fn serve(vm: &mut Vm<'_>, pause: Pause) -> Flow {
    let result = match pause {
        Pause::Close { name, output, input } => {
            vm.process.out.send().await?;
            vm.close(&name, output, input).await?
        }
        Pause::Flush(name) => vm.flush(name).await?,
        Pause::System(command) => vm.system(&command).await?,
        Pause::OpenNextFile => return vm.open_next_file().await,
        Pause::Send(writer) => return Ok(vm.send(writer).await?),
        Pause::Fill(name) => return Ok(vm.fill(name).await?),
        Pause::OpenOutput(name, redirect) => return Ok(vm.open_output(name, redirect).await?),
        Pause::OpenInput(name, redirect) => return Ok(vm.open_input(name, redirect).await?),
        Pause::EndInput => return Ok(vm.store_edit().await?),
        Pause::Breathe | Pause::Halt | Pause::Warn(_) | Pause::Failed(_) => {
            vm.process.machine.sleep(0).await;
            return Ok(());
        }
    };
    vm.push(Value::Number(result.into()));
    Ok(())
}

/// The place in the program and in the input, if the program has got to either.
fn whereabouts(vm: &Vm, sources: &Sources) -> String {
    let Some(op) = vm
        .pc
        .checked_sub(1)
        .filter(|op| *op != vm.program.next_record as usize || vm.program.end == vm.program.next_record)
    else {
        return String::new();
    };
    let place = sources.place(vm.program.offsets[op]);
    match vm.get(Special::FNR).number() {
        0.0 => format!("{place} "),
        number => format!("{place} (FILENAME={} FNR={number}) ", vm.text(vm.get(Special::FILENAME).clone())),
    }
}
