//! Solids that a map puts on paths. Each is kept as a marker, so every format and protocol carries it as it is.

use carom_core::{BodyDef, Handle, Response, Shape, Vec2, Waypoint, World};

use crate::map::Map;

/// A solid body that goes round a path for ever.
#[derive(Clone, Debug, PartialEq)]
pub struct Lift {
    pub(crate) at: Vec2,
    pub(crate) size: Vec2,
    pub(crate) id: u32,
    pub(crate) layer: u32,
    pub(crate) is_one_way: bool,
    /// Each offset from `at`, with the seconds that it takes to get there.
    pub(crate) stops: Vec<(Vec2, f32)>,
}

impl Lift {
    /// The property of a marker that describes a lift.
    #[doc(hidden)]
    pub const PROPERTY: &str = "carom.lift";

    /// The body, whose user data is the id of its object.
    pub fn def(&self) -> BodyDef {
        let def = BodyDef::new(Shape::Box { size: self.size }, self.at).response(Response::Solid);
        def.user(self.id.into()).layer(self.layer).one_way(self.is_one_way)
    }

    /// The points of its loop, in a world with so many ticks a second.
    pub fn points(&self, rate: f32) -> Vec<Waypoint> {
        let point = |&(offset, seconds): &(Vec2, f32)| {
            Waypoint::new(self.at + offset, ((seconds * rate).round() as u32).max(1))
        };
        self.stops.iter().map(point).collect()
    }

    /// Reads the [property](Self::PROPERTY) of a marker.
    #[doc(hidden)]
    pub fn from_property(at: Vec2, text: &str) -> Option<Self> {
        let numbers: Vec<f64> = text.split(' ').map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let (&[width, height, id, layer, is_one_way], stops) = numbers.split_first_chunk()?;
        let (stops, []) = stops.as_chunks() else { return None };
        let stops = stops.iter().map(|&[x, y, seconds]| (Vec2::new(x as f32, y as f32), seconds as f32)).collect();
        let size = Vec2::new(width as f32, height as f32);
        Some(Self { at, size, id: id as u32, layer: layer as u32, is_one_way: is_one_way != 0.0, stops })
    }

    pub(crate) fn to_property(&self) -> (String, String) {
        let Self { size, id, layer, is_one_way, .. } = *self;
        let stops: String = self.stops.iter().map(|(to, seconds)| format!(" {} {} {seconds}", to.x, to.y)).collect();
        (Self::PROPERTY.into(), format!("{} {} {id} {layer} {}{stops}", size.x, size.y, u8::from(is_one_way)))
    }
}

impl Map {
    /// The solids that the map puts on paths. They are bodies, and so no part of its [level](Self::level).
    pub fn lifts(&self) -> impl Iterator<Item = Lift> {
        self.markers()
            .iter()
            .filter_map(|marker| Lift::from_property(marker.at(), marker.properties().get(Lift::PROPERTY)?))
    }

    /// Adds the [lifts](Self::lifts) to a world, and sets them going. Rooms, scripts and C do this by themselves.
    ///
    /// # Errors
    /// If the world has no room for one, or a path goes past the coordinate limit.
    pub fn add_lifts(&self, world: &mut World) -> carom_core::Result<Vec<Handle>> {
        let add = |lift: Lift| {
            let body = world.add(&lift.def())?;
            world.set_path(body, &lift.points(world.settings().rate), true).map(|()| body)
        };
        self.lifts().map(add).collect()
    }
}
