//! From command and data bytes to memory, and from memory to glass.

use std::ops::RangeInclusive;

use tilebeam_core::Rgba8;

use super::preset::{Chip, Preset};

pub(super) const REFRESH_NANOS: u64 = 16_666_667;
/// Each refresh starts with this long in which no row is scanned, and TE is high.
const BLANKING_NANOS: u64 = 1_000_000;

const RESET: u8 = 0x01;
const SLEEP_IN: u8 = 0x10;
const SLEEP_OUT: u8 = 0x11;
const INVERSION_OFF: u8 = 0x20;
const INVERSION_ON: u8 = 0x21;
const DISPLAY_OFF: u8 = 0x28;
const DISPLAY_ON: u8 = 0x29;
const COLUMNS: u8 = 0x2a;
const ROWS: u8 = 0x2b;
const WRITE: u8 = 0x2c;
const TEARING_OFF: u8 = 0x34;
const TEARING_ON: u8 = 0x35;
const ADDRESS_MODE: u8 = 0x36;
const PIXEL_FORMAT: u8 = 0x3a;
const WRITE_MORE: u8 = 0x3c;

// The bits of the address mode.
const MIRROR_Y: u8 = 0x80;
const MIRROR_X: u8 = 0x40;
const TRANSPOSE: u8 = 0x20;
const BOTTOM_UP: u8 = 0x10;
const BGR: u8 = 0x08;

/// What a reset sets.
#[derive(Debug)]
struct Registers {
    awake: bool,
    on: bool,
    inverted: bool,
    tearing: bool,
    address_mode: u8,
    pixel_format: u8,
    /// The first and last column, then the first and last row.
    window: [[u16; 2]; 2],
    pointer: [u16; 2],
}

impl Registers {
    fn new(preset: &Preset) -> Self {
        Self {
            awake: false,
            on: false,
            inverted: false,
            tearing: false,
            address_mode: 0,
            pixel_format: 6,
            window: preset.memory.map(|side| [0, side - 1]),
            pointer: [0; 2],
        }
    }
}

/// Commands that it does not know, such as those for gamma and power, are ignored with their parameters.
pub(super) struct Controller {
    preset: Preset,
    registers: Registers,
    /// Six bits a channel.
    memory: Vec<[u8; 3]>,
    command: u8,
    /// The command's parameters so far, or the bytes of an unfinished pixel.
    pending: Vec<u8>,
    pub windows: u64,
    /// The refreshes in which the pixels written first show.
    pub refreshes: Option<RangeInclusive<u64>>,
}

impl Controller {
    pub fn new(preset: Preset) -> Self {
        let memory = vec![[42, 21, 42]; usize::from(preset.memory[0]) * usize::from(preset.memory[1])];
        let registers = Registers::new(&preset);
        Self { preset, registers, memory, command: 0, pending: Vec::new(), windows: 0, refreshes: None }
    }

    pub fn command(&mut self, command: u8) {
        self.command = command;
        self.pending.clear();
        let registers = &mut self.registers;
        match command {
            RESET => *registers = Registers::new(&self.preset),
            SLEEP_IN | SLEEP_OUT => registers.awake = command == SLEEP_OUT,
            INVERSION_OFF | INVERSION_ON => registers.inverted = command == INVERSION_ON,
            DISPLAY_OFF | DISPLAY_ON => registers.on = command == DISPLAY_ON,
            TEARING_OFF | TEARING_ON => registers.tearing = command == TEARING_ON,
            COLUMNS => self.windows += 1,
            WRITE => registers.pointer = registers.window.map(|[first, _]| first),
            _ => {}
        }
    }

    /// Takes a parameter, or a byte of a pixel, that arrives at the time `now`.
    pub fn data(&mut self, byte: u8, now: u64) {
        // No command has more than four that matter.
        if self.pending.len() <= 4 {
            self.pending.push(byte);
        }
        let two_bytes = self.registers.pixel_format == 5 && self.preset.chip != Chip::Ili9488;
        match (self.command, &self.pending[..]) {
            (ADDRESS_MODE, &[mode]) => self.registers.address_mode = mode,
            (PIXEL_FORMAT, &[format]) => self.registers.pixel_format = format & 7,
            (COLUMNS | ROWS, &[a, b, c, d]) => {
                self.registers.window[usize::from(self.command == ROWS)] = [[a, b], [c, d]].map(u16::from_be_bytes);
            }
            (WRITE | WRITE_MORE, &[high, low]) if two_bytes => {
                let widen = |five_bits: u8| five_bits << 1 | five_bits >> 4;
                self.store([widen(high >> 3), (high & 7) << 3 | low >> 5, widen(low & 31)], now);
            }
            (WRITE | WRITE_MORE, &[red, green, blue]) => self.store([red >> 2, green >> 2, blue >> 2], now),
            _ => {}
        }
    }

    fn store(&mut self, color: [u8; 3], now: u64) {
        self.pending.clear();
        let Registers { address_mode: mode, window: [columns, rows], pointer: [column, row], .. } = self.registers;
        self.registers.pointer = match (column < columns[1], row < rows[1]) {
            (true, _) => [column + 1, row],
            (false, true) => [columns[0], row + 1],
            (false, false) => [columns[0], rows[0]],
        };
        let [width, height] = self.preset.memory;
        let (x, y) = if mode & TRANSPOSE == 0 { (column, row) } else { (row, column) };
        if x >= width || y >= height {
            return;
        }
        let mirror = |at: u16, side: u16, bit: u8| if mode & bit == 0 { at } else { side - 1 - at };
        let (x, y) = (mirror(x, width, MIRROR_X), mirror(y, height, MIRROR_Y));
        self.memory[usize::from(y) * usize::from(width) + usize::from(x)] = color;

        let scanned = u64::from(mirror(y, height, BOTTOM_UP)) * (REFRESH_NANOS - BLANKING_NANOS) / u64::from(height);
        let refresh = now.saturating_sub(BLANKING_NANOS + scanned).div_ceil(REFRESH_NANOS);
        let (first, last) = self.refreshes.take().map_or((refresh, refresh), RangeInclusive::into_inner);
        self.refreshes = Some(first.min(refresh)..=last.max(refresh));
    }

    pub fn tear_line(&self, now: u64) -> bool {
        self.registers.tearing && self.registers.awake && now % REFRESH_NANOS < BLANKING_NANOS
    }

    /// The colour of a pixel of the glass, counted with the panel upright.
    pub fn shown(&self, [x, y]: [u16; 2]) -> Rgba8 {
        let (Preset { memory, offset, .. }, registers) = (self.preset, &self.registers);
        if !(registers.awake && registers.on) {
            return Rgba8::BLACK;
        }
        let mut color = self.memory[usize::from(y + offset[1]) * usize::from(memory[0]) + usize::from(x + offset[0])];
        if (registers.address_mode & BGR != 0) != self.preset.bgr {
            color.reverse();
        }
        let negative = if registers.inverted == self.preset.inverted { 0 } else { u8::MAX };
        let [red, green, blue] = color.map(|channel| (channel << 2 | channel >> 4) ^ negative);
        Rgba8::rgb(red, green, blue)
    }
}

impl std::fmt::Debug for Controller {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Controller").field("registers", &self.registers).finish_non_exhaustive()
    }
}
