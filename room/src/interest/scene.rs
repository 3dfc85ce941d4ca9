//! What every viewer's share of a tick is made from, and who can see what.

use carom_core::{Aabb, Events, Handle, Vec2};
use carom_proto::wire::{self, FallRule, MemberId, Section, Watch};

use super::index::Index;
use super::sightings::Sightings;
use super::slots::Slots;
use crate::game::Game;

pub(crate) struct Scene<'a> {
    pub game: &'a Game,
    /// The tick's events. There are none between ticks.
    events: Option<&'a Events>,
    index: Option<Index<'a>>,
    pub is_paused: bool,
    /// What the viewer of the moment can see, and which of that it owns.
    pub(super) visible: Slots,
    pub(super) own: Slots,
    /// Where it sees from, if it is a player.
    pub(super) eyes: Vec<Vec2>,
    pub sightings: &'a mut Sightings,
}

impl<'a> Scene<'a> {
    pub fn new(game: &'a Game, events: Option<&'a Events>, is_paused: bool, sightings: &'a mut Sightings) -> Self {
        sightings.expire(game);
        let (index, visible, own, eyes) = Default::default();
        Self { game, events, index, is_paused, visible, own, eyes, sightings }
    }

    /// The contacts and hits by body, with what the viewer of the moment can see.
    pub(super) fn index(&mut self) -> (&Index<'a>, &Slots) {
        let make = || self.events.map_or_else(|| Index::of_open(self.game.open_contacts()), Index::of_tick);
        (self.index.get_or_insert_with(make), &self.visible)
    }

    /// Finds what a viewer can see.
    pub fn look(&mut self, watch: &Watch, viewer: &Viewer) {
        let (world, visible) = (self.game.world(), &mut self.visible);
        visible.clear();
        self.eyes.clear();
        match (viewer.range, watch.area.map(Aabb::from)) {
            _ if !watch.bodies && watch.events != wire::Events::Seen => {}
            (None, None) => world.handles().for_each(|body| visible.add(body)),
            (None, Some(area)) => world.slots_in(area, |block, bits| visible.add_bits(block, bits)),
            (Some(range), area) => {
                self.game.sights(viewer.member, range).for_each(|sight| {
                    self.eyes.push((sight.min + sight.max) * 0.5);
                    if let Some(sight) = clip(sight, area) {
                        world.slots_in(sight, |block, bits| visible.add_bits(block, bits));
                    }
                });
            }
        }
        self.own.clear();
        viewer.own.iter().filter(|&&body| world.contains(body)).for_each(|&body| self.own.add(body));
        self.own.blocks().for_each(|(block, bits)| visible.add_bits(block, bits));
        visible.sort();
    }
}

fn clip(sight: Aabb, area: Option<Aabb>) -> Option<Aabb> {
    let Some(area) = area else { return Some(sight) };
    let min = [sight.min.x.max(area.min.x), sight.min.y.max(area.min.y)];
    sight.meets(&area).then(|| Aabb::new(min, [sight.max.x.min(area.max.x), sight.max.y.min(area.max.y)]))
}

/// Who is looking.
pub(crate) struct Viewer<'a> {
    pub member: MemberId,
    /// Its bodies, in order.
    pub own: &'a [Handle],
    /// How far it sees from them, if it is a player.
    pub range: Option<f32>,
    /// The fall rule and its bodies' arcs, if it is under the rule.
    pub fall: Option<(&'a FallRule, Vec<Section>)>,
    pub wants_datagrams: bool,
    /// The bytes that it may be sent now of a crowd's states, if it takes them rounded.
    pub budget: Option<usize>,
}

impl Viewer<'_> {
    pub fn owns(&self, body: Handle) -> bool {
        self.own.binary_search(&body).is_ok()
    }
}
