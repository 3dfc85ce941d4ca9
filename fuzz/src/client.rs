//! The client's state machine and its mirror, against a server that says anything.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use carom_core::{Level, TileGrid};
use carom_proto::client::{Join, Session};
use carom_proto::wire::{self, Batch, Request, ServerDatagram, ServerMessage, Welcome};
use carom_proto::{Code, Fault, Stage, VERSION, frame};
use serde::Deserialize;

use crate::dice::Dice;

static STAGE: LazyLock<Stage> = LazyLock::new(|| {
    let rows = ["#......#", "#.==...#", "#..^./##", "########"];
    Level::from(TileGrid::from_rows(&rows, [16.0, 32.0], [0.0, 0.0]).unwrap()).into()
});

#[derive(Deserialize)]
enum Action {
    Batch(Box<Batch>),
    Message(Box<ServerMessage>),
    Datagram(ServerDatagram),
    Move(wire::Move),
    Request(Request),
    Poll,
}

pub fn check(bytes: &[u8]) {
    let (mut dice, mut now) = (Dice::new(bytes), Instant::now());
    let join = Join::player("main");
    join.levels.insert(STAGE.clone());
    let mut session = Session::new(join);
    loop {
        session.connected();
        let welcome = Welcome { version: VERSION, level: STAGE.hash(), ..dice.roll() };
        let outcome = session.handle_stream(&frame::framed(&ServerMessage::Welcome(welcome)), now);
        if outcome.and_then(|()| converse(&mut session, &mut dice, &mut now)).is_ok()
            || dice.more::<bool>().is_none()
            || !session.disconnected(&Fault::new(Code::Disconnected, ""))
        {
            return;
        }
    }
}

fn converse(session: &mut Session, dice: &mut Dice<'_>, now: &mut Instant) -> Result<(), Fault> {
    while let Some(action) = dice.more() {
        match action {
            Action::Batch(mut batch) => {
                // Nearly any switch, tile or shape would end the connection, so most batches go without.
                let keep = dice.byte();
                batch.statics.truncate(usize::from(keep == 255));
                batch.tiles.truncate(usize::from(keep > 200));
                batch.appeared.truncate(1);
                session.handle_stream(&frame::framed(&ServerMessage::Batch(*batch)), *now)?;
            }
            Action::Message(message) => session.handle_stream(&frame::framed(&message), *now)?,
            Action::Datagram(datagram) => session.handle_datagram(&frame::encode(&datagram), *now)?,
            Action::Move(motion) => {
                let own = session.mirror().and_then(|mirror| mirror.own_bodies().next());
                let _refused = session.move_by(own.map(|body| body.handle()).unwrap_or_default(), motion.into(), *now);
            }
            Action::Request(request) => drop(session.request(request)),
            Action::Poll => {
                *now += Duration::from_millis(dice.byte().into());
                while session.poll_event().is_some() || session.poll_reply().is_some() {}
                session.poll_stream();
                session.poll_datagrams(*now, |datagram| assert!(datagram.len() <= carom_proto::MAX_DATAGRAM));
                let time = session.view_time(*now);
                session.mirror().into_iter().flat_map(|mirror| mirror.bodies()).for_each(|body| _ = body.pose(time));
            }
        }
    }
    Ok(())
}
