//! The way in: tells a file's format, and runs its reader and the import.

use std::mem::take;
use std::path::{self, Path, PathBuf};

use crate::budget::{Budget, MAX_UNPACKED_BYTES};
use crate::context::{Context, unreadable};
use crate::document::{self, Node};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::files::{Disk, Files, NoFiles, normalized};
use crate::import::import;
use crate::map::Map;
use crate::report::{Format, Report, Warnings};
use crate::rooms::Rooms;
use crate::rules::{self, Rules};
use crate::scene::{Point, Request, Scene, Site};
use crate::units::{self, Units};
use crate::{baked, builtin, ldtk, tiled};

/// Loads a map in any format, which it tells from the contents.
///
/// A name or a path may end in `#Name` or `#World/Name`, to pick one level of an LDtk project or one map of a Tiled
/// world, in its own coordinates.
#[derive(Clone, Debug)]
pub struct Loader {
    rules: Option<Rules>,
    max_bytes: u64,
    scale: Option<f32>,
    y_up: Option<bool>,
}

impl Default for Loader {
    fn default() -> Self {
        Self { rules: None, max_bytes: MAX_UNPACKED_BYTES, scale: None, y_up: None }
    }
}

impl Loader {
    /// A loader with the default rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses a game's own rules instead of the defaults.
    #[must_use]
    pub fn rules(mut self, rules: impl Into<Option<Rules>>) -> Self {
        self.rules = rules.into();
        self
    }

    /// Lowers the limit on a level's unpacked size from [`MAX_UNPACKED_BYTES`].
    #[must_use]
    pub fn max_bytes(mut self, bytes: u64) -> Self {
        self.max_bytes = bytes.min(MAX_UNPACKED_BYTES);
        self
    }

    /// Sets the length of a pixel in the level's units, such as 1/16 for tiles of 16 pixels that are a metre wide.
    ///
    /// It outranks the `scale` of the rules, and that which a baked level was baked at. See [`Map::settings`].
    #[must_use]
    pub fn scale(mut self, scale: impl Into<Option<f32>>) -> Self {
        self.scale = scale.into();
        self
    }

    /// Makes y point up, by negating it: the map's top-left corner stays at the origin, and the map lies below it.
    ///
    /// It outranks the `y_up` of the rules, and that of a baked level. See [`Map::settings`].
    #[must_use]
    pub fn y_up(mut self, y_up: impl Into<Option<bool>>) -> Self {
        self.y_up = y_up.into();
        self
    }

    /// Loads a file, and the files that it refers to. `builtin:NAME` is one of the [built-in](builtin) levels.
    pub fn load_path(&self, path: impl AsRef<Path>) -> Result<Map> {
        self.load_path_noting(path, &mut Vec::new())
    }

    /// [`load_path`](Self::load_path), which adds to `files` each that it read or missed, even if it fails. Those are the
    /// files to watch for changes.
    pub fn load_path_noting(&self, path: impl AsRef<Path>, files: &mut Vec<PathBuf>) -> Result<Map> {
        let mut disk = Disk::new(self.max_bytes);
        let map = self.open(path.as_ref(), &mut disk, Self::load);
        // A world's pattern finds its maps in its folder.
        if map.as_ref().is_ok_and(|map| map.report().format() == crate::Format::TiledWorld) {
            files.push(Path::new(".").join(crate::files::folder_of(&disk.asked[0])));
        }
        files.append(&mut disk.asked);
        map
    }

    /// Loads a map from memory and never reads a file, so the map may come from anyone. The name is for messages.
    pub fn load_bytes(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<Map> {
        self.load_with(name, bytes, &mut NoFiles)
    }

    /// Loads a map from memory, and asks `files` for those that it refers to, by paths that start from `name`.
    pub fn load_with(&self, name: impl AsRef<Path>, bytes: &[u8], files: &mut dyn Files) -> Result<Map> {
        let (path, wanted) = split_by_spelling(name.as_ref());
        self.run(Input { path, wanted, bytes }, path.to_owned(), files, Self::load)
    }

    /// Loads each room of a world as a level of its own, from one reading of its files. Any other map is one room.
    ///
    /// `#World` picks a world of an LDtk project, and `#Name` a single room.
    pub fn load_rooms(&self, path: impl AsRef<Path>) -> Result<Rooms> {
        self.open(path.as_ref(), &mut Disk::new(self.max_bytes), Self::load_apart)
    }

    /// As [`load_rooms`](Self::load_rooms), from memory as [`load_with`](Self::load_with) does. Without `files`, no
    /// file is ever read.
    pub fn load_rooms_with(
        &self,
        name: impl AsRef<Path>,
        bytes: &[u8],
        files: Option<&mut dyn Files>,
    ) -> Result<Rooms> {
        let (path, wanted) = split_by_spelling(name.as_ref());
        self.run(Input { path, wanted, bytes }, path.to_owned(), files.unwrap_or(&mut NoFiles), Self::load_apart)
    }

    fn open<T>(&self, path: &Path, disk: &mut Disk, load: Load<T>) -> Result<T> {
        if let Some(name) = path.to_str().and_then(|path| path.strip_prefix("builtin:")) {
            let source = builtin::source(name)?;
            let input = Input { path, wanted: None, bytes: source.as_bytes() };
            return self.run(input, path.to_owned(), &mut NoFiles, load);
        }
        let (path, wanted) = split_on_disk(path);
        let bytes = disk.read_given(path).map_err(|error| unreadable(path, &error, &Budget::new(self.max_bytes)))?;
        let home = normalized(&path::absolute(path).unwrap_or_else(|_| path.to_owned()));
        self.run(Input { path, wanted, bytes: &bytes }, home, disk, load)
    }

    fn run<T>(&self, input: Input<'_>, home: PathBuf, files: &mut dyn Files, load: Load<T>) -> Result<T> {
        let tiled_project = self.rules.as_ref().and_then(|rules| rules.tiled_project.clone());
        let (budget, warnings) = (Budget::new(self.max_bytes), Warnings::default());
        let mut context = Context { files, budget, warnings, home, tiled_project };
        load(self, input, &mut context).map_err(|error| error.in_file(input.path))
    }

    /// The units that were asked for. What nobody asked about stays as it is in `current`.
    fn units(&self, current: Units) -> Result<Units> {
        let rules = self.rules.as_ref();
        let scale = self.scale.or(rules.and_then(|rules| rules.scale)).unwrap_or(current.scale);
        Units::new(scale, self.y_up.or(rules.and_then(|rules| rules.y_up)).unwrap_or(current.y_up))
    }

    fn convert(&self, map: Map, context: &mut Context<'_>) -> Result<Map> {
        let units = self.units(map.units())?;
        units::convert(map, units, &mut context.budget)
    }

    fn load(&self, input: Input<'_>, context: &mut Context<'_>) -> Result<Map> {
        let map = if baked::is_baked(input.bytes) {
            self.read_baked(input, context)?
        } else {
            let (format, scenes) = read_text(input, false, context)?;
            let chosen = rules::choose(self.rules.as_ref(), &scenes, input.wanted.is_some(), &mut context.warnings)?;
            import(format, &chosen, context)?
        };
        self.convert(map, context)
    }

    fn load_apart(&self, input: Input<'_>, context: &mut Context<'_>) -> Result<Rooms> {
        if baked::is_baked(input.bytes) {
            return self.baked_room(input, context);
        }
        let (format, scenes) = read_text(input, true, context)?;
        let chosen = rules::choose(self.rules.as_ref(), &scenes, input.wanted.is_some(), &mut context.warnings)?;
        let mut warnings = take(&mut context.warnings);
        let (mut maps, mut rest) = (Vec::new(), &chosen[..]);
        for scene in &scenes {
            let (own, others) = rest.split_at(scene.layers.len());
            rest = others;
            context.budget.charge(BYTES_PER_ROOM)?;
            let map = import(format, own, context).and_then(|map| self.convert(map, context));
            let map = map.map_err(|error| error.about(format!("room {}", quoted(&scene.site.name))))?;
            for line in map.report().warnings() {
                warnings.add_line(format!("room {}: {line}", quoted(&scene.site.name)));
            }
            maps.push(map);
        }
        let sites: Vec<&Site> = scenes.iter().map(|scene| &scene.site).collect();
        Rooms::new(&sites, maps, self.units(Units::PIXELS)?, warnings.into_lines(), &mut context.budget)
    }

    fn baked_room(&self, input: Input<'_>, context: &mut Context<'_>) -> Result<Rooms> {
        let map = self.load(input, context)?;
        let name = input.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let bounds = map.level().bounds().map_or([Point::ZERO; 2], |bounds| [bounds.min.into(), bounds.max.into()]);
        let warnings = map.report().warnings().to_vec();
        // Its bounds are in the level's units already.
        Rooms::new(
            &[&Site { name, bounds, ..Site::default() }],
            vec![map],
            Units::PIXELS,
            warnings,
            &mut context.budget,
        )
    }

    fn read_baked(&self, input: Input<'_>, context: &mut Context<'_>) -> Result<Map> {
        context.budget.charge(input.bytes.len())?;
        expect_one_level(input.wanted)?;
        if self.rules.as_ref().is_some_and(Rules::has_rules) {
            context.warnings.add(input.path, "the level is baked, so the rules were not used");
        }
        let warnings = take(&mut context.warnings).into_lines();
        baked::read(input.bytes, Report { warnings, ..Report::new(Format::Baked) })
    }
}

/// What a level costs beside its tiles and statics, roughly.
const BYTES_PER_ROOM: usize = 4096;

/// A file, and what followed the `#` in its name.
#[derive(Clone, Copy)]
struct Input<'a> {
    path: &'a Path,
    wanted: Option<&'a str>,
    bytes: &'a [u8],
}

/// Makes one level of a file, or its rooms.
type Load<T> = fn(&Loader, Input<'_>, &mut Context<'_>) -> Result<T>;

fn read_text(input: Input<'_>, keeps_rooms_apart: bool, context: &mut Context<'_>) -> Result<(Format, Vec<Scene>)> {
    let source = context.decode(input.path, input.bytes)?;
    read(&document::parse(&source)?, Request { name: input.wanted, keeps_rooms_apart }, context)
}

fn read(root: &Node<'_>, request: Request<'_>, context: &mut Context<'_>) -> Result<(Format, Vec<Scene>)> {
    let not_a_map = |message: &str| Err(root.blame(Error::not_a_map(message)));
    if ldtk::is_project(root) {
        Ok((Format::Ldtk, ldtk::read_project(root, request, context)?))
    } else if ldtk::is_simplified_export(root) {
        not_a_map("this is LDtk's simplified export, which lacks what Carom needs; load the project's .ldtk file")
    } else if tiled::is_map(root) {
        expect_one_level(request.name)?;
        Ok((Format::Tiled, vec![tiled::read_map(root, context)?]))
    } else if tiled::is_world(root) {
        Ok((Format::TiledWorld, tiled::read_world(root, request, context)?))
    } else if ldtk::is_level(root) {
        expect_one_level(request.name.filter(|name| !name.eq_ignore_ascii_case(root.word("identifier"))))?;
        Ok((Format::Ldtk, vec![ldtk::read_level(root, context)?]))
    } else {
        match [root.tag(), root.word("type")].concat().as_str() {
            what @ ("tileset" | "template") => not_a_map(&format!("this is a Tiled {what}; load a map that uses it")),
            _ => not_a_map("this is not a Tiled map or world, or an LDtk project"),
        }
    }
}

fn expect_one_level(wanted: Option<&str>) -> Result<()> {
    let Some(name) = wanted else { return Ok(()) };
    let message = format!("the file holds one level, so there is no {} to pick with #", quoted(name));
    Err(Error::new(ErrorKind::UnknownLevel, message))
}

/// Every way to read a path as `FILE#Name`, with the longest file first.
fn splits(path: &Path) -> impl Iterator<Item = (&Path, Option<&str>)> {
    let text = path.to_str().unwrap_or_default();
    text.rmatch_indices('#').map(|(at, _)| (Path::new(&text[..at]), Some(&text[at + 1..]).filter(|it| !it.is_empty())))
}

/// Folders and files may have a `#` in their own names, so what exists decides.
fn split_on_disk(path: &Path) -> (&Path, Option<&str>) {
    let existing = [(path, None)].into_iter().chain(splits(path)).find(|(file, _)| file.is_file());
    existing.unwrap_or_else(|| split_by_spelling(path))
}

/// With no files to look at, a `#` picks a level unless the only extension comes after it.
fn split_by_spelling(path: &Path) -> (&Path, Option<&str>) {
    let is_likely =
        |(file, name): &(&Path, Option<&str>)| file.extension().is_some() || !name.unwrap_or("").contains('.');
    splits(path).find(is_likely).unwrap_or((path, None))
}
