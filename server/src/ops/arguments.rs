//! The command line and the `CAROM_*` variables.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use serde::Serialize;

use super::config::{Layers, closest};
use super::logs::{LogFormat, LogLevel};
use super::{Config, Error};

const PREFIX: &str = "CAROM_";
/// Stands for the dot of a nested key in the name of a variable.
const NESTING: &str = "__";

const EXAMPLES: &str = "\
Examples:
  carom-server                                   serve the built-in level on loopback
  carom-server --level maps/castle.tmx           serve a Tiled or LDtk map
  carom-server --config carom.toml --check       test the settings without binding
  carom-server token key keys.json               make a key for tokens
  carom-server --listen 0.0.0.0:4747 --token-keys keys.json --levels maps

A flag wins over its variable, and a variable over the settings file.
CAROM_ROOM__RATE=30 is the variable for --set room.rate=30.";

const TOKEN_EXAMPLES: &str = "\
Examples:
  carom-server token key keys.json
  carom-server token mint --keys keys.json --room arena --player ada
  carom-server token mint --keys keys.json --room '*' --role spectator --seconds 86400";

/// An authoritative 2D collision server for multiplayer games, over QUIC, WebTransport and WebSocket
#[derive(Parser)]
#[command(name = "carom-server", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Read settings from a TOML file
    #[arg(long, env = "CAROM_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    /// Set any key of the settings file, such as room.rate=30
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Load the settings and all that they name, then exit without binding
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    flags: Flags,
}

/// The flags that stand for the key of the same name in the settings file.
#[derive(Args, Serialize)]
struct Flags {
    /// The map to serve: Tiled, LDtk (FILE#Name), baked, or builtin:NAME
    #[arg(long, env = "CAROM_LEVEL", value_name = "FILE", help_heading = "Levels")]
    level: Option<String>,
    /// A folder of maps: the rooms NAME and NAME/ANYTHING play on the map NAME
    #[arg(long, env = "CAROM_LEVELS", value_name = "DIR", help_heading = "Levels")]
    levels: Option<PathBuf>,
    /// Rules for what in the maps collides
    #[arg(long, env = "CAROM_RULES", value_name = "FILE", help_heading = "Levels")]
    rules: Option<PathBuf>,
    /// Refuse a room that is named after no map, instead of opening it on --level
    #[arg(long, env = "CAROM_REQUIRE_LEVEL", help_heading = "Levels")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    require_level: Option<bool>,
    /// Take up a map as soon as one of its files changes, as SIGHUP does; open rooms migrate
    #[arg(long, env = "CAROM_WATCH", help_heading = "Levels")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    watch: Option<bool>,

    /// The UDP address for QUIC and WebTransport [default: 127.0.0.1:4747]
    #[arg(long, env = "CAROM_LISTEN", value_name = "ADDR", help_heading = "Network")]
    listen: Option<SocketAddr>,
    /// The TCP address for health, metrics and the inspector [default: 127.0.0.1, port as --listen]
    #[arg(long, env = "CAROM_HTTP", value_name = "ADDR", help_heading = "Network")]
    http: Option<SocketAddr>,
    /// The TCP address for WebSocket, which may be that of --http [default: as --listen, if that is free]
    #[arg(long, env = "CAROM_WEBSOCKET", value_name = "ADDR", help_heading = "Network")]
    websocket: Option<SocketAddr>,
    /// A proxy ends TLS: take plain WebSocket from anywhere, and believe X-Forwarded-For
    #[arg(long, env = "CAROM_WEBSOCKET_PROXY", help_heading = "Network")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    websocket_proxy: Option<bool>,
    /// Serve no WebSocket
    #[arg(long, env = "CAROM_NO_WEBSOCKET", help_heading = "Network")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    no_websocket: Option<bool>,
    /// A PEM certificate chain, reloaded when it changes [default: generate one]
    #[arg(long, env = "CAROM_CERT", value_name = "FILE", help_heading = "Network")]
    cert: Option<PathBuf>,
    /// The certificate's PEM private key
    #[arg(long, env = "CAROM_KEY", value_name = "FILE", help_heading = "Network")]
    key: Option<PathBuf>,

    /// Require tokens signed by the keys in this file, reloaded when it changes
    #[arg(long, env = "CAROM_TOKEN_KEYS", value_name = "FILE", help_heading = "Access")]
    token_keys: Option<PathBuf>,
    /// Let anyone in without a token, also off loopback
    #[arg(long, env = "CAROM_OPEN", help_heading = "Access")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    open: Option<bool>,
    /// The origins of pages that may connect besides those on loopback, or *
    #[arg(long, env = "CAROM_ORIGINS", value_name = "URL,…", value_delimiter = ',', help_heading = "Access")]
    origins: Option<Vec<String>>,

    /// Write the addresses and the certificate's hash here once connections are accepted
    #[arg(long, env = "CAROM_READY_FILE", value_name = "FILE", help_heading = "Running")]
    ready_file: Option<PathBuf>,
    /// Record each room in this folder, for `carom replay`
    #[arg(long, env = "CAROM_RECORD", value_name = "DIR", help_heading = "Running")]
    record: Option<PathBuf>,
    /// Save each room in this folder, and open it from there again
    #[arg(long, env = "CAROM_STATE", value_name = "DIR", help_heading = "Running")]
    state: Option<PathBuf>,
    /// How long clients may stay after SIGTERM [default: 30]
    #[arg(long, env = "CAROM_DRAIN_SECONDS", value_name = "SECONDS", help_heading = "Running")]
    drain_seconds: Option<u32>,
    /// How much to log [default: info]
    #[arg(long, env = "CAROM_LOG", value_name = "LEVEL", help_heading = "Running")]
    log: Option<LogLevel>,
    /// How to log [default: text]
    #[arg(long, env = "CAROM_LOG_FORMAT", value_name = "FORMAT", help_heading = "Running")]
    log_format: Option<LogFormat>,
    /// Follow the Agones lifecycle, through the sidecar at AGONES_SDK_HTTP_PORT
    #[arg(long, env = "CAROM_AGONES", help_heading = "Running")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    agones: Option<bool>,
    /// How long an allocated server may be empty before it shuts down [default: 120]
    #[arg(long, env = "CAROM_AGONES_IDLE_SECONDS", value_name = "SECONDS", help_heading = "Running")]
    agones_idle_seconds: Option<u32>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Make keys and tokens
    #[command(subcommand, after_help = TOKEN_EXAMPLES)]
    Token(TokenCommand),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(carom-server completions bash)")]
    Completions {
        /// The shell to write them for
        shell: clap_complete::Shell,
    },
}

#[derive(Subcommand)]
pub(super) enum TokenCommand {
    /// Add a new secret key to a key file, making the file if need be
    Key {
        /// The key file
        file: PathBuf,
    },
    /// Print a token, signed with the newest key
    #[command(after_help = TOKEN_EXAMPLES)]
    Mint {
        /// The key file
        #[arg(long, env = "CAROM_TOKEN_KEYS", value_name = "FILE")]
        keys: PathBuf,
        /// The room that the token opens, or * for all
        #[arg(long)]
        room: String,
        /// The role that its holder may take
        #[arg(long, default_value = "player")]
        role: RoleName,
        /// The player that its holder is
        #[arg(long, value_name = "NAME")]
        player: Option<String>,
        /// How long it is valid
        #[arg(long, default_value_t = 3600, value_parser = clap::value_parser!(u32).range(1..))]
        seconds: u32,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum RoleName {
    Player,
    Backend,
    Spectator,
}

impl From<RoleName> for carom_proto::Role {
    fn from(name: RoleName) -> Self {
        match name {
            RoleName::Player => Self::Player,
            RoleName::Backend => Self::Backend,
            RoleName::Spectator => Self::Spectator,
        }
    }
}

impl Arguments {
    /// The settings that the file, the variables and the flags add up to.
    pub fn config(&self) -> Result<Config, Error> {
        let mut layers = Layers::default();
        if let Some(path) = &self.config {
            layers.add_file(path)?;
        }
        for (name, value) in variables().filter(|(name, _)| name.contains(NESTING)) {
            let key = name.to_lowercase().replace(NESTING, ".");
            layers.add_setting(&format!("{PREFIX}{name}"), &key, &value)?;
        }
        // As TOML, the flags that were not given are left out.
        layers.add(toml::Table::try_from(&self.flags).map_err(Error::new)?).map_err(Error::new)?;
        for setting in &self.set {
            let source = format!("--set {setting}");
            let (key, value) = setting.split_once('=').ok_or(Error::new(format!("{source}: expected KEY=VALUE")))?;
            layers.add_setting(&source, key, value.trim())?;
        }
        layers.finish()
    }
}

/// Variables that look like slips for ours. They are no error, since Kubernetes and `carom` use the prefix too.
pub(super) fn misspelt_variables() -> Vec<String> {
    let command = Arguments::command();
    let known = || command.get_arguments().filter_map(|flag| flag.get_env()?.to_str()?.strip_prefix(PREFIX));
    variables()
        .filter(|(name, _)| !name.contains(NESTING) && known().all(|known| known != name))
        .filter_map(|(name, _)| Some((closest(&name, known())?, name)))
        .map(|(meant, name)| format!("{PREFIX}{name} is not a setting; did you mean {PREFIX}{meant}?"))
        .collect()
}

/// The variables that have our prefix, without it.
fn variables() -> impl Iterator<Item = (String, String)> {
    std::env::vars_os()
        .filter_map(|(name, value)| Some((name.to_str()?.strip_prefix(PREFIX)?.into(), value.to_string_lossy().into())))
}
