//! What a step has found out, from which its contacts follow.

use crate::Settings;
use crate::broad::Pair;
use crate::motion::Paths;
use crate::scene::Scene;

pub(super) struct Evidence<'a> {
    pub scene: Scene<'a>,
    pub paths: &'a Paths,
    /// The pairs whose bounds meet.
    pub near: &'a [Pair],
    /// Whether `near` has even the pairs in which nothing has changed.
    pub near_is_whole: bool,
    pub settings: &'a Settings,
}
