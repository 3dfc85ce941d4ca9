//! When game logic is called, and what comes of its errors and panics.

use std::sync::{Arc, Mutex};

use carom_room::carom_core::{Events, Handle, Level, Move, TileGrid};
use carom_room::wire::{Command, MemberId, Recipient, TileEdit};
use carom_room::{Code, Context, Fault, GameLogic, Join, Measure, MemberInfo, Observer};

use crate::support::{Bed, small_box};

const HOOKS: [&str; 8] = ["open", "join", "message", "player_move", "before_step", "after_step", "leave", "close"];

/// The hooks that were called, and the faults that were counted.
#[derive(Default)]
struct Log {
    hooks: Mutex<Vec<&'static str>>,
    faults: Mutex<Vec<Measure>>,
}

impl Observer for Log {
    fn observe(&self, measure: Measure) {
        if matches!(measure, Measure::RoomPanicked | Measure::LogicFailed) {
            self.faults.lock().unwrap().push(measure);
        }
    }
}

type Act = Box<dyn FnMut(&str, &mut Context) -> Result<(), Fault> + Send>;

/// Gives each member a body, and calls one function for every hook.
struct Probe(Arc<Log>, Act);

impl Probe {
    fn call(&mut self, hook: &'static str, room: &mut Context) -> Result<(), Fault> {
        self.0.hooks.lock().unwrap().push(hook);
        self.1(hook, room)
    }
}

impl GameLogic for Probe {
    fn open(&mut self, room: &mut Context) -> Result<(), Fault> {
        self.call("open", room)
    }

    fn close(&mut self, room: &mut Context) -> Result<(), Fault> {
        self.call("close", room)
    }

    fn join(&mut self, room: &mut Context, member: &MemberInfo) -> Result<(), Fault> {
        let body = room.add(&small_box())?;
        room.give(body, member.id)?;
        self.call("join", room)
    }

    fn leave(&mut self, room: &mut Context, member: &MemberInfo) -> Result<(), Fault> {
        assert_eq!(room.owner(room.bodies_of(member.id)[0]), Some(member.id));
        self.call("leave", room)
    }

    fn message(&mut self, room: &mut Context, _: MemberId, _: &[u8]) -> Result<(), Fault> {
        self.call("message", room)
    }

    fn player_move(&mut self, room: &mut Context, _: MemberId, _: Handle, motion: Move) -> Result<Move, Fault> {
        self.call("player_move", room).map(|()| motion)
    }

    fn before_step(&mut self, room: &mut Context) -> Result<(), Fault> {
        self.call("before_step", room)
    }

    fn after_step(&mut self, room: &mut Context, _: &Events) -> Result<(), Fault> {
        self.call("after_step", room)
    }
}

fn open(act: impl FnMut(&str, &mut Context) -> Result<(), Fault> + Send + 'static) -> (Result<Bed, Fault>, Arc<Log>) {
    let log = Arc::new(Log::default());
    let level = Level::from(TileGrid::from_rows(&["..#"], [16.0, 16.0], [64.0, 64.0]).unwrap());
    let bed = Bed::open(level, |setup| {
        setup.observer = log.clone();
        setup.logic = Some(Box::new(Probe(log.clone(), Box::new(act))));
    });
    (bed, log)
}

/// Leads to every hook, unless the room ends first. Gives what closed the player that stays.
fn visit(bed: Result<Bed, Fault>) -> Fault {
    let play = || {
        let mut bed = bed?;
        let (stayer, leaver) = (bed.try_join(Join::player("main"))?, bed.try_join(Join::player("main"))?);
        let _ = bed.say(stayer, "hello");
        let (body, now) = (bed.own_bodies(stayer)[0], bed.now);
        bed.client(stayer).link.move_by(body, [1.0, 0.0], now)?;
        bed.run(5);
        bed.leave(leaver);
        bed.room.close(&Fault::new(Code::Draining, "the host is done"));
        bed.listen();
        Ok(bed.client(stayer).closed.clone().unwrap())
    };
    play().unwrap_or_else(|fault| fault)
}

#[test]
fn hooks_come_in_order_and_a_room_closes_once() {
    let (bed, log) = open(|_, _| Ok(()));
    assert_eq!(visit(bed).code, Code::Draining);
    let hooks = log.hooks.lock().unwrap();
    assert_eq!(hooks[..4], ["open", "join", "join", "message"]);
    assert!(hooks.windows(3).any(|tick| *tick == HOOKS[3..6]), "{hooks:?}");
    assert!(hooks.ends_with(&HOOKS[4..]), "{hooks:?}");

    let (bed, log) = open(|_, _| Ok(()));
    drop(bed);
    assert_eq!(*log.hooks.lock().unwrap(), ["open", "close"]);
}

#[test]
fn a_panic_in_any_hook_ends_the_room_and_is_the_last_call() {
    for fatal in HOOKS {
        let (bed, log) = open(move |hook, _| if hook == fatal { panic!("a secret") } else { Ok(()) });
        assert_eq!(visit(bed), Fault::new(Code::RoomEnded, "the room's game logic failed"), "{fatal}");
        let hooks = log.hooks.lock().unwrap();
        assert_eq!(hooks.iter().position(|&hook| hook == fatal), Some(hooks.len() - 1));
        assert_eq!(*log.faults.lock().unwrap(), [Measure::RoomPanicked]);
    }
}

#[test]
fn an_error_goes_to_whoever_waits_or_else_is_counted() {
    for failing in HOOKS {
        let (bed, log) = open(move |hook, _| if hook == failing { Err(Fault::new(Code::Busy, "no")) } else { Ok(()) });
        let refuses_entry = matches!(failing, "open" | "join");
        assert_eq!(visit(bed).code, if refuses_entry { Code::Busy } else { Code::Draining }, "{failing}");
        let is_counted = log.faults.lock().unwrap().contains(&Measure::LogicFailed);
        assert_eq!(is_counted, HOOKS[4..].contains(&failing), "{failing}");
    }
}

#[test]
fn a_refused_client_leaves_nothing_behind() {
    let (bed, log) = open(|hook, _| if hook == "join" { Err(Fault::new(Code::Forbidden, "no")) } else { Ok(()) });
    let mut bed = bed.unwrap();
    bed.try_join(Join::player("main")).unwrap_err();
    assert!(bed.room.world().is_empty() && bed.room.is_idle(bed.now));
    assert_eq!(*log.hooks.lock().unwrap(), ["open", "join"]);
}

#[test]
fn messages_follow_the_welcome_and_come_before_the_goodbye() {
    let (bed, _) = open(|hook, room| match hook {
        "join" | "close" => room.send(Recipient::Everyone, hook.to_owned()),
        "message" => room.send(Recipient::Everyone, vec![0; 1025]),
        _ => Ok(()),
    });
    let mut bed = bed.unwrap();
    let (backend, ada) = (bed.backend(), bed.player("ada"));
    assert_eq!(bed.say(ada, "withheld").unwrap_err().code, Code::TooLarge);
    bed.room.close(&Fault::new(Code::Draining, ""));
    bed.listen();
    assert_eq!(bed.client(ada).messages, ["join", "close"]);
    assert_eq!(bed.client(backend).messages, ["join", "join", "close"]);
}

#[test]
fn commands_after_the_step_reach_players_with_that_tick() {
    let (bed, _) = open(|hook, room| {
        if hook == "after_step" && room.world().tick() == 2 {
            room.command(&Command::SetTile(vec![TileEdit { cell: [2, 0], kind: 0 }]))?;
            room.place(room.bodies_of(1)[0], [30.0, 0.0])?;
        }
        Ok(())
    });
    let mut bed = bed.unwrap();
    let ada = bed.player("ada");
    for expected in [(1, 0.0), (0, 30.0)] {
        bed.run(1);
        let mirror = bed.client(ada).link.mirror().unwrap();
        assert_eq!((mirror.world().tile([2, 0]), mirror.own_bodies().next().unwrap().predicted().at.x), expected);
    }
    bed.assert_replays();
}

#[test]
fn a_restore_in_either_step_hook_keeps_events_balanced_and_replays() {
    for restoring in ["before_step", "after_step"] {
        let mut calls = 0;
        let (bed, _) = open(move |hook, room| {
            calls += u32::from(hook == restoring);
            match calls {
                _ if hook != restoring => Ok(()),
                2 => room.command(&Command::Save).map(drop),
                3 => room.place(room.bodies_of(1)[0], [30.0, 0.0]),
                6 => room.command(&Command::Restore).map(drop),
                _ => Ok(()),
            }
        });
        let mut bed = bed.unwrap();
        let (ada, _) = (bed.player("ada"), bed.player("bob"));
        bed.run(9);
        let ticks = &bed.client(ada).ticks;
        let changes = ticks.iter().map(|tick| (tick.entered.len(), tick.exited.len())).filter(|&both| both != (0, 0));
        assert_eq!(changes.collect::<Vec<_>>(), [(1, 0), (0, 1), (1, 0)], "{restoring}");
        bed.assert_replays();
    }
}
