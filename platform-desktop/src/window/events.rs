//! From the window system's events to an app's input and the window's own commands.

use tilebeam_core::app::{Input, Key};
use tilebeam_core::glam::{Vec2, vec2};
use winit::dpi::PhysicalPosition;
use winit::event::{MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::{Key as SystemKey, NamedKey};

/// How far a touchpad scrolls for one click of a wheel.
const PIXELS_PER_CLICK: f32 = 40.0;

#[derive(Debug, PartialEq)]
pub(super) enum Action {
    /// In the window's pixels.
    Input(Input),
    PointerLeft,
    Controls,
    Pause,
    Step,
    FullScreen,
    Screenshot,
    Close,
}

#[derive(Default)]
pub(super) struct Translator {
    cursor: Vec2,
    /// The finger that is the pointer. Any other is ignored.
    finger: Option<u64>,
    /// Scrolling that has not yet made a whole click.
    clicks: f32,
    shift: bool,
    /// The button that is panning.
    panning: Option<MouseButton>,
}

impl Translator {
    pub fn translate(&mut self, event: &WindowEvent) -> Option<Action> {
        let place = |at: PhysicalPosition<f64>| vec2(at.x as f32, at.y as f32);
        let input = match *event {
            WindowEvent::CloseRequested => return Some(Action::Close),
            // A key that was already down when the window took the focus was meant for another window.
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. }
                if !(is_synthetic && event.state.is_pressed()) =>
            {
                return key_action(&event.logical_key, event.state.is_pressed(), event.repeat);
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                self.shift = modifiers.state().shift_key();
                return None;
            }
            WindowEvent::CursorLeft { .. } => return Some(Action::PointerLeft),
            WindowEvent::CursorMoved { position, .. } => {
                let from = std::mem::replace(&mut self.cursor, place(position));
                if self.panning.is_some() { Input::Pan(self.cursor - from) } else { Input::PointerMove(self.cursor) }
            }
            WindowEvent::MouseInput { button, state, .. } => self.button(button, state.is_pressed())?,
            WindowEvent::MouseWheel { delta, .. } => {
                self.clicks += match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_CLICK,
                };
                let whole = Some(self.clicks as i32).filter(|&whole| whole != 0)?;
                self.clicks -= whole as f32;
                Input::Encoder(whole)
            }
            WindowEvent::Touch(Touch { id, phase, location, .. }) if self.finger.is_none_or(|finger| finger == id) => {
                let input = match (phase, self.finger) {
                    (TouchPhase::Started, _) => Input::PointerDown,
                    (_, None) => return None,
                    (TouchPhase::Moved, _) => Input::PointerMove,
                    (TouchPhase::Ended | TouchPhase::Cancelled, _) => Input::PointerUp,
                };
                self.finger = matches!(phase, TouchPhase::Started | TouchPhase::Moved).then_some(id);
                input(place(location))
            }
            _ => return None,
        };
        Some(Action::Input(input))
    }

    fn button(&mut self, button: MouseButton, pressed: bool) -> Option<Input> {
        match (button, pressed) {
            (_, false) if self.panning == Some(button) => self.panning = None,
            (MouseButton::Left, true) if !self.shift => return Some(Input::PointerDown(self.cursor)),
            (MouseButton::Left, false) => return Some(Input::PointerUp(self.cursor)),
            (MouseButton::Left | MouseButton::Middle | MouseButton::Right, true) => self.panning = Some(button),
            _ => {}
        }
        None
    }
}

fn key_action(key: &SystemKey, pressed: bool, repeat: bool) -> Option<Action> {
    let key = match key {
        SystemKey::Named(NamedKey::F10) if pressed => return Some(Action::Step),
        _ if repeat => return None,
        SystemKey::Named(NamedKey::F1) if pressed => return Some(Action::Controls),
        SystemKey::Named(NamedKey::F9) if pressed => return Some(Action::Pause),
        SystemKey::Named(NamedKey::F11) if pressed => return Some(Action::FullScreen),
        SystemKey::Named(NamedKey::F12) if pressed => return Some(Action::Screenshot),
        SystemKey::Named(NamedKey::Escape) if pressed => return Some(Action::Close),
        SystemKey::Named(NamedKey::ArrowLeft) => Key::Left,
        SystemKey::Named(NamedKey::ArrowRight) => Key::Right,
        SystemKey::Named(NamedKey::ArrowUp) => Key::Up,
        SystemKey::Named(NamedKey::ArrowDown) => Key::Down,
        SystemKey::Named(NamedKey::Enter) => Key::Enter,
        SystemKey::Named(NamedKey::Backspace) => Key::Backspace,
        SystemKey::Named(NamedKey::Tab) => Key::Tab,
        SystemKey::Named(NamedKey::Space) => Key::Character(' '),
        SystemKey::Character(text) => Key::Character(text.chars().flat_map(char::to_lowercase).next()?),
        _ => return None,
    };
    Some(Action::Input(if pressed { Input::KeyDown(key) } else { Input::KeyUp(key) }))
}

#[cfg(test)]
mod tests {
    use winit::event::DeviceId;

    use super::*;

    fn inputs<const N: usize>(events: [WindowEvent; N]) -> Vec<Action> {
        let mut translator = Translator::default();
        events.iter().filter_map(|event| translator.translate(event)).collect()
    }

    #[test]
    fn only_the_first_finger_is_the_pointer() {
        use TouchPhase::{Ended, Moved, Started};
        let touches = [(7, Started, 2), (8, Started, 4), (7, Moved, 6), (7, Ended, 8), (8, Moved, 10), (8, Ended, 12)];
        let events = touches.map(|(id, phase, x)| {
            WindowEvent::Touch(Touch { device_id: DeviceId::dummy(), phase, location: (x, 0).into(), force: None, id })
        });
        let expected =
            [Input::PointerDown(Vec2::X * 2.0), Input::PointerMove(Vec2::X * 6.0), Input::PointerUp(Vec2::X * 8.0)];
        assert_eq!(inputs(events), expected.map(Action::Input));
    }

    #[test]
    fn small_scrolls_add_up_to_clicks() {
        let events = [30, 30, 30, -90].map(|pixels| WindowEvent::MouseWheel {
            device_id: DeviceId::dummy(),
            delta: MouseScrollDelta::PixelDelta((0, pixels).into()),
            phase: TouchPhase::Moved,
        });
        assert_eq!(inputs(events), [1, 1, -2].map(|clicks| Action::Input(Input::Encoder(clicks))));
    }

    #[test]
    fn a_held_key_reaches_the_app_once_and_in_lower_case() {
        let key = SystemKey::Character("W".into());
        assert_eq!(key_action(&key, true, false), Some(Action::Input(Input::KeyDown(Key::Character('w')))));
        assert_eq!(key_action(&key, true, true), None);
        assert_eq!(key_action(&key, false, false), Some(Action::Input(Input::KeyUp(Key::Character('w')))));
    }
}
