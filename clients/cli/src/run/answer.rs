//! The answers of a script, as they are printed.

use std::collections::BTreeMap;

use carom_client::Event;
use carom_core::Flags;
use carom_proto::wire::{self, Marker, MemberId, MemberNews, Target, Vec2};
use serde::Serialize;

use super::names::Names;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Nothing {},
    Step {
        tick: u64,
        entered: Vec<Contact>,
        stayed: Vec<Contact>,
        exited: Vec<Contact>,
        hits: Vec<Hit>,
        moved: Vec<Moved>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        saturated: bool,
    },
    Body {
        #[serde(flatten)]
        state: State,
        shape: wire::Shape,
        layer: u32,
        mask: u32,
        group: u32,
        user: u64,
        /// In hexadecimal.
        #[serde(skip_serializing_if = "String::is_empty")]
        data: String,
        #[serde(flatten)]
        footing: Option<Footing>,
        #[serde(flatten)]
        owner: Option<Owner>,
    },
    Drawing(wire::Drawing),
    Tried {
        #[serde(flatten)]
        end: State,
        hits: Vec<Hit>,
    },
    Bodies {
        bodies: Vec<String>,
    },
    Tile {
        kind: String,
    },
    Markers {
        markers: Vec<Marker>,
    },
    Point {
        solid: bool,
        found: Vec<String>,
    },
    Overlaps {
        overlaps: Vec<Overlap>,
    },
    Hit {
        hit: Option<CastHit>,
    },
    Hits {
        hits: Vec<CastHit>,
    },
    Closest {
        closest: Option<Closest>,
    },
    Pair(Pair),
    Migrated(wire::Migration),
    Hash {
        hash: String,
    },
    Snapshot {
        snapshot: String,
        ids: BTreeMap<String, String>,
    },
    Profile {
        work: BTreeMap<&'static str, u32>,
    },
    News {
        messages: Vec<Message>,
        members: Vec<MemberNews>,
        draining: bool,
    },
}

#[derive(Serialize)]
pub struct Contact {
    a: String,
    b: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<[i32; 2]>,
    #[serde(flatten)]
    overlap: Option<Depth>,
    #[serde(skip_serializing_if = "Option::is_none")]
    t: Option<f32>,
}

#[derive(Serialize)]
struct Depth {
    depth: f32,
    normal: Vec2,
}

#[derive(Serialize)]
pub struct Overlap {
    #[serde(flatten)]
    met: Met,
    #[serde(flatten)]
    depth: Depth,
    solid: bool,
}

#[derive(Serialize)]
pub struct Footing {
    ground: Option<Ground>,
    wall_normal: Option<Vec2>,
}

#[derive(Serialize)]
struct Ground {
    #[serde(flatten)]
    met: Met,
    normal: Vec2,
    velocity: Vec2,
}

#[derive(Serialize)]
pub struct Owner {
    pub owner: Option<MemberId>,
}

/// What something met.
#[derive(Serialize)]
struct Met {
    b: String,
    cell: Option<[i32; 2]>,
}

#[derive(Serialize)]
pub struct Hit {
    a: String,
    #[serde(flatten)]
    met: Met,
    t: f32,
    point: Vec2,
    normal: Vec2,
    speed: f32,
}

#[derive(Serialize)]
pub struct CastHit {
    #[serde(flatten)]
    met: Met,
    t: f32,
    point: Vec2,
    normal: Vec2,
    inside: bool,
}

#[derive(Serialize)]
pub struct Closest {
    #[serde(flatten)]
    met: Met,
    distance: f32,
    point: Vec2,
    normal: Vec2,
    inside: bool,
}

#[derive(Serialize)]
pub struct Moved {
    id: String,
    #[serde(flatten)]
    state: State,
}

#[derive(Serialize)]
pub struct State {
    at: Vec2,
    angle: f32,
    grounded: bool,
    wall: bool,
    ceiling: bool,
    crushed: bool,
    velocity: Vec2,
    spin: f32,
}

#[derive(Serialize)]
pub struct Pair {
    pub overlap: bool,
    pub manifold: Option<Manifold>,
    pub distance: f32,
    pub points: [Vec2; 2],
    pub impact: Option<Impact>,
}

#[derive(Serialize)]
pub struct Manifold {
    pub depth: f32,
    pub normal: Vec2,
    pub points: Vec<Vec2>,
}

#[derive(Serialize)]
pub struct Impact {
    pub t: f32,
    pub point: Vec2,
    pub normal: Vec2,
}

#[derive(Serialize)]
pub struct Message {
    from: MemberId,
    tick: u64,
    text: Option<String>,
    hex: String,
}

/// Adding zero turns −0 into 0, which reads better.
fn tidy(vector: Vec2) -> Vec2 {
    vector.map(|part| part + 0.0)
}

impl From<wire::BodyState> for State {
    fn from(state: wire::BodyState) -> Self {
        let (flags, flight) = (Flags(state.flags), state.flight.unwrap_or_default());
        Self {
            at: tidy(state.pose.at),
            angle: state.pose.angle,
            grounded: flags.grounded(),
            wall: flags.wall(),
            ceiling: flags.ceiling(),
            crushed: flags.crushed(),
            velocity: tidy(flight.velocity),
            spin: flight.spin,
        }
    }
}

impl Names {
    pub fn step(&self, report: &wire::Report) -> Answer {
        let ended = |contact: &wire::Contact| {
            let Met { b, cell } = self.met(contact.b);
            Contact { a: self.bodies.name(contact.a), b, cell, overlap: None, t: None }
        };
        let going = |contact: &wire::Contact| Contact {
            overlap: Some(Depth { depth: contact.depth, normal: tidy(contact.normal) }),
            ..ended(contact)
        };
        Answer::Step {
            tick: report.tick,
            entered: report.entered.iter().map(|contact| Contact { t: Some(contact.t), ..going(contact) }).collect(),
            stayed: report.stayed.iter().map(going).collect(),
            exited: report.exited.iter().map(ended).collect(),
            hits: self.hits(&report.hits),
            moved: report
                .moved
                .iter()
                .map(|moved| Moved { id: self.bodies.name(moved.body), state: moved.state.into() })
                .collect(),
            saturated: report.saturated,
        }
    }

    pub fn hits(&self, hits: &[wire::Hit]) -> Vec<Hit> {
        let named = |&wire::Hit { a, b, t, point, normal, speed, .. }: &wire::Hit| Hit {
            a: self.bodies.name(a),
            met: self.met(b),
            t,
            point: tidy(point),
            normal: tidy(normal),
            speed,
        };
        hits.iter().map(named).collect()
    }

    pub fn cast_hit(&self, &wire::CastHit { b, t, point, normal, inside }: &wire::CastHit) -> CastHit {
        CastHit { met: self.met(b), t, point: tidy(point), normal: tidy(normal), inside }
    }

    pub fn closest(&self, wire::Closest { b, distance, point, normal, inside }: wire::Closest) -> Closest {
        Closest { met: self.met(b), distance, point: tidy(point), normal: tidy(normal), inside }
    }

    pub fn overlap(&self, &wire::Overlap { b, normal, depth, solid }: &wire::Overlap) -> Overlap {
        Overlap { met: self.met(b), depth: Depth { depth, normal: tidy(normal) }, solid }
    }

    pub fn footing(&self, footing: wire::Footing) -> Footing {
        let named = |wire::Ground { b, normal, velocity }| Ground {
            met: self.met(b),
            normal: tidy(normal),
            velocity: tidy(velocity),
        };
        Footing { ground: footing.ground.map(named), wall_normal: footing.wall_normal.map(tidy) }
    }

    fn met(&self, target: Target) -> Met {
        Met { b: self.target(target), cell: if let Target::Tile { cell, .. } = target { Some(cell) } else { None } }
    }
}

pub fn news(events: Vec<Event>) -> Answer {
    let (mut messages, mut members, mut draining) = (Vec::new(), Vec::new(), false);
    for event in events {
        match event {
            Event::Message(wire::GameMessage { from, tick, data }) => {
                messages.push(Message {
                    from,
                    tick,
                    text: String::from_utf8(data.to_vec()).ok(),
                    hex: hex::encode(data),
                });
            }
            Event::Member(news) => members.push(news),
            Event::Draining(_) => draining = true,
            _ => {}
        }
    }
    Answer::News { messages, members, draining }
}
