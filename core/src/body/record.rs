//! What is kept of one body, apart from its position.

use alloc::boxed::Box;

use super::{Among, Ball, BodyDef, Response};
use crate::Handle;
use crate::broad::Filter;
use crate::codec::{Reader, Sink};
use crate::error::Result;
use crate::math::{DVec, Pose, Rotation, Vec2};
use crate::shape::Shape;
use crate::surface::{Role, Surface};

/// All that a contact needs of a body. Contacts come in no order in space, so this is kept small and apart.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tag {
    /// Of the body that has the slot, or had it last.
    pub generation: u32,
    pub filter: Filter,
    pub user: u64,
}

impl Tag {
    #[inline]
    pub fn handle(&self, slot: u32) -> Handle {
        Handle { slot, generation: self.generation }
    }
}

/// Where a body sits on the one that it follows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Attachment {
    pub parent: u32,
    pub offset: Pose,
}

/// What most bodies do without.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Extra {
    max_slope: f32,
    /// The least that `normal · up` can be on ground.
    flatness: f32,
    pub snap: f32,
    pub step_up: f32,
    pub stop_at: u32,
    pub one_way: bool,
    pub open_side: Option<Vec2>,
    pub surface: Surface,
    pub ball: Ball,
    pub attachment: Option<Attachment>,
    pub among: Among,
}

/// Makes the slope limit inclusive for a slope whose points were rounded.
const SLOPE_SLACK: f64 = 1e-5;

static NO_EXTRA: Extra = Extra {
    max_slope: 45.0,
    flatness: (core::f64::consts::FRAC_1_SQRT_2 - SLOPE_SLACK) as f32,
    snap: 0.0,
    step_up: 0.0,
    stop_at: 0,
    one_way: false,
    open_side: None,
    surface: Surface::PLAIN,
    ball: Ball::AT_REST,
    attachment: None,
    among: Among::NONE,
};

#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub slot: u32,
    pub shape: Shape,
    pub angle: f32,
    pub response: Response,
    extra: Option<Box<Extra>>,
}

impl Body {
    /// Keeps of a checked definition what applies to its response.
    pub fn new(slot: u32, def: &BodyDef) -> Self {
        let BodyDef { response, max_slope, snap, step_up, .. } = *def;
        let mut extra = Extra { max_slope, snap, step_up, among: Among::of(def), ..NO_EXTRA.clone() };
        if max_slope != NO_EXTRA.max_slope {
            extra.flatness = (Rotation::from_degrees(max_slope.into()).cos() - SLOPE_SLACK).max(1e-3) as f32;
        }
        match response {
            Response::Stop => extra.stop_at = def.stop_at,
            Response::Ball => extra.ball = def.ball,
            Response::Solid => {
                (extra.one_way, extra.open_side, extra.surface) = (def.one_way, def.open_side, def.surface)
            }
            _ => {}
        }
        // A ball's changes at every step, and a step must not allocate.
        let extra = (response == Response::Ball || extra != NO_EXTRA).then(|| Box::new(extra));
        Self { slot, shape: def.shape.clone(), angle: def.pose.angle + 0.0, response, extra }
    }

    pub fn definition(&self, at: Vec2, tag: &Tag) -> BodyDef {
        let Tag { user, filter: Filter { layer, mask, group }, .. } = *tag;
        let Extra { max_slope, snap, step_up, stop_at, one_way, open_side, surface, ball, among, .. } = *self.extra();
        let (plain, response) = (BodyDef::new(self.shape.clone(), Pose::new(at, self.angle)), self.response);
        BodyDef {
            user,
            layer,
            mask,
            group,
            response,
            max_slope,
            snap,
            step_up,
            stop_at,
            one_way,
            open_side,
            surface,
            ball,
            ..among.apply(plain)
        }
    }

    #[inline]
    pub fn extra(&self) -> &Extra {
        self.extra.as_deref().unwrap_or(&NO_EXTRA)
    }

    pub fn extra_mut(&mut self) -> &mut Extra {
        self.extra.get_or_insert_with(|| Box::new(NO_EXTRA.clone()))
    }

    #[inline]
    pub fn flatness(&self) -> f64 {
        self.extra().flatness.into()
    }

    /// What it is to other bodies' moves.
    #[inline]
    pub fn role(&self) -> Role {
        match self.response {
            Response::Solid if self.extra().one_way => Role::OneWay,
            Response::Solid => Role::Solid,
            _ => Role::Trigger,
        }
    }

    /// Whether blocking things stop it.
    #[inline]
    pub fn is_blocked(&self) -> bool {
        !matches!(self.response, Response::Pass | Response::Solid) && self.extra().attachment.is_none()
    }

    /// Whether other bodies can displace it.
    #[inline]
    pub fn is_movable(&self) -> bool {
        self.response != Response::Solid && self.extra().attachment.is_none()
    }

    /// The layers of the bodies that block it, besides solid ones. A bullet has [its own rule](Self::stop_at).
    #[inline]
    pub fn blocked_by(&self) -> u32 {
        let Extra { among, stop_at, .. } = self.extra();
        let layers = among.block_mask | among.push_mask;
        if layers != 0 && *stop_at == 0 && self.is_blocked() { layers } else { 0 }
    }

    /// For a bullet, the layers whose first body ends its move.
    #[inline]
    pub fn stop_at(&self) -> u32 {
        let Extra { among, stop_at, .. } = self.extra();
        stop_at | among.block_mask | among.push_mask
    }

    /// Its direction away from the ground, given the world's.
    #[inline(always)]
    pub fn up(&self, world: DVec) -> DVec {
        self.extra().among.up.map_or(world, |up| up.wide().unit().unwrap_or(world))
    }

    /// Whether it has anything that [`write`](Self::write) leaves out, or that the first format cannot hold.
    pub fn has_later_options(&self) -> bool {
        let Extra { among, ball, surface, .. } = self.extra();
        *among != Among::NONE || ball.damping != 0.0 || ball.held || surface.effects().any()
    }

    pub fn write_later_options(&self, out: &mut impl Sink) {
        self.extra().among.write(out);
        out.f32(self.extra().ball.damping);
        out.u8(self.extra().ball.held.into());
    }

    pub fn read_later_options(from: &mut Reader<'_>, def: BodyDef) -> Result<BodyDef> {
        let mut def = Among::read(from)?.apply(def);
        (def.ball.damping, def.ball.held) = (from.f32()?, from.bool()?);
        def.check().map(|()| def)
    }

    pub fn extra_memory(&self) -> usize {
        self.extra.as_ref().map_or(0, |_| size_of::<Extra>())
    }

    pub fn write(&self, at: Vec2, tag: &Tag, out: &mut impl Sink) {
        let Extra { max_slope, snap, step_up, stop_at, one_way, open_side, surface, ball, attachment, .. } =
            *self.extra();
        out.shape(&self.shape);
        out.pose(Pose::new(at, self.angle));
        out.u64(tag.user);
        for word in [tag.filter.layer, tag.filter.mask, tag.filter.group, stop_at] {
            out.u32(word);
        }
        for number in [max_slope, snap, step_up] {
            out.f32(number);
        }
        out.u8(self.response as u8);
        if self.response == Response::Solid {
            out.u8(one_way.into());
            out.option(open_side, Sink::vec2);
            out.surface(&surface);
        } else if self.response == Response::Ball {
            out.vec2(ball.velocity);
            for number in [ball.spin, ball.bounce, ball.friction, ball.mass, ball.gravity_scale] {
                out.f32(number);
            }
            out.u8(ball.hits_balls.into());
        }
        out.option(attachment, |out, Attachment { parent, offset }| {
            out.u32(parent);
            out.pose(offset);
        });
    }

    pub fn read(from: &mut Reader<'_>) -> Result<(BodyDef, Option<Attachment>)> {
        use Response as R;
        let mut def = BodyDef::new(from.shape()?, from.pose()?).user(from.u64()?);
        (def.layer, def.mask, def.group, def.stop_at) = (from.u32()?, from.u32()?, from.u32()?, from.u32()?);
        (def.max_slope, def.snap, def.step_up) = (from.f32()?, from.f32()?, from.f32()?);
        def.response = from.one_of(&[R::Pass, R::Stop, R::Slide, R::Walk, R::Ball, R::Solid])?;
        if def.response == Response::Solid {
            (def.one_way, def.open_side, def.surface) = (from.bool()?, from.option(Reader::vec2)?, from.surface()?);
        } else if def.response == Response::Ball {
            def.ball = Ball {
                velocity: from.vec2()?,
                spin: from.f32()?,
                bounce: from.f32()?,
                friction: from.f32()?,
                mass: from.f32()?,
                gravity_scale: from.f32()?,
                hits_balls: from.bool()?,
                ..Ball::AT_REST
            };
        }
        def.check()?;
        Ok((def, from.option(|from| Ok(Attachment { parent: from.u32()?, offset: from.pose()? }))?))
    }
}
