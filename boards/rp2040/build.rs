fn main() -> Result<(), tilebeam_bake::Error> {
    tilebeam_bake::Baker::new().build(option_env!("MODEL").unwrap_or("knot.glb"), "model")
}
