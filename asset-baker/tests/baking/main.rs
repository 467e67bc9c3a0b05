//! glTF files through the baker and into a scene.

mod animation;
mod cameras;
mod document;
mod format;
mod geometry;
mod gltf;
mod limits;
mod merging;
mod order;
mod pictures;
mod scene;
mod skybox;
mod solid;
mod spellings;
mod view;
