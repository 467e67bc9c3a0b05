//! What a user does.

use glam::Vec2;

/// An event for [`App::input`](super::App::input). Positions are in the target's pixels, from its top left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// A key went down. Holding it does not repeat the event.
    KeyDown(Key),
    /// A key came up.
    KeyUp(Key),
    /// A finger touched the panel, or the mouse's main button went down.
    PointerDown(Vec2),
    /// The finger or the mouse moved. A mouse also moves with its button up.
    PointerMove(Vec2),
    /// The finger lifted, or the button came up.
    PointerUp(Vec2),
    /// The mouse moved so far with its second or middle button down, or with Shift and its main one.
    Pan(Vec2),
    /// A knob turned clockwise by so many clicks, or the mouse's wheel away from the user.
    Encoder(i32),
}

/// A key, or a button on a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names are the keys")]
pub enum Key {
    Left,
    Right,
    Up,
    Down,
    Enter,
    Backspace,
    Tab,
    /// A key that types something, such as `'a'` or `' '`. Letters are in lower case.
    Character(char),
}
