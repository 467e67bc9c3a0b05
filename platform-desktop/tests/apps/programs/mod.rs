//! Programs as users write them from the manual. Every later version must compile and pass them as they are: a change
//! that needs an edit here would break those users too.

mod custom_shader;
mod first_triangle;
mod model_on_a_panel;
