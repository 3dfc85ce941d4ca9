//! Tests between two shapes, which need no world.
//!
//! They take any shapes, chains and concave polygons too, and use the tolerances of a world in pixels. Normals point
//! out of `b`, toward `a`.
//!
//! ```
//! use carom_core::{Shape, pair};
//!
//! let (crate_, ball) = (Shape::rect(10.0, 10.0), Shape::circle(2.0));
//! let impact = pair::time_of_impact(&ball, [-17.0, 0.0], [20.0, 0.0], &crate_, [0.0, 0.0])?.unwrap();
//! assert_eq!((impact.t, impact.normal.x), (0.5, -1.0));
//! # Ok::<(), carom_core::Error>(())
//! ```

use fearless_simd::Level;

use crate::error::Result;
use crate::geometry::{
    Approach, Axes, Corners, Gap, Hull, Placed, Tolerance, closest_points, contact_point, penetration,
};
use crate::math::{DVec, Frame, Pose, Vec2};
use crate::shape::{Polygon, Shape};

/// How two shapes overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Manifold {
    /// The direction in which `a` gets out soonest.
    pub normal: Vec2,
    /// How far it must go.
    pub depth: f32,
    /// How many of `points` and `depths` count: 1 or 2.
    pub count: u32,
    /// Points on the surface of `b`.
    pub points: [Vec2; 2],
    /// The overlap at each.
    pub depths: [f32; 2],
}

impl Manifold {
    #[inline(always)]
    fn new(normal: DVec, gap: f64, points: &[(DVec, f64)]) -> Self {
        let depth = |gap: f64| if gap < 0.0 { -gap as f32 } else { 0.0 };
        let one = |(point, gap): (DVec, f64)| (1, [point.narrow(), Vec2::ZERO], [depth(gap), 0.0]);
        // An end of the clipped face that is clear of the other shape is no contact, unless it is all that there is.
        let (count, points, depths) = match *points {
            [(p, p_gap), (q, q_gap)] if p_gap.max(q_gap) <= 0.0 || p_gap == q_gap => {
                (2, [p.narrow(), q.narrow()], [depth(p_gap), depth(q_gap)])
            }
            [p, q] if q.1 < p.1 => one(q),
            _ => one(points[0]),
        };
        Self { normal: normal.narrow(), depth: depth(gap), count, points, depths }
    }
}

/// How far apart two shapes are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Distance {
    /// Zero if they touch or overlap.
    pub distance: f32,
    /// The point of `a` that is nearest to `b`. If they overlap, it is in both.
    pub on_a: Vec2,
    /// The point of `b` that is nearest to `a`.
    pub on_b: Vec2,
}

impl Distance {
    #[inline]
    fn new(on_a: DVec, on_b: DVec, distance: f64) -> Self {
        Self { distance: distance as f32, on_a: on_a.narrow(), on_b: on_b.narrow() }
    }
}

/// Where a moving shape meets another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Impact {
    /// The fraction of the move. Zero if they overlap at the start.
    pub t: f32,
    /// Where they touch.
    pub point: Vec2,
    /// Out of `b`.
    pub normal: Vec2,
}

/// Whether the interiors of two shapes overlap. Touching is no overlap.
pub fn overlap(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> Result<bool> {
    let pair = Pair::new(a, pose_a.into(), b, pose_b.into())?;
    Ok(pair.may_meet(DVec::ZERO)
        && pair.best(pair.frames(), |a, b, touch| b.overlap(a, touch).map(|_| (f64::NEG_INFINITY, ()))).is_some())
}

/// The normal, depth and contact points of two shapes, if they overlap. For a shape of several pieces, of the deepest.
#[inline]
pub fn manifold(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> Result<Option<Manifold>> {
    let (pose_a, pose_b) = (pose_a.into(), pose_b.into());
    // Asking this first lets the checks of the commonest pair be compiled for those two shapes.
    if let (&Shape::Circle { radius }, Shape::Polygon(polygon)) = (a, b) {
        let pair = Pair::new(a, pose_a, b, pose_b)?;
        return Ok(if pair.may_meet(DVec::ZERO) { pair.circle_on(radius.into(), polygon) } else { None });
    }
    let pair = Pair::new(a, pose_a, b, pose_b)?;
    Ok(if pair.may_meet(DVec::ZERO) { pair.manifold() } else { None })
}

/// The distance between two shapes, and their nearest points.
#[inline]
pub fn distance(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> Result<Distance> {
    Ok(Pair::new(a, pose_a.into(), b, pose_b.into())?.distance())
}

/// When `a`, moving `by`, first comes to overlap `b`. A move that would only touch gives nothing. If both move, give
/// the difference of their moves.
#[inline]
pub fn time_of_impact(
    a: &Shape,
    pose_a: impl Into<Pose>,
    by: impl Into<Vec2>,
    b: &Shape,
    pose_b: impl Into<Pose>,
) -> Result<Option<Impact>> {
    let by = by.into();
    by.check("a displacement")?;
    let pair = Pair::new(a, pose_a.into(), b, pose_b.into())?;
    Ok(if pair.may_meet(by.wide()) { pair.impact(by.wide()) } else { None })
}

/// Two shapes and their poses, which have been checked.
struct Pair<'a> {
    a: &'a Shape,
    b: &'a Shape,
    pose_a: Pose,
    pose_b: Pose,
}

impl<'a> Pair<'a> {
    #[inline(always)]
    fn new(a: &'a Shape, pose_a: Pose, b: &'a Shape, pose_b: Pose) -> Result<Self> {
        a.check()?;
        b.check()?;
        pose_a.check()?;
        pose_b.check()?;
        Ok(Self { a, b, pose_a, pose_b })
    }

    /// Whether circles around the two meet while `a` moves `by`. It takes no turning and no corners.
    #[inline(always)]
    fn may_meet(&self, by: DVec) -> bool {
        let mut apart = self.pose_a.at.wide() - self.pose_b.at.wide();
        if by != DVec::ZERO {
            apart = apart + by * (-apart.dot(by) / by.dot(by)).clamp(0.0, 1.0);
        }
        let reach = (reach(self.a) + reach(self.b)) * (1.0 + 1e-6);
        apart.dot(apart) <= reach * reach
    }

    /// Turns the circle's centre rather than every corner of the polygon.
    #[inline(always)]
    fn circle_on(&self, radius: f64, polygon: &Polygon) -> Option<Manifold> {
        let (centre, frame) = (self.pose_a.at.wide(), Frame::from(self.pose_b));
        let turned = self.pose_b.angle != 0.0;
        let local = if turned { frame.undo(centre) } else { centre - frame.at };
        let Gap { gap, normal } = match polygon.octagon().and_then(
            #[inline(always)]
            |small| small.gap(local, radius),
        ) {
            Some(near) => near,
            None if polygon.pieces() == 1 => Hull::new(polygon.piece(0).0, DVec::ZERO, radius).gap(local),
            None => return self.manifold_by_sum(self.frames()),
        };
        let normal = if turned { frame.rotation.apply(normal) } else { normal };
        self.overlaps(gap).then(|| Manifold::new(normal, gap, &[(centre - normal * (radius + gap), gap)]))
    }

    fn manifold(&self) -> Option<Manifold> {
        let frames = self.frames();
        let by_axes = self.by_axes(
            frames,
            #[inline(always)]
            |axes| axes.penetration(self.touch()).map(|(normal, gap, points)| Manifold::new(normal, gap, &points)),
        );
        by_axes.unwrap_or_else(|| self.manifold_by_sum(frames))
    }

    fn manifold_by_sum(&self, frames: [Frame; 2]) -> Option<Manifold> {
        self.best(frames, |a, b, touch| {
            let (normal, gap, points) = penetration(a, b, touch)?;
            Some((gap, Manifold::new(normal, gap, &points)))
        })
    }

    fn distance(&self) -> Distance {
        let frames = self.frames();
        match self
            .by_axes(
                frames,
                #[inline(always)]
                |axes| axes.closest_points(),
            )
            .flatten()
        {
            Some([on_a, on_b]) => Distance::new(on_a, on_b, (on_a - on_b).length()),
            None => self.distance_by_gjk(frames),
        }
    }

    fn distance_by_gjk(&self, frames: [Frame; 2]) -> Distance {
        let found = self.best(frames, |a, b, touch| {
            let cores = closest_points(a, b).map(|(on_a, on_b)| (on_a, on_b, (on_a - on_b).length()));
            let (on_a, on_b, distance) = match cores {
                Some((on_a, on_b, apart)) if apart > a.radius + b.radius => {
                    let normal = (on_a - on_b) * (1.0 / apart);
                    (on_a - normal * a.radius, on_b + normal * b.radius, apart - a.radius - b.radius)
                }
                _ => {
                    let point = contact_point(a, b, b.separation(a).normal, touch);
                    (point, point, 0.0)
                }
            };
            Some((distance, Distance::new(on_a, on_b, distance)))
        });
        found.unwrap_or(Distance::new(DVec::ZERO, DVec::ZERO, 0.0))
    }

    fn impact(&self, by: DVec) -> Option<Impact> {
        let frames = self.frames();
        let approach = self.by_axes(frames, |axes| axes.sweep(by, self.touch()));
        if let Some(Approach::Misses) = approach {
            return None;
        }
        self.best(frames, |a, b, touch| {
            let (t, normal) = match approach.unwrap_or_else(|| b.sweep_hull(a, by, touch).into()) {
                Approach::Misses => return None,
                Approach::Meets { t, normal } => (t, normal),
                Approach::StartsInside => (0.0, b.separation(a).normal),
            };
            let point = contact_point(&a.placed(a.at + by * t), b, normal, touch);
            Some((t, Impact { t: t as f32 + 0.0, point: point.narrow(), normal: normal.narrow() }))
        })
    }

    #[inline(always)]
    fn frames(&self) -> [Frame; 2] {
        [self.pose_a.into(), self.pose_b.into()]
    }

    /// Runs a test on the separating axes, if both shapes are small polygons.
    #[inline(always)]
    fn by_axes<T>(&self, [frame_a, frame_b]: [Frame; 2], test: impl FnOnce(&Axes<'_>) -> T) -> Option<T> {
        let (mut room_a, mut room_b, simd) = (None, None, Level::try_detect().unwrap_or(Level::baseline()));
        let a = Placed { polygon: self.a.octagon(&mut room_a)?, frame: frame_a };
        let b = Placed { polygon: self.b.octagon(&mut room_b)?, frame: frame_b };
        Some(test(&Axes { a, b, simd }))
    }

    /// Whether a gap is more than a touch. No touch in the world is as deep as an eighth of a pixel.
    #[inline(always)]
    fn overlaps(&self, gap: f64) -> bool {
        gap < -0.125 || gap < 0.0 && gap < -self.touch()
    }

    #[inline]
    fn touch(&self) -> f64 {
        Tolerance::new(1.0, DVec::new(self.pose_a.at.wide().longest(), self.pose_b.at.wide().longest()).longest()).touch
    }

    /// Runs a test on every pair of pieces, and keeps the result with the lowest score.
    #[inline]
    fn best<T>(
        &self,
        [frame_a, frame_b]: [Frame; 2],
        test: impl Fn(&Hull<'_>, &Hull<'_>, f64) -> Option<(f64, T)>,
    ) -> Option<T> {
        let (touch, mut room_a, mut room_b) = (self.touch(), Corners::new(), Corners::new());
        if self.a.pieces() == 1 && self.b.pieces() == 1 {
            let (a, b) = (self.a.hull(frame_a, &mut room_a), self.b.hull(frame_b, &mut room_b));
            return test(&a, &b, touch).map(|(_, result)| result);
        }
        let mut best: Option<(f64, T)> = None;
        for piece_a in 0..self.a.pieces() {
            let hull_a = self.a.piece(piece_a, frame_a, &mut room_a);
            for piece_b in 0..self.b.pieces() {
                let found = test(&hull_a, &self.b.piece(piece_b, frame_b, &mut room_b), touch);
                match found {
                    Some((f64::NEG_INFINITY, result)) => return Some(result),
                    Some((score, _)) if best.as_ref().is_none_or(|(least, _)| score < *least) => best = found,
                    _ => {}
                }
            }
        }
        best.map(|(_, result)| result)
    }
}

/// A distance from a shape's origin that none of it is beyond.
#[inline(always)]
fn reach(shape: &Shape) -> f64 {
    match shape {
        Shape::Point => 0.0,
        Shape::Circle { radius } => (*radius).into(),
        Shape::Box { size } => 0.5 * size.wide().length(),
        Shape::Capsule { a, b, radius } => a.wide().length().max(b.wide().length()) + f64::from(*radius),
        Shape::Polygon(polygon) => polygon.reach(),
        Shape::Chain(_) => f64::INFINITY,
    }
}
