//! Every test of the pipeline, in one binary so that its kernels are compiled once.

/// Tests that are generic over the profile, each run in both.
macro_rules! in_both_profiles {
    ($(fn $name:ident<$engine:ident>() $body:block)*) => {$(
        #[test]
        fn $name() {
            fn run<$engine: crate::support::Engine>() $body
            run::<tilebeam_core::Compact<tilebeam_core::Rgba8>>();
            run::<tilebeam_core::Full>();
        }
    )*};
}

mod cases;
mod features;
mod properties;
mod random;
mod rules;
mod support;
