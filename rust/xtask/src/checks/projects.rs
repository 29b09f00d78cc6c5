//! Whole projects: the rooms playing themselves, and the small projects under `tests/projects`.

use anyhow::{Result, ensure};

use super::Tally;
use crate::engine::Godot;
use crate::project::{self, Scratch};
use crate::rooms;

/// What each room must be seen to do while it plays itself.
const DEMOS: &[(&str, &[&str])] = &[
    ("menu", &[]),
    ("crowd", &["Hitcone lands hits", "Area3D lands hits", "No detection lands none"]),
    (
        "tactics",
        &[
            "cancel the state is 0",
            "Refused: Out of sight",
            "Refused: Out of range",
            "Hex has 10 HP",
            "uses Move",
            "uses Arrow",
            "Fireball is ready in 1",
        ],
    ),
    (
        "range",
        &[
            "Locked Tank",
            "lost: out of sight",
            "Refused: too near a friend",
            "Rocket hit Tank",
            "Rocket hit the ground",
        ],
    ),
    (
        "duel",
        &[
            "Hitcone 10,",
            "sword on Rival",
            "Blocked",
            "Parried",
            "dodge the hero lost 0",
            "arrow on Shade's Head",
            "stuck in a wall",
            "aura on Rival",
            "Locked on to Shade",
            "Locked on to Brute",
        ],
    ),
    (
        "combat",
        &[
            "SABER hit",
            "SLICER hit",
            "bounced",
            "LASER_CANNON hit",
            "WAND hit",
            "interrupted",
            "Puncher attacks from 1.",
            "Caster attacks from 3.",
            "Archer attacks from 6.",
            "Puncher struck",
            "Caster struck",
            "Archer struck",
            "Golem (head)",
            "Box broke",
            "item",
        ],
    ),
];

pub fn run(tally: &mut Tally) {
    for (room, events) in DEMOS.iter().copied() {
        tally.check(&format!("rooms/{room}"), || {
            rooms::demo(&project::rooms()?, room, None)?.run()?.require(&[events, &["Demo over"]].concat())
        });
        tally.check(&format!("rooms/{room}@drawn"), || {
            let picture = tempfile::Builder::new().suffix(".png").tempfile()?;
            rooms::demo(&project::rooms()?, room, Some(picture.path()))?.run()?.require(&["Demo over"])?;
            ensure!(picture.as_file().metadata()?.len() > 10_000, "the screenshot is blank or missing");
            Ok(())
        });
    }
    tally.check("projects/original_game", || play("tests/projects/original_game", "The game runs"));
}

fn play(folder: &str, closing_line: &str) -> Result<()> {
    let scratch = Scratch::new(&[folder])?;
    project::import(scratch.path())?;
    Godot::headless(scratch.path())
        .args(["--fixed-fps", "60", "--quit-after", "2000"])
        .run()?
        .require(&[closing_line])
}
