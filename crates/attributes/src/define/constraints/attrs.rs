//! Stock kinds of attributes.

use terrace_maps::{AffineMap, IntegerSet};
use terrace_numbers::{Float, FloatFormat};
use terrace_source::Result;

use super::ArrayOf;
use crate::define::AttrForm;
use crate::{Attr, AttrKind, AttrPrinter, Name, Parser, Type};

/// Declares kinds of attributes ([`AttrSpec`](crate::AttrSpec) types).
///
/// The short form narrows another kind by a test of its value, and keeps its Rust types and its text:
///
/// ```
/// use terrace_attributes::{attr_spec, constraints::I64Attr};
/// attr_spec!(pub Lanes: I64Attr = "an i64 from 1 to 64", |lanes| (1..=64).contains(&lanes));
/// ```
///
/// The long form starts afresh. It names what constructors take and what accessors return, the
/// [`AttrForm`](crate::AttrForm), how to read the value (`None` rejects the attribute) and how to make one:
///
/// ```
/// use terrace_attributes::{Attr, AttrForm, attr_spec};
/// attr_spec! {
///     pub Negated(bool => bool) = "a boolean", AttrForm::Any,
///         |attr| attr.as_bool().map(|value| !value), |value| Attr::bool(!value);
/// }
/// ```
///
/// An input type that borrows needs a lifetime after the name: `Text<'a>(&'a str => Name)`.
#[macro_export]
macro_rules! attr_spec {
    ($($(#[$meta:meta])* $visibility:vis $name:ident : $base:ty = $summary:literal, $test:expr);+ $(;)?) => {$(
        $(#[$meta])*
        #[doc = concat!("Accepts ", $summary, ".")]
        $visibility struct $name;

        impl $crate::AttrSpec for $name {
            type Value = <$base as $crate::AttrSpec>::Value;
            type Input<'a> = <$base as $crate::AttrSpec>::Input<'a>;
            const CONSTRAINT: &'static $crate::AttrConstraint = &$crate::AttrConstraint {
                summary: $summary,
                accepts: |attr| <$base as $crate::AttrSpec>::try_read(attr).is_some_and($test),
                form: <$base as $crate::AttrSpec>::CONSTRAINT.form,
            };
            #[inline]
            fn read(attr: $crate::Attr) -> Self::Value {
                <$base as $crate::AttrSpec>::read(attr)
            }
            #[inline]
            fn make(value: Self::Input<'_>) -> $crate::Attr {
                <$base as $crate::AttrSpec>::make(value)
            }
        }
    )+};
    ($(
        $(#[$meta:meta])* $visibility:vis $name:ident $(<$lifetime:lifetime>)? ($input:ty => $value:ty)
        = $summary:literal, $form:expr, $read:expr, $make:expr
    );+ $(;)?) => {$(
        $(#[$meta])*
        #[doc = concat!("Accepts ", $summary, ".")]
        $visibility struct $name;

        impl $crate::AttrSpec for $name {
            type Value = $value;
            $crate::attr_spec!(@input [$($lifetime)? 'unused] $input);
            const CONSTRAINT: &'static $crate::AttrConstraint = &$crate::AttrConstraint {
                summary: $summary,
                accepts: |attr| <Self as $crate::AttrSpec>::try_read(attr).is_some(),
                form: $form,
            };
            #[inline]
            fn try_read(attr: $crate::Attr) -> Option<$value> {
                Some(attr).and_then($read)
            }
            #[inline]
            fn read(attr: $crate::Attr) -> $value {
                Self::try_read(attr).expect(concat!("the attribute is not ", $summary))
            }
            #[inline]
            fn make(value: Self::Input<'_>) -> $crate::Attr {
                let make: fn(Self::Input<'_>) -> $crate::Attr = $make;
                make(value)
            }
        }
    )+};
    (@input [$lifetime:lifetime $($unused:lifetime)?] $input:ty) => {
        type Input<$lifetime> = $input;
    };
}

const TYPE_FORM: AttrForm = AttrForm::Custom { parse: parse_type, print: print_type };

fn parse_type(parser: &mut Parser<'_>) -> Result<Option<Attr>> {
    Ok(parser.optional_type()?.map(Attr::from_type))
}

fn print_type(printer: &mut AttrPrinter<'_>, attr: Attr) {
    printer.attr(attr);
}

/// The form of an integer whose type is not one of the constants of [`Type`].
macro_rules! integer_form {
    ($ty:expr) => {
        AttrForm::Custom {
            parse: |parser| parser.at_integer().then(|| parser.attr_of_type($ty)).transpose(),
            print: |printer, attr| _ = printer.attr_without_type(attr),
        }
    };
}

#[inline]
fn integer_of(attr: Attr, wanted: Type) -> Option<i64> {
    match *attr.kind() {
        AttrKind::Integer { ty, value } if ty == wanted => Some(value),
        _ => None,
    }
}

fn float_of(attr: Attr, format: FloatFormat) -> Option<f64> {
    attr.as_float().filter(|value| value.format() == format).map(|value| value.to_f64())
}

#[inline]
fn words_of(attr: Attr, wanted: Type) -> Option<&'static [i64]> {
    match *attr.kind() {
        AttrKind::DenseArray { element, words } if element == wanted => Some(words),
        _ => None,
    }
}

fn dense_array(element: Type, words: &[i64]) -> Attr {
    Attr::new(AttrKind::DenseArray { element, words })
}

#[inline]
fn string_of(attr: Attr) -> Option<Name> {
    attr.as_name().or_else(|| match *attr.kind() {
        AttrKind::String { bytes, .. } => Some(Name::new(bytes)),
        _ => None,
    })
}

fn dense_element(attr: Attr) -> Option<Type> {
    match *attr.kind() {
        AttrKind::Dense { ty, .. } => ty.element_type(),
        _ => None,
    }
}

attr_spec! {
    pub AnyAttr(Attr => Attr) = "any attribute", AttrForm::Any, Some, |attr| attr;
    pub UnitAttr(() => ()) = "unit", AttrForm::Unit,
        |attr| (attr == Attr::UNIT).then_some(()), |()| Attr::UNIT;
    pub BoolAttr(bool => bool) = "a boolean", AttrForm::Typed(Type::I1), |attr| attr.as_bool(), Attr::bool;

    pub I8Attr(i8 => i8) = "an i8", AttrForm::Typed(Type::I8),
        |attr| integer_of(attr, Type::I8).map(|value| value as i8),
        |value| Attr::integer(Type::I8, value.into());
    pub I16Attr(i16 => i16) = "an i16", AttrForm::Typed(Type::I16),
        |attr| integer_of(attr, Type::I16).map(|value| value as i16),
        |value| Attr::integer(Type::I16, value.into());
    pub I32Attr(i32 => i32) = "an i32", AttrForm::Typed(Type::I32),
        |attr| integer_of(attr, Type::I32).map(|value| value as i32), Attr::i32;
    pub I64Attr(i64 => i64) = "an i64", AttrForm::Typed(Type::I64),
        |attr| integer_of(attr, Type::I64), Attr::i64;
    pub IndexAttr(i64 => i64) = "an index", AttrForm::Typed(Type::INDEX),
        |attr| integer_of(attr, Type::INDEX), Attr::index;
    pub SI32Attr(i32 => i32) = "an si32", integer_form!(Type::signed_integer(32)),
        |attr| integer_of(attr, Type::signed_integer(32)).map(|value| value as i32),
        |value| Attr::integer(Type::signed_integer(32), value.into());
    pub SI64Attr(i64 => i64) = "an si64", integer_form!(Type::signed_integer(64)),
        |attr| integer_of(attr, Type::signed_integer(64)),
        |value| Attr::integer(Type::signed_integer(64), value);
    pub UI32Attr(u32 => u32) = "a ui32", integer_form!(Type::unsigned_integer(32)),
        |attr| integer_of(attr, Type::unsigned_integer(32)).map(|value| value as u32),
        |value| Attr::integer(Type::unsigned_integer(32), value.into());
    pub UI64Attr(u64 => u64) = "a ui64", integer_form!(Type::unsigned_integer(64)),
        |attr| integer_of(attr, Type::unsigned_integer(64)).map(|value| value as u64),
        |value| Attr::integer(Type::unsigned_integer(64), value as i64);

    pub FloatAttr(Float => Float) = "a float", AttrForm::Any, |attr| attr.as_float(), Attr::float;
    pub F32Attr(f32 => f32) = "an f32", AttrForm::Typed(Type::F32),
        |attr| float_of(attr, FloatFormat::F32).map(|value| value as f32),
        |value| Attr::float(Float::from_bits(FloatFormat::F32, value.to_bits().into()));
    pub F64Attr(f64 => f64) = "an f64", AttrForm::Typed(Type::F64), |attr| float_of(attr, FloatFormat::F64),
        |value| Attr::float(Float::from_bits(FloatFormat::F64, value.to_bits().into()));

    pub StrAttr<'a>(&'a str => Name) = "a string", AttrForm::Typed(Type::NONE),
        string_of, |text| Name::new(text).attr();
    pub SymbolNameAttr(Name => Name) = "a symbol name", AttrForm::SymbolName, string_of, |name| name.attr();
    pub FlatSymbolRefAttr(Name => Name) = "a symbol reference without '::'", AttrForm::Any,
        |attr| attr.as_flat_symbol(), Attr::symbol;
    pub TypeAttr(Type => Type) = "a type", TYPE_FORM, |attr| attr.as_type(), Attr::from_type;
    pub AffineMapAttr(AffineMap => AffineMap) = "an affine map", AttrForm::Any,
        |attr| attr.as_affine_map(), Attr::affine_map;
    pub IntegerSetAttr(IntegerSet => IntegerSet) = "an integer set", AttrForm::Any,
        |attr| if let AttrKind::IntegerSet(set) = *attr.kind() { Some(set) } else { None },
        |set| Attr::new(AttrKind::IntegerSet(set));

    pub ArrayAttr<'a>(&'a [Attr] => &'static [Attr]) = "an array", AttrForm::Any,
        |attr| attr.as_array(), |items| Attr::new(AttrKind::Array(items));
    pub DictionaryAttr<'a>(&'a [(Name, Attr)] => &'static [(Name, Attr)]) = "a dictionary", AttrForm::Any,
        |attr| attr.as_dictionary(), |entries| Attr::dictionary(entries.iter().copied());

    pub BoolArray<'a>(&'a [i64] => &'static [i64]) = "a dense i1 array", AttrForm::DenseArray(Type::I1),
        |attr| words_of(attr, Type::I1), |words| dense_array(Type::I1, words);
    pub I8Array<'a>(&'a [i64] => &'static [i64]) = "a dense i8 array", AttrForm::DenseArray(Type::I8),
        |attr| words_of(attr, Type::I8), |words| dense_array(Type::I8, words);
    pub I16Array<'a>(&'a [i64] => &'static [i64]) = "a dense i16 array", AttrForm::DenseArray(Type::I16),
        |attr| words_of(attr, Type::I16), |words| dense_array(Type::I16, words);
    pub I32Array<'a>(&'a [i64] => &'static [i64]) = "a dense i32 array", AttrForm::DenseArray(Type::I32),
        |attr| words_of(attr, Type::I32), |words| dense_array(Type::I32, words);
    pub I64Array<'a>(&'a [i64] => &'static [i64]) = "a dense i64 array", AttrForm::DenseArray(Type::I64),
        |attr| words_of(attr, Type::I64), |words| dense_array(Type::I64, words);
}

attr_spec! {
    pub TypedAttr: AnyAttr = "an attribute that has a type", |attr| attr.ty().is_some();
    pub IntegerAttr: AnyAttr = "an integer",
        |attr| matches!(attr.kind(), AttrKind::Integer { .. } | AttrKind::WideInteger { .. });
    pub SymbolRefAttr: AnyAttr = "a symbol reference",
        |attr| matches!(attr.kind(), AttrKind::SymbolRef { .. });
    pub LocationAttr: AnyAttr = "a location", |attr| matches!(attr.kind(), AttrKind::Location(_));
    pub FunctionTypeAttr: TypeAttr = "a function type", |ty| ty.as_function().is_some();

    pub ElementsAttr: AnyAttr = "dense or sparse elements", |attr| matches!(
        attr.kind(),
        AttrKind::Dense { .. } | AttrKind::DenseStrings { .. }
            | AttrKind::DenseResource { .. } | AttrKind::Sparse { .. }
    );
    pub IntElementsAttr: AnyAttr = "dense integer elements",
        |attr| dense_element(attr).is_some_and(|element| element.is_integer() || element.is_index());
    pub I32ElementsAttr: AnyAttr = "dense i32 elements", |attr| dense_element(attr) == Some(Type::I32);
    pub I64ElementsAttr: AnyAttr = "dense i64 elements", |attr| dense_element(attr) == Some(Type::I64);
    pub IndexElementsAttr: AnyAttr = "dense index elements", |attr| dense_element(attr) == Some(Type::INDEX);

    pub NonNegativeI32Attr: I32Attr = "an i32 that is not negative", |value| value >= 0;
    pub NonNegativeI64Attr: I64Attr = "an i64 that is not negative", |value| value >= 0;
    pub PositiveI32Attr: I32Attr = "a positive i32", |value| value > 0;
    pub PositiveI64Attr: I64Attr = "a positive i64", |value| value > 0;
    pub AlignmentAttr: I64Attr = "an i64 that is a power of two",
        |value| value > 0 && value.count_ones() == 1;
    pub NonNegativeI64Array: I64Array = "a dense i64 array without negative numbers",
        |values| values.iter().all(|&value| value >= 0);
}

/// Accepts an array of dictionaries.
pub type DictArrayAttr = ArrayOf<DictionaryAttr>;
/// Accepts an array of affine maps.
pub type AffineMapArrayAttr = ArrayOf<AffineMapAttr>;
/// Accepts an array of `i64` attributes, `[1, 2]`. [`I64Array`] is the dense kind, `array<i64: 1, 2>`.
pub type I64ArrayAttr = ArrayOf<I64Attr>;
/// Accepts an array of strings.
pub type StrArrayAttr = ArrayOf<StrAttr>;
/// Accepts an array of types.
pub type TypeArrayAttr = ArrayOf<TypeAttr>;
