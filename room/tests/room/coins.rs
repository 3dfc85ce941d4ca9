//! Plays the example game.

#[path = "../../examples/coins/game.rs"]
mod game;

use carom_room::carom_core::Handle;
use carom_room::{Code, Join};

use crate::support::{Bed, Who};
use game::{Coins, MAX_PLAYERS, RESPAWN_TICKS, START, STRIDE};

fn open() -> (Bed, Who, Handle) {
    let mut bed = Bed::open(game::level(), |setup| setup.logic = Some(Box::new(Coins::default()))).unwrap();
    let ada = bed.player("ada");
    let hero = bed.own_bodies(ada)[0];
    (bed, ada, hero)
}

#[test]
fn a_round_is_won_and_replays_without_the_game() {
    let (mut bed, ada, hero) = open();
    let bob = bed.player("bob");
    bed.walk(ada, hero, [STRIDE, 0.0], 12);
    // Ten strides bring it to touch the first coin, one more takes it, and the last is halved by its weight.
    assert_eq!(bed.position(hero), [START[0] + 11.5 * STRIDE, START[1]].into());
    let predicted = bed.client(ada).link.mirror().unwrap().body(hero).unwrap().predicted().at;
    assert_eq!(predicted, bed.position(hero));

    let taken = bed.client(ada).ticks.iter().find(|tick| !tick.gone.is_empty()).unwrap();
    assert!(
        taken.entered.iter().any(|enter| [enter.a, enter.b.body].contains(&taken.gone[0])),
        "a tick late: {taken:?}"
    );
    bed.say(bob, "scores").unwrap();
    assert_eq!(bed.say(bob, "cheat").unwrap_err().code, Code::BadCommand);

    bed.walk(ada, hero, [STRIDE, 0.0], 59);
    assert_eq!(bed.client(bob).messages, ["ada 1, bob 0", "round over: ada 3, bob 0"]);
    assert_eq!(bed.client(ada).messages, ["round over: ada 3, bob 0"]);
    bed.assert_replays();
}

#[test]
fn a_hero_lies_on_the_spikes_and_then_respawns() {
    let (mut bed, ada, hero) = open();
    bed.walk(ada, hero, [0.0, STRIDE], 10);
    assert_eq!(bed.position(hero), [START[0], START[1] + 5.0 * STRIDE].into());
    assert_eq!(bed.client(ada).link.stats().moves_refused, 5);

    bed.run(RESPAWN_TICKS);
    assert_eq!(bed.position(hero), START.into());
    bed.walk(ada, hero, [1.0, 0.0], 2);
    assert_eq!(bed.position(hero), [START[0] + 2.0, START[1]].into());
    bed.assert_replays();
}

#[test]
fn a_full_game_refuses_players_until_one_leaves() {
    let (mut bed, ada, hero) = open();
    for _ in 1..MAX_PLAYERS {
        bed.player("more");
    }
    let refusal = bed.try_join(Join::player("main")).unwrap_err();
    assert_eq!((refusal.code, refusal.message.as_str()), (Code::Full, "the game is for 4 players"));
    bed.try_join(Join::spectator("main")).unwrap();

    bed.leave(ada);
    assert!(!bed.room.world().contains(hero));
    bed.player("late");
    bed.assert_replays();
}
