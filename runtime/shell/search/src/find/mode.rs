//! The modes of `-perm`.

/// The bits that `written` sets in a file and in a directory, which differ by `X`.
pub fn parse(written: &str) -> Option<[u32; 2]> {
    if written.starts_with(|c: char| c.is_ascii_digit()) {
        return u32::from_str_radix(written, 8).ok().filter(|mode| *mode <= 0o7777).map(|mode| [mode; 2]);
    }
    let from_nothing = |is_dir| written.split(',').try_fold(0, |mode, clause| apply(mode, clause, is_dir));
    Some([from_nothing(false)?, from_nothing(true)?])
}

fn apply(mut mode: u32, clause: &str, is_dir: bool) -> Option<u32> {
    let (people, changes) = clause.split_at(clause.find(['+', '-', '='])?);
    let bits_of = |who| Some([0o4700, 0o2070, 0o1007, 0o7777]["ugoa".find(who)?]);
    let mask =
        people.chars().try_fold(if people.is_empty() { 0o7777 } else { 0 }, |mask, who| Some(mask | bits_of(who)?))?;
    let mut adds = true;
    for c in changes.chars() {
        let bits = match c {
            '+' | '-' | '=' => {
                adds = c != '-';
                mode &= if c == '=' { !mask } else { !0 };
                continue;
            }
            'X' if !is_dir && mode & 0o111 == 0 => 0,
            _ => [0o444, 0o222, 0o111, 0o111, 0o6000, 0o1000]["rwxXst".find(c)?] & mask,
        };
        mode = if adds { mode | bits } else { mode & !bits };
    }
    Some(mode)
}

/// As `ls -l` shows it.
pub fn letters(mode: u32, is_dir: bool) -> String {
    let letter = |(index, letter): (usize, char)| {
        let is_special = letter == 'x' && mode & (0o4000 >> (index / 3)) != 0;
        let special = if index == 8 { 't' } else { 's' };
        match (mode & (0o400 >> index) != 0, is_special) {
            (true, true) => special,
            (false, true) => special.to_ascii_uppercase(),
            (true, false) => letter,
            (false, false) => '-',
        }
    };
    std::iter::once(if is_dir { 'd' } else { '-' }).chain("rwxrwxrwx".char_indices().map(letter)).collect()
}
