//! `cargo xtask film`: the README's animation of a fight.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Result, ensure};
use gif::{Encoder, Frame, Repeat};

use crate::engine::Godot;
use crate::rooms;

/// These are what `godot_project/common/film.gd` writes.
const SIZE: [u16; 2] = [576, 324];
const HUNDREDTHS_OF_A_SECOND_A_FRAME: u16 = 5;

/// Films the duel room as it plays itself, for `seconds`.
pub fn shoot(project: &Path, seconds: f32, file: &Path) -> Result<()> {
    let pixels = tempfile::NamedTempFile::new()?;
    let godot = Godot::drawing(project).args(["--fixed-fps", "60", &rooms::scene("duel"), "--", "--demo"]);
    let film = [format!("--film={}", pixels.path().display()), format!("--film-seconds={seconds}")];
    godot.args(film).run()?.require(&["Film over"])?;

    let ([width, height], pixels) = (SIZE, fs::read(pixels.path())?);
    let frame_bytes = usize::from(width) * usize::from(height) * 3;
    ensure!(!pixels.is_empty() && pixels.len() % frame_bytes == 0, "the room wrote no whole frames");
    let mut encoder = Encoder::new(File::create(file)?, width, height, &[])?;
    encoder.set_repeat(Repeat::Infinite)?;
    for frame in pixels.chunks(frame_bytes) {
        let frame = Frame::from_rgb_speed(width, height, frame, 10);
        encoder.write_frame(&Frame { delay: HUNDREDTHS_OF_A_SECOND_A_FRAME, ..frame })?;
    }
    Ok(())
}
