//! Who may enter a room.

use carom_proto::wire::Hello;
use carom_proto::{Code, Fault, Role};
use carom_room::Applicant;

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

/// Checks a hello's token. A resume key is for the room to check.
pub(crate) fn check(hello: &Hello, verifier: Option<&dyn Verifier>) -> Result<Applicant, Fault> {
    let Hello { room, role, token, resume, .. } = hello;
    if room.is_none() && *role != Role::Backend {
        return Err(Fault::new(Code::Forbidden, "only a backend may have a private room"));
    }
    let (Some(verifier), None) = (verifier, resume) else { return Ok(Applicant::new(hello, None)) };
    let refuse = |reason: String| Fault::new(Code::Unauthorized, reason);
    let token = token.as_ref().ok_or_else(|| refuse("this server needs a token".into()))?;
    let grant = verifier.verify(token, room.as_deref().unwrap_or("*")).map_err(refuse)?;
    if grant.role != *role && grant.role != Role::Backend {
        return Err(refuse(format!("the token is for a {}, not a {role}", grant.role)));
    }
    Ok(Applicant::new(hello, grant.player))
}
