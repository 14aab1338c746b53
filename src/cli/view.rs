//! `crawlspace view`.

use std::path::PathBuf;

use anyhow::{Error, Result, ensure};

use super::{ExitStatus, output, warnings};
use crate::editor::facing_on;
use crate::look::Depth;
use crate::sheet::{Direction, Rect, words};
use crate::sight::{Camera, CaptionText, Eye, Light, Scene};
use crate::store::{self, user};
use crate::travel::{Body, Gates, Mover};

/// At 15 bytes a pixel, this keeps well under 1 GiB of memory. An 8K screen has 33 million.
const MOST_PIXELS: usize = 36_000_000;

/// Write the first-person view from a square as a PNG
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  crawlspace view crypt.sheet.toml --from gate --facing north -o gate.png
  crawlspace view crypt.sheet.toml --from 12,4 --floor 2 --monster ogre --size 1920x1080 -o ogre.png

Each fault in view is a diamond in the picture, and its message is printed.")]
pub(crate) struct ViewArgs {
    #[arg(value_parser = super::sheet_path::parser())]
    file: PathBuf,
    /// X,Y or a thing's id [default: the start]
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    from: Option<String>,
    /// north, east, south or west [default: along the open floor]
    #[arg(long, value_name = "DIRECTION")]
    facing: Option<Direction>,
    /// The floor that an X,Y is on
    #[arg(long, value_name = "N", default_value_t = 1)]
    floor: usize,
    /// Degrees above level, or below it if negative
    #[arg(long, value_name = "DEGREES", default_value_t = 0, allow_negative_numbers = true, value_parser = clap::value_parser!(i32).range(-89..=89))]
    tilt: i32,
    /// Whose eyes: a name from the rules, or `party`
    #[arg(long, default_value = "party")]
    monster: String,
    /// In pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = size)]
    size: (usize, usize),
    /// A theme's name or file
    #[arg(long, default_value = "dark")]
    theme: String,
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Overwrite the output file
    #[arg(long, visible_alias = "overwrite")]
    force: bool,
}

fn size(text: &str) -> Result<(usize, usize), String> {
    let sides = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    match sides.filter(|sides: &(usize, usize)| sides.0 > 0 && sides.1 > 0) {
        Some((width, height)) if width.saturating_mul(height) <= MOST_PIXELS => Ok((width, height)),
        Some(_) => {
            Err(format!("a picture has at most {}", words::large_count(MOST_PIXELS, "pixel")))
        }
        None => Err("expected a width and a height above 0, such as 1280x720".to_owned()),
    }
}

pub(crate) fn run(args: &ViewArgs) -> Result<ExitStatus> {
    output::ensure_not_input(&args.file, Some(&args.output))?;
    let mut checked = warnings::open(&args.file)?.checked;
    checked.finish();
    let plan = checked.plan();
    let theme = user::theme(&args.theme, Depth::Full, &user::theme_names(), &mut Vec::new())?;
    let floor = plan.sheet().floor_numbered(args.floor).map_err(Error::msg)?.handle;
    let start = || {
        plan.start()
            .map(|(_, start)| start.place())
            .ok_or("the sheet has no start; give --from".to_owned())
    };
    let at = args
        .from
        .as_ref()
        .map_or_else(start, |from| plan.place(from, floor))
        .map_err(Error::msg)?;
    let place = format!("{} on floor {}", at.square, plan.sheet().floor_number(at.floor));
    ensure!(
        plan.floor(at.floor).is_open(at.square),
        "{place} is solid rock, so there is nothing to see from it"
    );
    let body = Body::named(plan.rules(), &args.monster).map_err(Error::msg)?;
    if let Err(stop) = (Mover { plan, body: &body, gates: Gates::OPEN }).stand_at(at) {
        output::print_error(format_args!(
            "note: {} cannot stand at {place}: {}",
            body.name,
            stop.reason.message(plan, &body)
        ));
    }
    let eye = Eye::of(
        plan,
        &body,
        at,
        args.facing.unwrap_or_else(|| facing_on(plan, at, Direction::East)),
        args.tilt,
    );
    let near = checked.diagnostics().within(
        plan.sheet(),
        at.floor,
        Rect::of(at.square).widened(Scene::RANGE),
    );
    let scene = Scene {
        faults: near.filter(|fault| !fault.is_folded()).collect(),
        ..Scene::new(plan.floor(at.floor), &theme)
    };
    let frame = scene.render(Camera::new(eye, args.size.0, args.size.1));
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, args.size.0 as u32, args.size.1 as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(frame.shade(&theme, Light::Smooth).as_flattened())?;
    store::create(&args.output, &bytes, args.force)?;
    for caption in &frame.captions {
        if let CaptionText::Fault(index) = caption.text
            && let Some(found) = checked.look_up(scene.faults[index])
        {
            output::print_line(format_args!(
                "{}[{}]: {}",
                found.fault.severity.name(),
                found.fault.check.code,
                found.message().text
            ))?;
        }
    }
    Ok(ExitStatus::Done)
}
