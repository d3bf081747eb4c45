//! The part of Cloudflare's `_headers` format that the site uses: a path with at most one `*`, then indented headers.

use anyhow::{Context, Result, ensure};

/// The headers of every rule that matches `path`. Anything else that Cloudflare knows is an error, not a guess.
pub fn headers_for(rules: &str, path: &str) -> Result<Vec<(String, String)>> {
    let mut headers = Vec::new();
    let mut applies = None;
    for line in rules.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let unsupported = || format!("_headers has a line that this server does not understand: {line}");
        if line.starts_with('/') {
            ensure!(!line.contains(':') && line.matches('*').count() <= 1, unsupported());
            applies = Some(matches(line, path));
        } else {
            let ((name, value), applies) = line.split_once(':').zip(applies).with_context(unsupported)?;
            ensure!(!value.starts_with("//"), unsupported());
            headers.extend(applies.then(|| (name.to_owned(), value.trim().to_owned())));
        }
    }
    Ok(headers)
}

fn matches(pattern: &str, path: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => path.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHIPPED: &str = include_str!("../../../public/_headers");

    fn shipped(path: &str, header: &str) -> Vec<String> {
        let headers = headers_for(SHIPPED, path).unwrap().into_iter();
        headers.filter(|(name, _)| name == header).map(|(_, value)| value).collect()
    }

    #[test]
    fn a_star_matches_any_run_of_characters() {
        assert!(matches("/a/*.js", "/a/b/c.js") && matches("/*", "/") && matches("/a", "/a"));
        assert!(!matches("/a/*.js", "/a/c.wasm") && !matches("/a", "/ab") && !matches("/a*a", "/a"));
    }

    #[test]
    fn unsupported_lines_are_errors() {
        for rules in ["/*\n  ! Referrer-Policy", "/:name\n  A: b", "/*/*\n  A: b", "A: b", "/\nhttps://host/*"] {
            assert!(headers_for(rules, "/").is_err(), "{rules}");
        }
    }

    #[test]
    fn the_shell_and_office_workers_get_a_second_policy() {
        let page = shipped("/", "Content-Security-Policy");
        assert!(page.len() == 1 && page[0].starts_with("default-src 'none';"));
        assert_eq!(shipped("/assets/engine-1.js", "Content-Security-Policy"), page);
        for worker in ["/assets/shell-1.js", "/assets/office-1.js"] {
            assert_eq!(shipped(worker, "Content-Security-Policy"), [&page[0], "connect-src 'self'"]);
        }
    }

    #[test]
    fn only_hashed_files_are_cached_for_good() {
        assert!(shipped("/assets/ui-1.wasm", "Cache-Control")[0].contains("immutable"));
        assert!(shipped("/", "Cache-Control").is_empty());
    }
}
