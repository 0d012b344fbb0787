//! Attributes in general, and the builtin ones that hold no list of elements.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use terrace_maps::{AffineMap, IntegerSet};
use terrace_source::{Diagnostic, Result, Tokens};

use super::Parser;
use crate::{Attr, AttrKind, Name, Type};

const KEYWORDS: &[&str] = &[
    "affine_map",
    "affine_set",
    "array",
    "dense",
    "dense_resource",
    "distinct",
    "false",
    "loc",
    "sparse",
    "strided",
    "true",
    "unit",
];

/// Up to this many keys, searching the list for a repeated one is quicker than hashing.
const FEW_KEYS: usize = 16;

impl Parser<'_> {
    /// Reads an attribute.
    #[inline]
    pub fn attr(&mut self) -> Result<Attr> {
        self.any_attr(None)?.ok_or_else(|| self.expected_attr())
    }

    /// Reads an attribute whose type is known, and so is not written after it.
    #[inline]
    pub fn attr_of_type(&mut self, ty: Type) -> Result<Attr> {
        self.any_attr(Some(ty))?.ok_or_else(|| self.expected_attr())
    }

    /// Reads an attribute if one starts here.
    #[inline]
    pub fn optional_attr(&mut self) -> Result<Option<Attr>> {
        self.any_attr(None)
    }

    #[cold]
    fn expected_attr(&self) -> Diagnostic {
        self.expected_one_of("an attribute", KEYWORDS)
    }

    pub(super) fn any_attr(&mut self, implied: Option<Type>) -> Result<Option<Attr>> {
        let attr = match self.peek() {
            b'0'..=b'9' => self.number_attr(implied),
            b'-' if self.at("-") => self.number_attr(implied),
            b'"' => self.string_attr(implied),
            b'#' if self.at("#") => self.extended_attr(implied),
            b'@' => self.symbol_ref(),
            b'[' => self.compound(Self::array_attr),
            b'{' if self.at("{") => self.compound(Self::dictionary_attr),
            b'a' if self.at("array") => self.bracketed(Self::dense_array),
            b'a' if self.at("affine_map") => self.bracketed(Self::affine_map_attr),
            b'a' if self.at("affine_set") => self.bracketed(Self::integer_set_attr),
            b'd' if self.at("dense") => self.compound(|parser| parser.dense_attr(implied)),
            b'd' if self.at("dense_resource") => self.compound(|parser| parser.dense_resource_attr(implied)),
            b'd' if self.at("distinct") => self.compound(|parser| parser.distinct_attr(implied)),
            b's' if self.at("sparse") => self.compound(|parser| parser.sparse_attr(implied)),
            b's' if self.at("strided") => self.bracketed(Self::strided_layout),
            b'l' if self.at("loc") => self.location(),
            b't' if self.eat("true") => Ok(Attr::TRUE),
            b'f' if self.eat("false") => Ok(Attr::FALSE),
            b'u' if self.eat("unit") => Ok(Attr::UNIT),
            _ => return Ok(self.optional_type()?.map(Attr::from_type)),
        };
        attr.map(Some)
    }

    fn string_attr(&mut self, implied: Option<Type>) -> Result<Attr> {
        let bytes = self.string()?;
        let ty = if implied.is_none() && self.eat(":") { Some(self.ty()?) } else { implied };
        Ok(Attr::new(AttrKind::String { bytes: &bytes, ty: ty.filter(|&ty| ty != Type::NONE) }))
    }

    /// Reads `@name` or `@"name"`.
    #[inline]
    pub fn symbol(&mut self) -> Result<Name> {
        self.symbol_name().map(Name::new)
    }

    fn symbol_ref(&mut self) -> Result<Attr> {
        let root = self.symbol()?;
        let mut nested = SmallVec::<[Name; 4]>::new();
        loop {
            // A lone colon belongs to what follows, as in `@f : () -> ()`.
            let mut ahead = self.cursor.clone();
            if !(ahead.eat(":") && ahead.eat(":")) {
                return Ok(Attr::nested_symbol(root, &nested));
            }
            self.cursor = ahead;
            if self.peek() != b'@' {
                return Err(self.error("'::' must be followed by the name of a nested symbol, such as @f"));
            }
            nested.push(self.symbol()?);
        }
    }

    fn array_attr(&mut self) -> Result<Attr> {
        let mut members = SmallVec::<[Attr; 8]>::new();
        self.delimited("[", "]", |parser| parser.attr().map(|attr| members.push(attr)))?;
        Ok(Attr::array(&members))
    }

    fn dictionary_attr(&mut self) -> Result<Attr> {
        let mut entries = Vec::new();
        self.dictionary_entries(&mut entries)?;
        Ok(Attr::dictionary(entries))
    }

    /// Reads `{key = value, flag, ...}` and appends its entries in the order written.
    ///
    /// A key may not repeat within the braces; what `entries` already held is not looked at.
    pub fn dictionary_entries(&mut self, entries: &mut Vec<(Name, Attr)>) -> Result {
        let first = entries.len();
        let mut later_keys = FxHashSet::default();
        self.delimited("{", "}", |parser| {
            let start = parser.offset();
            let key = parser.dictionary_key()?;
            let earlier = &entries[first..];
            if earlier.iter().take(FEW_KEYS).any(|&(name, _)| name == key)
                || (earlier.len() >= FEW_KEYS && !later_keys.insert(key))
            {
                return Err(parser.error_at(start, format!("the key '{}' is given twice", key.as_str())));
            }
            entries.push((key, if parser.eat("=") { parser.attr()? } else { Attr::UNIT }));
            Ok(())
        })
    }

    #[inline]
    fn dictionary_key(&mut self) -> Result<Name> {
        if let Some(word) = self.eat_keyword() {
            return Ok(Name::new(word));
        }
        if self.peek() != b'"' {
            return Err(self.expected("the name of an attribute"));
        }
        let start = self.offset();
        let key = self.string()?;
        if key.is_empty() {
            return Err(self.error_at(start, "the name of an attribute cannot be empty"));
        }
        Ok(Name::new(key))
    }

    fn affine_map_attr(&mut self) -> Result<Attr> {
        self.expect("affine_map")?;
        self.expect("<")?;
        let map = AffineMap::parse(self)?;
        self.expect(">")?;
        Ok(Attr::affine_map(map))
    }

    fn integer_set_attr(&mut self) -> Result<Attr> {
        self.expect("affine_set")?;
        self.expect("<")?;
        let set = IntegerSet::parse(self)?;
        self.expect(">")?;
        Ok(Attr::integer_set(set))
    }

    /// Reads `distinct[number]<referent>`, where an empty referent is `unit`.
    fn distinct_attr(&mut self, implied: Option<Type>) -> Result<Attr> {
        let start = self.offset();
        self.expect("distinct")?;
        self.expect("[")?;
        let number = self.integer()?;
        self.expect("]")?;
        self.expect("<")?;
        let referent = self.any_attr(implied)?.unwrap_or(Attr::UNIT);
        self.expect(">")?;
        let (attr, first_referent) = self.env.distinct(number, referent);
        if referent != first_referent {
            let message =
                format!("distinct[{number}] already refers to '{first_referent}', not to '{referent}'");
            return Err(self.error_at(start, message));
        }
        Ok(attr)
    }
}
