//! Draws ratios as bars on a logarithmic scale, either side of parity.

use anyhow::{Context, Result};
use serde_json::Value;

const WIDTH: f64 = 760.0;
const ROW: f64 = 20.0;
const TOP: f64 = 52.0;
/// Where a ratio of 1 is, and how far each doubling goes.
const PARITY: f64 = 330.0;
const DOUBLING: f64 = 60.0;
const MARKS: [f64; 9] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0];

fn x_of(ratio: f64) -> f64 {
    (PARITY + DOUBLING * ratio.clamp(MARKS[0], MARKS[MARKS.len() - 1]).log2()).round()
}

fn label(x: f64, y: f64, anchor: &str, text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x='{x}' y='{y}' text-anchor='{anchor}'>{text}</text>\n")
}

fn rectangle([left, right]: [f64; 2], top: f64, height: f64, colour: &str) -> String {
    format!("<rect x='{left}' y='{top}' width='{}' height='{height}' fill='{colour}'/>\n", right - left)
}

/// An SVG picture of the lines that `--json` printed.
pub fn draw(lines: &str) -> Result<String> {
    let bottom = TOP + ROW * lines.lines().count() as f64;
    let height = bottom + ROW / 2.0;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {height}' \
         font-family='sans-serif' font-size='12'>\n"
    );
    svg += &rectangle([0.0, WIDTH], 0.0, height, "white");
    svg += &label(WIDTH / 2.0, 20.0, "middle", "The best rival's cost over Carom's: right of 1× Carom is ahead");
    for mark in MARKS {
        let (x, colour) = (x_of(mark), if mark == 1.0 { "#444" } else { "#ddd" });
        svg += &rectangle([x - 0.5, x + 0.5], TOP - 4.0, bottom - TOP + 4.0, colour);
        svg += &label(x, TOP - 10.0, "middle", &format!("{mark}×"));
    }
    for (row, line) in lines.lines().enumerate() {
        let line: Value = serde_json::from_str(line)?;
        let (scene, ratio) = line["scene"].as_str().zip(line["ratio"].as_f64()).context("a line has no ratio")?;
        let (top, end) = (TOP + ROW * row as f64, x_of(ratio));
        let colour = if ratio >= 1.0 { "#2b7bba" } else { "#d9822b" };
        svg += &label(x_of(MARKS[0]) - 12.0, top + 12.0, "end", scene);
        svg += &rectangle([end.min(PARITY), end.max(PARITY)], top + 1.0, ROW - 6.0, colour);
        svg += &label(
            end.max(PARITY) + 6.0,
            top + 12.0,
            "start",
            &format!("{ratio:.*}×", if ratio < 2.0 { 2 } else { 1 }),
        );
    }
    Ok(svg + "</svg>\n")
}
