//! Debug drawing, as arrays that any engine can render.

use alloc::vec::Vec;

use super::World;
use crate::geometry::{Corners, Hull};
use crate::math::{Aabb, DVec, Vec2};
use crate::surface::Role;

/// The length of a drawn normal, and the radius of a drawn point, in pixels.
const NORMAL_LENGTH: f32 = 8.0;
const POINT_RADIUS: f64 = 1.0;

/// What a line or circle stands for, so that it can be given a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[non_exhaustive]
pub enum Style {
    /// A solid tile or static.
    Solid = 0,
    /// A one-way tile, static or body.
    OneWay = 1,
    /// A trigger tile or static.
    Trigger = 2,
    /// A body that blocks nothing.
    Body = 3,
    /// A solid body.
    SolidBody = 4,
    /// The normal of a hit in the last step.
    Hit = 5,
    /// The normal of a contact in the last step, from the body's origin.
    Contact = 6,
}

/// A line to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Line {
    /// One end.
    pub from: Vec2,
    /// The other end.
    pub to: Vec2,
    /// What it stands for.
    pub style: Style,
}

/// A circle to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Circle {
    /// The centre.
    pub centre: Vec2,
    /// The radius.
    pub radius: f32,
    /// What it stands for.
    pub style: Style,
}

/// The outlines of a part of a world. Keep one, and its memory is reused.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    lines: Vec<Line>,
    circles: Vec<Circle>,
}

impl Drawing {
    /// The lines.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The circles. A capsule is two of them and two lines.
    pub fn circles(&self) -> &[Circle] {
        &self.circles
    }

    fn outline(&mut self, hull: &Hull<'_>, style: Style, least_radius: f64) {
        for (face, corner) in hull.corners.iter().enumerate() {
            if hull.radius > 0.0 || hull.is_point() {
                let radius = if hull.is_point() { least_radius } else { hull.radius } as f32;
                self.circles.push(Circle { centre: hull.corner(face).narrow(), radius, style });
            }
            let is_back_of_segment = face == 1 && hull.corners.len() == 2 && hull.radius == 0.0;
            if hull.corners.len() > 1 && !hull.is_seam(face) && !is_back_of_segment {
                let [from, to] =
                    [face, hull.next(face)].map(|end| (hull.corner(end) + corner.normal * hull.radius).narrow());
                self.lines.push(Line { from, to, style });
            }
        }
    }
}

impl World {
    /// Replaces `drawing` with what is within `view`: tiles, statics, bodies, and the last step's normals.
    pub fn draw(&self, view: Aabb, drawing: &mut Drawing) {
        let (scene, view) = (self.scene(), view.finite());
        drawing.lines.clear();
        drawing.circles.clear();
        scene.visit_level(view.min.wide(), view.max.wide(), u32::MAX, |obstacle| {
            let style = [Style::Solid, Style::OneWay, Style::Trigger][obstacle.role as usize];
            drawing.outline(&obstacle.hull, style, 0.0);
        });
        for slot in scene.bodies.living().filter(|&slot| scene.bodies.bounds()[slot as usize].meets(&view)) {
            let style = match scene.bodies.get(slot).role() {
                Role::Solid => Style::SolidBody,
                Role::OneWay => Style::OneWay,
                Role::Trigger => Style::Body,
            };
            drawing.outline(&scene.bodies.hull(slot, &mut Corners::new()), style, POINT_RADIUS * scene.unit);
        }
        let events = &self.events[0];
        let hits = events.hits().iter().map(|hit| (hit.point, hit.normal, Style::Hit));
        let contacts = events.entered().iter().chain(events.stayed());
        let contacts =
            contacts.filter_map(|contact| Some((self.pose(contact.a).ok()?.at, contact.normal, Style::Contact)));
        let normals = hits
            .chain(contacts)
            .filter(|&(at, normal, _)| normal.wide() != DVec::ZERO && view.meets(&Aabb::new(at, at)));
        let length = NORMAL_LENGTH * self.fixed.settings.unit;
        drawing.lines.extend(normals.map(|(from, normal, style)| Line { from, to: from + normal * length, style }));
    }
}
