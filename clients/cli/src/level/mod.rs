//! `carom level`: says what a map gives, lists its rooms, draws it, or bakes it.

mod check;
mod compose;
mod kinds;
mod output;
mod picture;
mod png;
mod rooms;
mod svg;

use std::io::{self, Write};
use std::num::ParseFloatError;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use carom_levels::{Loader, Map, Rules};
use clap::{Args, Subcommand};

use crate::progress;

#[derive(Subcommand)]
#[command(after_help = "Examples:\n  carom level check town.tmx\n  carom level draw town.tmx -o town.png")]
pub enum Command {
    /// Say what is taken from a map and by which rule, with counts, memory, load time and warnings
    #[command(after_help = "Examples:\n  carom level check town.tmx\n  carom level check game.ldtk#Cave --json")]
    Check {
        #[command(flatten)]
        input: Input,
        /// Print one line of JSON
        #[arg(long)]
        json: bool,
    },
    /// List the rooms of an LDtk or Tiled world, with their offsets and neighbours
    #[command(after_help = "Example:\n  carom level rooms game.ldtk --json")]
    Rooms {
        #[command(flatten)]
        input: Input,
        /// Print one line of JSON
        #[arg(long)]
        json: bool,
    },
    /// Draw a map's collision by kind, with a legend
    #[command(after_help = "Example:\n  carom level draw town.tmx -o town.svg --grid")]
    Draw {
        #[command(flatten)]
        input: Input,
        /// The picture to write: a .svg or a .png
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Shade each cell of the static grid by how many shapes it lists
        #[arg(long)]
        grid: bool,
        /// The longer side of the map, in pixels of the picture
        #[arg(long, value_name = "PIXELS", default_value_t = 1400, value_parser = clap::value_parser!(u32).range(64..=16384))]
        size: u32,
    },
    /// Write a map in Carom's own format, which needs no other file and loads at once
    #[command(after_help = "Example:\n  carom level bake town.tmx --rules game.toml -o town.carom")]
    Bake {
        #[command(flatten)]
        input: Input,
        /// The file to write, by convention a .carom
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
}

#[derive(Args)]
pub struct Input {
    /// A Tiled map or world, an LDtk project, or a baked level; FILE#Name picks one level of several
    file: PathBuf,
    /// A rules file, which replaces the default rules or overrides some
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// The length of a pixel in the level's units, such as 0.0625 or 1/16 [default: that of the rules, or 1]
    #[arg(long, value_name = "LENGTH", value_parser = parse_scale)]
    scale: Option<f32>,
    /// Negate y, so that it points up
    #[arg(long)]
    y_up: bool,
}

fn parse_scale(text: &str) -> Result<f32, ParseFloatError> {
    let (length, pixels) = text.split_once('/').unwrap_or((text, "1"));
    Ok(length.trim().parse::<f32>()? / pixels.trim().parse::<f32>()?)
}

pub fn show_warnings(warnings: &[String]) {
    for warning in warnings {
        eprintln!("warning: {warning}");
    }
}

impl Input {
    fn loader(&self) -> Result<Loader> {
        let rules = self.rules.as_ref().map(Rules::from_path).transpose()?;
        Ok(Loader::new().rules(rules).scale(self.scale).y_up(self.y_up.then_some(true)))
    }

    fn load(&self, loader: &Loader) -> Result<(Map, Duration)> {
        let start = Instant::now();
        progress::show("loading the map", || Ok((loader.load_path(&self.file)?, start.elapsed())))
    }

    /// Loads the map for a command that will write to `output`, and shows the warnings.
    fn load_for(&self, loader: &Loader, output: &Path) -> Result<Map> {
        let (map, _) = self.load(loader)?;
        output::refuse_to_overwrite_sources(output, [&self.file].into_iter().chain(&self.rules))?;
        show_warnings(map.report().warnings());
        Ok(map)
    }
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Check { input, json } => {
                let (map, load_time) = input.load(&input.loader()?)?;
                let summary = check::Summary::new(&map, load_time);
                let text = if json { serde_json::to_string(&summary)? } else { summary.to_string() };
                Ok(writeln!(io::stdout(), "{}", text.trim_end())?)
            }
            Self::Rooms { input, json } => {
                let loader = input.loader()?;
                let rooms = progress::show("loading the rooms", || loader.load_rooms(&input.file))?;
                let listing = rooms::Listing::new(&rooms);
                if json {
                    return Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&listing)?)?);
                }
                show_warnings(rooms.warnings());
                Ok(write!(io::stdout(), "{listing}")?)
            }
            Self::Draw { input, output, grid, size } => {
                let encode = match output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                    Some("svg") => svg::encode,
                    Some("png") => png::encode,
                    _ => bail!("{}: the name of the picture must end in .svg or .png", output.display()),
                };
                let title = input.file.file_name().unwrap_or_default().to_string_lossy();
                // The picture shows the map as its editor does, whatever units the game loads it in.
                let map = input.load_for(&input.loader()?.scale(1.0).y_up(false), &output)?;
                let picture = progress::show("drawing", || encode(&compose::picture(&map, &title, size as f32, grid)));
                output::write_atomically(&output, &picture?)
            }
            Self::Bake { input, output } => {
                output::write_atomically(&output, &input.load_for(&input.loader()?, &output)?.to_baked())
            }
        }
    }
}
