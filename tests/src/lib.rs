//! A reference rasterizer, and the tests that compare tilebeam with it.
