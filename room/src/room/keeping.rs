//! Saving a room, and opening it from its save.

use std::time::Instant;

use carom_proto::wire::Command;
use carom_proto::{Fault, Role};

use super::Room;
use super::member::Member;
use crate::save::{Contents, Roster};
use crate::{Save, SaveStore};

pub(super) struct Keeping {
    store: Box<dyn SaveStore>,
    last_save: Instant,
    /// The game's count of changes then.
    saved_changes: u64,
}

impl Room {
    /// Takes up the store's save, if it has one. Gives what the game logic had kept.
    pub(super) fn load(&mut self, mut store: Box<dyn SaveStore>, now: Instant) -> Result<Option<Vec<u8>>, Fault> {
        let loaded = store.load()?.map(|bytes| {
            let Contents { snapshot, roster } = Contents::from_bytes(&bytes)?;
            let outcome = self.game.apply(&Command::Migrate(snapshot))?;
            tracing::info!(room = self.name, ?outcome, "room loaded");
            Ok(roster)
        });
        let game = match loaded.transpose() {
            Ok(roster) => roster.map(|roster| self.take_up(roster, now)).transpose()?,
            Err(fault) => store.set_aside(&fault).map(|()| None)?,
        };
        self.keeping = Some(Keeping { store, last_save: now, saved_changes: 0 });
        Ok(game)
    }

    /// Seats the named players as absent, and removes the bodies of everyone else.
    fn take_up(
        &mut self,
        Roster { last_member, players, owned, game }: Roster,
        now: Instant,
    ) -> Result<Vec<u8>, Fault> {
        self.last_member = last_member;
        for (id, name) in players.into_iter().filter(|(id, _)| (1..=last_member).contains(id)) {
            self.members.insert(id, Member::new(name, true, Role::Player, now)?);
        }
        for (body, owner, is_spawned) in owned {
            // The roster is not trusted to name only bodies that the world has.
            let _ = self.game.give(body.into(), owner, is_spawned);
        }
        self.remove_orphans();
        Ok(game)
    }

    pub(super) fn save_if_due(&mut self, now: Instant) {
        let is_due = |keeping: &&mut Keeping| (now - keeping.last_save).as_secs_f32() >= self.settings.save_seconds;
        if let Some(keeping) = self.keeping.as_mut().filter(is_due) {
            keeping.last_save = now;
            // Saving a large world would hold up the tick's results.
            self.flush();
            self.save();
        }
    }

    /// Hands the store a save, unless nothing has happened since the last.
    pub(super) fn save(&mut self) {
        let changes = self.game.change_count();
        let has_logic = self.logic.is_some();
        if self.keeping.as_ref().is_none_or(|keeping| keeping.saved_changes == changes && !has_logic) {
            return;
        }
        let Ok(game) = self.ask_logic(|logic, _| Ok(logic.save())).unwrap_or(Ok(Vec::new())) else { return };
        let named = self.members.iter().filter(|(_, member)| member.role == Role::Player && member.is_named_by_token);
        let owned = self.game.owners().flat_map(|id| self.game.bodies_of(id).iter().map(move |&body| (body, id)));
        let roster = Roster {
            last_member: self.last_member,
            players: named.map(|(&id, member)| (id, member.name.clone())).collect(),
            owned: owned.map(|(body, owner)| (body.into(), owner, self.game.is_spawned(body))).collect(),
            game,
        };
        let world = self.world().save();
        if let Some(keeping) = &mut self.keeping {
            keeping.saved_changes = changes;
            keeping.store.store(Save { world, roster });
        }
    }
}
