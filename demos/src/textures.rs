//! The textures that the build script paints.

use tilebeam_core::{TexelFormat, Texture, TextureShape};

/// Texels must be aligned to their size, and `include_bytes!` promises no alignment.
#[repr(C, align(4))]
struct Aligned<T: ?Sized>(T);

macro_rules! texture {
    ($name:ident, $shape:expr) => {
        pub static $name: Texture = {
            static TEXELS: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/", stringify!($name))));
            match Texture::new($shape, &TEXELS.0) {
                Ok(texture) => texture,
                Err(_) => panic!("the texels do not fill their shape"),
            }
        };
    };
}

include!(concat!(env!("OUT_DIR"), "/textures.rs"));
