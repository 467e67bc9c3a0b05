//! tilebeam on a panel: display drivers, DMA, dirty tiles and embedded-graphics.
#![no_std]
