//! Background jobs: `wait`, `jobs`, `disown` and `kill`.

use std::cell::Cell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

use super::{Given, integer, trap};
use crate::interpreter::{Flow, Interpreter, Ran};
use crate::launcher::NOT_FOUND;
use crate::signals;

/// Jobs that have ended and are no longer listed, whose status can still be asked for.
const MAX_REMEMBERED: usize = 4096;

#[derive(Clone)]
pub struct Job {
    /// 0 if it is not listed.
    number: usize,
    pid: u32,
    text: Rc<str>,
    status: Rc<Cell<Option<i32>>>,
    /// A subshell can list its parent's jobs, but cannot wait for them.
    is_child: bool,
}

impl Job {
    fn is_running(&self) -> bool {
        self.status.get().is_none()
    }
}

impl Interpreter {
    pub fn start_job(&mut self, pid: u32, text: String, is_listed: bool, life: impl Future<Output = i32> + 'static) {
        if self.jobs.len().is_multiple_of(2 * MAX_REMEMBERED) {
            let oldest = self.jobs.len().saturating_sub(MAX_REMEMBERED);
            self.jobs.extract_if(..oldest, |job| job.number == 0 && !job.is_running()).for_each(drop);
        }
        let number = if is_listed { self.listed_jobs().next_back().map_or(1, |(_, last)| last.number + 1) } else { 0 };
        let (status, parent) = (Rc::new(Cell::new(None)), Rc::downgrade(&self.process));
        self.jobs.push(Job { number, pid, text: text.as_str().into(), status: status.clone(), is_child: true });
        self.inherited.last_job = Some(pid);
        self.shared.spawn_in_background(pid, text, async move {
            status.set(Some(life.await));
            parent.upgrade().inspect(|parent| parent.waker.wake());
        });
    }

    pub fn jobs_of_subshell(&self) -> Vec<Job> {
        let running = self.listed_jobs().filter(|(_, job)| job.is_running());
        running.map(|(_, job)| Job { is_child: false, ..job.clone() }).collect()
    }

    fn listed_jobs(&self) -> impl DoubleEndedIterator<Item = (usize, &Job)> {
        self.jobs.iter().enumerate().filter(|(_, job)| job.number > 0)
    }

    /// Where a job is in the table, by its process id or by a name like `%1`.
    fn find_job(&self, id: &str) -> Option<usize> {
        let mut listed = self.listed_jobs();
        let found = match id.strip_prefix('%') {
            None => return self.jobs.iter().rposition(|job| Ok(job.pid) == id.parse()),
            Some("" | "%" | "+") => listed.next_back(),
            Some("-") => listed.nth_back(1),
            Some(name) => match (name.parse::<usize>(), name.strip_prefix('?')) {
                (Ok(number), _) => listed.find(|(_, job)| job.number == number),
                (_, Some(part)) => listed.find(|(_, job)| job.text.contains(part)),
                _ => listed.find(|(_, job)| job.text.starts_with(name)),
            },
        };
        found.map(|(at, _)| at)
    }

    /// Waits for the first of some jobs to end, and takes it off the list. A trapped signal ends the builtin.
    async fn reap(&mut self, places: &[usize]) -> Ran<usize> {
        let ended = poll_fn(|_| match (places.iter().find(|at| !self.jobs[**at].is_running()), self.caught_signal()) {
            (Some(at), _) => Poll::Ready(Ok(*at)),
            (None, Some(signal)) => Poll::Ready(Err(Flow::Refused(signals::status(signal)))),
            (None, None) => Poll::Pending,
        });
        let at = self.wait_for(ended).await??;
        self.jobs[at].number = 0;
        Ok(at)
    }
}

pub async fn wait(shell: &mut Interpreter, args: &[String]) -> Ran {
    let (given, mut status, mut places) = (shell.options(args, "fnp:")?, 0, Vec::new());
    shell.deliver().await?;
    for id in given.operands {
        match shell.find_job(id).filter(|at| shell.jobs[*at].is_child) {
            Some(at) if given.has('n') => places.push(at),
            Some(at) => status = wait_for_one(shell, &given, &[at]).await?,
            None if id.starts_with('%') => status = NOT_FOUND * shell.object(format_args!("{id}: no such job")),
            None if integer(id).is_none() => status = shell.object(format_args!("`{id}': not a pid or valid job spec")),
            None => status = NOT_FOUND * shell.object(format_args!("pid {id} is not a child of this shell")),
        }
    }
    if given.operands.is_empty() {
        places.extend(shell.listed_jobs().filter(|(_, job)| job.is_child).map(|(at, _)| at));
    }
    if given.has('n') {
        return if places.is_empty() { Ok(NOT_FOUND) } else { wait_for_one(shell, &given, &places).await };
    }
    for at in places {
        shell.reap(&[at]).await?;
    }
    Ok(status)
}

async fn wait_for_one(shell: &mut Interpreter, given: &Given<'_>, places: &[usize]) -> Ran {
    let at = shell.reap(places).await?;
    if let Some(name) = given.value('p') {
        shell.assign_reference(name, shell.jobs[at].pid.to_string())?;
    }
    Ok(shell.jobs[at].status.get().unwrap_or(0))
}

/// The jobs that the operands name.
fn named_jobs(shell: &mut Interpreter, ids: &[String]) -> Ran<Vec<usize>> {
    ids.iter()
        .map(|id| shell.find_job(id).map_or_else(|| shell.refuse(format_args!("{id}: no such job")), Ok))
        .collect()
}

pub fn jobs(shell: &mut Interpreter, args: &[String]) -> Ran {
    let given = shell.options(args, "lprs")?;
    let listed: Vec<_> = shell.listed_jobs().map(|(at, _)| at).collect();
    for at in if given.operands.is_empty() { listed.clone() } else { named_jobs(shell, given.operands)? } {
        let job = shell.jobs[at].clone();
        if given.has('s') || (given.has('r') && !job.is_running()) {
            continue;
        }
        let (state, end) = match job.status.get() {
            None => ("Running".into(), " &"),
            Some(0) => ("Done".into(), ""),
            Some(137) => ("Killed".into(), ""),
            Some(143) => ("Terminated".into(), ""),
            Some(status) => (format!("Exit {status}"), ""),
        };
        let mark = listed.iter().rev().zip(['+', '-']).find(|(last, _)| **last == at).map_or(' ', |(_, mark)| mark);
        let pid = if given.has('l') { format!("{:5}", job.pid) } else { String::new() };
        let line = format!("[{}]{mark} {pid} {state:24}{}{end}", job.number, job.text);
        shell.print_line(if given.has('p') { job.pid.to_string() } else { line });
        if !job.is_running() && !given.has('p') {
            shell.jobs[at].number = 0;
        }
    }
    Ok(0)
}

pub fn disown(shell: &mut Interpreter, args: &[String]) -> Ran {
    let given = shell.options(args, "ahr")?;
    let places = match given.operands {
        [] if given.has('a') || given.has('r') => (0..shell.jobs.len()).collect(),
        [] => named_jobs(shell, &["%+".into()])?,
        ids => named_jobs(shell, ids)?,
    };
    places.into_iter().filter(|_| !given.has('h')).for_each(|at| shell.jobs[at].number = 0);
    Ok(0)
}

pub async fn kill(shell: &mut Interpreter, args: &[String]) -> Ran {
    let (name, ids) = match args {
        [option, rest @ ..] if option == "-l" || option == "-L" => return name_signals(shell, rest),
        [option, name, ids @ ..] if option == "-s" || option == "-n" => (Some(name.as_str()), ids),
        [option, ids @ ..] if option.starts_with('-') && option != "--" => (Some(&option[1..]), ids),
        ids => (None, ids),
    };
    let Some(signal) = name.map_or(Some(signals::TERM), signals::number).filter(|signal| *signal < signals::DEBUG)
    else {
        return shell.refuse(format_args!("{}: invalid signal specification", name.unwrap_or_default()));
    };
    let (ids, mut status) = (super::after_dashes(ids), 0);
    if ids.is_empty() {
        return Err(shell.show_usage());
    }
    if matches!(signals::NAMES[usize::from(signal)], "STOP" | "TSTP") {
        return shell.refuse("a process cannot be paused here");
    }
    for id in ids {
        let pid = match (shell.find_job(id), id.trim_start_matches('-').parse()) {
            (Some(at), _) => shell.jobs[at].pid,
            (None, Ok(0)) => shell.inherited.shell_pid,
            (None, Ok(pid)) => pid,
            _ => {
                let fault = if id.starts_with('%') { "no such job" } else { "arguments must be process or job IDs" };
                status = shell.object(format_args!("{id}: {fault}"));
                continue;
            }
        };
        match shell.shared.process(pid) {
            Some(process) if signal != 0 => {
                process.signals.borrow_mut().push(signal);
                process.waker.wake();
            }
            Some(_) => {}
            None => status = shell.object(format_args!("({pid}) - No such process")),
        }
    }
    // What was signalled gets a turn, and so has ended or trapped by the next command.
    shell.context.machine.sleep(0).await;
    Ok(status)
}

fn name_signals(shell: &mut Interpreter, ids: &[String]) -> Ran {
    if ids.is_empty() {
        trap::list_signals(shell);
    }
    for id in ids {
        let answer = match id.parse::<usize>() {
            Ok(number) => signals::NAMES[..signals::DEBUG.into()].get(number % 128).map(|name| name.to_string()),
            Err(_) => signals::number(id).map(|number| number.to_string()),
        };
        let Some(answer) = answer else { return shell.refuse(format_args!("{id}: invalid signal specification")) };
        shell.print_line(answer);
    }
    Ok(0)
}
