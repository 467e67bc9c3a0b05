//! What the command prints, writes and refuses.

use std::fs;
use std::process::Command;

use tilebeam_demos::Demo;

use crate::{crc, demo, picture, printed};

fn refusal(command: &mut Command, status: i32) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{command:?}");
    assert!(output.stdout.is_empty());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn without_a_name_it_lists_the_demos() {
    let listing = printed(&mut demo(""));
    assert!(listing.lines().map(|line| line.split(' ').next().unwrap()).eq(Demo::all().map(|demo| demo.name())));
}

#[test]
fn a_bad_argument_is_named_with_its_cause_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    for (words, expected) in [
        ("teapot", ["teapot", "skybox"]),
        ("", ["name the demo", "skybox"]),
        ("skybox --size 0x10", ["--size", "1 or more"]),
        ("skybox --size 8193x10", ["8193x10", "8192"]),
        ("skybox --size 10x1025 --format rgb565", ["10x1025", "1024"]),
        ("skybox --tile 16", ["--tile", "a width and a height"]),
        ("skybox --simd mmx", ["mmx", "scalar"]),
        ("skybox --threads 0", ["--threads", "1..="]),
        ("skybox --msaa 3", ["--msaa", "2 or 4"]),
        ("skybox --time -1", ["--time", "0 or more"]),
        ("skybox --time nan", ["--time", "seconds"]),
    ] {
        let message = refusal(demo(words).args(["-o", "out.png"]).current_dir(&folder), 2);
        assert!(expected.iter().all(|part| message.contains(part)), "{words}: {message}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("taken")).unwrap();
    for path in ["missing/out.png", "taken"] {
        let message = refusal(demo("triangle --size 8x8 --json -o").arg(path).current_dir(&folder), 1);
        assert!(message.contains(path), "{message}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_replaced_output_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let real = folder.path().join("real.png");
    fs::write(&real, "old").unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, folder.path().join("link.png")).unwrap();
    printed(demo("triangle --size 8x8 -o link.png").current_dir(&folder));
    assert!(fs::read(&real).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(fs::metadata(real).unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_it_says_so_and_names_the_flag_for_a_file() {
    let message = refusal(&mut demo("skybox"), 1);
    assert!(message.contains("no display") && message.contains("-o"), "{message}");
}

#[test]
fn the_crc_is_that_of_the_pictures_bytes() {
    let words = "skybox --size 33x17";
    assert_eq!(crc(words), format!("{:08x}", crc32fast::hash(bytemuck::cast_slice(picture(words).pixels()))));

    let words = "skybox --size 33x17 --format rgb565";
    let wire: Vec<_> =
        picture(words).pixels().iter().flat_map(|c| [c.r & 0xf8 | c.g >> 5, c.g << 3 & 0xe0 | c.b >> 3]).collect();
    assert_eq!(crc(words), format!("{:08x}", crc32fast::hash(&wire)));
}
