//! The statements of an MTL file.

use std::path::{Path, PathBuf};

use glam::{DVec3, Vec2, Vec3};

use crate::error::{Error, Result};
use crate::load::text::{self, Statement, quoted};

/// A material as the file states it.
#[derive(Default)]
pub struct Definition {
    pub name: String,
    pub file: PathBuf,
    pub diffuse: Option<Vec3>,
    pub specular: Vec3,
    pub emissive: Option<Vec3>,
    pub exponent: f32,
    pub roughness: Option<f32>,
    pub opacity: Option<f32>,
    pub transparency: f32,
    pub illumination: Option<f32>,
    pub diffuse_map: Option<MapFile>,
    pub emissive_map: Option<MapFile>,
    pub opacity_map: Option<MapFile>,
    /// Given only if the material is used.
    pub warnings: Vec<Error>,
}

pub struct MapFile {
    pub name: String,
    pub line: usize,
    pub scale: Vec2,
    pub offset: Vec2,
    pub clamped: bool,
}

pub fn parse(path: &Path, text: &str) -> Result<Vec<Definition>> {
    let mut definitions: Vec<Definition> = Vec::new();
    let each = |statement: Statement| {
        if statement.keyword == "newmtl" {
            definitions.push(Definition { name: statement.name().into(), file: path.into(), ..Definition::default() });
            return Ok(());
        }
        let too_early = || format!("expected \"newmtl\", not {}", quoted(statement.keyword));
        definitions.last_mut().ok_or_else(too_early)?.read(&statement)
    };
    text::statements(text, each).map_err(|(line, cause)| Error::new(path, cause).at_line(line))?;
    Ok(definitions)
}

fn color(statement: &Statement) -> Result<Vec3, String> {
    match statement.finite_numbers::<4>(1)? {
        ([gray, ..], 1) => Ok(Vec3::splat(gray as f32).saturate()),
        (_, 2) => Err("a colour has 2 numbers: it takes r g b".into()),
        ([r, g, b, _], _) => Ok(DVec3::new(r, g, b).as_vec3().saturate()),
    }
}

impl Definition {
    fn read(&mut self, statement: &Statement) -> Result<(), String> {
        let scalar = || statement.finite_numbers::<3>(1).map(|([value, ..], _)| value as f32);
        match (statement.keyword, statement.words().next()) {
            ("kd" | "ks" | "ke" | "d", Some(form @ ("spectral" | "xyz" | "-halo"))) => self.ignore(statement, form),
            ("kd", _) => self.diffuse = Some(color(statement)?),
            ("ks", _) => self.specular = color(statement)?,
            ("ke", _) => self.emissive = Some(color(statement)?),
            ("ns", _) => self.exponent = scalar()?,
            ("pr", _) => self.roughness = Some(scalar()?),
            ("d", _) => self.opacity = Some(scalar()?),
            ("tr", _) => self.transparency = scalar()?,
            ("illum", _) => self.illumination = Some(scalar()?),
            ("map_kd", _) => self.diffuse_map = self.map(statement),
            ("map_ke", _) => self.emissive_map = self.map(statement),
            ("map_d", _) => self.opacity_map = self.map(statement),
            // Exporters write these for every material. Ambient light takes the diffuse colour, and nothing refracts.
            ("ka" | "map_ka" | "ni" | "tf" | "sharpness", _) => {}
            ("pm" | "ps" | "pc" | "aniso", _) if scalar() == Ok(0.0) => {}
            ("pcr" | "anisor", _) => {}
            (other, _) => self.ignore(statement, other),
        }
        Ok(())
    }

    fn ignore(&mut self, statement: &Statement, what: &str) {
        let cause = format!("{} is not supported, and is ignored", quoted(what));
        self.warnings.push(Error::new(&self.file, cause).at_line(statement.line));
    }

    /// Options come first, and all the rest is the file's name.
    fn map(&mut self, statement: &Statement) -> Option<MapFile> {
        fn split(text: &str) -> (&str, &str) {
            text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
        }
        let (mut rest, mut scale, mut offset, mut clamped) = (statement.name(), Vec2::ONE, Vec2::ZERO, false);
        while let (option, after) = split(rest)
            && !after.is_empty()
        {
            match option {
                "-s" | "-o" | "-t" | "-mm" => {
                    let mut values = [if option == "-s" { 1.0 } else { 0.0 }; 3];
                    rest = after;
                    for value in &mut values {
                        let (word, after) = split(rest);
                        let Some(number) = word.parse().ok().filter(|_| !after.is_empty()) else { break };
                        (*value, rest) = (number, after);
                    }
                    match (option, Vec2::from_slice(&values)) {
                        ("-s", values) => scale = values,
                        ("-o", values) => offset = values,
                        ("-t", Vec2::ZERO) | ("-mm", Vec2::Y) => {}
                        _ => self.ignore(statement, option),
                    }
                }
                "-clamp" => (clamped, rest) = (split(after).0.eq_ignore_ascii_case("on"), split(after).1),
                "-blendu" | "-blendv" | "-bm" | "-boost" | "-cc" | "-colorspace" | "-imfchan" | "-texres" | "-type" => {
                    self.ignore(statement, option);
                    rest = split(after).1;
                }
                _ => break,
            }
        }
        let name = rest.trim_matches('"').to_owned();
        // Blender writes a dot for an image that was never saved.
        (!name.is_empty() && name != ".").then_some(MapFile { name, line: statement.line, scale, offset, clamped })
    }
}
