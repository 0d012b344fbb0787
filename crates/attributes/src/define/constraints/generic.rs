//! Kinds of attributes that are made from other kinds.

use std::marker::PhantomData;

use smallvec::SmallVec;
use terrace_source::{Result, Tokens};

use crate::define::format::at_closer;
use crate::define::{AttrConstraint, AttrForm, AttrSpec, EnumSpec};
use crate::{Attr, AttrKind, AttrPrinter, Parser};

/// The values in an [`ArrayOf`] or a [`List`].
pub type Items<S> =
    std::iter::Map<std::iter::Copied<std::slice::Iter<'static, Attr>>, fn(Attr) -> <S as AttrSpec>::Value>;

/// Accepts an array whose elements are all of kind `S`. It is written in full: `[a, b]`.
pub struct ArrayOf<S>(PhantomData<S>);

impl<S: AttrSpec> ArrayOf<S> {
    const SUMMARY: &'static Summary =
        &Summary::join("an array in which each element is ", S::CONSTRAINT.summary);
}

impl<S: AttrSpec> AttrSpec for ArrayOf<S> {
    type Value = Items<S>;
    type Input<'a> = &'a [S::Input<'a>];
    const CONSTRAINT: &'static AttrConstraint = &AttrConstraint::new(Self::SUMMARY.as_str(), |attr| {
        attr.as_array().is_some_and(|items| items.iter().copied().all(S::CONSTRAINT.accepts))
    });

    #[inline]
    fn read(attr: Attr) -> Items<S> {
        attr.as_array().unwrap_or_default().iter().copied().map(S::read)
    }

    fn make(values: Self::Input<'_>) -> Attr {
        Attr::new(AttrKind::Array(
            &values.iter().map(|&value| S::make(value)).collect::<SmallVec<[Attr; 8]>>(),
        ))
    }
}

/// An [`ArrayOf`] that is written without brackets, each element in the short form of `S`: `a, b`.
///
/// A list that may be left out is declared with an empty default: `List<S> = &[]`.
pub struct List<S>(PhantomData<S>);

impl<S: AttrSpec> AttrSpec for List<S> {
    type Value = Items<S>;
    type Input<'a> = &'a [S::Input<'a>];
    const CONSTRAINT: &'static AttrConstraint = &AttrConstraint {
        form: AttrForm::Custom {
            parse: |parser| parse_list(parser, S::CONSTRAINT).map(Some),
            print: |printer, list| print_list(printer, list, S::CONSTRAINT),
        },
        ..*ArrayOf::<S>::CONSTRAINT
    };

    #[inline]
    fn read(attr: Attr) -> Items<S> {
        ArrayOf::<S>::read(attr)
    }

    fn make(values: Self::Input<'_>) -> Attr {
        ArrayOf::<S>::make(values)
    }
}

fn parse_list(parser: &mut Parser<'_>, element: &AttrConstraint) -> Result<Attr> {
    let mut items = SmallVec::<[Attr; 8]>::new();
    if !at_closer(parser) {
        parser.separated(|parser| parser.constrained(element).map(|item| items.push(item)))?;
    }
    Ok(Attr::new(AttrKind::Array(&items)))
}

fn print_list(printer: &mut AttrPrinter<'_>, list: Attr, element: &AttrConstraint) {
    printer
        .join(", ", list.as_array().unwrap_or_default(), |printer, &item| printer.constrained(item, element));
}

/// Accepts a value of the enum `E` as a plain integer, even if `E` has a dialect attribute. It is written as
/// the names of its cases.
pub struct Keyword<E>(PhantomData<E>);

impl<E: EnumSpec> AttrSpec for Keyword<E> {
    type Value = E;
    type Input<'a> = E;
    const CONSTRAINT: &'static AttrConstraint = &AttrConstraint {
        summary: E::SUMMARY,
        accepts: |attr| E::DEF.integer_value(attr).is_some(),
        form: AttrForm::Enum(E::DEF),
    };

    #[inline]
    fn read(attr: Attr) -> E {
        E::DEF.integer_value(attr).and_then(E::from_value).expect("the attribute is not a value of the enum")
    }

    #[inline]
    fn make(value: E) -> Attr {
        E::DEF.integer_attr(value.value())
    }
}

/// Accepts the attribute of the enum `E`, and writes it as one string: `"Inline|Pure"`.
pub struct Quoted<E>(PhantomData<E>);

impl<E: EnumSpec> AttrSpec for Quoted<E> {
    type Value = E;
    type Input<'a> = E;
    const CONSTRAINT: &'static AttrConstraint = &AttrConstraint {
        summary: E::SUMMARY,
        accepts: |attr| E::DEF.value(attr).is_some(),
        form: AttrForm::Custom {
            parse: |parser| {
                (parser.peek() == b'"')
                    .then(|| E::DEF.parse_token(parser).map(|value| E::DEF.attr(value)))
                    .transpose()
            },
            print: |printer, attr| match E::DEF.value(attr) {
                Some(value) => E::DEF.write_string(value, &mut printer.out),
                None => _ = printer.attr(attr),
            },
        },
    };

    #[inline]
    fn read(attr: Attr) -> E {
        E::from_attr(attr).expect("the attribute is not a value of the enum")
    }

    #[inline]
    fn make(value: E) -> Attr {
        value.attr()
    }
}

/// Text put together at compile time.
struct Summary {
    bytes: [u8; 256],
    len: usize,
}

impl Summary {
    const fn join(first: &str, second: &str) -> Self {
        let mut bytes = [0; 256];
        let len = first.len() + second.len();
        assert!(len <= bytes.len(), "the summary of the array's elements is too long");
        let (head, tail) = bytes.split_at_mut(len).0.split_at_mut(first.len());
        head.copy_from_slice(first.as_bytes());
        tail.copy_from_slice(second.as_bytes());
        Self { bytes, len }
    }

    const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }
}
