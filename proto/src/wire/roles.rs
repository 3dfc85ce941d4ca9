//! What each role may ever ask for. A room checks this first, and a client can check it without asking.

use serde_variant::to_variant_name;

use super::{Command, Query, Recipient, Request, Role};
use crate::{Code, Fault};

impl Request {
    /// Its name in snake case, or that of the command, query or order in it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Command(command) => to_variant_name(command),
            Self::Query(query) => to_variant_name(query),
            Self::Control(control) => to_variant_name(control),
            _ => to_variant_name(self),
        }
        .expect("they are enums")
    }

    /// Refuses a request that no room would grant to this role. Whatever is not listed here is for backends alone.
    ///
    /// # Errors
    /// Names the request.
    pub fn check_role(&self, role: Role) -> Result<(), Fault> {
        let spawns = matches!(self, Self::Spawn(_) | Self::SpawnWith(..) | Self::Fire(_));
        let is_allowed = match self {
            _ if role == Role::Backend && spawns => {
                return Err(Fault::new(Code::BadCommand, "a backend adds bodies and gives them"));
            }
            _ if role == Role::Backend => true,
            Self::Watch(_) | Self::Level | Self::Describe | Self::Ping => true,
            Self::Query(
                Query::States(_)
                | Query::Footing(_)
                | Query::Data(_)
                | Query::Definitions(_)
                | Query::Tiles(_)
                | Query::Lattice
                | Query::Probe(..)
                | Query::TryMove(..),
            ) => true,
            Self::Query(Query::Bodies(_) | Query::Hash) | Self::Stats { .. } | Self::Contacts(_) | Self::Owners(_) => {
                role == Role::Spectator
            }
            Self::Command(Command::Remove(_) | Command::SetShape(_) | Command::SetUser(_))
            | Self::Send { to: Recipient::Backends, .. } => role == Role::Player,
            Self::Send { .. } if role == Role::Player => {
                return Err(Fault::new(Code::Forbidden, "a player may `send` only to the backends"));
            }
            _ => spawns && role == Role::Player,
        };
        if is_allowed {
            return Ok(());
        }
        Err(Fault::new(Code::Forbidden, format!("a {role} may not ask for `{}`", self.name())))
    }
}
