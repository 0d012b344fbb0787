//! The types of LLVM IR that have no builtin counterpart.

mod compatible;
mod layout;
mod syntax;
mod verify;

pub use compatible::*;
pub use layout::*;
use terrace_api::prelude::*;
pub(crate) use verify::is_member;

attr_spec! {
    pub TypeList<'a>(&'a [Type] => &'static [Type]) = "a tuple of types", AttrForm::Any,
        |attr| attr.as_type()?.as_tuple(), |types| Attr::from_type(Type::tuple(types));
}

types! { dialect "llvm";
    /// An address.
    LLVMPointerType = "ptr" {
        parameters(addressSpace: UI32Attr = 0) format(("<" addressSpace^ ">")?) implements(VectorElement)
    }
    /// A fixed number of elements of one type.
    LLVMArrayType = "array" {
        parameters(element: TypeAttr, length: UI64Attr)
        syntax(syntax::parse_array, syntax::print_array) verify(verify::array)
    }
    /// A sequence of fields. A literal struct equals any other with the same fields. An identified one is known
    /// by its name, within the file that `origin` stands for, and gets its fields later.
    LLVMStructType = "struct" {
        parameters(name: optional SymbolNameAttr, origin: UI64Attr, literalFields: TypeList, literalPacked: BoolAttr)
        syntax(syntax::parse_struct, syntax::print_struct)
    }
    /// The type of a function. Its `signature` has one result, or none if it returns void.
    LLVMFunctionType = "func" {
        parameters(signature: FunctionTypeAttr, isVarArg: BoolAttr)
        syntax(syntax::parse_function, syntax::print_function) verify(verify::function)
    }
    /// A type that only one target understands.
    LLVMTargetExtType = "target" {
        parameters(name: SymbolNameAttr, typeParams: TypeList, intParams: I64Array)
        syntax(syntax::parse_target, syntax::print_target)
    }
    /// What a function without a result returns.
    LLVMVoidType = "void" {}
    /// A value whose origin cannot be hidden.
    LLVMTokenType = "token" {}
    /// A block.
    LLVMLabelType = "label" {}
    /// Metadata as an argument.
    LLVMMetadataType = "metadata" {}
    /// A tile register of x86.
    LLVMX86AMXType = "x86_amx" {}
    /// PowerPC's float that is made of two doubles.
    LLVMPPCFP128Type = "ppc_fp128" { implements(VectorElement) }
}

impl VectorElement for LLVMPointerTypeDef {}

impl VectorElement for LLVMPPCFP128TypeDef {}

/// `!llvm.ptr`, in the default address space.
pub fn pointer_type() -> Type {
    static POINTER: std::sync::LazyLock<Type> = std::sync::LazyLock::new(|| *LLVMPointerType::new(0));
    *POINTER
}

impl LLVMStructType {
    /// The literal struct of these fields, with the usual padding.
    pub fn literal(fields: &[Type]) -> Self {
        Self::new(None, 0, fields, false)
    }

    /// The struct called `name`. Those of different `origin`s are different types.
    pub fn identified(name: Name, origin: u64) -> Self {
        Self::new(Some(name), origin, &[], false)
    }

    /// Gives an identified struct its fields. The result is false if it already has others, or is opaque.
    #[must_use]
    pub fn set_body(self, fields: &[Type], is_packed: bool) -> bool {
        self.set_late_body(Attr::from_type(*Self::new(None, 0, fields, is_packed)))
    }

    /// The literal struct with the same fields, unless this one is opaque.
    fn body(self) -> Option<Self> {
        if self.name().is_none() { Some(self) } else { Self::cast(self.late_body()?.as_type()?) }
    }

    /// The types of the fields. An opaque struct has none.
    pub fn fields(self) -> &'static [Type] {
        self.body().map_or(&[], Self::literal_fields)
    }

    /// Whether the fields follow each other without padding.
    pub fn is_packed(self) -> bool {
        self.body().is_some_and(Self::literal_packed)
    }

    /// Whether the fields are unknown.
    pub fn is_opaque(self) -> bool {
        self.body().is_none()
    }
}

impl LLVMFunctionType {
    /// The type of a function that gives `result`. `None` and `!llvm.void` mean the same.
    pub fn of(result: Option<Type>, inputs: &[Type], is_var_arg: bool) -> Self {
        let result = result.filter(|&ty| LLVMVoidType::cast(ty).is_none());
        Self::new(Type::function(inputs, result.as_slice()), is_var_arg)
    }

    /// The types of the fixed arguments.
    pub fn inputs(self) -> &'static [Type] {
        self.signature().as_function().unwrap_or_default().0
    }

    /// The type of the result, unless it is void.
    pub fn result(self) -> Option<Type> {
        self.signature().as_function()?.1.first().copied()
    }

    /// The type of the result, or `!llvm.void`.
    pub fn return_type(self) -> Type {
        self.result().unwrap_or_else(|| *LLVMVoidType::new())
    }
}

/// The type of the field of a struct, or of the element of an array, at `index`.
pub fn member_type(aggregate: Type, index: i64) -> Option<Type> {
    match LLVMStructType::cast(aggregate) {
        Some(record) => record.fields().get(usize::try_from(index).ok()?).copied(),
        None => {
            let array = LLVMArrayType::cast(aggregate)?;
            (u64::try_from(index).ok()? < array.length()).then(|| array.element())
        }
    }
}

/// The type that `position` leads to inside nested aggregates.
pub fn type_at(aggregate: Type, position: &[i64]) -> Result<Type> {
    position.iter().try_fold(aggregate, |ty, &index| {
        member_type(ty, index).ok_or_else(|| error!("{ty} has no member at position {index}"))
    })
}
