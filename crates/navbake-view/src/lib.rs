//! Ways to see a blob: [`render`] draws a picture, [`export`] writes a 3D model, and a [`Viewer`]
//! serves a page that the runtime answers.

mod colour;
mod error;
mod export;
mod ground;
mod network;
mod render;
mod space;
mod view;

pub use error::{Error, Result};
pub use export::{ModelFormat, export};
pub use render::{Ends, Picture, PictureFormat, RenderOptions, Style, Transform, render};
pub use view::Viewer;
