//! The text of `--replace`.

use deskhand_shell_patterns::{Captures, Regex};

/// `$1`, `$name` and `${name}` stand for groups, and `$$` for a dollar.
pub fn expand(mut template: &[u8], regex: &Regex, haystack: &[u8], groups: &Captures, out: &mut Vec<u8>) {
    while let Some(&byte) = template.split_off_first() {
        let braces = usize::from(template.starts_with(b"{"));
        let inside = &template[braces..];
        let name = &inside[..inside.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count()];
        if byte != b'$' || name.is_empty() || braces == 1 && inside.get(name.len()) != Some(&b'}') {
            out.push(byte);
            template = if byte == b'$' { template.strip_prefix(b"$").unwrap_or(template) } else { template };
            continue;
        }
        template = &inside[name.len() + braces..];
        let name = String::from_utf8_lossy(name);
        let group = name.parse().ok().or_else(|| regex.group_named(&name));
        out.extend_from_slice(&haystack[group.and_then(|group| groups.get(group)).unwrap_or_default()]);
    }
}
