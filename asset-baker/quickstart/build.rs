fn main() -> Result<(), tilebeam_bake::Error> {
    tilebeam_bake::Baker::new().build("arm.glb", "arm")
}
