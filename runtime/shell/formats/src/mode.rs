//! Permissions as `ls -l` shows them and `chmod` changes them.

pub const UMASK: u32 = 0o022;

/// Like `drwxr-xr-x`, where `kind` is the first letter.
pub fn letters(kind: char, mode: u32) -> String {
    let mut text = String::from(kind);
    for (shift, special, marks) in [(6, 0o4000, "-xSs"), (3, 0o2000, "-xSs"), (0, 0o1000, "-xTt")] {
        let bits = mode >> shift;
        text.push(if bits & 4 == 0 { '-' } else { 'r' });
        text.push(if bits & 2 == 0 { '-' } else { 'w' });
        text.push(marks.as_bytes()[(bits & 1) as usize + if mode & special == 0 { 0 } else { 2 }].into());
    }
    text
}

/// `mode` after a change such as `755` or `u+x,go=r`. `None` if that is not well formed.
pub fn changed(mut mode: u32, change: &str, is_dir: bool) -> Option<u32> {
    let octal = |digits| u32::from_str_radix(digits, 8).ok().filter(|mode| *mode <= 0o7777);
    if change.starts_with(|c: char| c.is_ascii_digit()) {
        return octal(change);
    }
    for clause in change.split(',') {
        let (who, mut actions) = clause.split_at(clause.find(['+', '-', '='])?);
        let who = who.chars().try_fold(0, |who, c| Some(who | [0o4700, 0o2070, 0o1007, 0o7777]["ugoa".find(c)?]))?;
        while let Some(operator) = actions.chars().next() {
            let wanted;
            (wanted, actions) = actions[1..].split_at(actions[1..].find(['+', '-', '=']).unwrap_or(actions.len() - 1));
            let reach = if who == 0 { 0o7777 & !UMASK } else { who };
            let bit = |c| match c {
                'X' if !is_dir && mode & 0o111 == 0 => Some(0),
                _ => Some([0o444, 0o222, 0o111, 0o111, 0o6000, 0o1000]["rwxXst".find(c)?]),
            };
            let bits = match wanted {
                "u" => ((mode >> 6 & 7) * 0o111) & reach,
                "g" => ((mode >> 3 & 7) * 0o111) & reach,
                "o" => ((mode & 7) * 0o111) & reach,
                _ if who == 0 && wanted.starts_with(|c: char| c.is_ascii_digit()) => octal(wanted)?,
                _ => wanted.chars().try_fold(0, |bits, c| Some(bits | bit(c)?))? & reach,
            };
            mode = match operator {
                '+' => mode | bits,
                '-' => mode & !bits,
                _ if who == 0 => bits,
                _ => mode & !who | bits,
            };
        }
    }
    Some(mode)
}
