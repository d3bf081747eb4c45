//! The `Codec` of `js/host.d.ts`: zlib's streams.

use std::cell::RefCell;

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};
use rquickjs::{Result, Value};

use crate::Failure;
use crate::arguments::Arguments;
use crate::engine::Engine;
use crate::memory::BUDGET_BYTES;
use crate::quickjs::new_bytes;

const WINDOW_BITS: u8 = 15;
const GZIP_MARK: u8 = 0x1f;
const STEP_BYTES: usize = 32 << 10;
const MAX_OUTPUT_BYTES: usize = BUDGET_BYTES / 3;

enum Stream {
    Packing(Compress),
    Unpacking(Decompress),
    /// Gzip or zlib, as the first byte will tell.
    Undecided,
    Ended,
}

pub fn create<'js>(engine: &Engine<'js>, args: Arguments<'_, 'js>) -> Result<Value<'js>> {
    let level = match args.get::<Option<i32>>(1)? {
        Some(level @ 0..=9) => Compression::new(level as u32),
        _ => Compression::default(),
    };
    let stream = RefCell::new(match args.text(0)?.as_str() {
        "deflate" => Stream::Packing(Compress::new(level, true)),
        "deflateRaw" => Stream::Packing(Compress::new(level, false)),
        "gzip" => Stream::Packing(Compress::new_gzip(level, WINDOW_BITS)),
        "inflate" => Stream::Unpacking(Decompress::new(true)),
        "inflateRaw" => Stream::Unpacking(Decompress::new(false)),
        "gunzip" => Stream::Unpacking(Decompress::new_gzip(WINDOW_BITS)),
        "unzip" => Stream::Undecided,
        other => return Err(engine.throw(&Failure::new("Z_STREAM_ERROR", format!("Unknown format: {other}")))),
    });
    let push = engine.function(move |engine, args| {
        let flush = match args.text(1)?.as_str() {
            "finish" => FlushCompress::Finish,
            "sync" => FlushCompress::Sync,
            _ => FlushCompress::None,
        };
        let pushed = args.with_bytes(0, |bytes| stream.borrow_mut().push(bytes, flush))?;
        let (bytes, used) = pushed.map_err(|failure| engine.throw(&failure))?;
        let is_ended = matches!(*stream.borrow(), Stream::Ended);
        engine.object([
            ("bytes", new_bytes(&engine.ctx, &bytes)?),
            ("used", engine.value(used)?),
            ("isEnded", engine.value(is_ended)?),
        ])
    })?;
    engine.object([("push", push.into_value())])
}

impl Stream {
    /// Gives the output, and how much of the input was used.
    fn push(&mut self, input: &[u8], flush: FlushCompress) -> std::result::Result<(Vec<u8>, usize), Failure> {
        if let (Self::Undecided, Some(&first)) = (&self, input.first()) {
            *self = Self::Unpacking(if first == GZIP_MARK {
                Decompress::new_gzip(WINDOW_BITS)
            } else {
                Decompress::new(true)
            });
        }
        let (mut output, mut used) = (Vec::new(), 0);
        let mut room = vec![0; STEP_BYTES];
        loop {
            let (taken, given) = self.step(&input[used..], &mut room, flush)?;
            used += taken;
            output.extend_from_slice(&room[..given]);
            if output.len() > MAX_OUTPUT_BYTES {
                let message = format!("The result is over {} MB. Use a stream", MAX_OUTPUT_BYTES >> 20);
                return Err(Failure::new("ERR_BUFFER_TOO_LARGE", message));
            }
            if given < room.len() && (used == input.len() || taken + given == 0) {
                break;
            }
        }
        if flush == FlushCompress::Finish && !matches!(self, Self::Ended) {
            return Err(Failure::new("Z_BUF_ERROR", "unexpected end of file"));
        }
        Ok((output, used))
    }

    /// Gives how many bytes were taken and given.
    fn step(
        &mut self,
        input: &[u8],
        room: &mut [u8],
        flush: FlushCompress,
    ) -> std::result::Result<(usize, usize), Failure> {
        let (status, taken, given) = match self {
            Self::Packing(stream) => {
                let before = (stream.total_in(), stream.total_out());
                let status = stream.compress(input, room, flush);
                let status = status.map_err(|error| Failure::new("Z_STREAM_ERROR", error.to_string()))?;
                (status, stream.total_in() - before.0, stream.total_out() - before.1)
            }
            Self::Unpacking(stream) => {
                let before = (stream.total_in(), stream.total_out());
                let status = stream.decompress(input, room, FlushDecompress::None).map_err(|error| {
                    match error.needs_dictionary() {
                        Some(_) => Failure::new("Z_NEED_DICT", "Missing dictionary"),
                        None => Failure::new("Z_DATA_ERROR", error.message().unwrap_or("invalid data")),
                    }
                })?;
                (status, stream.total_in() - before.0, stream.total_out() - before.1)
            }
            Self::Undecided | Self::Ended => return Ok((0, 0)),
        };
        if status == Status::StreamEnd {
            *self = Self::Ended;
        }
        Ok((taken as usize, given as usize))
    }
}
