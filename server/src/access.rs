//! Who may enter a room.

use carom_proto::wire::{Hello, ResumeKey};
use carom_proto::{Code, Fault, Role};

/// Checks the tokens that clients present.
pub trait Verifier: Send + Sync {
    /// Says what `token` allows in `room`, which is `*` for a private room.
    ///
    /// # Errors
    /// The reason for refusing, which the client is told.
    fn verify(&self, token: &str, room: &str) -> Result<Grant, String>;
}

/// What a valid token allows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grant {
    /// The role that the holder may take. A backend may take any.
    pub role: Role,
    /// The player that the holder is. A second connection of one player takes over from the first.
    pub player: Option<String>,
}

impl Grant {
    /// Allows `role`, as `player` if the token names one.
    pub fn new(role: Role, player: Option<String>) -> Self {
        Self { role, player }
    }
}

/// A client that may enter its room, or that claims a place there by its resume key.
pub(crate) struct Applicant {
    pub room: Option<String>,
    pub role: Role,
    pub name: String,
    /// Whether a token gave the name, which then identifies the client.
    pub is_named_by_token: bool,
    pub resume: Option<ResumeKey>,
}

/// Checks a hello's token. A resume key is for the room to check.
pub(crate) fn check(hello: Hello, verifier: Option<&dyn Verifier>) -> Result<Applicant, Fault> {
    let Hello { room, role, name, token, resume, .. } = hello;
    if room.is_none() && role != Role::Backend {
        return Err(Fault::new(Code::Forbidden, "only a backend may have a private room"));
    }
    let mut player = None;
    if let (Some(verifier), None) = (verifier, resume) {
        let refuse = |reason: String| Fault::new(Code::Unauthorized, reason);
        let token = token.ok_or_else(|| refuse("this server needs a token".into()))?;
        let grant = verifier.verify(&token, room.as_deref().unwrap_or("*")).map_err(refuse)?;
        if grant.role != role && grant.role != Role::Backend {
            return Err(refuse(format!("the token is for a {}, not a {role}", grant.role)));
        }
        player = grant.player;
    }
    Ok(Applicant { room, role, is_named_by_token: player.is_some(), name: player.unwrap_or(name), resume })
}
