//! A picture as SVG.

use std::fmt::Write;

use anyhow::Result;

use super::picture::{CHARACTER, Colour, Drawing, Picture, Text};

pub fn encode(picture: &Picture) -> Result<Vec<u8>> {
    let (width, height) = (picture.size.x, picture.size.y);
    let mut svg = String::new();
    write!(svg, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
    writeln!(svg, r#"viewBox="0 0 {width} {height}" font-family="monospace" font-size="12" stroke-linejoin="round">"#)?;
    writeln!(svg, r#"<rect width="100%" height="100%" fill="{}"/>"#, hex(picture.background))?;
    for drawing in &picture.drawings {
        write_drawing(&mut svg, drawing)?;
    }
    for Text { top_left, text, colour } in &picture.texts {
        let (x, baseline) = (top_left.x, top_left.y + CHARACTER.y * 0.75);
        writeln!(svg, r#"<text x="{x:.1}" y="{baseline:.1}" fill="{}">{}</text>"#, hex(*colour), escaped(text))?;
    }
    svg.push_str("</svg>\n");
    Ok(svg.into_bytes())
}

fn write_drawing(svg: &mut String, drawing: &Drawing) -> Result<()> {
    svg.push_str(r#"<path d=""#);
    for outline in &drawing.outlines {
        for (index, point) in outline.iter().enumerate() {
            write!(svg, "{}{:.2} {:.2}", if index == 0 { 'M' } else { ' ' }, point.x, point.y)?;
        }
        svg.push_str(if drawing.is_closed { "z" } else { "" });
    }
    let colour = hex(drawing.colour);
    let fill = if drawing.is_closed { &colour } else { "none" };
    write!(svg, r#"" fill="{fill}" fill-opacity="{:.2}""#, drawing.fill_opacity)?;
    if drawing.line_width > 0.0 {
        write!(svg, r#" stroke="{colour}" stroke-width="{}""#, drawing.line_width)?;
    }
    match drawing.tooltip.as_str() {
        "" => writeln!(svg, "/>")?,
        tooltip => writeln!(svg, "><title>{}</title></path>", escaped(tooltip))?,
    }
    Ok(())
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Names from a map stand only between tags, never in an attribute, so these three are all that could be markup.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
