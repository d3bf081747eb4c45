//! JSON values. They are shared when cloned, and changed in place when they are not shared.

use std::borrow::Borrow;
use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::Deref;
use std::rc::Rc;

use deskhand_shell_kit::MAX_HELD_BYTES;

/// Values nest no deeper, so that whatever walks one may recurse.
pub const MAX_DEPTH: usize = 512;
pub const MAX_ITEMS: usize = MAX_HELD_BYTES / size_of::<Value>();
/// Parsed JSON takes several times the room of its text.
pub const MAX_COLLECTED_BYTES: usize = 3 * MAX_HELD_BYTES;

pub type Map = indexmap::IndexMap<Text, Value, rustc_hash::FxBuildHasher>;
pub type Answer<T = Value> = Result<T, Stop>;

/// Why a filter gave no value.
#[derive(Debug)]
pub enum Stop {
    Empty,
    Error(Value),
}

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    /// An integer that a double would round. It keeps its digits until it is calculated with.
    Big(Text),
    String(Text),
    Array(Rc<Nested<Vec<Value>>>),
    Object(Rc<Nested<Map>>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Text(pub Rc<String>);

#[derive(Clone, Debug, Default)]
pub struct Nested<T> {
    pub items: T,
    /// At least the depth of the deepest item.
    inner_depth: Cell<usize>,
}

impl<T> Nested<T> {
    /// To be called with the depth of whatever is added.
    pub fn deepen(&self, depth: usize) {
        self.inner_depth.set(self.inner_depth.get().max(depth));
    }
}

impl<T> Deref for Nested<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.items
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self
    }
}

macro_rules! conversions {
    ($($from:ty => $to:ty, $convert:expr;)*) => {$(
        impl From<$from> for $to {
            fn from(from: $from) -> Self {
                let convert: fn($from) -> $to = $convert;
                convert(from)
            }
        }
    )*};
}

conversions! {
    String => Text, |text| Text(Rc::new(text));
    &str => Text, |text| text.to_string().into();
    String => Value, |text| Value::String(text.into());
    &str => Value, |text| Value::String(text.into());
    bool => Value, Value::Bool;
    f64 => Value, Value::Number;
    usize => Value, |count| Value::Number(count as f64);
    String => Stop, |message| Stop::Error(message.into());
    &str => Stop, |message| Stop::Error(message.into());
    Vec<Value> => Value, |items| Value::Array(Rc::new(Nested { inner_depth: deepest(items.iter()).into(), items }));
    Map => Value, |items| Value::Object(Rc::new(Nested { inner_depth: deepest(items.values()).into(), items }));
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        items.into_iter().map(Into::into).collect::<Vec<_>>().into()
    }
}

fn deepest<'a>(values: impl Iterator<Item = &'a Value>) -> usize {
    values.map(Value::depth).max().unwrap_or(0)
}

pub fn too_large(what: &str) -> Stop {
    format!("{what} is too large to hold. Filter it first, or work on a part at a time").into()
}

impl Value {
    pub fn object<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        entries.into_iter().map(|(key, value)| (key.into(), value)).collect::<Map>().into()
    }

    pub fn kind(&self) -> &'static str {
        ["null", "boolean", "boolean", "number", "string", "array", "object"][self.rank()]
    }

    fn rank(&self) -> usize {
        match self {
            Self::Null => 0,
            Self::Bool(truth) => 1 + usize::from(*truth),
            Self::Number(_) | Self::Big(_) => 3,
            Self::String(_) => 4,
            Self::Array(_) => 5,
            Self::Object(_) => 6,
        }
    }

    pub fn is_true(&self) -> bool {
        !matches!(self, Self::Null | Self::Bool(false))
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Big(digits) => digits.parse().ok(),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn array(&self) -> Option<&[Value]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    /// The item of an array, or the value in an object, at a position.
    pub fn child(&self, position: usize) -> Option<&Value> {
        match self {
            Self::Array(items) => items.get(position),
            Self::Object(map) => map.get_index(position).map(|(_, value)| value),
            _ => None,
        }
    }

    pub fn children(&self) -> impl Iterator<Item = &Value> {
        (0..).map_while(|position| self.child(position))
    }

    pub fn iterable(&self) -> Answer<impl Iterator<Item = &Value>> {
        match self {
            Self::Array(_) | Self::Object(_) => Ok(self.children()),
            _ => Err(format!("Cannot iterate over {}", self.described()).into()),
        }
    }

    fn inner_depth(&self) -> Option<&Cell<usize>> {
        match self {
            Self::Array(items) => Some(&items.inner_depth),
            Self::Object(map) => Some(&map.inner_depth),
            _ => None,
        }
    }

    pub fn depth(&self) -> usize {
        self.inner_depth().map_or(0, |inner| inner.get() + 1)
    }

    /// Whatever makes a value from others passes it through this.
    pub fn checked(self) -> Answer {
        if self.is_within(MAX_DEPTH) {
            Ok(self)
        } else {
            Err(format!("A value is nested over {MAX_DEPTH} levels deep").into())
        }
    }

    /// Removing an item leaves the recorded depth too high, so this looks closer where that matters.
    fn is_within(&self, depth: usize) -> bool {
        if self.depth() > depth && depth > 0 && self.children().all(|child| child.is_within(depth - 1)) {
            self.inner_depth().inspect(|inner| inner.set(deepest(self.children())));
        }
        self.depth() <= depth
    }

    /// Roughly the memory that dropping it would free.
    pub fn unshared_bytes(&self) -> usize {
        let inside = |each: usize| 64 + self.children().map(|child| each + child.unshared_bytes()).sum::<usize>();
        size_of::<Self>()
            + match self {
                Self::String(text) if Rc::strong_count(&text.0) == 1 => 48 + text.len(),
                Self::Array(items) if Rc::strong_count(items) == 1 => inside(0),
                Self::Object(map) if Rc::strong_count(map) == 1 => inside(24),
                _ => 0,
            }
    }

    /// Whether the two are one value, and not merely equal.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::String(left), Self::String(right)) => Rc::ptr_eq(&left.0, &right.0),
            (Self::Array(left), Self::Array(right)) => Rc::ptr_eq(left, right),
            (Self::Object(left), Self::Object(right)) => Rc::ptr_eq(left, right),
            _ => self == other,
        }
    }

    /// As messages name a value: `string ("abc")`.
    pub fn described(&self) -> String {
        format!("{} ({})", self.kind(), self.abridged(14))
    }

    pub fn refused(&self, why: &str) -> Stop {
        format!("{} {why}", self.described()).into()
    }

    pub fn refused_with(&self, other: &Self, why: &str) -> Stop {
        format!("{} and {} {why}", self.described(), other.described()).into()
    }
}

pub fn sorted_entries(map: &Map) -> Vec<(&Text, &Value)> {
    let mut entries: Vec<_> = map.iter().collect();
    entries.sort_unstable_by_key(|(key, _)| *key);
    entries
}

/// The order of `sort`, in which NaN is the least number.
impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        let numbers =
            |left: f64, right: f64| left.partial_cmp(&right).unwrap_or_else(|| right.is_nan().cmp(&left.is_nan()));
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => numbers(*left, *right),
            (Self::String(left), Self::String(right)) => left.cmp(right),
            (Self::Array(left), Self::Array(right)) => left.items.cmp(right),
            (Self::Object(left), Self::Object(right)) => {
                let (left, right) = (sorted_entries(left), sorted_entries(right));
                left.iter().map(|entry| entry.0).cmp(right.iter().map(|entry| entry.0)).then_with(|| left.cmp(&right))
            }
            _ => match (self.number(), other.number()) {
                (Some(left), Some(right)) => numbers(left, right).then_with(|| {
                    let digits = |value: &Self| {
                        let digits =
                            if let Self::Big(digits) = value { digits.to_string() } else { format!("{left:.0}") };
                        (digits.len(), digits)
                    };
                    if left < 0.0 { digits(other).cmp(&digits(self)) } else { digits(self).cmp(&digits(other)) }
                }),
                _ => self.rank().cmp(&other.rank()),
            },
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Array(left), Self::Array(right)) => left.items == right.items,
            (Self::Object(left), Self::Object(right)) => left.items == right.items,
            _ => self.cmp(other).is_eq(),
        }
    }
}

impl Eq for Value {}
