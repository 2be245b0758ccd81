//! The panel beside a map, with its keys and its scale.

use glam::Vec2;

use super::colouring::Key;
use super::drawing::{Drawing, Shape};
use super::font;
use crate::colour::{Colour, MUTED, PANEL, WHITE};

const WIDTH: f32 = 300.0;
const MARGIN: f32 = 18.0;
const LINE: f32 = 22.0;
const TEXT: f32 = 13.0;
/// The most entries that one key lists.
const ENTRIES: usize = 16;

/// Widens the drawing by the panel, and lengthens it if the panel needs that.
pub fn draw(drawing: &mut Drawing, keys: &[Key], pixels_per_unit: f64, unit: &str) {
    let (left, first_shape) = (drawing.size.x as f32, drawing.shapes.len());
    let mut panel = Panel { drawing, left, y: MARGIN };
    keys.iter().filter(|key| !key.entries.is_empty()).for_each(|key| panel.key(key));
    panel.scale(pixels_per_unit, unit);
    let needed = (Vec2::new(WIDTH, panel.y + MARGIN) * drawing.pen).ceil().as_uvec2();
    drawing.size = (drawing.size.x + needed.x, drawing.size.y.max(needed.y)).into();
    let size = Vec2::new(needed.x as f32, drawing.size.y as f32);
    drawing.rectangle(Vec2::new(left, 0.0), size, PANEL);
    drawing.shapes[first_shape..].rotate_right(1);
}

/// Lays out lines from the top down, in pixels of a picture whose pen is 1.
struct Panel<'a> {
    drawing: &'a mut Drawing,
    left: f32,
    y: f32,
}

impl Panel<'_> {
    fn key(&mut self, key: &Key) {
        self.heading(&key.title);
        for (colour, name, figure) in key.entries.iter().take(ENTRIES) {
            self.bar(MARGIN, Vec2::splat(14.0), *colour);
            let right = WIDTH - MARGIN - font::width(figure, TEXT);
            self.text(MARGIN + 22.0, font::fit(name, TEXT, right - MARGIN - 28.0), WHITE);
            self.text(right, figure.clone(), MUTED);
            self.y += LINE;
        }
        if key.entries.len() > ENTRIES {
            self.text(MARGIN, format!("and {} more", key.entries.len() - ENTRIES), MUTED);
            self.y += LINE;
        }
        self.y += LINE * 0.6;
    }

    fn scale(&mut self, pixels_per_unit: f64, unit: &str) {
        self.heading("Scale");
        let pixels_per_unit = pixels_per_unit / f64::from(self.drawing.pen);
        let units = round_down(150.0 / pixels_per_unit);
        let length = (units * pixels_per_unit) as f32;
        self.bar(MARGIN, Vec2::new(length, 4.0), WHITE);
        self.text(MARGIN + length + 10.0, format!("{} {unit}", units as f32), WHITE);
        self.y += LINE;
    }

    fn heading(&mut self, title: &str) {
        self.text(MARGIN, title.to_owned(), MUTED);
        self.y += LINE;
    }

    fn bar(&mut self, x: f32, size: Vec2, colour: Colour) {
        let corner = self.place(x, 8.0 - size.y / 2.0);
        self.drawing.rectangle(corner, size * self.drawing.pen, colour);
    }

    fn text(&mut self, x: f32, text: String, colour: Colour) {
        let (at, size) = (self.place(x, TEXT), TEXT * self.drawing.pen);
        self.drawing.shapes.push(Shape::Text { at, text, size, colour, halo: false });
    }

    fn place(&self, x: f32, below: f32) -> Vec2 {
        Vec2::new(x, self.y + below) * self.drawing.pen + Vec2::X * self.left
    }
}

/// The greatest of 1, 2, 5, 10, 20 and so on that is at most `value`.
fn round_down(value: f64) -> f64 {
    let power = 10_f64.powf(value.log10().floor());
    [5.0, 2.0].into_iter().map(|step| step * power).find(|&round| round <= value).unwrap_or(power)
}
