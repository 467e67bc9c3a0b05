//! Images. All are found before any is decoded, so that too many texels are refused at once.

use super::buffer::{Bytes, Location};
use super::{Loader, Parsed, item, json, within};
use crate::error::Error;
use crate::load::files::name_of;
use crate::model::NamedImage;
use crate::{image, limits};

pub struct Encoded {
    name: String,
    /// Where it is, for a message.
    place: String,
    bytes: Bytes,
}

impl Loader<'_> {
    /// The model's number for one of the file's images, unless it is missing.
    pub fn image(&mut self, index: usize) -> Parsed<Option<usize>> {
        if !self.images.contains_key(&index) {
            let (source, place) = (item(&self.root.images, "images", index)?, format!("images[{index}]"));
            let found = self.find_image(source, place.clone()).map_err(within(place))?;
            self.images.insert(index, found.is_some().then_some(self.encoded.len()));
            self.encoded.extend(found);
        }
        Ok(self.images[&index])
    }

    fn find_image(&mut self, source: &json::Image, place: String) -> Parsed<Option<Encoded>> {
        let name = source.name.clone();
        Ok(Some(match (&source.uri, source.buffer_view) {
            (None, None) => return Err("it has neither a uri nor a bufferView".into()),
            (_, Some(view)) => Encoded { name, place, bytes: self.view(view)?.0 },
            (Some(uri), None) => match self.locate("texture", uri)? {
                Location::Inline(bytes) => Encoded { name, place, bytes: Bytes::whole(bytes.into()) },
                Location::File(path) => Encoded {
                    name: name_of(&path),
                    place: format!("{place}: {}", path.display()),
                    bytes: Bytes::whole(self.files.read(&path).map_err(|error| error.to_string())?),
                },
                Location::Missing(cause) => {
                    self.files.miss(Error::new(self.path, cause));
                    return Ok(None);
                }
            },
        }))
    }

    pub fn decode_images(&mut self) -> Parsed<()> {
        let mut texels = 0;
        for Encoded { place, bytes, .. } in &self.encoded {
            texels += image::size(bytes).map_err(within(place))?.iter().product::<u64>();
            limits::TEXELS.check(texels)?;
        }
        for Encoded { name, place, bytes } in self.encoded.drain(..) {
            self.model.images.push(NamedImage { name, image: image::decode(&bytes).map_err(within(place))?.into() });
        }
        Ok(())
    }
}
