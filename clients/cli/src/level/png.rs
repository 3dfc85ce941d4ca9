//! A picture as PNG, with a font of its own so that it looks the same on a machine that has none.

use anyhow::{Context, Result};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use tiny_skia::{Color, FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::picture::{CHARACTER, Colour, Drawing, Picture, Text};

pub fn encode(picture: &Picture) -> Result<Vec<u8>> {
    let mut pixmap = Pixmap::new(picture.size.x as u32, picture.size.y as u32).context("the picture is too large")?;
    pixmap.fill(colour(picture.background, 1.0));
    picture.drawings.iter().for_each(|drawing| draw(&mut pixmap, drawing));
    picture.texts.iter().for_each(|text| write(&mut pixmap, text));
    Ok(pixmap.encode_png()?)
}

fn draw(pixmap: &mut Pixmap, drawing: &Drawing) {
    let Some(path) = path_of(drawing) else { return };
    if drawing.is_closed {
        let paint = paint(drawing.colour, drawing.fill_opacity);
        pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
    }
    if drawing.line_width > 0.0 {
        let stroke = Stroke { width: drawing.line_width, line_join: LineJoin::Round, ..Stroke::default() };
        pixmap.stroke_path(&path, &paint(drawing.colour, 1.0), &stroke, Transform::identity(), None);
    }
}

fn path_of(drawing: &Drawing) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (first, rest) in drawing.outlines.iter().filter_map(|outline| outline.split_first()) {
        path.move_to(first.x, first.y);
        rest.iter().for_each(|point| path.line_to(point.x, point.y));
        if drawing.is_closed {
            path.close();
        }
    }
    path.finish()
}

fn write(pixmap: &mut Pixmap, text: &Text) {
    let glyph = |character| get_raster(character, FontWeight::Regular, RasterHeight::Size16);
    let glyphs = text.text.chars().filter_map(|character| glyph(character).or_else(|| glyph('?')));
    for (index, glyph) in glyphs.enumerate() {
        let (left, top) = (text.top_left.x.round() + index as f32 * CHARACTER.x, text.top_left.y.round());
        for (y, row) in glyph.rows().enumerate() {
            for (x, &coverage) in row.iter().enumerate().filter(|&(_, &coverage)| coverage > 0) {
                let Some(pixel) = Rect::from_xywh(left + x as f32, top + y as f32, 1.0, 1.0) else { continue };
                let paint = Paint { anti_alias: false, ..paint(text.colour, f32::from(coverage) / 255.0) };
                pixmap.fill_rect(pixel, &paint, Transform::identity(), None);
            }
        }
    }
}

fn colour([red, green, blue]: Colour, opacity: f32) -> Color {
    Color::from_rgba8(red, green, blue, (opacity * 255.0) as u8)
}

fn paint(of: Colour, opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(colour(of, opacity));
    paint
}
