//! glTF files through the baker and into a scene.

mod animation;
mod cameras;
mod document;
mod format;
mod geometry;
mod gltf;
mod limits;
mod scene;
mod skybox;
mod spellings;
mod view;
