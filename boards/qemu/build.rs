//! Bakes the model.

mod machine;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    machine::link(true)?;
    Ok(tilebeam_bake::Baker::new().build(option_env!("MODEL").unwrap_or("../rp2040/knot.glb"), "model")?)
}
