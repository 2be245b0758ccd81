//! A model as Wavefront OBJ. It names materials but has no .mtl, which could replace the level's.

use super::{Model, Primitive};

pub fn write(model: &Model<'_>) -> String {
    let up = if model.space.z_up { 'z' } else { 'y' };
    let mut text = format!("# Exported by navbake, with {up} up.\n");
    let mut first = 1;
    for part in &model.parts {
        text += &format!("o {}\nusemtl {}\n", one_line(&part.object_name()), one_line(part.name));
        for vertex in &part.vertices {
            let [x, y, z] = vertex.to_array().map(number);
            text += &format!("v {x} {y} {z}\n");
        }
        for element in part.indices.chunks(part.primitive as usize) {
            text.push(if part.primitive == Primitive::Lines { 'l' } else { 'f' });
            text.extend(element.iter().map(|&index| format!(" {}", first + index as usize)));
            text.push('\n');
        }
        first += part.vertices.len();
    }
    text
}

fn number(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

/// OBJ has no quoting, so what would end the line, continue it or start a comment becomes `_`.
fn one_line(name: &str) -> String {
    let breaks = |c: char| c.is_control() || matches!(c, '#' | '\\' | '\u{2028}' | '\u{2029}');
    name.replace(breaks, "_")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_cannot_start_another_line() {
        assert_eq!(super::one_line("a\r\nv 9 9 9\\"), "a__v 9 9 9_");
    }
}
