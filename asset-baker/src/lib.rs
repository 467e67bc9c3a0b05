//! Turns model and image files into assets that tilebeam reads in place.
