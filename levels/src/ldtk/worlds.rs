//! Which levels of a project to load, and where each lies.

use crate::document::Node;
use crate::error::{Error, ErrorKind, Result, quoted, some_of};
use crate::report::Warnings;
use crate::scene::{Point, point};

type Placed<'n> = Vec<(&'n Node<'n>, Point)>;

/// A level alone keeps its own coordinates. A world has its levels where its layout puts them.
pub fn choose<'n>(project: &'n Node<'n>, wanted: Option<&str>, warnings: &mut Warnings) -> Result<Placed<'n>> {
    // A project with one world holds that world's fields itself.
    let mut worlds: Vec<&Node<'_>> = project.all(&["worlds"]).collect();
    if worlds.is_empty() {
        worlds.push(project);
    }
    let Some(name) = wanted else {
        if worlds.len() > 1 {
            let names = some_of(worlds.iter().map(|world| quoted(world_name(world))), ", ");
            warnings
                .add(project.file(), format!("of the worlds {names} the first was taken; pick another with #World"));
        }
        return lay_out(worlds[0], warnings);
    };
    let levels = || worlds.iter().flat_map(|&world| world.all(&["levels"]).map(move |level| (world, level)));
    let full_name = |world, level: &Node<'_>| format!("{}/{}", world_name(world), level.word("identifier"));
    for is_same in [str::eq, str::eq_ignore_ascii_case] {
        let is_wanted = |&(world, level): &(&'n Node<'n>, &'n Node<'n>)| {
            [level.word("identifier"), level.word("iid"), &full_name(world, level)].iter().any(|it| is_same(it, name))
        };
        match levels().filter(is_wanted).collect::<Vec<_>>()[..] {
            [] => {}
            [(_, level)] => return Ok(vec![(level, Point::ZERO)]),
            ref several => {
                let names = several.iter().map(|&(world, level)| full_name(world, level));
                return Err(unknown("several levels are", name, names));
            }
        }
        if let Some(world) = worlds.iter().find(|world| is_same(world_name(world), name)) {
            return lay_out(world, warnings);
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

fn lay_out<'n>(world: &'n Node<'n>, warnings: &mut Warnings) -> Result<Placed<'n>> {
    // Linear layouts store no positions, only an order. Their levels are put end to end.
    let direction = match world.word("worldLayout").to_ascii_lowercase().as_str() {
        "linearhorizontal" => Some(point(1.0, 0.0)),
        "linearvertical" => Some(point(0.0, 1.0)),
        _ => None,
    };
    let depth_of = |level: &Node<'_>| level.get_or_zero::<i32>("worldDepth");
    let depths = world.all(&["levels"]).map(depth_of).collect::<Result<Vec<i32>>>()?;
    let ground = depths.iter().copied().min_by_key(|depth| depth.unsigned_abs());
    let ground = ground.ok_or_else(|| world.malformed("the project has no levels"))?;
    let (mut placed, mut elsewhere, mut end) = (Vec::new(), Vec::new(), Point::ZERO);
    for (level, depth) in world.all(&["levels"]).zip(depths) {
        if let Some(direction) = direction {
            placed.push((level, end));
            end = end + point(level.require("pxWid")?, level.require("pxHei")?).times(direction);
        } else if depth == ground {
            placed.push((level, point(level.get_or_zero("worldX")?, level.get_or_zero("worldY")?)));
        } else {
            elsewhere.push(quoted(level.word("identifier")));
        }
    }
    if !elsewhere.is_empty() {
        let names = some_of(elsewhere, ", ");
        warnings
            .add(world.file(), format!("levels not at depth {ground} were left out; load each with #Name: {names}"));
    }
    Ok(placed)
}
