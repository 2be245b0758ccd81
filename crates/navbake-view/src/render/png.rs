//! A drawing as a PNG file.

use glam::{UVec2, Vec2};
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform,
};

use super::drawing::{Drawing, HALO, Shape};
use super::font;
use crate::colour::Colour;
use crate::{Error, Result};

/// The text chunk that holds the transform.
const KEYWORD: &str = "navbake:transform";

/// A picture with metadata is one to keep, and is packed well. Any other is packed quickly.
pub fn write(drawing: &Drawing, metadata: Option<&str>) -> Result<Vec<u8>> {
    let pixmap = Pixmap::new(drawing.size.x, drawing.size.y);
    let mut canvas = Canvas(pixmap.ok_or(Error::Size(drawing.size.min_element()))?);
    if let Some(Colour([red, green, blue])) = drawing.background {
        canvas.0.fill(Color::from_rgba8(red, green, blue, 255));
    }
    drawing.shapes.iter().for_each(|shape| canvas.draw(shape));
    encode(drawing.size, canvas.0.data().as_chunks().0, metadata)
}

/// Encodes premultiplied pixels.
pub fn encode(size: UVec2, pixels: &[[u8; 4]], metadata: Option<&str>) -> Result<Vec<u8>> {
    let opaque = pixels.iter().all(|pixel| pixel[3] == 255);
    let mut data = Vec::with_capacity(pixels.len() * 4);
    for &[red, green, blue, alpha] in pixels {
        if opaque {
            data.extend_from_slice(&[red, green, blue]);
        } else {
            let straight = |channel| (u32::from(channel) * 255 / u32::from(alpha.max(1))) as u8;
            data.extend_from_slice(&[straight(red), straight(green), straight(blue), alpha]);
        }
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.x, size.y);
    encoder.set_color(if opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
    let write = move || {
        match metadata {
            Some(text) => {
                // Patches of one colour pack best as they are.
                encoder.set_filter(png::Filter::NoFilter);
                encoder.add_text_chunk(KEYWORD.into(), text.into())?;
            }
            None => encoder.set_compression(png::Compression::Fastest),
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&data)?;
        writer.finish()
    };
    write().map_err(|cause| Error::Encoding(cause.to_string()))?;
    Ok(bytes)
}

struct Canvas(Pixmap);

impl Canvas {
    fn draw(&mut self, shape: &Shape) {
        match shape {
            Shape::Image { size, pixels } => self.image(size.x as usize, pixels),
            Shape::Fill { rings, colour, opacity } => {
                self.fill(path(rings, true).as_ref(), *colour, *opacity);
            }
            Shape::Tile { ring, colour, edge } => {
                let path = path(&[ring], true);
                self.fill(path.as_ref(), *colour, 1.0);
                self.stroke(path.as_ref(), *edge, 1.0);
            }
            Shape::Lines { lines, colour, width } => {
                // Filling slows down with the number of edges that are in one path.
                for some in lines.chunks(32) {
                    self.stroke(path(some, false).as_ref(), *colour, *width);
                }
            }
            Shape::Disc { centre, radius, colour } => {
                self.fill(
                    PathBuilder::from_circle(centre.x, centre.y, *radius).as_ref(),
                    *colour,
                    1.0,
                );
            }
            Shape::Text { at, text, size, colour, halo } => {
                let path = font::outline(text, *at, *size);
                self.stroke(path.as_ref().filter(|_| *halo), HALO.0, HALO.1 * size);
                self.fill(path.as_ref(), *colour, 1.0);
            }
        }
    }

    /// An image is the lowest shape, and has the background in it already.
    fn image(&mut self, width: usize, pixels: &[[u8; 4]]) {
        let stride = self.0.width() as usize * 4;
        for (row, pixels) in self.0.data_mut().chunks_mut(stride).zip(pixels.chunks(width)) {
            row[..width * 4].copy_from_slice(pixels.as_flattened());
        }
    }

    fn fill(&mut self, path: Option<&Path>, colour: Colour, opacity: f32) {
        let Some(path) = path else { return };
        let paint = paint(colour, opacity);
        self.0.fill_path(path, &paint, FillRule::Winding, Transform::identity(), None);
    }

    fn stroke(&mut self, path: Option<&Path>, colour: Colour, width: f32) {
        let Some(path) = path else { return };
        // A hairline's round ends would each be a dot.
        let line_cap = if width > 1.0 { LineCap::Round } else { LineCap::Butt };
        let stroke = Stroke { width, line_cap, line_join: LineJoin::Round, ..Stroke::default() };
        self.0.stroke_path(path, &paint(colour, 1.0), &stroke, Transform::identity(), None);
    }
}

fn paint(Colour([red, green, blue]): Colour, opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (opacity * 255.0) as u8);
    paint
}

fn path(runs: &[impl AsRef<[Vec2]>], closed: bool) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (first, rest) in runs.iter().filter_map(|run| run.as_ref().split_first()) {
        path.move_to(first.x, first.y);
        rest.iter().for_each(|point| path.line_to(point.x, point.y));
        if closed {
            path.close();
        }
    }
    path.finish()
}
