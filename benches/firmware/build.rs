//! Bakes the model that `SCENE` names, or else a small one of the project's own.

#[path = "../../boards/qemu/machine.rs"]
mod machine;

use std::env;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    machine::link(false)?;
    println!("cargo::rerun-if-env-changed=SCENE");
    println!("cargo::rerun-if-env-changed=TIME");
    let time: f32 = env::var("TIME").map_or(0.0, |time| time.parse().expect("TIME must be a number of seconds"));
    // As bits, which a `const` can parse.
    println!("cargo::rustc-env=TIME_BITS={}", time.to_bits());
    let scene = env::var_os("SCENE").map_or(PathBuf::from("../../asset-baker/quickstart/arm.glb"), PathBuf::from);
    Ok(tilebeam_bake::Baker::new().with_missing_allowed(true).build(scene, "scene")?)
}
