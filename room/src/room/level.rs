//! Changes of a room's level.

use std::borrow::Cow;

use carom_proto::wire::{Command, LevelSource, MemberId, Migration};
use carom_proto::{Code, Fault, Stage};

use super::Room;
use super::member::Peer;
use crate::interest::Viewer;

impl Room {
    /// Its level, without the chunks.
    pub fn stage(&self) -> &Stage {
        self.game.stage()
    }

    /// Moves the room to another level, such as a map that has been edited, as [`carom_core::World::migrate`] does.
    ///
    /// Everybody keeps their place and their bodies. Each client is welcomed anew, and so fetches the level.
    ///
    /// # Errors
    /// If the world cannot be migrated, in which case nothing has changed.
    #[doc(alias = "hot_reload")]
    pub fn change_level(&mut self, stage: Stage) -> Result<Migration, Fault> {
        let report = self.game.change_level(stage, self.stopwatch.clone())?;
        self.falls.iter_mut().for_each(|falls| falls.change_level(&self.game));
        for id in Vec::from_iter(self.members.keys().copied()) {
            let Some(peer) = &self.members[&id].peer else { continue };
            let welcome = self.welcome(id, &self.members[&id], peer.session.version(), true, peer.session.applied());
            let Ok(peer) = self.peer(id) else { continue };
            peer.downloads = peer.downloads.max(Peer::DOWNLOADS);
            // Batches wait until the client has the level and watches again.
            peer.view = None;
            peer.port.send(&welcome);
        }
        Ok(report)
    }

    /// The command with the level that it names in it, so that a recording needs no other file.
    pub(super) fn with_named_level<'a>(&self, command: &'a Command) -> Result<Cow<'a, Command>, Fault> {
        let &Command::AddChunk { level: LevelSource::Named(ref name), at } = command else {
            return Ok(Cow::Borrowed(command));
        };
        let find_level = self.levels.as_ref().or(self.private.as_ref());
        let find_level = find_level.ok_or_else(|| Fault::new(Code::BadCommand, "the room knows no levels by name"))?;
        Ok(Cow::Owned(Command::add_chunk(&find_level(name)?, at)))
    }

    /// Tells a player of the chunks around a body that it has just spawned, on which its first moves are predicted.
    pub(super) fn send_near_chunks(&mut self, id: MemberId) {
        let Some(Peer { view: Some(view), chunks, port, .. }) =
            self.members.get_mut(&id).and_then(|it| it.peer.as_mut())
        else {
            return;
        };
        if !view.needs_resync(&self.game) {
            let range = Some(self.settings.players.range);
            let viewer = Viewer {
                member: id,
                own: self.game.bodies_of(id),
                range,
                fall: None,
                wants_datagrams: false,
                budget: None,
            };
            // A client that cannot be told is closed in the next tick.
            let _told = chunks.advance(&self.game, &viewer, None, false, |message| port.send_framed(message));
        }
    }
}
