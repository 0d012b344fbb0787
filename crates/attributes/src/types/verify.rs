//! The rules that builtin types obey.

use terrace_source::{Result, bail, ensure};

use crate::{
    Attr, AttrKind, DYNAMIC, MemRefElement, MemRefLayout, TensorEncoding, Type, TypeKind, VectorElement,
};

/// The width of the widest integer type.
pub const MAX_INTEGER_WIDTH: u32 = (1 << 24) - 1;

impl Type {
    /// Whether a vector may hold this type.
    pub fn is_vector_element(self) -> bool {
        self.is_scalar() || self.interface::<dyn VectorElement>().is_some()
    }

    /// Whether a tensor may hold this type.
    pub fn is_tensor_element(self) -> bool {
        use TypeKind::{Complex, Dialect, Opaque, Vector};
        self.is_scalar() || matches!(self.kind(), Complex(_) | Vector { .. } | Opaque { .. } | Dialect { .. })
    }

    /// Whether a memref may hold this type.
    pub fn is_memref_element(self) -> bool {
        self.is_scalar()
            || self.is_complex()
            || self.is_vector()
            || self.is_memref()
            || self.interface::<dyn MemRefElement>().is_some()
    }

    /// Checks the rules of a builtin type, taking the types inside it as valid.
    pub fn verify(self) -> Result {
        match *self.kind() {
            TypeKind::Integer { width, .. } => {
                ensure!(width <= MAX_INTEGER_WIDTH, "an integer type has at most {MAX_INTEGER_WIDTH} bits");
            }
            TypeKind::Complex(part) => {
                ensure!(
                    part.is_integer_or_float(),
                    "a complex number has integer or float parts, not '{part}'"
                );
            }
            TypeKind::Vector { shape, scalable, element } => {
                ensure!(element.is_vector_element(), "a vector cannot hold elements of type '{element}'");
                ensure!(
                    shape.iter().all(|&size| size > 0),
                    "every size of a vector must be a positive constant"
                );
                ensure!(scalable.len() == shape.len(), "a vector needs one scalable flag for each dimension");
            }
            TypeKind::Tensor { shape, element, encoding } => {
                verify_sizes(shape)?;
                verify_tensor_element(element)?;
                if let Some(encoding) = encoding
                    && let Some(rules) = encoding.interface::<dyn TensorEncoding>()
                {
                    rules.verify(encoding, shape, element)?;
                }
            }
            TypeKind::UnrankedTensor { element } => verify_tensor_element(element)?,
            TypeKind::MemRef { shape, element, layout, space } => {
                verify_sizes(shape)?;
                verify_memref_contents(element, space)?;
                layout.map_or(Ok(()), |layout| verify_layout(layout, shape))?;
            }
            TypeKind::UnrankedMemRef { element, space } => verify_memref_contents(element, space)?,
            _ => {}
        }
        Ok(())
    }

    /// This type, if it passes [`verify`](Self::verify).
    pub fn verified(self) -> Result<Type> {
        self.verify().map(|()| self)
    }
}

fn verify_sizes(shape: &[i64]) -> Result {
    match shape.iter().find(|&&size| size < 0 && size != DYNAMIC) {
        Some(size) => bail!("a dimension cannot have the negative size {size}"),
        None => Ok(()),
    }
}

fn verify_tensor_element(element: Type) -> Result {
    ensure!(element.is_tensor_element(), "a tensor cannot hold elements of type '{element}'");
    Ok(())
}

fn verify_memref_contents(element: Type, space: Option<Attr>) -> Result {
    use AttrKind::{Dialect, Dictionary, Integer, String, WideInteger};
    ensure!(element.is_memref_element(), "a memref cannot hold elements of type '{element}'");
    let Some(space) = space else { return Ok(()) };
    ensure!(
        matches!(
            space.kind(),
            Integer { .. } | WideInteger { .. } | String { .. } | Dictionary(_) | Dialect { .. }
        ),
        "a memory space is an integer, a string, a dictionary or an attribute of a registered dialect, not '{space}'"
    );
    Ok(())
}

fn verify_layout(layout: Attr, shape: &[i64]) -> Result {
    let dims = match *layout.kind() {
        AttrKind::AffineMap(map) => map.dims() as usize,
        AttrKind::Strided { strides, .. } => strides.len(),
        _ => match layout.interface::<dyn MemRefLayout>() {
            Some(rules) => return rules.verify(layout, shape),
            None => bail!("'{layout}' is not a memref layout"),
        },
    };
    ensure!(dims == shape.len(), "the layout is for rank {dims}, but the memref has rank {}", shape.len());
    Ok(())
}
