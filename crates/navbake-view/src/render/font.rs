//! Text as outlines of a font that is built in, so that a machine needs none of its own.

use std::sync::LazyLock;

use glam::Vec2;
use tiny_skia::{Path, PathBuilder};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

static FONT: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the built-in font is valid"));

fn glyph(character: char) -> GlyphId {
    FONT.glyph_index(character).unwrap_or_default()
}

fn advance(character: char, size: f32) -> f32 {
    let units = FONT.glyph_hor_advance(glyph(character)).unwrap_or(0);
    f32::from(units) * size / f32::from(FONT.units_per_em())
}

pub fn width(text: &str, size: f32) -> f32 {
    text.chars().map(|character| advance(character, size)).sum()
}

/// A name as it is shown: cut to a width, with what cannot be printed or put in XML spelled out.
pub fn fit(name: &str, size: f32, room: f32) -> String {
    let mut text = String::new();
    for character in name.chars() {
        if character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}') {
            text.extend(character.escape_default());
        } else {
            text.push(character);
        }
    }
    let mut used = advance('…', size);
    let overflow = text.char_indices().find(|&(_, character)| {
        used += advance(character, size);
        used > room
    });
    match overflow {
        Some((end, _)) if width(&text, size) > room => format!("{}…", &text[..end]),
        _ => text,
    }
}

pub fn outline(text: &str, at: Vec2, size: f32) -> Option<Path> {
    let scale = Vec2::new(size, -size) / f32::from(FONT.units_per_em());
    let mut pen = Pen { path: PathBuilder::new(), at, scale };
    for character in text.chars() {
        FONT.outline_glyph(glyph(character), &mut pen);
        pen.at.x += advance(character, size);
    }
    pen.path.finish()
}

struct Pen {
    path: PathBuilder,
    at: Vec2,
    scale: Vec2,
}

impl Pen {
    fn place(&self, x: f32, y: f32) -> Vec2 {
        self.at + Vec2::new(x, y) * self.scale
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.move_to(to.x, to.y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.line_to(to.x, to.y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (a, to) = (self.place(x1, y1), self.place(x, y));
        self.path.quad_to(a.x, a.y, to.x, to.y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (a, b, to) = (self.place(x1, y1), self.place(x2, y2), self.place(x, y));
        self.path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_spelled_out_and_cut_to_fit() {
        assert_eq!(fit("a\0\n\u{1b}\u{85}é", 10.0, 500.0), r"a\u{0}\n\u{1b}\u{85}é");
        let cut = fit(&"é".repeat(100), 10.0, 80.0);
        assert!(cut.ends_with("é…") && (70.0..=80.0).contains(&width(&cut, 10.0)), "{cut}");
    }
}
