//! Paths for solid bodies: poses at ticks, joined by straight lines.

mod followers;

use alloc::sync::Arc;

pub(crate) use followers::Followers;

use crate::codec::{Reader, Sink};
use crate::error::{Error, Result, check_count, check_range};
use crate::limits::MAX_WAYPOINTS;
use crate::math::{Pose, Vec2, floor, wrap_degrees};

/// A point of a [`Path`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "keyframe")]
pub struct Waypoint {
    /// Where the body is then.
    pub at: Vec2,
    /// Its angle then, or the same as at the point before. It turns by the whole difference, so 360 is a full turn.
    pub angle: Option<f32>,
    /// How many steps after the point before it is reached. At least 1.
    pub ticks: u32,
}

impl Waypoint {
    /// A point that is reached `ticks` after the one before, without turning.
    pub fn new(at: impl Into<Vec2>, ticks: u32) -> Self {
        Self { at: at.into(), angle: None, ticks }
    }

    /// Sets the angle.
    #[must_use]
    pub fn angle(self, degrees: f32) -> Self {
        Self { angle: Some(degrees), ..self }
    }
}

/// Where a body is at any time after it sets out. Clones share their points.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// The start at tick 0, and then at least one more.
    keyframes: Arc<[(u64, Pose)]>,
    repeats: bool,
}

/// A straight part of a path.
struct Leg {
    from: Pose,
    to: Pose,
    ticks: f64,
    /// How many of those have passed.
    done: f64,
}

impl Path {
    /// A path from `start` through `points`.
    ///
    /// If it `repeats`, it goes on from the last point to the first, in the first's `ticks`. A last angle that is whole
    /// turns from the start's counts as the start's then, so that a wheel keeps spinning.
    ///
    /// # Errors
    /// If there are no points or too many, or one is out of range or takes no time.
    pub fn new(start: Pose, points: &[Waypoint], repeats: bool) -> Result<Self> {
        if points.is_empty() {
            return Err(Error::BadCommand("a path needs at least one point"));
        }
        check_count("points in a path", points.len(), MAX_WAYPOINTS)?;
        start.check()?;
        let mut keyframes = alloc::vec![(0, start)];
        for point in points {
            check_range("the ticks to a point of a path", point.ticks, 1, u32::MAX)?;
            let (tick, before) = keyframes[keyframes.len() - 1];
            let pose = Pose::new(point.at, point.angle.unwrap_or(before.angle));
            pose.check()?;
            keyframes.push((tick + u64::from(point.ticks), pose));
        }
        Ok(Self { keyframes: keyframes.into(), repeats })
    }

    /// Where it starts.
    pub fn start(&self) -> Pose {
        self.keyframes[0].1
    }

    /// Its points, each with its angle.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Waypoint> {
        let point = |pair: &[(u64, Pose)]| {
            let [(before, _), (tick, pose)] = [pair[0], pair[1]];
            Waypoint::new(pose.at, (tick - before) as u32).angle(pose.angle)
        };
        self.keyframes.windows(2).map(point)
    }

    /// Whether it is a loop.
    pub fn repeats(&self) -> bool {
        self.repeats
    }

    /// How many steps it takes to reach the last point.
    pub fn ticks(&self) -> u64 {
        self.keyframes[self.keyframes.len() - 1].0
    }

    /// The pose so many ticks after setting out. A path that does not repeat stays at its end.
    pub fn pose_at(&self, ticks: f64) -> Pose {
        let Leg { from, to, ticks, done } = self.leg_at(ticks);
        if done >= ticks {
            return Pose::new(to.at, wrap_degrees(to.angle.into()));
        }
        let mix = |from: f32, to: f32| f64::from(from) + (f64::from(to) - f64::from(from)) * done / ticks;
        let at = [mix(from.at.x, to.at.x) as f32, mix(from.at.y, to.at.y) as f32];
        Pose::new(at, wrap_degrees(mix(from.angle, to.angle)))
    }

    /// The degrees turned in the step that ends so many ticks after setting out.
    fn turn_until(&self, ticks: u64) -> f64 {
        let leg = self.leg_at(ticks as f64);
        (f64::from(leg.to.angle) - f64::from(leg.from.angle)) / leg.ticks
    }

    /// At a point, it is the leg that ends there.
    fn leg_at(&self, ticks: f64) -> Leg {
        let lap = self.ticks() as f64;
        let has_looped = self.repeats && ticks > lap;
        let within = if has_looped { ticks % lap } else { ticks.max(0.0).min(lap) };
        let time = if has_looped && within == 0.0 { lap } else { within };
        let next = self.keyframes.partition_point(|&(tick, _)| (tick as f64) < time).max(1);
        let [(start, from), (end, to)] = [self.keyframes[next - 1], self.keyframes[next]];
        let from = if has_looped && next == 1 { self.start_of_later_laps() } else { from };
        Leg { from, to, ticks: (end - start) as f64, done: time - start as f64 }
    }

    fn start_of_later_laps(&self) -> Pose {
        let (start, (_, last)) = (self.start(), self.keyframes[self.keyframes.len() - 1]);
        let turned = f64::from(last.angle) - f64::from(start.angle);
        // An angle such as 370.1 is rounded more coarsely than 10.1 is.
        let is_whole_turns = (turned - whole_turns(turned)).abs() < 1e-3;
        Pose::new(last.at, if is_whole_turns { start.angle } else { last.angle })
    }

    fn write(&self, out: &mut impl Sink) {
        out.pose(self.start());
        out.count(self.points().len());
        for pair in self.keyframes.windows(2) {
            out.pose(pair[1].1);
            out.u32((pair[1].0 - pair[0].0) as u32);
        }
        out.u8(self.repeats.into());
    }

    fn read(from: &mut Reader<'_>) -> Result<Self> {
        let start = from.pose()?;
        let points = from.list(|from| {
            let Pose { at, angle } = from.pose()?;
            Ok(Waypoint::new(at, from.u32()?).angle(angle))
        })?;
        Self::new(start, &points, from.bool()?).map_err(|_| Error::BadData("the snapshot holds an impossible path"))
    }
}

/// The nearest multiple of 360.
fn whole_turns(degrees: f64) -> f64 {
    360.0 * floor(degrees / 360.0 + 0.5) as f64
}
