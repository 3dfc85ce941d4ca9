//! Kicks, bans, closing, and pauses that outlive their backend.

use carom_room::carom_core::Level;
use carom_room::wire::{Control, MemberId, Place, Request, Who};
use carom_room::{Bans, Code, Context, Fault, GameLogic, Join, MemberInfo};

use crate::support::{Bed, small_box};

fn ban(seconds: u32) -> Control {
    Control::Ban { player: "ada".into(), seconds, reason: "cheating".into() }
}

#[test]
fn a_kicked_player_is_told_why_loses_its_bodies_and_may_come_back() {
    let mut bed = Bed::open(Level::default(), |_| {}).unwrap();
    let (backend, ada, bob) = (bed.backend(), bed.player("ada"), bed.player("bob"));
    bed.spawn(ada, &small_box(), Place::At([0.0, 0.0])).unwrap();
    let kick =
        Request::Control(Control::Kick { who: Who::Member(bed.client(ada).link.member()), reason: "idle".into() });
    assert_eq!(bed.ask(bob, kick.clone()).unwrap_err().code, Code::Forbidden);

    bed.ask(backend, kick.clone()).unwrap();
    assert_eq!(bed.client(ada).closed, Some(Fault::new(Code::Forbidden, "kicked: idle")));
    assert!(bed.room.world().is_empty() && bed.client(bob).closed.is_none());
    assert_eq!(bed.ask(backend, kick).unwrap_err().code, Code::BadCommand);
    bed.player("ada");
    bed.assert_replays();
}

#[test]
fn a_ban_lasts_for_its_time_or_until_it_is_lifted_and_outlasts_the_room() {
    let bans = Bans::default();
    let open = || Bed::open(Level::default(), |setup| setup.bans = bans.clone()).unwrap();
    let refusal = |bed: &mut Bed| bed.try_join(Join::player("main").name("ada")).err().map(|fault| fault.message);
    let mut bed = open();
    let ada = bed.player("ada");
    bed.room.control(ban(1000), bed.now).unwrap();
    bed.listen();
    assert_eq!(bed.client(ada).closed.as_ref().unwrap().message, "banned for 1000 s more: cheating");
    assert!(refusal(&mut open()).unwrap().contains("cheating"));
    bed.room.control(ban(0), bed.now).unwrap();
    assert_eq!(refusal(&mut bed), None);

    bed.room.control(ban(1), bed.now).unwrap();
    bed.run(59);
    assert!(refusal(&mut bed).is_some());
    bed.run(2);
    assert_eq!(refusal(&mut bed), None);
}

/// Kicks whoever speaks, and closes the room when anyone has left. Each hook repeats its order, which must do no harm.
struct Stern;

impl GameLogic for Stern {
    fn message(&mut self, room: &mut Context, from: MemberId, _: &[u8]) -> Result<(), Fault> {
        room.control(Control::Kick { who: Who::Member(from), reason: "silence".into() })
    }

    fn leave(&mut self, room: &mut Context, member: &MemberInfo) -> Result<(), Fault> {
        self.message(room, member.id, &[])?;
        self.close(room)
    }

    fn close(&mut self, room: &mut Context) -> Result<(), Fault> {
        room.control(Control::Close { reason: "game over".into() })
    }
}

#[test]
fn game_logic_kicks_and_closes() {
    let mut bed = Bed::open(Level::default(), |setup| setup.logic = Some(Box::new(Stern))).unwrap();
    let (ada, bob) = (bed.player("ada"), bed.player("bob"));
    bed.say(ada, "hello").unwrap();
    assert_eq!(bed.client(ada).closed.as_ref().unwrap().message, "kicked: silence");
    assert_eq!(bed.client(bob).closed, Some(Fault::new(Code::RoomEnded, "the room was closed: game over")));
    assert!(bed.room.is_closed());
}

#[test]
fn a_pause_ends_with_a_backend_that_is_lost_but_not_with_one_that_leaves() {
    for (is_lost, is_stepped, runs_again) in [(true, false, true), (false, false, false), (true, true, false)] {
        let mut bed = Bed::open(Level::default(), |setup| {
            (setup.settings.absent_seconds, setup.settings.stepped) = (0.5, is_stepped);
        })
        .unwrap();
        let (backend, _) = (bed.backend(), bed.player("ada"));
        bed.ask(backend, Request::Pause(true)).unwrap();
        if is_lost {
            bed.lose(backend)
        } else {
            bed.leave(backend)
        }
        bed.run(29);
        assert_eq!(bed.room.world().tick(), 0);
        bed.run(5);
        assert_eq!(bed.room.world().tick() > 0, runs_again);
    }
}
