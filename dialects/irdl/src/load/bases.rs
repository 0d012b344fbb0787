//! The kinds of types and attributes that `irdl.base` can name.

use terrace_api::prelude::*;

/// A kind of type or attribute, whatever its parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Builtin { is_type: bool, name: &'static str },
    Dialect { is_type: bool, def: &'static ParametricDef },
}

/// Defines a function that names the kind of a builtin value, and the list of those names.
macro_rules! builtin_names {
    ($function:ident($kind:ident), $all:ident, $($other:pat => $unlisted:expr),+; $($pattern:pat => $name:literal,)*) => {
        const $all: &[&str] = &[$($name),*];

        fn $function(kind: &$kind<'_>) -> &'static str {
            use $kind::*;
            match kind {
                $($pattern => $name,)*
                $($other => $unlisted,)+
            }
        }
    };
}

builtin_names! { type_name(TypeKind), TYPE_NAMES, Float(format) => format.name(), Dialect { .. } => "";
    Integer { .. } => "integer",
    Index => "index",
    None => "none",
    Complex(_) => "complex",
    Tuple(_) => "tuple",
    Function { .. } => "function",
    Vector { .. } => "vector",
    Tensor { .. } => "tensor",
    UnrankedTensor { .. } => "unranked_tensor",
    MemRef { .. } => "memref",
    UnrankedMemRef { .. } => "unranked_memref",
    Opaque { .. } => "opaque",
}

builtin_names! { attribute_name(AttrKind), ATTRIBUTE_NAMES, Dialect { .. } => "";
    Unit => "unit",
    Integer { .. } | WideInteger { .. } => "integer",
    Float(_) => "float",
    String { .. } => "string",
    Type(_) => "type",
    Array(_) => "array",
    Dictionary(_) => "dictionary",
    SymbolRef { .. } => "symbol_ref",
    AffineMap(_) => "affine_map",
    IntegerSet(_) => "integer_set",
    DenseArray { .. } => "dense_array",
    Dense { .. } => "dense_int_or_fp_elements",
    DenseStrings { .. } => "dense_string_elements",
    DenseResource { .. } => "dense_resource_elements",
    Sparse { .. } => "sparse_elements",
    Strided { .. } => "strided_layout",
    Distinct { .. } => "distinct",
    Location(LocationKind::Unknown) => "unknown_loc",
    Location(LocationKind::File { .. }) => "file_line_range",
    Location(LocationKind::Named { .. }) => "name_loc",
    Location(LocationKind::CallSite { .. }) => "call_site_loc",
    Location(LocationKind::Fused { .. }) => "fused_loc",
    Opaque { .. } => "opaque",
}

impl Base {
    /// The kind that `!dialect.name` or `#dialect.name` stands for.
    pub fn named(context: &Context, is_type: bool, dialect: &str, name: &str) -> Result<Self> {
        let known = match (dialect, is_type) {
            ("builtin", true) => {
                TYPE_NAMES.iter().copied().chain(FloatFormat::ALL.map(FloatFormat::name)).collect()
            }
            ("builtin", false) => ATTRIBUTE_NAMES.to_vec(),
            _ => context.mnemonics(dialect, is_type),
        };
        let Some(&name) = known.iter().find(|&&known| known == name) else {
            let noun = if is_type { "type" } else { "attribute" };
            ensure!(context.is_loaded(dialect), "the dialect '{dialect}' is not loaded");
            bail!("the dialect '{dialect}' has no {noun} '{name}'{}", did_you_mean(name, known));
        };
        let def = if is_type { context.type_def(dialect, name) } else { context.attr_def(dialect, name) };
        Ok(def.map_or(Self::Builtin { is_type, name }, |def| Self::Dialect { is_type, def }))
    }

    /// The parameters of `value`, if it is of this kind. A builtin value shows none.
    #[inline]
    pub fn parameters_of(self, value: TypeOrAttr) -> Option<&'static [Option<Attr>]> {
        let (wanted, found) = match (self, value) {
            (Self::Dialect { def, .. }, TypeOrAttr::Type(ty)) => return def.type_params(ty),
            (Self::Dialect { def, .. }, TypeOrAttr::Attr(attr)) => return def.attr_params(attr),
            (Self::Builtin { is_type: true, name }, TypeOrAttr::Type(ty)) => (name, type_name(ty.kind())),
            (Self::Builtin { is_type: false, name }, TypeOrAttr::Type(_)) => (name, "type"),
            (Self::Builtin { is_type: false, name }, TypeOrAttr::Attr(attr)) => {
                (name, attribute_name(attr.kind()))
            }
            (Self::Builtin { is_type: true, .. }, TypeOrAttr::Attr(_)) => return None,
        };
        (wanted == found).then_some(&[])
    }
}

impl std::fmt::Display for Base {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (is_type, dialect, name) = match *self {
            Self::Builtin { is_type, name } => (is_type, "builtin", name),
            Self::Dialect { is_type, def } => (is_type, def.dialect, def.mnemonic),
        };
        write!(f, "{}{dialect}.{name}", if is_type { '!' } else { '#' })
    }
}
