//! What to use in place of a command that people reach for and that cannot run in a browser.

pub fn instead_of(command: &str) -> Option<&'static str> {
    Some(match command.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "pip" | "uv" | "ruby" | "php" | "lua" | "Rscript" | "bun" | "deno" => {
            "It cannot run here. Use node, awk, sed and jq, and `office` for tables and documents"
        }
        "perl" => "It cannot run here. Use `sed -E`, `grep -P`, `rg -r` or awk",
        "sqlite" | "duckdb" | "mlr" | "csvsql" | "csvcut" | "csvstat" | "xsv" | "qsv" | "datamash" => {
            "Use `office query` for SQL over tables, or `awk --csv`"
        }
        "libreoffice" | "soffice" | "pandoc" | "xlsx2csv" | "ssconvert" | "in2csv" | "wkhtmltopdf" => {
            "Use `office convert`"
        }
        "pdftotext" | "pdfinfo" | "pdftoppm" | "pdftk" | "qpdf" | "pdfunite" => "See `office help pdf`",
        "tesseract" | "ocrmypdf" => "The `read` tool can transcribe scanned pages",
        "yq" | "xmllint" | "xmlstarlet" => "Use grep, sed or awk. jq reads only JSON",
        "fd" | "locate" => "Use find, or `rg --files`",
        "ag" | "ack" => "Use rg",
        "mkfifo" => "Use a pipe, <(COMMAND) or a temporary file",
        "sdiff" | "colordiff" => "Use `diff -y` or `diff --color`",
        "zdiff" | "zcmp" => "Use `diff <(zcat A) <(zcat B)`",
        "pr" => "Use column or paste",
        "getopt" => "Use the builtin getopts, or a loop over the arguments with case",
        "rsync" => "Use `cp -r`",
        "rename" => "Use mv in a loop",
        "openssl" => "Use sha256sum, base64 or /dev/urandom",
        "man" | "info" => "Use COMMAND --help, or `help` for the list",
        "vi" | "vim" | "nano" | "emacs" | "ed" | "code" => "There is no editor. Use `sed -i`, patch or a here-document",
        "ssh" | "scp" | "nc" | "ping" | "dig" | "nslookup" | "telnet" | "http" | "gh" => {
            "A browser has no sockets. Only curl reaches the network"
        }
        "ps" | "top" | "pgrep" | "pkill" | "free" | "lsof" => "There are no other processes. Use jobs and kill",
        "make" | "gcc" | "cc" | "g++" | "clang" | "cargo" | "rustc" | "go" | "java" | "javac" | "mvn" | "dotnet"
        | "pytest" => "Compilers and their tests cannot run here. Ask the user to run it on their computer",
        "apt" | "apt-get" | "brew" | "yum" | "apk" | "conda" | "docker" | "podman" | "kubectl" | "sudo" | "su" => {
            "This shell runs in a browser, where programs cannot be installed or started. `help` lists what there is"
        }
        _ => return None,
    })
}
