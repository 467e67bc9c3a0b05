//! The bytes behind a glTF file: GLB chunks, URIs, buffers and their views.

use std::ops::{Deref, Range};
use std::path::PathBuf;
use std::rc::Rc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{Loader, Parsed, compression, item, within};
use crate::Reach;
use crate::load::files::{find, folder_of};

/// The JSON, and the binary chunk if there is one.
pub fn split_glb(file: &[u8]) -> Parsed<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize);
    let (Some(version), Some(len)) = (word(4), word(8)) else { return Err("the GLB header is cut short".into()) };
    if version != 2 {
        return Err(format!("it is GLB version {version}: export it as glTF 2.0"));
    }
    if len > file.len() {
        return Err(format!("it is cut short, at {} of {len} bytes", file.len()));
    }
    let (mut at, mut json, mut binary) = (12, None, None);
    while at + 8 <= len {
        let data = word(at).and_then(|size| file[at + 8..len].get(..size));
        let data = data.ok_or_else(|| format!("the GLB chunk at byte {at} runs past the end of the file"))?;
        match &file[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data)),
            _ => {}
        }
        at += 8 + data.len();
    }
    Ok((json.ok_or("the GLB has no JSON chunk")?, binary))
}

/// Part of a buffer.
pub struct Bytes {
    buffer: Rc<[u8]>,
    range: Range<usize>,
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.buffer[self.range.clone()]
    }
}

pub enum Location {
    Inline(Vec<u8>),
    File(PathBuf),
    /// With the cause.
    Missing(String),
}

impl Loader<'_> {
    /// `what` is the kind of thing that `uri` names.
    pub fn locate(&self, what: &str, uri: &str) -> Parsed<Location> {
        const BASE64: GeneralPurpose = GeneralPurpose::new(
            &base64::alphabet::STANDARD,
            GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
        );
        if let Some((scheme, rest)) = uri.split_once(':') {
            if scheme.eq_ignore_ascii_case("data") {
                let (kind, data) = rest.split_once(',').ok_or("its data URI has no comma")?;
                let data: Vec<u8> = percent_encoding::percent_decode_str(data).collect();
                let data = if kind.ends_with(";base64") { BASE64.decode(data) } else { Ok(data) };
                return data.map(Location::Inline).map_err(|error| format!("its data URI is not base64: {error}"));
            }
            if rest.starts_with("//") && !scheme.eq_ignore_ascii_case("file") {
                let cause = format!("{what} \"{uri}\" is a URL, which is never fetched: save it beside the model");
                return Ok(Location::Missing(cause));
            }
        }
        // Some exporters write a name with a percent sign as it is.
        let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        let found = find(self.path, what, &decoded).or_else(|cause| find(self.path, what, uri).map_err(|_| cause));
        Ok(found.map_or_else(Location::Missing, Location::File))
    }

    fn read_buffer(&mut self, index: usize) -> Parsed<Rc<[u8]>> {
        let Some(uri) = &self.root.buffers[index].uri else {
            return self.embedded.filter(|_| index == 0).map(Rc::from).ok_or("it has no uri and no GLB chunk".into());
        };
        match self.locate("buffer", uri)? {
            Location::Inline(bytes) => Ok(bytes.into()),
            Location::Missing(cause) => Err(cause),
            Location::File(path) => {
                let real = path.canonicalize().ok().zip(folder_of(self.path).canonicalize().ok());
                if self.files.reach == Reach::OwnFolder && !real.is_some_and(|(file, folder)| file.starts_with(folder))
                {
                    return Err(format!(
                        "\"{uri}\" lies outside the model's folder: pass --allow-outside if you trust it"
                    ));
                }
                self.files.read(&path).map(Rc::from).map_err(|error| error.to_string())
            }
        }
    }

    fn buffer_part(&mut self, index: usize, offset: usize, len: usize) -> Parsed<Bytes> {
        item(&self.root.buffers, "buffers", index)?;
        if !self.buffers.contains_key(&index) {
            let bytes = self.read_buffer(index).map_err(within(format_args!("buffers[{index}]")))?;
            self.spend(bytes.len() / 16)?;
            self.buffers.insert(index, bytes);
        }
        let (buffer, end) = (self.buffers[&index].clone(), offset.saturating_add(len));
        if end > buffer.len() {
            return Err(format!("it ends at byte {end}, but buffers[{index}] has only {}", buffer.len()));
        }
        Ok(Bytes { buffer, range: offset..end })
    }

    /// A view's bytes, and its stride, which is 0 if its elements are packed.
    pub fn view(&mut self, index: usize) -> Parsed<(Bytes, usize)> {
        let view = item(&self.root.buffer_views, "bufferViews", index)?;
        let mut read = || {
            let Some(compressed) = &view.extensions.compressed else {
                return self.buffer_part(view.buffer, view.byte_offset, view.byte_length);
            };
            if !self.decompressed.contains_key(&index) {
                let source = self.buffer_part(compressed.buffer, compressed.byte_offset, compressed.byte_length)?;
                self.spend(compressed.count.saturating_mul(compressed.byte_stride) / 4)?;
                self.decompressed.insert(index, compression::decode(compressed, &source)?.into());
            }
            let buffer = self.decompressed[&index].clone();
            Ok(Bytes { range: 0..buffer.len(), buffer })
        };
        Ok((read().map_err(within(format_args!("bufferViews[{index}]")))?, view.byte_stride))
    }
}
