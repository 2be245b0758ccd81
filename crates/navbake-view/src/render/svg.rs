//! A drawing as an SVG file.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Vec2;

use super::drawing::{Drawing, HALO, Shape};
use super::png;
use crate::Result;

/// XML parsers limit the length of an attribute, so long lists of lines go in several paths.
const LINES_IN_A_PATH: usize = 2000;

pub fn write(drawing: &Drawing, metadata: &str) -> Result<String> {
    let [width, height] = drawing.size.to_array();
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" stroke-linecap="round" stroke-linejoin="round" font-family="DejaVu Sans, Verdana, sans-serif">
<metadata id="navbake-transform">{}</metadata>
"#,
        escape(metadata)
    );
    if let Some(colour) = drawing.background {
        svg += &format!("<rect width=\"{width}\" height=\"{height}\" fill=\"{colour}\"/>\n");
    }
    for shape in &drawing.shapes {
        svg += &element(shape, metadata)?;
        svg.push('\n');
    }
    Ok(svg + "</svg>\n")
}

fn element(shape: &Shape, metadata: &str) -> Result<String> {
    Ok(match shape {
        Shape::Image { size, pixels } => format!(
            r#"<image width="{}" height="{}" xlink:href="data:image/png;base64,{}"/>"#,
            size.x,
            size.y,
            BASE64_STANDARD.encode(png::encode(*size, pixels, Some(metadata))?)
        ),
        Shape::Fill { rings, colour, opacity } => {
            format!(r#"<path d="{}" fill="{colour}" fill-opacity="{opacity}"/>"#, path(rings, "Z"))
        }
        Shape::Tile { ring, colour, edge } => {
            format!(r#"<path d="{}" fill="{colour}" stroke="{edge}"/>"#, path(&[ring], "Z"))
        }
        Shape::Lines { lines, colour, width } => {
            let style = format!(r#"fill="none" stroke="{colour}" stroke-width="{width:.2}""#);
            let paths = lines.chunks(LINES_IN_A_PATH);
            paths.map(|lines| format!(r#"<path d="{}" {style}/>"#, path(lines, ""))).collect()
        }
        Shape::Disc { centre: Vec2 { x, y }, radius, colour } => {
            format!(r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius:.2}" fill="{colour}"/>"#)
        }
        Shape::Text { at: Vec2 { x, y }, text, size, colour, halo } => {
            let (ink, width) = (HALO.0, HALO.1 * size);
            let halo = halo.then(|| {
                format!(r#" stroke="{ink}" stroke-width="{width:.2}" paint-order="stroke""#)
            });
            format!(
                r#"<text x="{x:.2}" y="{y:.2}" font-size="{size:.2}" fill="{colour}"{}>{}</text>"#,
                halo.unwrap_or_default(),
                escape(text)
            )
        }
    })
}

fn path(runs: &[impl AsRef<[Vec2]>], end: &str) -> String {
    let mut data = String::new();
    for run in runs {
        for (index, Vec2 { x, y }) in run.as_ref().iter().enumerate() {
            data += &format!("{}{x:.2} {y:.2}", if index == 0 { 'M' } else { 'L' });
        }
        data += end;
    }
    data
}

/// For an element's content. Names have been through `font::fit`, which spells out control codes.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
