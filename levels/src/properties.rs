//! The custom properties of layers, tiles, objects and entities.

use std::cmp::Ordering;
use std::sync::Arc;

/// Named values, each kept as text, so that `true` and `"true"` mean the same. Names ignore ASCII case.
///
/// The members of a nested value are named `outer.inner`, and the items of a list `list.0`, `list.1` and so on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Properties(Arc<[(String, String)]>);

impl Properties {
    /// The value of one property.
    pub fn get(&self, name: &str) -> Option<&str> {
        let index = self.0.binary_search_by(|(key, _)| compare_names(key, name)).ok()?;
        Some(&self.0[index].1)
    }

    /// The value, if it reads as true or false: `true`, `yes`, `on` and `1`, or their opposites, in any case.
    pub fn flag(&self, name: &str) -> Option<bool> {
        self.get(name).and_then(parse_flag)
    }

    /// The value, if it reads as a finite number.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name).and_then(parse_number)
    }

    /// The items of a list, in order. A plain value is a list of one.
    pub fn items(&self, name: &str) -> impl Iterator<Item = &str> {
        let listed = (0..self.0.len()).map_while(move |index| self.get(&nested_name(name, &index.to_string())));
        self.get(name).into_iter().chain(listed)
    }

    /// Every name with its value, in order of name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Of pairs with one name, the first counts.
    pub(crate) fn new(mut pairs: Vec<(String, String)>) -> Self {
        if pairs.is_empty() {
            return Self::default();
        }
        pairs.sort_by(|a, b| compare_names(&a.0, &b.0));
        pairs.dedup_by(|a, b| a.0.eq_ignore_ascii_case(&b.0));
        Self(pairs.into())
    }

    /// These properties, and those of `base` that they do not override.
    pub(crate) fn over(self, base: &Self) -> Self {
        match (self.0.is_empty(), base.0.is_empty()) {
            (_, true) => self,
            (true, _) => base.clone(),
            _ => Self::new([&self.0[..], &base.0[..]].concat()),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.iter().map(|pair| size_of_val(pair) + pair.0.len() + pair.1.len()).sum()
    }
}

fn compare_names(a: &str, b: &str) -> Ordering {
    let fold = |byte: u8| byte.to_ascii_lowercase();
    a.bytes().map(fold).cmp(b.bytes().map(fold))
}

pub(crate) fn parse_flag(text: &str) -> Option<bool> {
    let is_one_of = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
    if is_one_of(["true", "yes", "on", "1"]) {
        Some(true)
    } else {
        is_one_of(["false", "no", "off", "0"]).then_some(false)
    }
}

pub(crate) fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// The name of a member of a nested value. The prefix is cut short, because every member repeats it.
pub(crate) fn nested_name(prefix: &str, name: &str) -> String {
    const MAX_PREFIX_BYTES: usize = 256;
    match &prefix[..prefix.floor_char_boundary(MAX_PREFIX_BYTES)] {
        "" => name.to_owned(),
        prefix => format!("{prefix}.{name}"),
    }
}
