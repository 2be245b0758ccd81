//! A building of several storeys, with stairs inside and a flat roof.

use std::f64::consts::FRAC_PI_2;

use super::model::{Extent, Frame, Model};

/// From one floor to the next.
const STOREY: f64 = 4.0;
const WALL: f64 = 0.5;
const SLAB: f64 = 0.3;
/// Half the length of a flight of stairs, and its width.
const FLIGHT: [f64; 2] = [4.0, 3.7];
const STEPS: u32 = 12;

/// The door is in the middle of the +z side, and an open balcony is on the +x side.
#[derive(Debug, Clone, Copy)]
pub struct Building {
    /// At least 8 m.
    pub half_width: f64,
    /// At least 6 m.
    pub half_depth: f64,
    pub storeys: u32,
}

impl Building {
    /// Builds it around the frame's origin, on level ground.
    pub fn build(self, model: &mut Model, frame: Frame) {
        for storey in 0..=self.storeys {
            let floor = frame.within([0.0, STOREY * f64::from(storey), 0.0], 0.0);
            model.paint("stone");
            self.walls(model, floor, storey);
            if storey < self.storeys {
                model.paint("wood");
                // Flights take turns at the back and the front, so that one walks round.
                self.stairs(model, floor.within([0.0; 3], 2.0 * FRAC_PI_2 * f64::from(storey % 2)));
            }
        }
        let balcony = [self.half_width, self.half_width + 4.0];
        model.block(frame, balcony, [STOREY - SLAB, STOREY], [-3.0, 3.0]);
    }

    fn walls(self, model: &mut Model, floor: Frame, storey: u32) {
        for side in 0..4 {
            let halves = [self.half_width, self.half_depth];
            let (half, out) = (halves[side % 2], halves[1 - side % 2]);
            let frame = floor.within([0.0; 3], FRAC_PI_2 * side as f64);
            let mut piece = |x: Extent, y: Extent| model.block(frame, x, y, [out - WALL, out]);
            if storey == self.storeys {
                piece([-half, half], [0.0, 1.3]);
                continue;
            }
            let is_door = matches!((storey, side), (0, 0) | (1, 1));
            let opening = if is_door { 1.5 } else { 0.5 };
            piece([-half, -opening], [0.0, STOREY]);
            piece([opening, half], [0.0, STOREY]);
            piece([-opening, opening], [3.0, STOREY]);
            if !is_door {
                piece([-opening, opening], [0.0, 1.4]);
            }
        }
    }

    /// A flight along the -z wall, and the floor above with a well for it.
    fn stairs(self, model: &mut Model, floor: Frame) {
        let (width, depth, [run, lane]) = (self.half_width, self.half_depth, FLIGHT);
        let lane = [-depth, lane - depth];
        for step in 0..STEPS {
            let [from, to] = [step, step + 1].map(|step| f64::from(step) / f64::from(STEPS));
            let x = [from, to].map(|share| run * (2.0 * share - 1.0));
            model.block(floor, x, [STOREY * from, STOREY * to], lane);
        }
        let slab = [STOREY - SLAB, STOREY];
        model.block(floor, [-width, width], slab, [lane[1], depth]);
        model.block(floor, [-width, -run], slab, lane);
        model.block(floor, [run, width], slab, lane);
    }
}
