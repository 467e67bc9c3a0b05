//! Prints the best instruction set, and then the CRC of every case as that draws it. `cargo xtask ports` compares them.

use tilebeam_benches::{Scene, cases};
use tilebeam_core::bytemuck::cast_slice;
use tilebeam_core::{Error, FullRenderer, Rgba8, Simd, Target, TexelFormat};

/// Bare WebAssembly has no standard output, so the host is asked to print.
#[cfg(target_family = "wasm")]
#[allow(unsafe_code, reason = "an import has to be declared")]
fn print(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn put_byte(byte: u8);
    }
    line.bytes().chain(*b"\n").for_each(|byte| put_byte(byte));
}

#[cfg(not(target_family = "wasm"))]
fn print(line: &str) {
    println!("{line}");
}

fn main() -> Result<(), Error> {
    let target = Target::new(322, 181).with_tiles(128, 64);
    let mut pixels = vec![Rgba8::BLACK; target.area().area()];
    print(Simd::best().name());
    for (name, case) in cases() {
        let mut memory = vec![0; FullRenderer::memory_words(case.target(target), 16 << 20)];
        Scene::new(case, TexelFormat::Rgba8)?.draw(&mut FullRenderer::new(&mut memory), target, &mut pixels)?;
        print(&format!("{:08x} {name}", crc32fast::hash(cast_slice(&pixels))));
    }
    Ok(())
}
