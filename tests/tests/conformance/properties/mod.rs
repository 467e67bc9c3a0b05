//! What holds for every scene, tried on seeded random ones.

mod coverage;
mod hostile;
mod reference;
mod same_bits;
mod static_state;
mod vertex_stage;
mod watertight;
