//! The encodings that dialects declare, for their attributes and their properties.

use smallvec::SmallVec;
use terrace_interfaces::Encoding;
use terrace_ir::{Attr, Name, ParamPresence, Params};
use terrace_source::Result;

use super::bytes::Bytes;
use super::entries::Decoder;
use crate::properties::encodings_of;

/// Resolves the numbers that stand for attributes and strings.
pub(super) trait References {
    fn attr_numbered(&mut self, bytes: &Bytes<'_>, number: u64) -> Result<Attr>;

    fn string(&mut self, bytes: &mut Bytes<'_>) -> Result<Name>;

    #[inline]
    fn attr(&mut self, bytes: &mut Bytes<'_>) -> Result<Attr> {
        let number = bytes.number()?;
        self.attr_numbered(bytes, number)
    }

    #[inline]
    fn encoded(&mut self, bytes: &mut Bytes<'_>, encoding: Encoding) -> Result<Option<Attr>> {
        Ok(Some(match encoding {
            Encoding::Attr => self.attr(bytes)?,
            Encoding::OptionalAttr => match bytes.flagged()? {
                (number, true) => self.attr_numbered(bytes, number)?,
                (_, false) => return Ok(None),
            },
            Encoding::Attrs => {
                let members = optional_list(bytes, |bytes| self.encoded(bytes, Encoding::OptionalAttr))?;
                Attr::array_of(members.into_iter().flatten())
            }
            Encoding::String => self.string(bytes)?.attr(),
            Encoding::Bool => Attr::bool(bytes.byte()? != 0),
            Encoding::Flag => [Attr::FALSE, Attr::UNIT][usize::from(bytes.byte()? != 0)],
            Encoding::Number(ty) => Attr::integer(ty(), bytes.number()? as i64),
            Encoding::OptionalNumber(ty) => match bytes.flagged()? {
                (number, true) => Attr::integer(ty(), number as i64),
                (_, false) => return Ok(None),
            },
            Encoding::Numbers => Attr::i64_array(&optional_list(bytes, |bytes| Ok(bytes.number()? as i64))?),
            Encoding::Absent => return Ok(None),
        }))
    }
}

fn optional_list<'a, T>(
    bytes: &mut Bytes<'a>,
    item: impl FnMut(&mut Bytes<'a>) -> Result<T>,
) -> Result<SmallVec<[T; 8]>> {
    if bytes.byte()? == 0 { Ok(SmallVec::new()) } else { bytes.list(item) }
}

/// The sizes of `count` groups: either the leading ones, or those that are not zero, each above its index.
pub(super) fn group_sizes(bytes: &mut Bytes<'_>, count: usize) -> Result<Attr> {
    let mut sizes = SmallVec::<[i32; 8]>::from_elem(0, count);
    let (given, has_indices) = bytes.flagged()?;
    let index_bits = if has_indices && given > 0 { bytes.number()? } else { 0 };
    bytes.require(index_bits <= 8, "the sizes of groups have too wide an index")?;
    for position in 0..bytes.plausible(given)? as u64 {
        let packed = bytes.number()?;
        let index = if has_indices { packed % (1 << index_bits) } else { position };
        sizes[bytes.below(index, count, "group")?] = (packed >> index_bits) as i32;
    }
    Ok(Attr::i32_array(&sizes))
}

impl Decoder<'_> {
    pub fn dialect_attr(&mut self, dialect: &str, bytes: &mut Bytes<'_>) -> Result<Attr> {
        let known =
            encodings_of(self.file.context, dialect).map_or(&[][..], |encodings| encodings.attributes);
        let code = bytes.number().ok().and_then(|code| usize::try_from(code).ok());
        let Some(&(def, encodings)) = code.and_then(|code| known.get(code)) else {
            return Err(self.file.private_encoding(format_args!("an attribute of '{dialect}'")));
        };
        let mut params = Params::new();
        for (param, &encoding) in def.params.iter().zip(encodings) {
            let value = self.encoded(bytes, encoding)?;
            let zero_is_absent =
                matches!((encoding, param.presence), (Encoding::Number(_), ParamPresence::Optional));
            params.push(value.filter(|value| !zero_is_absent || value.as_i64() != Some(0)));
        }
        bytes.checked(def.verify_params(&params)).map(|()| def.make_attr(&params))
    }
}
