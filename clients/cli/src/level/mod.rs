//! `carom level`: says what a map gives, draws it, or bakes it.

mod check;
mod compose;
mod kinds;
mod output;
mod picture;
mod png;
mod svg;

use std::io::{self, Write};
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
    /// A rules file, which replaces the default rules
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
}

impl Input {
    fn load(&self) -> Result<(Map, Duration)> {
        let loader = Loader::new().rules(self.rules.as_ref().map(Rules::from_path).transpose()?);
        let start = Instant::now();
        progress::show("loading the map", || Ok((loader.load_path(&self.file)?, start.elapsed())))
    }

    /// Loads the map for a command that will write to `output`, and shows the warnings.
    fn load_for(&self, output: &Path) -> Result<Map> {
        let (map, _) = self.load()?;
        output::refuse_to_overwrite_sources(output, [&self.file].into_iter().chain(&self.rules))?;
        for warning in map.report().warnings() {
            eprintln!("warning: {warning}");
        }
        Ok(map)
    }
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Check { input, json } => {
                let (map, load_time) = input.load()?;
                let summary = check::Summary::new(&map, load_time);
                let text = if json { serde_json::to_string(&summary)? } else { summary.to_string() };
                Ok(writeln!(io::stdout(), "{}", text.trim_end())?)
            }
            Self::Draw { input, output, grid, size } => {
                let encode = match output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                    Some("svg") => svg::encode,
                    Some("png") => png::encode,
                    _ => bail!("{}: the name of the picture must end in .svg or .png", output.display()),
                };
                let title = input.file.file_name().unwrap_or_default().to_string_lossy();
                let map = input.load_for(&output)?;
                let picture = progress::show("drawing", || encode(&compose::picture(&map, &title, size as f32, grid)));
                output::write_atomically(&output, &picture?)
            }
            Self::Bake { input, output } => output::write_atomically(&output, &input.load_for(&output)?.to_baked()),
        }
    }
}
