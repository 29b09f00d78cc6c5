//! Runs every example in the README and the manual.
//!
//! A `gdscript` block is a whole script. It runs as the main scene, and must print each text that
//! follows `# Prints: ` in it. A `ron` block is a weapon file, which must load.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::engine::Godot;
use crate::project::{self, Scratch};
use crate::root;
use crate::tally::Plan;

/// The fenced blocks of a page that are in this language.
pub fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

pub fn promised_lines(example: &str) -> Vec<&str> {
    example.lines().filter_map(|line| Some(line.split_once("# Prints: ")?.1)).collect()
}

pub fn add(plan: &mut Plan) {
    for file in [vec![root().join("README.md")], project::files(&root().join("docs"), &[".md"])].concat() {
        let name = format!("docs/{}", file.file_stem().unwrap_or_default().display());
        plan.check(&name, move || check_page(&file));
    }
}

fn check_page(file: &Path) -> Result<()> {
    let page = fs::read_to_string(file)?;
    let prose: String = page.split("```").step_by(2).collect();
    for link in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
        ensure!(
            link.starts_with("https:") || file.with_file_name(link).exists(),
            "the link {link} leads nowhere"
        );
    }
    let examples = [("gd", blocks(&page, "gdscript")), ("ron", blocks(&page, "ron"))];
    if examples.iter().all(|(_, blocks)| blocks.is_empty()) {
        return Ok(());
    }
    let scratch = Scratch::new(&[])?;
    project::import(scratch.path())?;
    for (ending, blocks) in examples {
        for example in blocks {
            let promised = promised_lines(example);
            ensure!(ending == "ron" || !promised.is_empty(), "an example promises no output:\n{example}");
            scratch.write(&format!("example.{ending}"), example)?;
            let arguments = [
                "--fixed-fps",
                "60",
                "--script",
                "res://tests/support/run_example.gd",
                "--",
                &format!("res://example.{ending}"),
            ];
            Godot::headless(scratch.path())
                .args(arguments)
                .run()?
                .require(&[&promised[..], &["Example over"]].concat())?;
        }
    }
    Ok(())
}
