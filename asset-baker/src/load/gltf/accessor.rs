//! Reading arrays of numbers.

use bytemuck::Pod;

use super::{Loader, Parsed, item, json, within};

/// In all of a file's accessors together: about ten million triangles' worth, and 1 GiB.
pub const MAX_NUMBERS: usize = 1 << 28;

const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

/// The size of a stored number, and what reads it.
type Reader<T> = (usize, fn(&[u8]) -> T);

fn stored<T: Pod>(bytes: &[u8]) -> T {
    bytemuck::pod_read_unaligned(bytes)
}

fn float_reader(component: u32, normalized: bool) -> Parsed<Reader<f32>> {
    Ok(match (component, normalized) {
        (FLOAT, _) => (4, stored),
        (BYTE, false) => (1, |bytes| stored::<i8>(bytes).into()),
        (BYTE, true) => (1, |bytes| (f32::from(stored::<i8>(bytes)) / 127.0).max(-1.0)),
        (UNSIGNED_BYTE, false) => (1, |bytes| bytes[0].into()),
        (UNSIGNED_BYTE, true) => (1, |bytes| f32::from(bytes[0]) / 255.0),
        (SHORT, false) => (2, |bytes| stored::<i16>(bytes).into()),
        (SHORT, true) => (2, |bytes| (f32::from(stored::<i16>(bytes)) / 32767.0).max(-1.0)),
        (UNSIGNED_SHORT, false) => (2, |bytes| stored::<u16>(bytes).into()),
        (UNSIGNED_SHORT, true) => (2, |bytes| f32::from(stored::<u16>(bytes)) / 65535.0),
        (UNSIGNED_INT, _) => (4, |bytes| stored::<u32>(bytes) as f32),
        _ => return Err(format!("componentType {component} is unknown")),
    })
}

fn index_reader(component: u32) -> Parsed<Reader<u32>> {
    Ok(match component {
        UNSIGNED_BYTE => (1, |bytes| bytes[0].into()),
        UNSIGNED_SHORT => (2, |bytes| stored::<u16>(bytes).into()),
        UNSIGNED_INT => (4, stored),
        _ => return Err(format!("componentType {component} cannot hold indices")),
    })
}

fn width_of(accessor: &json::Accessor) -> usize {
    let kinds = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
    kinds.iter().find(|(name, _)| *name == accessor.kind).map_or(0, |&(_, width)| width)
}

impl Loader<'_> {
    pub fn spend(&mut self, numbers: usize) -> Parsed<()> {
        let left = self.allowance.checked_sub(numbers);
        self.allowance = left.ok_or_else(|| format!("the file holds more than the limit of {MAX_NUMBERS} numbers"))?;
        Ok(())
    }

    /// How many numbers each of an accessor's elements has.
    pub fn width(&self, index: usize) -> Parsed<usize> {
        item(&self.root.accessors, "accessors", index).map(width_of)
    }

    /// An accessor's elements as `T`, which is `f32` or made of them.
    pub fn floats<T: Pod>(&mut self, index: usize) -> Parsed<Vec<T>> {
        let numbers =
            self.numbers(index, size_of::<T>() / 4, |from| float_reader(from.component_type, from.normalized))?;
        Ok(bytemuck::cast_slice(&numbers).to_vec())
    }

    pub fn indices(&mut self, index: usize) -> Parsed<Vec<u32>> {
        self.numbers(index, 1, |accessor| index_reader(accessor.component_type))
    }

    fn numbers<T: Pod>(
        &mut self,
        index: usize,
        width: usize,
        reader: fn(&json::Accessor) -> Parsed<Reader<T>>,
    ) -> Parsed<Vec<T>> {
        let accessor = item(&self.root.accessors, "accessors", index)?;
        let mut read = || {
            if width_of(accessor) != width {
                return Err(format!("its type is \"{}\", but each element must have {width} numbers", accessor.kind));
            }
            let reader = reader(accessor)?;
            let mut numbers = match accessor.buffer_view {
                Some(view) => self.elements(view, accessor.byte_offset, [accessor.count, width], reader)?,
                None => {
                    self.spend(accessor.count.saturating_mul(width))?;
                    vec![T::zeroed(); accessor.count * width]
                }
            };
            if let Some(sparse) = &accessor.sparse {
                self.substitute(sparse, width, reader, &mut numbers).map_err(within("sparse"))?;
            }
            Ok(numbers)
        };
        read().map_err(within(format_args!("accessors[{index}]")))
    }

    fn substitute<T: Pod>(
        &mut self,
        sparse: &json::Sparse,
        width: usize,
        reader: Reader<T>,
        all: &mut [T],
    ) -> Parsed<()> {
        let json::Sparse { count, indices, values } = sparse;
        let index_reader = index_reader(indices.component_type)?;
        let places = self.elements(indices.buffer_view, indices.byte_offset, [*count, 1], index_reader)?;
        let values = self.elements(values.buffer_view, values.byte_offset, [*count, width], reader)?;
        for (&place, value) in places.iter().zip(values.chunks(width)) {
            let element = all.chunks_mut(width).nth(place as usize);
            element.ok_or_else(|| format!("index {place} is past the accessor's count"))?.copy_from_slice(value);
        }
        Ok(())
    }

    fn elements<T>(
        &mut self,
        view: usize,
        offset: usize,
        [count, width]: [usize; 2],
        reader: Reader<T>,
    ) -> Parsed<Vec<T>> {
        let ((bytes, stride), (size, read)) = (self.view(view)?, reader);
        let stride = if stride == 0 { width * size } else { stride };
        if stride < width * size {
            return Err(format!(
                "the byteStride of bufferViews[{view}] is less than an element's {} bytes",
                width * size
            ));
        }
        let span = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(width * size));
        let Some(own) = bytes.get(offset..offset.saturating_add(span)) else {
            return Err(format!("its {count} elements run past the {} bytes of bufferViews[{view}]", bytes.len()));
        };
        self.spend(count * width)?;
        let mut numbers = Vec::with_capacity(count * width);
        for element in own.chunks(stride) {
            numbers.extend(element[..width * size].chunks_exact(size).map(read));
        }
        Ok(numbers)
    }
}
