//! The real Blender, and the real editor.

use std::fs;

use anyhow::{Result, ensure};
use duct::cmd;

use super::{succeed, suites};
use crate::engine::Godot;
use crate::project::{self, Scratch};
use crate::tally::{Plan, Tally};
use crate::{package, root, tools};

/// What Blender's own build expects of a desktop.
const BLENDER_LIBRARIES: [&str; 7] =
    ["libgl1", "libsm6", "libxfixes3", "libxi6", "libxkbcommon0", "libxrender1", "libxxf86vm1"];
const FAULTS: [&str; 2] =
    ["mesh `banner` of faulty: its mesh is flat", "marker `hitbox:kick` has no `hitbox:kick:end`"];

pub fn add(plan: &mut Plan) {
    plan.group("blender", blender);
    plan.group("editor", editor);
}

fn blender(tally: &Tally) -> Result<()> {
    tools::install(&BLENDER_LIBRARIES)?;
    let python = tools::python_tool("blender-requirements.txt", "python")?;
    let (scratch, home) = (Scratch::new(&["tests/projects/blender"])?, tempfile::tempdir()?);
    let (addon, models) = (package::write_blender_zip(home.path())?, scratch.path().join("models"));
    let make = cmd!(python, "tests/blender/make_models.py", addon, &models);
    let output = succeed(make.env("BLENDER_USER_RESOURCES", home.path()))?;
    ensure!(output.contains("Models made") && !output.contains("Traceback"), "{output}");
    for (name, options) in [
        ("tuned", "root_scale=2.0\nanimation/trimming=true"),
        ("tiny", "root_scale=0.01\nnodes/apply_root_scale=false"),
    ] {
        fs::copy(models.join("fighter.glb"), models.join(format!("{name}.glb")))?;
        let settings = format!("[remap]\nimporter=\"scene\"\n[params]\nnodes/{options}\n");
        scratch.write(&format!("models/{name}.glb.import"), &settings)?;
    }

    let import = || project::try_import(scratch.path())?.expecting(&FAULTS).require_clean();
    tally.record("blender/each_fault_is_named_once", import());
    let log = Godot::headless(scratch.path()).args(["--fixed-fps", "60", "res://models_check.tscn"]).run()?;
    suites::count(tally, "blender", &log);

    let first = describe(&scratch, "mixamo")?;
    fs::remove_dir_all(scratch.path().join(".godot/imported"))?;
    import()?;
    tally.record("blender/a_reimport_gives_the_same_scene", same(&first, &describe(&scratch, "mixamo")?));

    let stock = Scratch::bare(&[])?;
    project::copy_folder(&models, &stock.path().join("models"))?;
    project::import(stock.path())?;
    let untouched = same(&describe(&stock, "plain")?, &describe(&scratch, "plain")?);
    tally.record("blender/an_unmarked_model_is_as_without_the_addon", untouched);
    Ok(())
}

fn describe(scratch: &Scratch, model: &str) -> Result<String> {
    let script = root().join("tests/support/describe.gd");
    let godot = Godot::headless(scratch.path()).args(["--script"]).args([script]);
    let log = godot.args(["--", &format!("res://models/{model}.glb")]).run()?;
    log.require(&["Skeleton3D"])?;
    Ok(log.lines.into_iter().filter(|line| line.starts_with("Stored ")).collect())
}

fn same(first: &str, second: &str) -> Result<()> {
    let common = first.chars().zip(second.chars()).take_while(|(a, b)| a == b).count();
    let around = |text: &str| text.chars().skip(common.saturating_sub(80)).take(160).collect::<String>();
    ensure!(first == second, "they differ:\n{}\n{}", around(first), around(second));
    Ok(())
}

/// The project's own plugin runs the checks, inside the editor.
fn editor(tally: &Tally) -> Result<()> {
    let scratch = Scratch::new(&["tests/fixtures/1", "tests/projects/editor"])?;
    project::import(scratch.path())?;
    let editor =
        Godot::drawing(scratch.path()).args(["--editor", "--resolution", "1600x900", "--", "--check"]);
    let log = editor.with_settings_in(tempfile::tempdir()?.path()).run()?;
    suites::count(tally, "editor", &log);
    Ok(())
}
