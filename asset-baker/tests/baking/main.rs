//! glTF files through the baker and into a scene.

mod animation;
mod cameras;
mod clips;
mod document;
mod figure;
mod format;
mod geometry;
mod gltf;
mod grids;
mod limits;
mod merging;
mod order;
mod picture;
mod pictures;
mod scene;
mod skybox;
mod solid;
mod spellings;
mod view;
