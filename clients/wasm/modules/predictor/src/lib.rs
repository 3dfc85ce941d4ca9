//! The protocol's client state machine, for `carom-client` to predict with. Times are the page's, in milliseconds.

mod gateway;
mod round_trip;

use std::time::Duration;

use bytes::Bytes;
use carom_proto::client::{Instant, Join, MirrorBody, Session};
use carom_proto::wire::{BodyState, Corrections, Footing, Handle, Move, Overlap, Pose, Watch};
use carom_proto::{Code, Fault};
use gateway::Gateway;

abi::export!(
    Predictor: send, receive, receive_datagram, flush, disconnected, move_by, advance, state, pose, triggers, footing,
    corrections
);

struct Predictor(Gateway);

/// Messages for the server, datagrams for it, and replies for the page.
type Traffic = (Vec<Bytes>, Vec<Bytes>, Vec<Bytes>);

fn duration(milliseconds: f64) -> Result<Duration, Fault> {
    Duration::try_from_secs_f64(milliseconds / 1000.0)
        .map_err(|_| Fault::new(Code::OutOfRange, "a time in milliseconds is negative or too large"))
}

fn instant(milliseconds: f64) -> Result<Instant, Fault> {
    duration(milliseconds).map(Instant)
}

impl Predictor {
    fn open((watch, delay, wants_level): (Watch, f64, bool)) -> Result<Self, Fault> {
        // The room and the role are in the page's hello.
        let mut join = Join::player("").watch(Some(watch));
        join.delay = duration(delay)?;
        Ok(Self(Gateway::new(Session::new(join), wants_level)))
    }

    fn send(&mut self, message: Bytes) -> Result<(), Fault> {
        self.0.take_from_page(&message)
    }

    fn receive(&mut self, (message, now): (Bytes, f64)) -> Result<Vec<Bytes>, Fault> {
        self.0.take_from_server(message, instant(now)?)
    }

    fn receive_datagram(&mut self, (datagram, now): (Bytes, f64)) -> Result<(), Fault> {
        self.0.session.handle_datagram(&datagram, instant(now)?)
    }

    fn flush(&mut self, (space, now): (usize, f64)) -> Result<Traffic, Fault> {
        let now = instant(now)?;
        Ok((self.0.messages(now)?, self.0.datagrams(space, now), self.0.replies(now)))
    }

    fn disconnected(&mut self, (): ()) -> Result<(), Fault> {
        self.0.disconnected();
        Ok(())
    }

    /// Gives the move's number.
    fn move_by(&mut self, (body, motion, now): (Handle, Move, f64)) -> Result<u64, Fault> {
        let number = self.0.session.next_move();
        self.0.session.move_by(body.into(), motion.into(), instant(now)?)?;
        Ok(number)
    }

    fn advance(&mut self, now: f64) -> Result<f64, Fault> {
        Ok(self.0.session.advance(instant(now)?))
    }

    fn state(&mut self, (body, now): (Handle, f64)) -> Result<Option<BodyState>, Fault> {
        self.advance(now)?;
        Ok(self.body(body).map(|body| body.predicted().into()))
    }

    fn pose(&mut self, (body, time): (Handle, f64)) -> Result<Option<Pose>, Fault> {
        Ok(self.body(body).map(|body| body.pose(time).into()))
    }

    fn triggers(&mut self, (body, now): (Handle, f64)) -> Result<Vec<Overlap>, Fault> {
        self.advance(now)?;
        let found = self.0.session.mirror().map(|mirror| mirror.triggers(body.into()));
        Ok(found.into_iter().flatten().map(Into::into).collect())
    }

    fn footing(&mut self, (body, now): (Handle, f64)) -> Result<Option<Footing>, Fault> {
        self.advance(now)?;
        Ok(self.0.session.mirror().and_then(|mirror| mirror.footing(body.into())))
    }

    fn corrections(&mut self, now: f64) -> Result<Corrections, Fault> {
        self.advance(now)?;
        let stats = self.0.session.stats();
        Ok(Corrections {
            count: stats.corrections,
            distance: stats.correction_distance,
            largest: stats.largest_correction,
        })
    }

    fn body(&self, body: Handle) -> Option<&MirrorBody> {
        self.0.session.mirror()?.body(body.into())
    }
}
