//! Reads a shell pattern.

const MAX_NESTING: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Char(char),
    Any,
    Star,
    Set {
        is_negated: bool,
        members: Vec<Member>,
    },
    /// The character before the parenthesis, and the alternatives.
    Group(char, Vec<Vec<Node>>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Member {
    Range(char, char),
    Class(String),
}

impl Member {
    pub fn has(&self, c: char) -> bool {
        match self {
            Self::Range(low, high) => (*low..=*high).contains(&c),
            Self::Class(name) => match name.as_str() {
                "alpha" => c.is_alphabetic(),
                "alnum" => c.is_alphanumeric(),
                "word" => c.is_alphanumeric() || c == '_',
                "digit" => c.is_ascii_digit(),
                "xdigit" => c.is_ascii_hexdigit(),
                "upper" => c.is_uppercase(),
                "lower" => c.is_lowercase(),
                "space" => c.is_whitespace() && c != '\u{a0}',
                "blank" => c == ' ' || c == '\t',
                "cntrl" => c.is_control(),
                "print" => !c.is_control(),
                "graph" => !c.is_control() && !c.is_whitespace(),
                "punct" => !c.is_control() && !c.is_whitespace() && !c.is_alphanumeric(),
                "ascii" => c.is_ascii(),
                _ => false,
            },
        }
    }
}

pub fn parse(pattern: &str, extglob: bool) -> Vec<Node> {
    sequence(pattern, if extglob { MAX_NESTING } else { 0 })
}

fn sequence(mut rest: &str, nesting: usize) -> Vec<Node> {
    let mut nodes = Vec::with_capacity(rest.len());
    while let Some(c) = take(&mut rest) {
        let node = match c {
            '?' | '*' | '+' | '@' | '!'
                if nesting > 0
                    && let Some((branches, after)) = rest.strip_prefix('(').and_then(branches) =>
            {
                rest = after;
                Node::Group(c, branches.iter().map(|branch| sequence(branch, nesting - 1)).collect())
            }
            '*' if nodes.last() == Some(&Node::Star) => continue,
            '*' => Node::Star,
            '?' => Node::Any,
            '[' if let Some((set, after)) = set(rest) => {
                rest = after;
                set
            }
            '\\' => Node::Char(take(&mut rest).unwrap_or(c)),
            _ => Node::Char(c),
        };
        nodes.push(node);
    }
    nodes
}

fn take(rest: &mut &str) -> Option<char> {
    let c = rest.chars().next()?;
    *rest = &rest[c.len_utf8()..];
    Some(c)
}

/// The alternatives up to the closing parenthesis, and what follows it.
fn branches(mut start: &str) -> Option<(Vec<&str>, &str)> {
    let (mut rest, mut branches, mut depth) = (start, Vec::new(), 0);
    loop {
        match take(&mut rest)? {
            '\\' => drop(take(&mut rest)),
            '[' => rest = set(rest).map_or(rest, |(_, after)| after),
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            c @ ('|' | ')') if depth == 0 => {
                branches.push(&start[..start.len() - rest.len() - 1]);
                start = rest;
                if c == ')' {
                    return Some((branches, rest));
                }
            }
            _ => {}
        }
    }
}

fn set(inside: &str) -> Option<(Node, &str)> {
    let is_negated = inside.starts_with(['!', '^']);
    let (mut rest, mut members) = (&inside[usize::from(is_negated)..], Vec::new());
    loop {
        if let Some((name, after)) = rest.strip_prefix("[:").and_then(|name| name.split_once(":]")) {
            members.push(Member::Class(name.into()));
            rest = after;
        } else {
            let low = set_char(&mut rest)?;
            let is_range = rest.starts_with('-') && !rest.starts_with("-]");
            let high = if is_range { take(&mut rest).and_then(|_| set_char(&mut rest))? } else { low };
            members.push(Member::Range(low, high));
        }
        if let Some(after) = rest.strip_prefix(']') {
            return Some((Node::Set { is_negated, members }, after));
        }
    }
}

fn set_char(rest: &mut &str) -> Option<char> {
    let mut ahead = *rest;
    if let ['[', kind @ ('.' | '='), c, closer, ']'] = [(); 5].map(|()| take(&mut ahead).unwrap_or_default())
        && kind == closer
    {
        *rest = ahead;
        return Some(c);
    }
    take(rest).and_then(|c| if c == '\\' { take(rest) } else { Some(c) })
}

pub fn reverse(nodes: &[Node]) -> Vec<Node> {
    let mirror = |node: &Node| match node {
        Node::Group(kind, branches) => Node::Group(*kind, branches.iter().map(|branch| reverse(branch)).collect()),
        _ => node.clone(),
    };
    nodes.iter().rev().map(mirror).collect()
}

pub fn starts_with_dot(nodes: &[Node]) -> bool {
    for node in nodes {
        match node {
            Node::Group('!', _) => break,
            Node::Group(_, branches) if branches.iter().any(|branch| starts_with_dot(branch)) => return true,
            Node::Group('?' | '*', _) => {}
            _ => return *node == Node::Char('.'),
        }
    }
    false
}
