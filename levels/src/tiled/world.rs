//! Worlds: maps placed by a list, or by numbers in their file names.

use std::path::PathBuf;

use regex_lite::RegexBuilder;

use super::layers::read_map;
use super::library::Library;
use super::read_point;
use crate::context::{Context, unreadable};
use crate::document::{self, Node};
use crate::error::{Error, ErrorKind, Result, printable, quoted, some_of};
use crate::files::{folder_of, resolve};
use crate::scene::{Point, Scene, point};

const MAX_PATTERN_BYTES: usize = 1 << 16;

/// Reads every map where the world puts it, or the one that `wanted` names in its own coordinates.
pub fn read_world(world: &Node<'_>, wanted: Option<&str>, context: &mut Context<'_>) -> Result<Vec<Scene>> {
    let mut maps = Vec::new();
    for map in world.all(&["maps"]) {
        maps.push((resolve(world.file(), map.word("fileName")), read_point(map, "x", "y")?));
    }
    for pattern in world.all(&["patterns"]) {
        maps.extend(find_by_pattern(pattern, context)?);
    }
    if maps.is_empty() {
        return Err(world.malformed("the world lists no maps, and no file beside it matches a pattern"));
    }
    if let Some(name) = wanted {
        maps = vec![(pick(&maps, name)?, Point::ZERO)];
    }
    let mut library = Library::new(context);
    let mut read = |(path, offset): (PathBuf, Point)| {
        let source = library.context.read(&path)?;
        let root = document::parse(&source)?;
        if !super::is_map(&root) {
            return Err(root.malformed("a world lists this file, but it is not a Tiled map"));
        }
        read_map(&root, offset, &mut library)
    };
    maps.into_iter().map(&mut read).collect()
}

fn find_by_pattern(pattern: &Node<'_>, context: &mut Context<'_>) -> Result<Vec<(PathBuf, Point)>> {
    context.budget.charge(MAX_PATTERN_BYTES).map_err(|error| pattern.blame(error))?;
    let text = pattern.word("regexp");
    let invalid = |cause: &str| pattern.malformed(format!("the pattern {} {}", quoted(text), printable(cause)));
    let regex = RegexBuilder::new(text).size_limit(MAX_PATTERN_BYTES).build();
    let regex = regex.map_err(|error| invalid(&format!("is invalid: {error}")))?;
    if regex.captures_len() < 3 {
        return Err(invalid("must capture two numbers"));
    }
    let multiplier = point(pattern.get("multiplierX")?.unwrap_or(1.0), pattern.get("multiplierY")?.unwrap_or(1.0));
    let offset = read_point(pattern, "offsetX", "offsetY")?;
    let listing = context.files.list(folder_of(pattern.file()));
    let mut names = listing.map_err(|error| unreadable(pattern.file(), &error, &context.budget).about("its folder"))?;
    names.sort();
    let place = |name: &String| {
        let captures = regex.captures(name)?;
        let number = |index| captures.get(index)?.as_str().parse::<i32>().ok().map(f64::from);
        Some((resolve(pattern.file(), name), point(number(1)?, number(2)?).times(multiplier) + offset))
    };
    Ok(names.iter().filter_map(place).collect())
}

/// Finds a map by its file name, with or without the extension and the folders.
fn pick(maps: &[(PathBuf, Point)], name: &str) -> Result<PathBuf> {
    let paths = || maps.iter().map(|(path, _)| path);
    let mut found = paths().filter(|path| path.ends_with(name) || path.with_extension("").ends_with(name));
    let problem = match found.next() {
        Some(path) if found.all(|other| other == path) => return Ok(path.clone()),
        Some(_) => "several maps are",
        None => "no map is",
    };
    let known = some_of(paths().map(|path| quoted(&path.to_string_lossy())), ", ");
    Err(Error::new(ErrorKind::UnknownLevel, format!("{problem} called {}; the world has {known}", quoted(name))))
}
