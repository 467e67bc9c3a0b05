//! A real window, on an X server of the test's own. Skipped where Xvfb or xdotool is missing.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use tempfile::TempDir;
use tilebeam_core::Rgba8;
use tilebeam_desktop::Picture;

use crate::{demo, picture, printed};

/// Ends its process when a test fails, too.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The command's window, at the top left of a screen with no window manager.
struct Desktop {
    app: Process,
    _server: Process,
    display: String,
    folder: TempDir,
}

fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    for _ in 0..1200 {
        if done() {
            return;
        }
        sleep(Duration::from_millis(50));
    }
    panic!("waited in vain until {what}");
}

impl Desktop {
    fn open(words: &str) -> Option<Self> {
        let folder = tempfile::tempdir().unwrap();
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -nolisten tcp -noreset -nocursor -screen 0 1280x400x24 -fbdir".split(' '))
            .arg(folder.path());
        let started = Command::new("xdotool").arg("version").output().and_then(|_| xvfb.stdout(Stdio::piped()).spawn());
        let Ok(mut server) = started.map(Process) else {
            eprintln!("skipped: this test needs Xvfb and xdotool");
            return None;
        };
        let display = format!(":{}", BufReader::new(server.0.stdout.as_mut()?).lines().next().unwrap().unwrap());
        let app = demo(words).env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1").current_dir(&folder).spawn();
        let desktop = Self { app: Process(app.unwrap()), _server: server, display, folder };
        wait_until("the window shows", || desktop.screen(1, 1) != [Rgba8::BLACK]);
        desktop.xdotool("mousemove 20 20 search --onlyvisible --name . windowfocus --sync");
        Some(desktop)
    }

    fn xdotool(&self, words: &str) -> String {
        printed(Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display))
    }

    fn wait_for_title(&self, title: &str) {
        wait_until(title, || self.xdotool("getwindowfocus getwindowname").trim() == title);
    }

    /// The top left of the screen, which Xvfb keeps in an XWD file.
    fn screen(&self, width: usize, height: usize) -> Vec<Rgba8> {
        let file = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]) as usize;
        let (header_bytes, row_bytes, colors) = (field(0), field(12), field(19));
        let rows = file[header_bytes + 12 * colors..].chunks(row_bytes).take(height);
        rows.flat_map(|row| row.as_chunks().0[..width].iter().map(|&[b, g, r, _]| Rgba8::rgb(r, g, b))).collect()
    }

    /// Presses F12, and waits until the screen shows the picture that it saved, enlarged by `zoom`.
    fn screenshot(&self, zoom: u16) -> Picture<Rgba8> {
        let path = self.folder.path().join("tilebeam-1.png");
        self.xdotool("key F12");
        wait_until("a screenshot is saved", || path.exists());
        let saved = Picture::load_png(&path).unwrap();
        fs::remove_file(path).unwrap();
        let (width, height) = (saved.width() * zoom, saved.height() * zoom);
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x / zoom, y / zoom)));
        let enlarged: Vec<_> = places.filter_map(|(x, y)| saved.pixel(x, y)).collect();
        wait_until("the screen shows the screenshot", || self.screen(width.into(), height.into()) == enlarged);
        saved
    }

    fn close(mut self) {
        self.xdotool("key Escape");
        wait_until("the window closes", || self.app.0.try_wait().unwrap().is_some());
        assert!(self.app.0.wait().unwrap().success());
    }
}

#[test]
fn the_window_moves_pauses_steps_drags_resizes_and_closes() {
    let Some(desktop) = Desktop::open("skybox --size 200x150") else { return };
    let first = desktop.screen(200, 1);
    wait_until("the picture moves", || desktop.screen(200, 1) != first);

    desktop.xdotool("key F9");
    desktop.wait_for_title("skybox (paused)");
    let paused = desktop.screenshot(1);
    assert_eq!(desktop.screenshot(1), paused);
    desktop.xdotool("key F10");
    let stepped = desktop.screenshot(1);
    assert_ne!(stepped, paused);
    desktop.xdotool("mousedown 1 mousemove 90 40 mouseup 1");
    assert_ne!(desktop.screenshot(1), stepped);

    desktop.xdotool("getwindowfocus windowsize --sync 333 211");
    let resized = desktop.screenshot(1);
    assert_eq!((resized.width(), resized.height()), (333, 211));
    desktop.xdotool("key Right");
    desktop.wait_for_title("lights (paused)");
    desktop.xdotool("key Left F9");
    desktop.wait_for_title("skybox");
    desktop.close();
}

#[test]
fn the_window_shows_the_bits_that_a_file_gets() {
    // So late that a second more does not change the time as an `f32`.
    for flags in ["", "--format rgb565 --dither"] {
        let words = format!("glass --size 200x150 --time 1e12 {flags}");
        let Some(desktop) = Desktop::open(&words) else { return };
        let expected = picture(&words);
        wait_until("the screen shows the file's picture", || desktop.screen(200, 150) == expected.pixels());
        desktop.close();
    }
}

#[test]
fn a_window_past_the_profiles_limit_shows_enlarged_pixels() {
    let Some(desktop) = Desktop::open("triangle --size 200x150 --format rgb565") else { return };
    desktop.xdotool("key F9 getwindowfocus windowsize --sync 1200 100");
    let saved = desktop.screenshot(2);
    assert_eq!((saved.width(), saved.height()), (600, 50));
    desktop.close();
}
