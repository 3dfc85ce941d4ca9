//! Which levels of a project to load, and where each lies.

use crate::document::Node;
use crate::error::{Error, ErrorKind, Result, quoted, some_of};
use crate::report::Warnings;
use crate::scene::{Point, Request, point};

/// A level, and where its world's layout puts it.
#[derive(Clone, Copy)]
pub struct Placed<'n> {
    pub level: &'n Node<'n>,
    pub offset: Point,
    /// Whether it is read at that offset, as part of one large level. Otherwise it keeps its own coordinates.
    pub is_moved: bool,
}

pub fn choose<'n>(project: &'n Node<'n>, request: Request<'_>, warnings: &mut Warnings) -> Result<Vec<Placed<'n>>> {
    let whole = |world, warnings: &mut Warnings| {
        let levels = lay_out(world)?;
        if request.keeps_rooms_apart { Ok(levels) } else { join(world, levels, warnings) }
    };
    // A project with one world holds that world's fields itself.
    let mut worlds: Vec<&Node<'_>> = project.all(&["worlds"]).collect();
    if worlds.is_empty() {
        worlds.push(project);
    }
    let Some(name) = request.name else {
        if worlds.len() > 1 {
            let names = some_of(worlds.iter().map(|world| quoted(world_name(world))), ", ");
            warnings
                .add(project.file(), format!("of the worlds {names} the first was taken; pick another with #World"));
        }
        return whole(worlds[0], warnings);
    };
    let levels = || worlds.iter().flat_map(|&world| world.all(&["levels"]).map(move |level| (world, level)));
    let full_name = |world, level: &Node<'_>| format!("{}/{}", world_name(world), level.word("identifier"));
    for is_same in [str::eq, str::eq_ignore_ascii_case] {
        let is_wanted = |&(world, level): &(&'n Node<'n>, &'n Node<'n>)| {
            [level.word("identifier"), level.word("iid"), &full_name(world, level)].iter().any(|it| is_same(it, name))
        };
        match levels().filter(is_wanted).collect::<Vec<_>>()[..] {
            [] => {}
            [(world, level)] => {
                return Ok(lay_out(world)?.into_iter().filter(|placed| std::ptr::eq(placed.level, level)).collect());
            }
            ref several => {
                let names = several.iter().map(|&(world, level)| full_name(world, level));
                return Err(unknown("several levels are", name, names));
            }
        }
        if let Some(world) = worlds.iter().find(|world| is_same(world_name(world), name)) {
            return whole(world, warnings);
        }
    }
    let listed =
        |(world, level)| if worlds.len() > 1 { full_name(world, level) } else { level.word("identifier").into() };
    Err(unknown("no level is", name, levels().map(listed)))
}

fn world_name<'n>(world: &'n Node<'_>) -> &'n str {
    world.text("identifier").unwrap_or("World")
}

fn unknown(problem: &str, name: &str, choices: impl Iterator<Item = String>) -> Error {
    let choices = some_of(choices.map(|choice| quoted(&choice)), ", ");
    Error::new(ErrorKind::UnknownLevel, format!("{problem} called {}; choose from {choices}", quoted(name)))
}

/// Linear layouts store no positions, only an order.
fn direction(world: &Node<'_>) -> Option<Point> {
    match world.word("worldLayout").to_ascii_lowercase().as_str() {
        "linearhorizontal" => Some(point(1.0, 0.0)),
        "linearvertical" => Some(point(0.0, 1.0)),
        _ => None,
    }
}

/// Every level of a world. Those of a linear layout are put end to end.
fn lay_out<'n>(world: &'n Node<'n>) -> Result<Vec<Placed<'n>>> {
    let (direction, mut placed, mut end) = (direction(world), Vec::new(), Point::ZERO);
    for level in world.all(&["levels"]) {
        let mut offset = end;
        match direction {
            Some(direction) => end = end + point(level.require("pxWid")?, level.require("pxHei")?).times(direction),
            None => offset = point(level.get_or_zero("worldX")?, level.get_or_zero("worldY")?),
        }
        placed.push(Placed { level, offset, is_moved: false });
    }
    if placed.is_empty() { Err(world.malformed("the project has no levels")) } else { Ok(placed) }
}

/// The levels that make one large level. Those at other depths would lie on top of them.
fn join<'n>(world: &Node<'_>, levels: Vec<Placed<'n>>, warnings: &mut Warnings) -> Result<Vec<Placed<'n>>> {
    let depths = levels.iter().map(|placed| placed.level.get_or_zero("worldDepth")).collect::<Result<Vec<i32>>>()?;
    let ground = depths.iter().copied().min_by_key(|depth| depth.unsigned_abs()).unwrap_or_default();
    let (mut joined, mut elsewhere) = (Vec::new(), Vec::new());
    for (placed, depth) in levels.into_iter().zip(depths) {
        if depth == ground || direction(world).is_some() {
            joined.push(Placed { is_moved: true, ..placed });
        } else {
            elsewhere.push(quoted(placed.level.word("identifier")));
        }
    }
    if !elsewhere.is_empty() {
        let names = some_of(elsewhere, ", ");
        warnings
            .add(world.file(), format!("levels not at depth {ground} were left out; load each with #Name: {names}"));
    }
    Ok(joined)
}
