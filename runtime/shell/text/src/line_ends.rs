//! `dos2unix` and `unix2dos`.

use deskhand_shell_kit::{Failure, FileOp, Options, Outcome, Process};

use crate::iconv::charset::{Charset, Decoded};
use crate::input::{lines_with_ends, or_stdin, without_end};

const SPEC: &str = "b|keep-bom r|remove-bom m|add-bom f|force s|safe k|keepdate n|newfile o|oldfile O|to-stdout \
                    q|quiet v|verbose e|add-eol i|info=?";
const MARK: &[u8] = "\u{feff}".as_bytes();

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... [FILE]... | -n INFILE OUTFILE", SPEC).await?;
    let (to_dos, paths) = (process.name == "unix2dos", or_stdin(&options.operands));
    let format = if to_dos { "DOS" } else { "Unix" };
    let step = 1 + usize::from(options.has("n"));
    if paths.len() % step != 0 {
        return Err(format!("target of file {} not specified in new-file mode", paths[paths.len() - 1]).into());
    }
    let say = async |message: String| {
        if !options.has("q") {
            process.warn(&message).await;
        }
    };
    let mut status = 0;
    for names in paths.chunks(step) {
        let (path, target) = (&names[0], &names[step - 1]);
        let bytes = match process.input(path).await {
            Ok(reader) => from_utf16(reader.all().await?),
            Err(error) => {
                say(format!("{path}: {error}")).await;
                say(format!("Skipping {path}, not a regular file.")).await;
                status = if error.kind == deskhand_shell_kit::FileErrorKind::IsDir { status } else { 2 };
                continue;
            }
        };
        let is_binary = bytes.iter().any(|byte| *byte < b' ' && !b"\t\n\r\x0c".contains(byte));
        if options.has("i") {
            process
                .out
                .print(&describe(&bytes, path, is_binary, to_dos, options.value("i").unwrap_or_default()))
                .await?;
        } else if is_binary && options.last_of(&["f", "s"]) != Some("f") {
            say(format!("Skipping binary file {path}")).await;
            status = status.max((path == "-").into());
        } else if target == "-" || options.has("O") {
            process.out.write(&convert(&bytes, to_dos, &options)).await?;
        } else {
            let onto = if step == 2 { format!(" to file {target} in") } else { " to".into() };
            say(format!("converting file {path}{onto} {format} format...")).await;
            let ms = process.stat(path).await.map_err(Failure::about(path))?.modified_ms;
            process.write(target, convert(&bytes, to_dos, &options)).await.map_err(Failure::about(target))?;
            if options.has("k") {
                process
                    .change(FileOp::SetModified { path: process.absolute(target), ms })
                    .await
                    .map_err(Failure::about(target))?;
            }
        }
    }
    Ok(status)
}

/// A file that is marked as UTF-16 becomes UTF-8.
fn from_utf16(bytes: Vec<u8>) -> Vec<u8> {
    let [first @ (0xfe | 0xff), second @ (0xfe | 0xff), ..] = bytes[..] else { return bytes };
    let mut text = String::new();
    let decoded =
        Charset::Wide { size: 2, is_big_endian: first < second, has_mark: false }.decode(&bytes, |decoded, _| {
            let Decoded::Character(c, _) = decoded else { return Err(()) };
            text.push(c);
            Ok(())
        });
    if decoded.is_ok() && first != second { text.into() } else { bytes }
}

fn convert(bytes: &[u8], to_dos: bool, options: &Options) -> Vec<u8> {
    let text = bytes.strip_prefix(MARK).unwrap_or(bytes);
    let keeps_mark = options.last_of(&["b", "r"]).map_or(to_dos, |option| option == "b") && text.len() < bytes.len();
    let mut out = if keeps_mark || options.has("m") { MARK.to_vec() } else { Vec::new() };
    for line in lines_with_ends(text, b'\n') {
        if line.ends_with(b"\n") || options.has("e") {
            out.extend_from_slice(without_end(without_end(line, b'\n'), b'\r'));
            out.extend_from_slice(if to_dos { b"\r\n" } else { b"\n" });
        } else {
            out.extend_from_slice(line);
        }
    }
    out
}

fn describe(bytes: &[u8], path: &str, is_binary: bool, to_dos: bool, flags: &str) -> String {
    let dos = memchr::memmem::find_iter(bytes, b"\r\n").count();
    let [unix, mac] = [b'\n', b'\r'].map(|end| memchr::memchr_iter(end, bytes).count() - dos);
    if flags.contains('c') && (is_binary || if to_dos { unix == 0 } else { dos == 0 }) {
        return String::new();
    }
    let columns = [
        ('d', format!("  {dos:6}")),
        ('u', format!("  {unix:6}")),
        ('m', format!("  {mac:6}")),
        ('b', format!("  {:8}", if bytes.starts_with(MARK) { "UTF-8" } else { "no_bom" })),
        ('t', format!("  {:6}", if is_binary { "binary" } else { "text" })),
    ];
    let shows_all = !flags.contains(['c', 'd', 'u', 'm', 'b', 't']);
    let line: String =
        columns.into_iter().filter(|(flag, _)| shows_all || flags.contains(*flag)).map(|(_, text)| text).collect();
    let name = if path == "-" { String::new() } else { format!("{}{path}", if line.is_empty() { "" } else { "  " }) };
    format!("{line}{name}{}", if flags.contains('0') { '\0' } else { '\n' })
}
