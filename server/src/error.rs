//! Why a server could not start.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::{fmt, io};

/// Why a server could not start.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    Setting(String),
    /// A level or its rules could not be loaded.
    Level(String),
    /// The address could not be listened on.
    Listen(SocketAddr, io::Error),
    /// The TCP address for WebSocket could not be listened on.
    WebSocket(SocketAddr, io::Error),
    /// A folder could not be read or made.
    Folder(PathBuf, io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setting(problem) | Self::Level(problem) => f.write_str(problem),
            Self::Listen(address, error) => write!(f, "cannot listen on UDP {address}: {error}"),
            Self::WebSocket(address, error) => write!(f, "cannot serve WebSocket on TCP {address}: {error}"),
            Self::Folder(path, error) => write!(f, "cannot use the folder {}: {error}", path.display()),
        }
    }
}

impl std::error::Error for Error {}
