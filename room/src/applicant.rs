//! A client on its way into a room.

use carom_proto::wire::{Hello, ResumeKey};
use carom_proto::{Role, Version};

/// A client that may take its role, or that claims an earlier place by its resume key.
#[derive(Clone)]
pub struct Applicant {
    pub(crate) version: Version,
    /// Whether it predicts with the core, and so can read levels in the core's format.
    pub(crate) has_core: bool,
    pub(crate) role: Role,
    pub(crate) name: String,
    /// Whether a token gave the name, which then identifies the client.
    pub(crate) is_named_by_token: bool,
    pub(crate) resume: Option<ResumeKey>,
}

impl Applicant {
    /// The sender of `hello`, whose right to its role has been checked. `player` is who its token says that it is.
    pub fn new(hello: &Hello, player: Option<String>) -> Self {
        Self {
            version: Version::of(hello),
            has_core: hello.simulation != 0,
            role: hello.role,
            is_named_by_token: player.is_some(),
            name: player.unwrap_or_else(|| hello.name.clone()),
            resume: hello.resume,
        }
    }

    /// Whether it asks only for a place that it had before.
    pub fn is_resuming(&self) -> bool {
        self.resume.is_some()
    }
}
