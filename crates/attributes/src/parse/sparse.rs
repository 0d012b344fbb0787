//! `sparse<indices, values> : type`.

use terrace_source::{Result, bail, ensure};

use super::elements::LiteralType;
use super::literal::{Extent, read_literal};
use super::{Dimensions, Parser, placed};
use crate::{Attr, Type};

impl Attr {
    /// [`Attr::sparse`], if `indices` gives one position within the static shape of `ty` for each of `values`.
    pub fn checked_sparse(ty: Type, indices: Attr, values: Attr) -> Result<Attr> {
        let shape_of = |attr: Attr| attr.ty().and_then(Type::shape).unwrap_or_default();
        let shape = LiteralType::new(ty)?.shape;
        let &[count] = shape_of(values) else { bail!("the values of a sparse constant must be a flat list") };
        let wanted = [count, shape.len() as i64];
        let actual = shape_of(indices);
        ensure!(
            actual == wanted || (shape.len() == 1 && actual == [count]),
            "for {count} values in '{ty}', the indices must have shape {wanted:?}, not {actual:?}"
        );
        let Some(elements) = indices.as_elements() else {
            bail!("the indices of a sparse constant must be dense")
        };
        let Some(subscripts) = elements.i64s() else {
            bail!("the indices of a sparse constant must be integers")
        };
        let distinct = if elements.is_splat() { shape.len() } else { elements.len() };
        for (position, (subscript, &size)) in subscripts.zip(shape.iter().cycle()).take(distinct).enumerate()
        {
            let entry = position / shape.len();
            ensure!(
                (0..size).contains(&subscript),
                "index {entry} has the subscript {subscript}, which is outside '{ty}'"
            );
        }
        Ok(Attr::sparse(ty, indices, values))
    }
}

impl Parser<'_> {
    /// Checks the syntax of a literal, and returns where it is and its shape.
    fn skim_literal(&mut self, owner: u32) -> Result<(Extent, Dimensions)> {
        let start = self.offset();
        let shape = read_literal(self, None)?;
        Ok((Extent { owner, start, end: self.previous_end() }, shape))
    }

    /// Reads `sparse<indices, values> : type`.
    pub(super) fn sparse_attr(&mut self, implied: Option<Type>) -> Result<Attr> {
        let owner = self.offset();
        self.expect("sparse")?;
        self.expect("<")?;
        let literals = if self.peek() == b'>' {
            None
        } else {
            let indices = self.skim_literal(owner)?;
            self.expect(",")?;
            Some((indices, self.skim_literal(owner)?))
        };
        self.expect(">")?;
        let whole = self.literal_type(implied, owner)?;
        let attr_end = self.previous_end();
        let rank = whole.shape.len() as i64;
        let nothing = Extent { owner, start: owner, end: owner };
        let ((indices, mut indices_shape), (values, mut values_shape)) =
            literals.unwrap_or_else(|| ((nothing, [0, rank][..].into()), (nothing, Dimensions::new())));
        // A lone index gives one position, and a lone value is repeated for every position.
        if indices_shape.is_empty() {
            indices_shape.extend([1, rank]);
        }
        if values_shape.is_empty() {
            values_shape.push(indices_shape[0]);
        }
        let part_type =
            |shape: &[i64], element| placed(LiteralType::new(Type::tensor(shape, element)), owner);
        let indices = self.elements(indices, part_type(&indices_shape, Type::I64)?, false)?;
        let values = self.elements(values, part_type(&values_shape, whole.element)?, true)?;
        self.seek(attr_end);
        placed(Attr::checked_sparse(whole.ty, indices, values), owner)
    }
}
