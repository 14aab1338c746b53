//! First-person pictures, as JPEG inside the page.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jpeg_encoder::{ColorType, Encoder};
use maud::{Markup, html};

use super::viewpoint;
use crate::exchange::svg::rooms::FloorRooms;
use crate::look::{Depth, Theme};
use crate::plan::FloorPlan;
use crate::sheet::{Kind, Square};
use crate::sight::{Camera, Light, Scene};

/// Out of 100.
const QUALITY: u8 = 72;
/// The view is made for a dark terminal. Its shadows are lifted by this power, for a page and for
/// paper.
const LIFT: f64 = 0.78;

pub(super) struct Photographer {
    theme: Theme,
    width: u16,
    lifted: [u8; 256],
}

impl Photographer {
    /// The more pictures a page has, the smaller each is, so that together they take about
    /// 3 MB at most.
    pub(super) fn for_so_many(pictures: usize) -> Self {
        let width = match pictures {
            ..=60 => 640,
            61..=130 => 480,
            131..=200 => 400,
            201..=300 => 320,
            _ => 256,
        };
        let lift = |level: usize| (255.0 * (level as f64 / 255.0).powf(LIFT)).round() as u8;
        Self {
            theme: Theme::built_in("dark", Depth::Full),
            width,
            lifted: std::array::from_fn(lift),
        }
    }

    /// The best view of some squares. There is none of no squares.
    pub(super) fn picture(
        &self,
        floor: FloorPlan,
        squares: &[Square],
        what: &str,
    ) -> Option<Markup> {
        let eye = viewpoint::best_of(floor, squares)?;
        let width = self.width;
        let height = width * 9 / 16;
        let camera = Camera::new(eye, width.into(), height.into());
        let pixels =
            Scene::new(floor, &self.theme).render(camera).shade(&self.theme, Light::Smooth);
        let mut levels = pixels.into_flattened();
        for level in &mut levels {
            *level = self.lifted[usize::from(*level)];
        }
        let mut bytes = Vec::new();
        let mut encoder = Encoder::new(&mut bytes, QUALITY);
        encoder.set_optimized_huffman_tables(true);
        encoder.encode(&levels, width, height, ColorType::Rgb).expect("the sizes agree");
        Some(html! {
            img width=(width) height=(height) alt={ "First-person view of " (what) }
                src={ "data:image/jpeg;base64," (BASE64_STANDARD.encode(bytes)) };
        })
    }

    /// A picture to stand for a whole level: the room of its largest pack on this floor, or else its
    /// largest room, or else its passages.
    pub(super) fn cover(&self, floor: FloorPlan, rooms: &FloorRooms) -> Option<Markup> {
        let packs = floor.things().map(|(_, thing)| thing).filter(|it| it.kind == Kind::Pack);
        let lairs = packs.filter_map(|pack| Some((pack, rooms.at(pack.at)?)));
        let lair = lairs.max_by_key(|(pack, _)| (pack.name.is_some(), pack.members.len()));
        let largest = || rooms.rooms.iter().max_by_key(|room| room.bounds.size().area());
        match lair.map(|(_, room)| room).or_else(largest) {
            Some(room) => self.picture(floor, &rooms.squares(floor, room), &room.name),
            None => {
                let open: Vec<_> =
                    floor.bounds().squares().filter(|it| floor.is_open(*it)).collect();
                self.picture(floor, &open, "a passage")
            }
        }
    }
}
