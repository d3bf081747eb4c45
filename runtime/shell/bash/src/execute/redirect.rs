//! Redirections.

use std::cell::{Cell, RefCell};

use deskhand_shell_kit::{Context, Device, Failure, FileError, FileErrorKind, Stream, async_trait, text};

use crate::interpreter::{Flow, Interpreter, Ran};
use crate::options::Flag;
use crate::syntax::{Descriptor, Redirect, Word, split_reference};

const FIRST_NAMED_DESCRIPTOR: u32 = 10;

#[derive(Default)]
pub(super) struct Undo {
    replaced: Vec<(u32, Option<Stream>)>,
    written: Vec<Stream>,
}

impl Interpreter {
    /// `None` if one failed, and then all are undone.
    pub(super) async fn redirect(&mut self, redirects: &[Redirect], is_lasting: bool) -> Ran<Option<Undo>> {
        let mut undo = Undo::default();
        for redirect in redirects {
            let applied = Box::pin(self.apply(redirect, &mut undo)).await;
            if applied != Ok(true) {
                self.restore_streams(undo.replaced);
                return applied.map(|_| None);
            }
        }
        if is_lasting {
            undo.replaced.clear();
        }
        Ok(Some(undo))
    }

    /// Undoes redirections. A write that failed late fails the command.
    pub(super) async fn end_redirections(&mut self, undo: Undo, mut ran: Ran) -> Ran {
        let delivered = self.deliver().await;
        self.restore_streams(undo.replaced);
        for stream in undo.written {
            if let Err(Failure::Said(reason)) = stream.device().flush().await {
                self.complain(reason);
                ran = ran.map(|status| status.max(1));
            }
        }
        delivered.and(ran)
    }

    fn restore_streams(&mut self, replaced: Vec<(u32, Option<Stream>)>) {
        for (descriptor, stream) in replaced.into_iter().rev() {
            self.replace_stream(descriptor, stream);
        }
    }

    pub(super) fn replace_stream(&mut self, descriptor: u32, stream: Option<Stream>) -> Option<Stream> {
        match stream {
            Some(stream) => self.context.streams.insert(descriptor, stream),
            None => self.context.streams.remove(&descriptor),
        }
    }

    /// `None` if it is not exactly one word.
    pub async fn redirection_target(&mut self, word: &Word) -> Ran<Option<String>> {
        let mut words = self.expand_words(std::slice::from_ref(word)).await?;
        if words.len() != 1 {
            return Ok(self.fail(format_args!("{}: ambiguous redirect", word.raw)).ok());
        }
        Ok(words.pop())
    }

    async fn apply(&mut self, redirect: &Redirect, undo: &mut Undo) -> Ran<bool> {
        let (operator, mut is_both) = (redirect.operator, redirect.operator.starts_with('&'));
        let stream = if operator.starts_with("<<") {
            let word = redirect.document.as_ref().map_or(Some(&redirect.target), |document| document.get());
            let mut text = match self.expand_text(word.map_or(&[], |word| &word.parts)).await {
                Err(Flow::Discard) => return Ok(false),
                expanded => expanded?,
            };
            text.extend((operator == "<<<").then_some('\n'));
            Some(Stream::of_bytes(text::encode(&text).into()))
        } else {
            let Some(target) = self.redirection_target(&redirect.target).await? else { return Ok(false) };
            let number = target.strip_suffix('-').unwrap_or(&target).parse::<u32>();
            let opened = match (operator.ends_with('&'), number, &redirect.descriptor) {
                (true, ..) if target == "-" => Ok(None),
                (true, Ok(number), _) => {
                    let stream = self.context.streams.get(&number).cloned();
                    if target.ends_with('-') {
                        self.replace_stream(number, None);
                    }
                    stream.map(Some).ok_or_else(|| "Bad file descriptor".into())
                }
                (true, _, Descriptor::Usual | Descriptor::Number(1)) if operator == ">&" => {
                    is_both = true;
                    self.open(&target, ">", undo).await
                }
                (true, ..) => Err("ambiguous redirect".into()),
                _ => self.open(&target, operator, undo).await,
            };
            match opened {
                Ok(stream) => stream,
                Err(reason) => return Ok(self.fail::<()>(format_args!("{target}: {reason}")).is_ok()),
            }
        };
        let descriptor = match &redirect.descriptor {
            Descriptor::Usual => u32::from(!operator.starts_with('<')),
            Descriptor::Number(number) => *number,
            Descriptor::Variable(reference) => return Ok(self.redirect_named(reference, stream).is_ok()),
        };
        if is_both {
            undo.replaced.push((2, self.replace_stream(2, stream.clone())));
        }
        undo.replaced.push((descriptor, self.replace_stream(descriptor, stream)));
        Ok(true)
    }

    /// `{name}>file` and `{name}>&-`, which outlast their command.
    fn redirect_named(&mut self, reference: &str, stream: Option<Stream>) -> Ran<()> {
        if stream.is_some() {
            let mut descriptors = FIRST_NAMED_DESCRIPTOR..;
            let free = descriptors.find(|number| !self.context.streams.contains_key(number)).unwrap_or_default();
            self.assign_reference(reference, free.to_string())?;
            self.replace_stream(free, stream);
            return Ok(());
        }
        let (name, subscript) = split_reference(reference).unwrap_or_default();
        let key = subscript.map(|subscript| self.key_from_source(name, subscript)).transpose()?;
        match self.fetch(name, key.as_ref())?.text().and_then(|number| number.parse().ok()) {
            Some(descriptor) => {
                self.replace_stream(descriptor, None);
                Ok(())
            }
            None => self.fail(format_args!("{reference}: ambiguous redirect")),
        }
    }

    async fn open(&self, path: &str, operator: &str, undo: &mut Undo) -> Result<Option<Stream>, String> {
        let context = &self.context;
        let is_guarded = matches!(operator, ">" | "&>") && self.has(Flag::NOCLOBBER) && context.device(path).is_none();
        let opened = match operator {
            _ if path.starts_with("/dev/tcp/") || path.starts_with("/dev/udp/") => {
                return Err("there are no sockets here. Use curl".into());
            }
            "<" => context.open(path).await,
            "<>" => ReadWrite::open(context, path).await,
            _ if is_guarded && context.stat(path).await.is_ok() => return Err("cannot overwrite existing file".into()),
            _ => context.create(path, operator.ends_with(">>")).await,
        };
        let stream = opened.map_err(|error| error.to_string())?;
        undo.written.extend(stream.device().path().map(|_| stream.clone()));
        Ok(Some(stream))
    }
}

/// A file opened with `<>`, where reads and writes share a position.
struct ReadWrite {
    /// It has no streams, which it would keep open.
    context: Context,
    path: String,
    bytes: RefCell<Vec<u8>>,
    at: Cell<usize>,
}

impl ReadWrite {
    async fn open(context: &Context, path: &str) -> Result<Stream, FileError> {
        if let Some(stream) = context.device(path) {
            return Ok(stream);
        }
        let bytes = match context.read(path).await {
            Err(error) if error.kind == FileErrorKind::NotFound => {
                context.write(path, Vec::new()).await.map(|()| Vec::new())
            }
            read => read,
        };
        let context = Context { streams: Default::default(), ..context.clone() };
        Ok(Stream::new(Self { context, path: path.into(), bytes: bytes?.into(), at: Cell::new(0) }))
    }
}

#[async_trait(?Send)]
impl Device for ReadWrite {
    /// One byte at a time, since a write must land just after what was really taken.
    async fn read(&self) -> Result<Vec<u8>, Failure> {
        let byte = self.bytes.borrow().get(self.at.get()).copied();
        self.at.set(self.at.get() + usize::from(byte.is_some()));
        Ok(byte.into_iter().collect())
    }

    async fn write(&self, written: &[u8]) -> Result<(), Failure> {
        let (mut bytes, start) = (self.bytes.borrow().clone(), self.at.get());
        bytes.splice(start..bytes.len().min(start + written.len()), written.iter().copied());
        self.at.set(start + written.len());
        self.bytes.replace(bytes.clone());
        self.context.write(&self.path, bytes).await.map_err(Failure::about(&self.path))
    }
}
