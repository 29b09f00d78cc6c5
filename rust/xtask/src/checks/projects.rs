//! Whole projects: the rooms playing themselves, and the small projects under `tests/projects`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::suites;
use crate::engine::Godot;
use crate::project::{self, Scratch, Shared};
use crate::rooms;
use crate::tally::{Plan, Tally};

/// What each room must be seen to do while it plays itself.
pub const DEMOS: &[(&str, &[&str])] = &[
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
            "chained",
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
            "hit Golem's head",
            "DAGGERS hit",
            "Box broke",
            "item",
        ],
    ),
];

pub fn add<'a>(plan: &mut Plan<'a>, project: &'a Shared<PathBuf>) {
    for (room, events) in DEMOS.iter().copied() {
        plan.check(&format!("rooms/{room}@drawn"), move || {
            let picture = tempfile::Builder::new().suffix(".png").tempfile()?;
            rooms::demo(project.get()?, room, Some(picture.path()))?.run()?.require(&["Demo over"])?;
            require_picture(picture.path())
        });
        plan.check(&format!("rooms/{room}"), move || {
            rooms::demo(project.get()?, room, None)?.run()?.require(&[events, &["Demo over"]].concat())
        });
    }
    plan.check("projects/original_game", || play("tests/projects/original_game", "The game runs"));
    plan.group("physics_thread", physics_thread);
}

fn physics_thread(tally: &Tally) -> Result<()> {
    let scratch = Scratch::new(&["tests/projects/physics_thread"])?;
    scratch.add_settings("[physics]\n3d/run_on_separate_thread=true")?;
    project::import(scratch.path())?;
    let godot =
        Godot::headless(scratch.path()).args(["--fixed-fps", "60", "res://physics_thread_check.tscn"]);
    suites::count(tally, "physics_thread", &godot.run()?);
    Ok(())
}

pub fn require_picture(file: &Path) -> Result<()> {
    ensure!(file.metadata().is_ok_and(|file| file.len() > 10_000), "the screenshot is blank or missing");
    Ok(())
}

fn play(folder: &str, closing_line: &str) -> Result<()> {
    let scratch = Scratch::new(&[folder])?;
    project::import(scratch.path())?;
    Godot::headless(scratch.path())
        .args(["--fixed-fps", "60", "--quit-after", "2000"])
        .run()?
        .require(&[closing_line])
}
