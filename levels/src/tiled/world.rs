//! Worlds: maps placed by a list, or by numbers in their file names.

use std::path::{Path, PathBuf};

use regex_lite::RegexBuilder;

use super::layers::read_map;
use super::library::Library;
use super::read_point;
use crate::context::{Context, unreadable};
use crate::document::{self, Node, Source};
use crate::error::{Error, ErrorKind, Result, printable, quoted, some_of};
use crate::files::{folder_of, is_hidden, resolve};
use crate::scene::{Point, Request, Scene, Site, point};

const MAX_PATTERN_BYTES: usize = 1 << 16;

/// A map of a world.
#[derive(Clone)]
struct Member {
    path: PathBuf,
    offset: Point,
    /// Whether a pattern found it under a name that other JSON and XML files have too.
    may_be_other: bool,
}

/// Reads every map of the world, or the one that the request names.
pub fn read_world(world: &Node<'_>, request: Request<'_>, context: &mut Context<'_>) -> Result<Vec<Scene>> {
    let mut members = Vec::new();
    for map in world.all(&["maps"]) {
        let path = resolve(world.file(), map.word("fileName"));
        members.push(Member { path, offset: read_point(map, "x", "y")?, may_be_other: false });
    }
    for pattern in world.all(&["patterns"]) {
        members.extend(find_by_pattern(pattern, context)?);
    }
    if let Some(name) = request.name.filter(|_| !members.is_empty()) {
        members = vec![pick(&members, name)?];
    }
    let is_laid_out = !request.keeps_rooms_apart && request.name.is_none();
    let mut library = Library::new(context);
    let mut scenes = Vec::new();
    for Member { path, offset, may_be_other } in members {
        let source = library.context.read(&path)?;
        let root = document::parse(&source)?;
        if super::is_map(&root) {
            let mut scene = read_map(&root, if is_laid_out { offset } else { Point::ZERO }, &mut library)?;
            let id = path.strip_prefix(folder_of(world.file())).unwrap_or(&path);
            scene.site = Site { id: id.to_string_lossy().replace('\\', "/"), offset, ..scene.site };
            scenes.push(scene);
        } else if !may_be_other {
            return Err(root.malformed("a world lists this file, but it is not a Tiled map"));
        }
    }
    if scenes.is_empty() {
        return Err(world.malformed("the world lists no maps, and no file beside it matches a pattern"));
    }
    Ok(scenes)
}

fn find_by_pattern(pattern: &Node<'_>, context: &mut Context<'_>) -> Result<Vec<Member>> {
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
        let offset = point(number(1)?, number(2)?).times(multiplier) + offset;
        let path = resolve(pattern.file(), name);
        let may_be_other = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("tmx" | "tmj") => false,
            Some("json" | "xml" | "gz") => true,
            // What follows the match makes it another file, such as a backup or an engine's `.meta`.
            _ if captures.get(0)?.end() == name.len() && holds_map(&path, context) => false,
            _ => return None,
        };
        Some(Member { path, offset, may_be_other })
    };
    Ok(names.iter().filter(|name| !is_hidden(name)).filter_map(place).collect())
}

fn holds_map(path: &Path, context: &mut Context<'_>) -> bool {
    let bytes = context.files.read(path).unwrap_or_default();
    document::parse(&Source::decode(path, &bytes)).is_ok_and(|root| super::is_map(&root))
}

/// Finds a map by its file name, with or without the extension and the folders.
fn pick(members: &[Member], name: &str) -> Result<Member> {
    let is_called = |Member { path, .. }: &&Member| path.ends_with(name) || path.with_extension("").ends_with(name);
    let mut found = members.iter().filter(is_called);
    let problem = match found.next() {
        Some(member) if found.all(|other| other.path == member.path) => return Ok(member.clone()),
        Some(_) => "several maps are",
        None => "no map is",
    };
    let known = some_of(members.iter().map(|member| quoted(&member.path.to_string_lossy())), ", ");
    Err(Error::new(ErrorKind::UnknownLevel, format!("{problem} called {}; the world has {known}", quoted(name))))
}
