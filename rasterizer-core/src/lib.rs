//! A tiled 3D rasterizer for microcontroller displays.
