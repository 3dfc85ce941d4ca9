//! Measures Carom beside its peers. `docs/performance.md` describes the scenes and the method.

mod chart;
mod pin;
mod race;
mod report;
mod scene;
mod scenes;
mod worker;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use lexopt::Arg::{Long, Short, Value};
use lexopt::ValueExt;

use scene::Scene;

const USAGE: &str = "\
Usage: carom-bench [OPTIONS] [SCENE...]

Runs the scenes that are named, or all of them. It fails if any checksums disagree.

  --json       Print one line of JSON for each scene
  --check      Only compare checksums, over one turn
  --alone      Run Carom without building or running the peers, as for a profiler
  --rounds N   Time N turns of each contender [default: 7]
  --list       Print the scenes' names
  --chart      Turn the JSON lines on standard input into an SVG chart
";

fn main() -> Result<ExitCode> {
    let (mut json, mut alone, mut rounds, mut names) = (false, false, 7, Vec::new());
    let mut arguments = lexopt::Parser::from_env();
    while let Some(argument) = arguments.next()? {
        match argument {
            Long("json") => json = true,
            Long("check") => rounds = 0,
            Long("alone") => alone = true,
            Long("rounds") => rounds = arguments.value()?.parse()?,
            Long("list") => {
                return print(&scenes::all().into_iter().map(|scene| scene.name + "\n").collect::<String>());
            }
            Long("chart") => return print(&chart::draw(&io::read_to_string(io::stdin())?)?),
            Long("help") | Short('h') => return print(USAGE),
            Value(name) => names.push(name.string()?),
            _ => return Err(argument.unexpected().into()),
        }
    }

    let chosen =
        if names.is_empty() { scenes::all() } else { names.iter().map(|name| find(name)).collect::<Result<_>>()? };
    let mut all_agree = true;
    for scene in chosen {
        let name = scene.name.clone();
        let outcomes = scene.races.into_iter().map(|race| race.run(alone, rounds));
        let outcomes = outcomes.collect::<Result<Vec<_>>>().with_context(|| format!("running {name}"))?;
        all_agree &= outcomes.iter().all(race::Outcome::agree);
        print(&if json { report::json(&name, &outcomes) } else { report::text(&outcomes) })?;
    }
    Ok(if all_agree { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A scene, or one race of a scene that has several.
fn find(name: &str) -> Result<Scene> {
    let named = |scene: Scene| {
        if scene.name == name {
            Some(scene)
        } else {
            scene.races.into_iter().find(|race| race.name == name).map(Scene::from)
        }
    };
    scenes::all().into_iter().find_map(named).with_context(|| format!("there is no scene {name:?}: see --list"))
}

fn print(text: &str) -> Result<ExitCode> {
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
