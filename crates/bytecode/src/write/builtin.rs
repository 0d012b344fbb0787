//! The binary forms of builtin attributes and types. `None` means that one is stored as text.

use terrace_ir::{Attr, AttrKind, LocationKind, Type, TypeKind};
use terrace_maps::AffineMap;

use super::buffer::Buffer;
use super::entries::Encoder;
use crate::format::{FLOATS, SIGNEDNESS, attr, ty};

impl Encoder<'_> {
    /// Distinct attributes are left to text, where one number serves every mention, inside other texts too.
    pub fn builtin_attr(&mut self, out: &mut Buffer, attr: Attr) -> Option<()> {
        match *attr.kind() {
            AttrKind::Unit => out.number(attr::UNIT),
            AttrKind::Integer { ty, value } => {
                words(out.number(attr::INTEGER).count(self.ty(ty)), ty.storage_width()?, &[value as u64])
            }
            AttrKind::WideInteger { ty, words: bits } => {
                words(out.number(attr::INTEGER).count(self.ty(ty)), ty.storage_width()?, bits)
            }
            AttrKind::Float(value) => {
                out.number(attr::FLOAT).count(self.ty(Type::float(value.format())));
                words(out, value.format().width(), &[value.bits() as u64, (value.bits() >> 64) as u64])
            }
            AttrKind::String { bytes, ty: None } => out.number(attr::STRING).count(self.string(bytes)),
            AttrKind::String { bytes, ty: Some(ty) } => {
                out.number(attr::TYPED_STRING).count(self.string(bytes)).count(self.ty(ty))
            }
            AttrKind::Type(ty) => out.number(attr::TYPE).count(self.ty(ty)),
            AttrKind::Array(members) => self.attrs(out.number(attr::ARRAY), members),
            AttrKind::Dictionary(entries) => {
                out.number(attr::DICTIONARY).count(entries.len());
                entries.iter().fold(out, |out, &(name, value)| {
                    out.count(self.attr(name.attr())).count(self.attr(value))
                })
            }
            AttrKind::SymbolRef { root, nested: [] } => {
                out.number(attr::FLAT_SYMBOL).count(self.attr(root.attr()))
            }
            AttrKind::SymbolRef { root, nested } => {
                out.number(attr::SYMBOL).count(self.attr(root.attr()));
                out.list(nested.iter().map(|&name| self.attr(Attr::symbol(name))))
            }
            AttrKind::DenseArray { element, words } => {
                let size = element.storage_bytes().filter(|&size| size > 0)?;
                let members = words.chunks(size.div_ceil(8));
                out.number(attr::DENSE_ARRAY)
                    .count(self.ty(element))
                    .count(members.len())
                    .count(members.len() * size);
                members.for_each(|member| {
                    out.0.extend(member.iter().flat_map(|word| word.to_le_bytes()).take(size))
                });
                out
            }
            AttrKind::Dense { ty, .. } => {
                let data = attr.as_elements()?.packed()?;
                out.number(attr::DENSE).count(self.ty(ty)).sized(&data)
            }
            AttrKind::DenseStrings { ty, strings } => {
                out.number(attr::DENSE_STRINGS).count(self.ty(ty)).number((strings.len() == 1).into());
                strings.iter().fold(out, |out, string| out.count(self.string(string.bytes())))
            }
            AttrKind::DenseResource { ty, key } => {
                out.number(attr::RESOURCE).count(self.ty(ty)).count(self.resource_keys.insert_full(key).0)
            }
            AttrKind::Sparse { ty, indices, values } => {
                out.number(attr::SPARSE).count(self.ty(ty)).count(self.attr(indices)).count(self.attr(values))
            }
            AttrKind::Location(location) => self.location(out, location),
            _ => return None,
        };
        Some(())
    }

    fn location<'b>(&mut self, out: &'b mut Buffer, location: LocationKind<'_>) -> &'b mut Buffer {
        match location {
            LocationKind::Unknown => out.number(attr::UNKNOWN_LOCATION),
            LocationKind::File { file, line, column, end_line, end_column } => {
                let file = self.attr(file.attr());
                let numbers = match (end_line == line, end_column == column) {
                    (true, true) => {
                        return out
                            .number(attr::POSITION)
                            .count(file)
                            .number(line.into())
                            .number(column.into());
                    }
                    (true, false) => &[line, column, end_column][..],
                    (false, _) => &[line, column, end_line, end_column],
                };
                out.number(attr::RANGE).count(file).list(numbers.iter().map(|&number| number as usize))
            }
            LocationKind::Named { name, child } => {
                out.number(attr::NAMED).count(self.attr(name.attr())).count(self.attr(child))
            }
            LocationKind::CallSite { callee, caller } => {
                out.number(attr::CALL_SITE).count(self.attr(callee)).count(self.attr(caller))
            }
            LocationKind::Fused { parts, metadata: None } => self.attrs(out.number(attr::FUSED), parts),
            LocationKind::Fused { parts, metadata: Some(metadata) } => {
                self.attrs(out.number(attr::FUSED_WITH_METADATA), parts).count(self.attr(metadata))
            }
        }
    }

    pub fn builtin_type(&mut self, out: &mut Buffer, ty: Type) -> Option<()> {
        match *ty.kind() {
            TypeKind::Integer { width, signedness } => {
                let signedness = SIGNEDNESS.iter().position(|&known| known == signedness)?;
                out.number(ty::INTEGER).count(4 * width as usize + signedness)
            }
            TypeKind::Index => out.number(ty::INDEX),
            TypeKind::Float(format) => {
                out.number(ty::FIRST_FLOAT + FLOATS.iter().position(|&known| known == format)? as u64)
            }
            TypeKind::None => out.number(ty::NONE),
            TypeKind::Complex(part) => out.number(ty::COMPLEX).count(self.ty(part)),
            TypeKind::Tuple(members) => self.types(out.number(ty::TUPLE), members),
            TypeKind::Function { inputs, results } => {
                self.types(out.number(ty::FUNCTION), inputs);
                self.types(out, results)
            }
            TypeKind::Vector { shape, scalable, element } => {
                if scalable.contains(&true) {
                    out.number(ty::SCALABLE_VECTOR)
                        .count(scalable.len())
                        .0
                        .extend(scalable.iter().map(|&flag| u8::from(flag)));
                } else {
                    out.number(ty::VECTOR);
                }
                out.signed_list(shape).count(self.ty(element))
            }
            TypeKind::Tensor { shape, element, encoding } => self
                .code(out, [ty::TENSOR, ty::ENCODED_TENSOR], encoding)
                .signed_list(shape)
                .count(self.ty(element)),
            TypeKind::UnrankedTensor { element } => out.number(ty::UNRANKED_TENSOR).count(self.ty(element)),
            TypeKind::MemRef { shape, element, layout, space } => {
                let layout =
                    layout.unwrap_or_else(|| Attr::affine_map(AffineMap::identity(shape.len() as u32)));
                self.code(out, [ty::MEMREF, ty::MEMREF_IN_SPACE], space);
                out.signed_list(shape).count(self.ty(element)).count(self.attr(layout))
            }
            TypeKind::UnrankedMemRef { element, space } => self
                .code(out, [ty::UNRANKED_MEMREF, ty::UNRANKED_MEMREF_IN_SPACE], space)
                .count(self.ty(element)),
            TypeKind::Opaque { .. } | TypeKind::Dialect { .. } => return None,
        };
        Some(())
    }

    /// Writes the code for a type without an attribute, or else the one for a type with it, and the attribute.
    fn code<'b>(
        &mut self,
        out: &'b mut Buffer,
        [without, with]: [u64; 2],
        attr: Option<Attr>,
    ) -> &'b mut Buffer {
        match attr {
            None => out.number(without),
            Some(attr) => out.number(with).count(self.attr(attr)),
        }
    }

    fn attrs<'b>(&mut self, out: &'b mut Buffer, attrs: &[Attr]) -> &'b mut Buffer {
        out.list(attrs.iter().map(|&attr| self.attr(attr)))
    }

    fn types<'b>(&mut self, out: &'b mut Buffer, types: &[Type]) -> &'b mut Buffer {
        out.list(types.iter().map(|&ty| self.ty(ty)))
    }
}

/// Writes the low `width` bits of a number, given lowest word first.
fn words<'b>(out: &'b mut Buffer, width: u32, words: &[u64]) -> &'b mut Buffer {
    let low = words[0] & u64::MAX.checked_shr(64u32.saturating_sub(width)).unwrap_or(0);
    match width {
        ..=8 => out.byte(low as u8),
        9..=64 => out.signed(low as i64),
        _ => {
            let used = words.iter().rposition(|&word| word != 0).map_or(1, |last| last + 1);
            words[..used].iter().fold(out.count(used), |out, &word| out.signed(word as i64))
        }
    }
}
