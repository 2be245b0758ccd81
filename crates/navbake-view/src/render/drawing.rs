//! A picture as a list of shapes in pixels, which both file formats can hold.

use glam::{UVec2, Vec2};

use super::Frame;
use crate::colour::{Colour, INK, WHITE};

pub struct Drawing {
    pub size: UVec2,
    pub background: Option<Colour>,
    /// From the bottom up.
    pub shapes: Vec<Shape>,
    /// How much wider than usual marks and text are, so that they suit a large picture.
    pub pen: f32,
}

pub enum Shape {
    /// Premultiplied RGBA pixels, from the top left corner.
    Image {
        size: UVec2,
        pixels: Vec<[u8; 4]>,
    },
    /// Rings that are filled as one, so that no seam shows between them.
    Fill {
        rings: Vec<Vec<Vec2>>,
        colour: Colour,
        opacity: f32,
    },
    /// A filled ring with a hairline round it.
    Tile {
        ring: Vec<Vec2>,
        colour: Colour,
        edge: Colour,
    },
    /// Straight lines with round ends.
    Lines {
        lines: Vec<[Vec2; 2]>,
        colour: Colour,
        width: f32,
    },
    Disc {
        centre: Vec2,
        radius: f32,
        colour: Colour,
    },
    /// One line of text, from the left end of its baseline. A halo keeps it legible on a map.
    Text {
        at: Vec2,
        text: String,
        size: f32,
        colour: Colour,
        halo: bool,
    },
}

impl Drawing {
    pub fn new(frame: &Frame, background: Option<Colour>) -> Self {
        let pen = (frame.size.max_element() as f32 / 1400.0).max(1.0);
        Self { size: frame.size, background, shapes: Vec::new(), pen }
    }

    pub fn lines(&mut self, lines: Vec<[Vec2; 2]>, colour: Colour, width: f32) {
        self.shapes.push(Shape::Lines { lines, colour, width: width * self.pen });
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        self.shapes.push(Shape::Disc { centre, radius: radius * self.pen, colour });
    }

    pub fn rectangle(&mut self, min: Vec2, size: Vec2, colour: Colour) {
        let ring = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| min + corner * size);
        self.shapes.push(Shape::Fill { rings: vec![ring.into()], colour, opacity: 1.0 });
    }

    /// Arrows with heads up to `head` long. A short arrow gets a smaller one.
    pub fn arrows(&mut self, arrows: &[[Vec2; 2]], colour: Colour, width: f32, head: f32) {
        let (mut shafts, mut rings) = (Vec::new(), Vec::new());
        for &[from, to] in arrows {
            let length = (from.distance(to) * 0.6).clamp(head * self.pen * 0.4, head * self.pen);
            let back = (from - to).normalize_or(Vec2::NEG_Y) * length;
            shafts.push([from, to + back * 0.8]);
            rings.push(vec![to, to + back + back.perp() * 0.45, to + back - back.perp() * 0.45]);
        }
        self.lines(shafts, colour, width);
        self.shapes.push(Shape::Fill { rings, colour, opacity: 1.0 });
    }

    /// Writes a name on the map.
    pub fn label(&mut self, at: Vec2, text: String) {
        let size = self.label_size();
        self.shapes.push(Shape::Text { at, text, size, colour: WHITE, halo: true });
    }

    pub fn label_size(&self) -> f32 {
        13.0 * self.pen
    }
}

/// The colour of a halo, and its width as a fraction of the text's size.
pub const HALO: (Colour, f32) = (INK, 0.25);
