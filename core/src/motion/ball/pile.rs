//! Takes many balls that press on each other through one substep, at a cost that follows their number.
//!
//! Their contacts trade momentum, each ball flies alone among the level, and what overlap is left is relaxed away. No
//! stage can add energy.

use alloc::vec::Vec;

use arrayvec::ArrayVec;

use super::crowd::Crowd;
use super::impulse::RIM_MOBILITY;
use super::report::Impact;
use super::substep::Substep;
use crate::buffer::{bytes, in_strands};
use crate::math::{DVec, NOISE, Rect};
use crate::motion::{CornerPool, Sweeper};
use crate::scene::Part;
use crate::surface::Role;

/// The most passes in which contacts bounce. Where none does, one is enough.
const MAX_BOUNCES: usize = 8;
/// The passes that push overlapping balls apart.
const RELAXATIONS: usize = 3;
/// The most surfaces that hold one ball.
const MAX_WALLS: usize = 4;

/// What the passes read of one ball.
#[derive(Clone, Copy, Debug, Default)]
struct Disc {
    start: DVec,
    radius: f64,
    inverse_mass: f64,
    bounce: f32,
    friction: f32,
}

/// Two balls by their places in the crowd, or a ball and the level, which has the place after the last.
#[derive(Clone, Copy, Debug)]
struct Contact {
    a: u32,
    b: u32,
    /// Out of `b`.
    normal: DVec,
    /// At the start of the substep.
    gap: f64,
    /// How much of a change in the gap falls to `a`.
    share: f64,
}

impl Contact {
    /// How far the two part, if they make these moves.
    #[inline(always)]
    fn parting(&self, moves: &[DVec]) -> f64 {
        (moves[self.a as usize] - moves[self.b as usize]).dot(self.normal)
    }

    #[inline(always)]
    fn apply(&self, moves: &mut [DVec], change: DVec) {
        moves[self.a as usize] += change * self.share;
        moves[self.b as usize] -= change * (1.0 - self.share);
    }
}

#[derive(Debug, Default)]
pub(super) struct Pile {
    discs: Vec<Disc>,
    /// How far each ball goes in this substep.
    moves: Vec<DVec>,
    contacts: Vec<Contact>,
    /// The contacts that traded momentum in one pass, each with how far the two would have closed.
    impacts: Vec<(u32, f64)>,
}

impl Pile {
    pub fn fly(&mut self, substep: &mut Substep<'_>, crowd: &Crowd<'_>, pool: &mut CornerPool) {
        let members = || crowd.members.iter().map(|&index| index as usize).enumerate();
        let seconds = substep.duration();
        self.find_contacts(substep, crowd);
        for _ in 0..MAX_BOUNCES {
            if !self.trade_momentum(substep, crowd) {
                break;
            }
        }
        for (place, index) in members() {
            substep.balls[index].velocity = self.moves[place] * (1.0 / seconds);
            let (contacts, start) = (&mut self.contacts, self.discs[place].start);
            substep.fly_apart(index, pool, |sweeper, at| {
                add_walls(sweeper, [start, at], [place, crowd.members.len()], contacts)
            });
            self.moves[place] = substep.balls[index].at - start;
        }
        for _ in 0..RELAXATIONS {
            for contact in &self.contacts {
                let depth = -(contact.gap + contact.parting(&self.moves));
                contact.apply(&mut self.moves, contact.normal * if depth > 0.0 { depth } else { 0.0 });
            }
        }
        for (place, index) in members() {
            let push = self.discs[place].start + self.moves[place] - substep.balls[index].at;
            substep.give_way(index, push, pool);
        }
    }

    fn find_contacts(&mut self, substep: &Substep<'_>, crowd: &Crowd<'_>) {
        let balls = || crowd.members.iter().map(|&index| &substep.balls[index as usize]);
        self.discs.clear();
        self.discs.extend(balls().map(|ball| Disc {
            start: ball.at,
            radius: ball.radius,
            inverse_mass: ball.inverse_mass,
            bounce: ball.bounce,
            friction: ball.friction,
        }));
        self.moves.clear();
        self.moves.extend(balls().map(|ball| ball.velocity * substep.duration()));
        self.moves.push(DVec::ZERO);
        self.contacts.clear();
        for index in in_strands(crowd.pair_count()) {
            let (a, b) = crowd.pair(index);
            let (own, other) = (&self.discs[a], &self.discs[b]);
            let (away, share) = (own.start - other.start, own.inverse_mass / (own.inverse_mass + other.inverse_mass));
            let distance = away.length();
            let normal = if distance > 0.0 { away * (1.0 / distance) } else { substep.scene.up };
            self.contacts.push(Contact {
                a: a as u32,
                b: b as u32,
                normal,
                gap: distance - own.radius - other.radius,
                share,
            });
        }
    }

    /// Lets each two that would meet in this substep close no further than their gap, or bounce. Says whether any bounced.
    fn trade_momentum(&mut self, substep: &mut Substep<'_>, crowd: &Crowd<'_>) -> bool {
        let (seconds, mut has_bounced) = (substep.duration(), false);
        let is_lively = self.discs.iter().any(|disc| disc.bounce > 0.0 || disc.friction > 0.0);
        let slowest = substep.balls[crowd.members[0] as usize].resting_speed(substep.seconds) * seconds;
        let least = substep.scene.tolerance(self.discs[0].start).touch;
        self.impacts.resize(self.contacts.len(), (0, 0.0));
        let mut count = 0;
        for (index, contact) in self.contacts.iter().enumerate() {
            let (closing, room) = (-contact.parting(&self.moves), if contact.gap > 0.0 { contact.gap } else { 0.0 });
            let mut push = if closing > room { closing - room } else { 0.0 };
            self.impacts[count] = (index as u32, closing);
            count += usize::from(push > least);
            if is_lively && push > least {
                let (own, other) = (&self.discs[contact.a as usize], &self.discs[contact.b as usize]);
                let bounce = own.bounce.max(other.bounce);
                if bounce > 0.0 && closing > slowest {
                    push = closing * (1.0 + f64::from(bounce));
                    has_bounced = true;
                }
                rub(contact, &mut self.moves, push * f64::from(own.friction.min(other.friction)), substep, crowd);
            }
            contact.apply(&mut self.moves, contact.normal * push);
        }
        for &(index, closing) in &self.impacts[..count] {
            let Contact { a, b, normal, gap, .. } = self.contacts[index as usize];
            let (start, end) = substep.span;
            let time = start + (end - start) * gap.max(0.0) / closing;
            let impact = Impact { normal, time, speed: closing / seconds, bounces: false };
            substep.report_pair([a, b].map(|place| crowd.members[place as usize] as usize), impact);
        }
        has_bounced
    }

    pub fn memory(&self) -> usize {
        bytes(&self.discs) + bytes(&self.moves) + bytes(&self.contacts) + bytes(&self.impacts)
    }
}

/// Trades the slip of two balls for spin, changing their moves along each other by at most `grip`.
fn rub(contact: &Contact, moves: &mut [DVec], grip: f64, substep: &mut Substep<'_>, crowd: &Crowd<'_>) {
    let (along, seconds) = (contact.normal.perp(), substep.duration());
    let [a, b] = [contact.a, contact.b].map(|place| crowd.members[place as usize] as usize);
    let rolling = [a, b].map(|index| substep.balls[index].spin * substep.balls[index].radius * seconds);
    let slip = (moves[contact.a as usize] - moves[contact.b as usize]).dot(along) - rolling[0] - rolling[1];
    let change = (-slip / RIM_MOBILITY).clamp(-grip, grip);
    contact.apply(moves, along * change);
    for (index, share) in [(a, contact.share), (b, 1.0 - contact.share)] {
        substep.balls[index].spin -= 2.0 * change * share / (substep.balls[index].radius * seconds);
    }
}

/// Adds the surfaces near a ball that has flown from `start` to `at`, so that the pile leans on them.
fn add_walls(sweeper: &Sweeper<'_>, [start, at]: [DVec; 2], [place, level]: [usize; 2], contacts: &mut Vec<Contact>) {
    let (reach, seam) = (Substep::MAX_GIVE * sweeper.hull.radius, sweeper.tolerance.seam);
    let mut walls = ArrayVec::<(f64, Part, DVec), { MAX_WALLS + 1 }>::new();
    sweeper.visit(at, reach, |region| {
        let (obstacle, near) = (&region.obstacle, region.hull.nearest(at));
        let blocks = obstacle.role == Role::Solid || !sweeper.passes_through(region, at, near.normal);
        if blocks && (-seam..reach).contains(&near.gap) {
            let rank = walls.partition_point(|&(gap, part, _)| (gap, part) < (near.gap, obstacle.part));
            walls.insert(rank, (near.gap, obstacle.part, near.normal));
            walls.truncate(MAX_WALLS);
        }
    });
    for (rank, &(gap, _, normal)) in walls.iter().enumerate() {
        // The corner of the next cell of a floor is no surface, and lies on that of the nearer cell.
        let offset = normal * -(gap + sweeper.hull.radius);
        let hides = |&(gap, _, normal): &(f64, Part, DVec)| offset.dot(normal) + gap + sweeper.hull.radius <= seam;
        if !walls[..rank].iter().any(hides) {
            let gap = gap.max(0.0) - (at - start).dot(normal);
            contacts.push(Contact { a: place as u32, b: level as u32, normal, gap, share: 1.0 });
        }
    }
}

impl Substep<'_> {
    /// The furthest that other balls push one in a substep, as a share of its radius.
    pub(super) const MAX_GIVE: f64 = 0.5;

    /// Moves a ball aside for others, but never into the level. The push takes away what velocity it had against that.
    #[inline]
    fn give_way(&mut self, index: usize, push: DVec, pool: &mut CornerPool) {
        let (seconds, ball) = (self.duration(), &mut self.balls[index]);
        let (size, most) = (push.dot(push), Self::MAX_GIVE * ball.radius);
        if size <= NOISE * NOISE {
            return;
        }
        ball.velocity += push * (-ball.velocity.dot(push) / size).clamp(0.0, 1.0 / seconds);
        let push = if size > most * most { push * (most / push.length()) } else { push };
        if ball.is_free(Rect::between(ball.at, ball.at + push)) {
            ball.at += push;
            self.trails.amend(ball);
        } else {
            self.with_sweeper(index, pool, |substep, sweeper| substep.nudge(index, sweeper, push));
        }
    }
}
