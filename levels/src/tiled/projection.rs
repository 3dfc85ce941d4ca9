//! Where Tiled draws cells and objects in each orientation.

use carom_core::Shape;

use super::read_point;
use crate::document::Node;
use crate::error::{Error, Result, quoted};
use crate::scene::{Affine, Lattice, Point, Stagger, UNIT_SQUARE, point};

pub struct Projection {
    pub lattice: Lattice,
    /// Takes the coordinates that objects are saved in to pixels.
    pub to_pixels: Affine,
    /// The point of its picture by which a tile object is placed, unless its tileset names another.
    pub tile_anchor: Point,
    /// Whether the flags of a gid turn a tile by sixths.
    pub is_hexagonal: bool,
}

impl Projection {
    pub fn of_map(map: &Node<'_>) -> Result<Self> {
        let size = point(map.require("tilewidth")?, map.require("tileheight")?);
        let as_box = Shape::Box { size: size.to_vec2() };
        as_box.check().map_err(|error| map.blame(Error::from(error).about("`tilewidth` and `tileheight`")))?;
        match map.word("orientation").to_ascii_lowercase().as_str() {
            "" | "orthogonal" => Ok(Self::orthogonal(size)),
            "isometric" => Ok(Self::isometric(size, map.get_or_zero("height")?)),
            "oblique" => Ok(Self::oblique(size, read_point(map, "skewx", "skewy")?)),
            "staggered" => Ok(Self::staggered(map, size, 0.0)),
            "hexagonal" => {
                Ok(Self { is_hexagonal: true, ..Self::staggered(map, size, map.get_or_zero("hexsidelength")?) })
            }
            other => Err(map.malformed(format!(
                "the orientation {} is not orthogonal, isometric, oblique, staggered or hexagonal",
                quoted(other)
            ))),
        }
    }

    pub fn orthogonal(size: Point) -> Self {
        Self::new(Lattice::rectangular(size, Point::ZERO), Affine::IDENTITY)
    }

    /// Columns run down to the right and rows down to the left. The left corner of the map is at x = 0.
    pub fn isometric(size: Point, rows: u32) -> Self {
        let half = size * 0.5;
        let top_corner = point((f64::from(rows) * half.x).floor(), 0.0);
        let (across, down) = (half, point(-half.x, half.y));
        let diamond = vec![point(half.x, 0.0), point(size.x, half.y), point(half.x, size.y), point(0.0, half.y)];
        let origin = top_corner - point(half.x, 0.0);
        let lattice = Lattice { size, origin, across, down, stagger: None, outline: Some(diamond) };
        // Objects are saved unprojected, and a cell measures one tile height along both of their axes.
        let to_pixels = Affine::linear(across * (1.0 / size.y), down * (1.0 / size.y)).shifted(top_corner);
        Self { tile_anchor: point(0.5, 1.0), ..Self::new(lattice, to_pixels) }
    }

    /// Each row is shifted by `skew.x` and each column by `skew.y`. Pictures stand upright on the bottom-left corner.
    fn oblique(size: Point, skew: Point) -> Self {
        let (across, down) = (point(size.x, skew.y), point(skew.x, size.y));
        let origin = point(skew.x, 0.0);
        let outline = UNIT_SQUARE.map(|corner| Affine::linear(across, down).apply(corner) - origin);
        let lattice = Lattice { size, origin, across, down, stagger: None, outline: Some(outline.to_vec()) };
        Self::new(lattice, Affine::linear(across * (1.0 / size.x), down * (1.0 / size.y)))
    }

    /// Hexagons, or diamonds if `side` is 0. Worked out for staggered rows, and mirrored for staggered columns.
    fn staggered(map: &Node<'_>, size: Point, side: f64) -> Self {
        let of_columns = map.word("staggeraxis").eq_ignore_ascii_case("x");
        let mirror = |p: Point| if of_columns { point(p.y, p.x) } else { p };
        // Tiled keeps every corner on a whole pixel.
        let half_width = (mirror(size).x / 2.0).floor();
        let slant = ((mirror(size).y - side) / 2.0).floor();
        let (width, height) = (2.0 * half_width, 2.0 * slant + side);
        let corners = [
            point(half_width, 0.0),
            point(width, slant),
            point(width, slant + side),
            point(half_width, height),
            point(0.0, slant + side),
            point(0.0, slant),
        ];
        let (along, between) = (mirror(point(width, 0.0)), mirror(point(0.0, slant + side)));
        let (across, down) = if of_columns { (between, along) } else { (along, between) };
        let parity = i64::from(!map.word("staggerindex").eq_ignore_ascii_case("even"));
        let stagger = Some(Stagger { of_columns, parity, shift: along * 0.5 });
        let (size, outline) = (mirror(point(width, height)), Some(corners.map(mirror).to_vec()));
        Self::new(Lattice { size, origin: Point::ZERO, across, down, stagger, outline }, Affine::IDENTITY)
    }

    fn new(lattice: Lattice, to_pixels: Affine) -> Self {
        Self { lattice, to_pixels, tile_anchor: point(0.0, 1.0), is_hexagonal: false }
    }
}
