//! What version 2 may add to the end of any message.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{BodyDef, BodyOption, Corrections, FallArc, FallRule, Handle, MemberId, Path, Pose, RoundedStates};
use crate::Fault;

/// More about the message that it follows. A reader skips one that has a variant which it does not know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Section {
    /// An option of a body that the message defines.
    BodyOption {
        /// Which of the message's definitions, counting from 0.
        index: u32,
        /// What the definition has no field for.
        option: BodyOption,
    },
    /// The path that a body which the message defines is on.
    Path {
        /// Which of the message's definitions, counting from 0.
        index: u32,
        /// Where the body set out from.
        start: Pose,
        /// Where it goes.
        path: Path,
        /// How many ticks it has been on its way.
        elapsed: u64,
    },
    /// After a player's resync: the room's fall rule.
    FallRule(FallRule),
    /// The arc that goes with a state of one of a player's own bodies. A body whose state has none is exempt.
    FallArc(Handle, FallArc),
    /// After a player's update: more states of the same tick.
    Rounded(RoundedStates),
    /// The game's own data on a body that the message defines. A body without this section has none.
    Data {
        /// Which of the message's definitions, counting from 0.
        index: u32,
        /// At most 256 bytes.
        data: Bytes,
    },
    /// After a room's statistics: what a member has said of its corrections, if it has had any.
    Corrections(MemberId, Corrections),
    /// After the reply to a game message for the backends: none was in the room, and nor was any game logic.
    Unheard,
}

impl Section {
    /// The sections that complete a message's definitions of these bodies.
    #[doc(hidden)]
    pub fn of_bodies(world: &carom_core::World, bodies: impl IntoIterator<Item = Handle>) -> Vec<Self> {
        let mut sections = Vec::new();
        for (index, body) in (0..).zip(bodies) {
            let options = world.definition(body.into()).map(|def| BodyOption::beyond(&def)).unwrap_or_default();
            sections.extend(options.into_iter().map(|option| Self::BodyOption { index, option }));
            if let Ok(Some((path, elapsed))) = world.path(body.into()) {
                let (start, path) = (path.start().into(), Path::new(path.points(), path.repeats()));
                sections.push(Self::Path { index, start, path, elapsed });
            }
            if let Ok(data @ [_, ..]) = world.data(body.into()) {
                sections.push(Self::Data { index, data: Bytes::copy_from_slice(data) });
            }
        }
        sections
    }

    /// A message's definitions in the core's form, with the options that its sections give them.
    ///
    /// # Errors
    /// If one has an impossible shape.
    #[doc(hidden)]
    pub fn complete_bodies<'a>(
        defs: impl IntoIterator<Item = &'a BodyDef>,
        sections: &[Self],
    ) -> Result<Vec<carom_core::BodyDef>, Fault> {
        let mut defs = defs.into_iter().map(carom_core::BodyDef::try_from).collect::<Result<Vec<_>, _>>()?;
        for section in sections {
            if let Self::BodyOption { index, option } = section
                && let Some(def) = defs.get_mut(*index as usize)
            {
                option.apply(def);
            }
        }
        Ok(defs)
    }
}
