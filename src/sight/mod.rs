//! The first-person view: from a plan and an eye to pixels.
//!
//! | Step | File |
//! | --- | --- |
//! | find the squares that no wall hides, on each floor that could show | `visible` |
//! | turn them and their things into faces | `scene`, `things`, `hanging`, `figures` |
//! | keep the nearest face at each pixel | `raster` |
//! | colour each pixel, or outline the faces for a terminal with few colours | `shade`, `outline` |

mod camera;
mod eye;
mod figures;
mod hanging;
mod outline;
mod raster;
mod scene;
mod shade;
mod things;
mod visible;

pub use camera::Camera;
pub use eye::Eye;
pub use raster::Frame;
pub use scene::Scene;
pub(crate) use scene::{Caption, CaptionText, Monsters};
pub(crate) use shade::Light;
