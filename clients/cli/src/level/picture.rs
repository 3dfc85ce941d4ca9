//! A picture as a list of shapes and texts in pixels, which becomes an SVG or a PNG.

use carom_core::Vec2;

pub type Colour = [u8; 3];

/// The cell of one character. Text is set in a fixed-width font, so a layout needs no measuring.
pub const CHARACTER: Vec2 = Vec2::new(7.0, 16.0);

pub struct Picture {
    pub size: Vec2,
    pub background: Colour,
    pub drawings: Vec<Drawing>,
    /// Drawn over the drawings.
    pub texts: Vec<Text>,
}

/// Several outlines in one drawing are filled together, so no seams show between them.
pub struct Drawing {
    pub outlines: Vec<Vec<Vec2>>,
    pub is_closed: bool,
    pub colour: Colour,
    pub fill_opacity: f32,
    pub line_width: f32,
    /// What a viewer of the SVG shows on hovering.
    pub tooltip: String,
}

impl Drawing {
    pub fn filled(outlines: Vec<Vec<Vec2>>, colour: Colour, fill_opacity: f32) -> Self {
        Self { outlines, is_closed: true, colour, fill_opacity, line_width: 0.0, tooltip: String::new() }
    }
}

pub struct Text {
    pub top_left: Vec2,
    pub text: String,
    pub colour: Colour,
}

pub fn rectangle(min: Vec2, max: Vec2) -> Vec<Vec2> {
    vec![min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}

/// The outline of all that is within `radius` of a segment.
pub fn capsule(a: Vec2, b: Vec2, radius: f32) -> Vec<Vec2> {
    const STEPS: u8 = 24;
    let heading = (b.y - a.y).atan2(b.x - a.x);
    let half_circle = |centre: Vec2, from: f32| {
        let angles =
            (0..=STEPS).map(move |step| heading + (from + 180.0 * f32::from(step) / f32::from(STEPS)).to_radians());
        angles.map(move |angle| centre + Vec2::new(angle.cos(), angle.sin()) * radius)
    };
    half_circle(b, -90.0).chain(half_circle(a, 90.0)).collect()
}
