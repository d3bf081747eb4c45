//! What rg does to a file before it searches it: `--pre`, `-z`, and turning other encodings into UTF-8.

use deskhand_shell_kit::{Failure, Options, Process, Reader, Stream, text};
use deskhand_shell_patterns::Rules;
use encoding_rs::{Encoding, UTF_8};

use super::{bad_flag, filter};

pub struct Decoder<'a> {
    process: &'a Process,
    preprocessor: Option<&'a str>,
    preprocessed: Rules,
    unzips: bool,
    heeds_mark: bool,
    encoding: Option<&'static Encoding>,
}

impl<'a> Decoder<'a> {
    pub fn new(process: &'a Process, options: &'a Options) -> Result<Self, String> {
        let label = options.value("E").unwrap_or("auto");
        let encoding = Encoding::for_label_no_replacement(&text::encode(label));
        if encoding.is_none() && !matches!(label, "auto" | "none") {
            return Err(bad_flag(
                "E",
                format!("unknown encoding: {label}. In rg, -E names an encoding, unlike in grep"),
            ));
        }
        let globs = options.values("pre-glob").map(|glob| filter::rules(glob, false));
        Ok(Self {
            process,
            preprocessor: options.value("pre").filter(|command| !command.is_empty()),
            preprocessed: Rules(globs.collect::<Result<Vec<_>, _>>()?.concat()),
            unzips: options.has("z"),
            heeds_mark: label != "none",
            encoding,
        })
    }

    pub fn is_plain(&self) -> bool {
        self.preprocessor.is_none() && !self.unzips && self.encoding.is_none()
    }

    pub async fn open(&self, path: &str, mut stream: Stream) -> Result<Reader, Failure> {
        let only_excludes = || self.preprocessed.0.iter().all(|glob| glob.is_exception);
        let is_preprocessed =
            || self.preprocessed.deciding(path, false).map_or(only_excludes(), |glob| !glob.is_exception);
        let command: &[&str] = match self.preprocessor {
            Some(command) if path != "-" && is_preprocessed() => &[command, path],
            _ if self.unzips && (path.ends_with(".gz") || path.ends_with(".tgz")) => &["gzip", "-dc"],
            _ => &[],
        };
        if let [name, ..] = command {
            let (sink, collected) = Stream::collecting();
            let context = self.process.context.clone().with_stream(0, stream).with_stream(1, sink);
            match context.launch(command.iter().map(|word| word.to_string()).collect()).await {
                0 => stream = Stream::of_bytes(collected.take()),
                status => return Err(format!("{name} failed with status {status}").into()),
            }
        }
        let mut reader = Reader::new(stream);
        if path == "-" || path.starts_with("/dev/") {
            reader = reader.sending(&self.process.out);
        }
        reader.fill().await?;
        match (Encoding::for_bom(reader.buffered()).filter(|_| self.heeds_mark), self.encoding) {
            (Some((marked, length)), _) if marked == UTF_8 => reader.consume(length),
            (Some((encoding, _)), _) | (None, Some(encoding)) => {
                let decoded = encoding.decode(&reader.all().await?).0.into_owned();
                reader = Reader::new(Stream::of_bytes(decoded.into()));
            }
            (None, None) => {}
        }
        Ok(reader)
    }
}
