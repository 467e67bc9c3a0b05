//! Bakes the model that `SCENE` names, or else the one beside this file.

use std::env;
use std::path::PathBuf;

fn main() -> Result<(), tilebeam_bake::Error> {
    println!("cargo::rustc-link-search={}", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rustc-link-arg=-Tdefmt.x");
    println!("cargo::rerun-if-changed=memory.x");
    println!("cargo::rerun-if-env-changed=SCENE");
    let scene = env::var_os("SCENE").map_or(PathBuf::from("arm.gltf"), PathBuf::from);
    tilebeam_bake::Baker::new().with_missing_allowed(true).build(scene, "scene")
}
