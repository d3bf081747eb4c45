//! Keys and tokens.

/// How the keys of well-known services begin.
const PREFIXES: &str = "sk- sk_live_ sk_test_ rk_live_ whsec_ ghp_ gho_ ghu_ ghs_ github_pat_ glpat- xoxb- xoxp- \
    xapp- AKIA ASIA AIza ya29. npm_ pypi- hf_ SG. shpat_ eyJ";
const NAMES: [&str; 8] = ["password", "passwd", "secret", "token", "apikey", "api_key", "api-key", "_key"];

pub fn has_secret(text: &str) -> bool {
    let is_part = |letter: char| letter.is_ascii_alphanumeric() || "-_.+".contains(letter);
    text.contains("PRIVATE KEY-----")
        || text.split(|letter| !is_part(letter)).any(is_key)
        || text.lines().any(is_assignment)
}

fn is_key(word: &str) -> bool {
    let count = |test: fn(&u8) -> bool| word.bytes().filter(test).count();
    let (digits, capitals, small) =
        (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase), count(u8::is_ascii_lowercase));
    let is_prefixed = || PREFIXES.split(' ').any(|prefix| word.starts_with(prefix));
    // Hashes and ids have letters of one case, and names have few capitals.
    let is_random = word.len() >= 32 && digits >= 3 && capitals.min(small) * 4 >= word.len();
    is_random || (word.len() >= 20 && digits + capitals > 0 && is_prefixed())
}

/// `API_KEY=…` or `"password": "…"`.
fn is_assignment(line: &str) -> bool {
    let parts: Vec<_> = line.split(['=', ':']).collect();
    parts.windows(2).any(|pair| {
        let name = pair[0].trim_end_matches([' ', '"', '\'']).to_ascii_lowercase();
        let value =
            pair[1].trim_start_matches([' ', '"', '\'']).split([' ', '"', '\'', '&']).next().unwrap_or_default();
        NAMES.iter().any(|known| name.ends_with(known))
            && value.len() >= 6
            && !value.starts_with(['{', '$', '<'])
            && !value.chars().all(char::is_alphabetic)
    })
}
