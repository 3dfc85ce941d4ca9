//! How names are compared.

/// Names in which `*` stands for any text, and case does not count.
#[derive(Clone, Debug)]
pub struct Patterns(Vec<String>);

impl Patterns {
    pub fn new(patterns: impl IntoIterator<Item = String>) -> Self {
        // A character that was lost in decoding the rules may have been any.
        Self(patterns.into_iter().map(|pattern| fold(pattern.trim()).replace('\u{fffd}', "*")).collect())
    }

    pub fn matches(&self, name: &str) -> bool {
        let name = fold(name);
        self.0.iter().any(|pattern| matches(pattern, &name))
    }

    /// The patterns that match none of these names.
    pub fn unmatched_by<'a>(&self, names: impl Iterator<Item = &'a str>) -> Self {
        let names: Vec<String> = names.map(fold).collect();
        Self(self.0.iter().filter(|pattern| !names.iter().any(|name| matches(pattern, name))).cloned().collect())
    }
}

/// A no-break space comes along when a name is copied from a page, and nobody can see the difference.
fn fold(name: &str) -> String {
    name.to_lowercase().replace('\u{a0}', " ")
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = tail.rsplit_once('*').unwrap_or(("", tail));
    let between = name.strip_prefix(head).and_then(|rest| rest.strip_suffix(last));
    between.and_then(|text| middle.split('*').try_fold(text, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

/// Only the letters of a name, in lower case, so that `One-Way 2`, `one_way` and `oneWay` are the same.
pub fn letters(name: &str) -> String {
    shortened(name).chars().filter(|character| character.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

/// The start of a name. One name may be looked at for every shape in a map, so its length must not count.
pub fn shortened(name: &str) -> &str {
    const MAX_BYTES: usize = 256;
    &name[..name.floor_char_boundary(MAX_BYTES)]
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn stars_stand_for_any_text() {
        for (pattern, name) in [("", ""), ("*", ""), ("wall*", "wall"), ("*all", "wall"), ("w*l*s", "walls")] {
            assert!(matches(pattern, name), "{pattern} should match {name}");
        }
        for (pattern, name) in [("", "wall"), ("wall", "walls"), ("wal*all", "wall"), ("*s*w*", "walls")] {
            assert!(!matches(pattern, name), "{pattern} should not match {name}");
        }
    }
}
