//! The types that have no builtin counterpart.

mod composite;
mod structure;
mod syntax;
mod verify;

pub use composite::*;
pub use structure::*;
use terrace_api::prelude::*;

use crate::enums::*;

attr_spec! {
    pub TensorTypeAttr: TypeAttr = "a tensor type", |ty| ty.is_tensor();
}

types! { dialect "spirv";
    /// An address in one storage class.
    PointerType = "ptr" {
        parameters(pointee: TypeAttr, storage_class: Keyword<StorageClass>)
        format("<" pointee "," storage_class ">") verify(verify::pointer)
    }
    /// Elements of one type, `stride` bytes apart unless that is 0. If `length_symbol` names a specialization
    /// constant, that gives their number, and `length` is 0.
    ArrayType = "array" {
        parameters(element: TypeAttr, length: UI32Attr, stride: UI32Attr, length_symbol: optional FlatSymbolRefAttr)
        syntax(syntax::parse_array, syntax::print_array) verify(verify::array)
    }
    /// An array whose length is known only when the program runs.
    RuntimeArrayType = "rtarray" {
        parameters(element: TypeAttr, stride: UI32Attr)
        syntax(syntax::parse_runtime_array, syntax::print_runtime_array) verify(verify::runtime_array)
    }
    /// A sequence of members. A literal struct equals any other with the same body. An identified one is known
    /// by its name, within the file that `origin` stands for, and gets its body later.
    StructType = "struct" {
        parameters(name: optional SymbolNameAttr, origin: UI64Attr, literal_body: optional ArrayAttr)
        syntax(syntax::parse_struct, syntax::print_struct)
    }
    /// Two to four columns, each a vector of floats.
    MatrixType = "matrix" {
        parameters(column: TypeAttr, columns: UI32Attr)
        syntax(syntax::parse_matrix, syntax::print_matrix) verify(verify::matrix)
    }
    /// A matrix that the invocations of a scope hold together.
    CooperativeMatrixType = "coopmatrix" {
        parameters(
            element: TypeAttr, rows: UI32Attr, columns: UI32Attr, scope: Keyword<Scope>,
            usage: Keyword<CooperativeMatrixUse>
        )
        syntax(syntax::parse_cooperative_matrix, syntax::print_cooperative_matrix)
        verify(verify::cooperative_matrix) shaped(CooperativeMatrixType::as_tensor)
    }
    /// A texture or a storage image.
    ImageType = "image" {
        parameters(
            element: TypeAttr, dim: Keyword<Dim>, depth: Keyword<ImageDepth>, arrayed: Keyword<ImageArrayed>,
            sampling: Keyword<ImageSampling>, sampler_use: Keyword<ImageSamplerUse>, format: Keyword<ImageFormat>
        )
        verify(verify::image)
    }
    /// An image together with a sampler.
    SampledImageType = "sampled_image" {
        parameters(image: ImageType) format("<" qualified(image) ">") verify(verify::sampled_image)
    }
    /// ARM's tensor, with the shape and element type of a builtin one.
    TensorArmType = "arm.tensor" {
        parameters(tensor: TensorTypeAttr) syntax(syntax::parse_tensor, syntax::print_tensor)
        verify(verify::tensor) shaped(TensorArmType::tensor)
    }
}

impl PointerType {
    /// Whether it is an address in a buffer, which a shader can store and compute with.
    pub fn is_physical_buffer(self) -> bool {
        self.storage_class() == StorageClass::PhysicalStorageBuffer
    }
}

impl ArrayType {
    /// The array of `length` elements.
    pub fn fixed(element: Type, length: u32, stride: u32) -> Self {
        Self::new(element, length, stride, None)
    }

    /// The array whose length is the value of a specialization constant.
    pub fn specialized(element: Type, spec_constant: Name, stride: u32) -> Self {
        Self::new(element, 0, stride, Some(spec_constant))
    }
}

impl MatrixType {
    /// The length of a column.
    pub fn rows(self) -> u32 {
        component_count(self.column())
    }

    /// The type of a row.
    pub fn row(self) -> Type {
        Type::vector(&[self.columns().into()], self.element())
    }

    /// The type of one number.
    pub fn element(self) -> Type {
        self.column().element_or_self()
    }
}

impl CooperativeMatrixType {
    fn as_tensor(self) -> Type {
        Type::tensor(&[self.rows().into(), self.columns().into()], self.element())
    }
}
