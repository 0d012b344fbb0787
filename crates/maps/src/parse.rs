//! The one expression parser, and maps and sets on top of it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use terrace_source::{Cursor, Result, Tokens, did_you_mean};
use terrace_support::limits::MAX_NESTING;

use crate::{AffineExpr, AffineExprs, AffineMap, AffineOp, Constraint, IntegerSet};

/// Gives meaning to the names in an expression: declared identifiers, SSA values, or anything else.
///
/// A closure `|cursor: &mut Cursor<'a>| -> Result<AffineExpr>` is one too.
pub trait AffineNames<'a> {
    /// Reads one name, such as `i`, `%v`, `%0#1` or `symbol(%v)`, and returns what it stands for.
    ///
    /// The cursor is at `%` or at an identifier.
    fn read(&mut self, cursor: &mut Cursor<'a>) -> Result<AffineExpr>;
}

impl<'a, F: FnMut(&mut Cursor<'a>) -> Result<AffineExpr>> AffineNames<'a> for F {
    fn read(&mut self, cursor: &mut Cursor<'a>) -> Result<AffineExpr> {
        self(cursor)
    }
}

/// Up to this many names are searched in order, which beats hashing and allocates nothing.
const FEW_NAMES: usize = 12;

/// Identifiers that are declared before use, as in `(i, j)[n]`.
#[derive(Default)]
pub struct DeclaredNames<'a> {
    first: SmallVec<[(&'a str, AffineExpr); FEW_NAMES]>,
    rest: FxHashMap<&'a str, AffineExpr>,
    dims: u32,
    symbols: u32,
}

impl<'a> DeclaredNames<'a> {
    /// Reads `(i, j)` and an optional `[n]`.
    pub fn parse(cursor: &mut Cursor<'a>) -> Result<Self> {
        let mut names = Self::default();
        cursor.delimited("(", ")", |cursor| names.declare_dim(cursor))?;
        if cursor.at("[") {
            cursor.delimited("[", "]", |cursor| names.declare_symbol(cursor))?;
        }
        Ok(names)
    }

    /// Reads a new identifier, which becomes the next dimension.
    pub fn declare_dim(&mut self, cursor: &mut Cursor<'a>) -> Result {
        self.declare(cursor, AffineExpr::dim(self.dims)).map(|()| self.dims += 1)
    }

    /// Reads a new identifier, which becomes the next symbol.
    pub fn declare_symbol(&mut self, cursor: &mut Cursor<'a>) -> Result {
        self.declare(cursor, AffineExpr::symbol(self.symbols)).map(|()| self.symbols += 1)
    }

    fn declare(&mut self, cursor: &mut Cursor<'a>, meaning: AffineExpr) -> Result {
        let offset = cursor.offset();
        let name = cursor.eat_keyword().ok_or_else(|| cursor.expected("a name for a dimension or symbol"))?;
        if self.get(name).is_some() {
            return Err(cursor.error_at(offset, format!("'{name}' is declared twice")));
        }
        if self.first.len() < FEW_NAMES {
            self.first.push((name, meaning));
        } else {
            self.rest.insert(name, meaning);
        }
        Ok(())
    }

    /// What `name` was declared as.
    pub fn get(&self, name: &str) -> Option<AffineExpr> {
        let among_first = self.first.iter().find(|(declared, _)| *declared == name);
        among_first.map(|(_, meaning)| meaning).or_else(|| self.rest.get(name)).copied()
    }

    /// The number of dimensions declared.
    pub fn dims(&self) -> u32 {
        self.dims
    }

    /// The number of symbols declared.
    pub fn symbols(&self) -> u32 {
        self.symbols
    }
}

impl<'a> AffineNames<'a> for DeclaredNames<'a> {
    fn read(&mut self, cursor: &mut Cursor<'a>) -> Result<AffineExpr> {
        let offset = cursor.offset();
        let Some(name) = cursor.eat_keyword() else {
            return Err(cursor.error("only declared dimensions and symbols can be used here, not SSA values"));
        };
        self.get(name).ok_or_else(|| {
            let hint = did_you_mean(name, self.first.iter().map(|(declared, _)| declared));
            cursor.error_at(offset, format!("'{name}' is not a declared dimension or symbol{hint}"))
        })
    }
}

/// Reads an expression, asking `names` for the meaning of each name in it.
///
/// An expression that is nested more than [`MAX_NESTING`] deep is an error; each term of a sum is a level.
pub fn parse_affine_expr<'a>(cursor: &mut Cursor<'a>, names: &mut dyn AffineNames<'a>) -> Result<AffineExpr> {
    let mut sum = parse_term(cursor, names)?;
    loop {
        let offset = cursor.offset();
        sum = if cursor.eat("+") {
            sum + parse_term(cursor, names)?
        } else if cursor.eat("-") {
            sum - parse_term(cursor, names)?
        } else {
            return Ok(sum);
        };
        check_depth(cursor, offset, sum)?;
    }
}

fn parse_term<'a>(cursor: &mut Cursor<'a>, names: &mut dyn AffineNames<'a>) -> Result<AffineExpr> {
    let mut term = parse_operand(cursor, names)?;
    loop {
        let offset = cursor.offset();
        let op = match cursor.peek() {
            b'*' if cursor.eat("*") => AffineOp::Mul,
            b'm' if cursor.eat("mod") => AffineOp::Mod,
            b'f' if cursor.eat("floordiv") => AffineOp::FloorDiv,
            b'c' if cursor.eat("ceildiv") => AffineOp::CeilDiv,
            _ => return Ok(term),
        };
        let rhs = parse_operand(cursor, names)?;
        if !rhs.is_symbolic_or_constant() {
            if op != AffineOp::Mul {
                let message =
                    format!("not affine: the right side of '{}' depends on a dimension", op.spelling());
                return Err(cursor.error_at(offset, message));
            }
            if !term.is_symbolic_or_constant() {
                return Err(cursor.error_at(offset, "not affine: both sides of '*' depend on a dimension"));
            }
        }
        term = check_depth(cursor, offset, AffineExpr::binary(op, term, rhs))?;
    }
}

fn parse_operand<'a>(cursor: &mut Cursor<'a>, names: &mut dyn AffineNames<'a>) -> Result<AffineExpr> {
    let offset = cursor.offset();
    match cursor.peek() {
        b'%' | b'_' | b'a'..=b'z' | b'A'..=b'Z' => names.read(cursor),
        b'0'..=b'9' => cursor.integer().map(AffineExpr::constant),
        b'(' => cursor.nested(|cursor| {
            cursor.expect("(")?;
            let inner = parse_affine_expr(cursor, names)?;
            cursor.expect(")").map(|()| inner)
        }),
        b'-' if cursor.eat("-") => {
            // `-(..)` is one level of the expression, so only its parenthesis counts.
            let operand = match cursor.peek() {
                b'(' => parse_operand(cursor, names)?,
                _ => cursor.nested(|cursor| parse_operand(cursor, names))?,
            };
            check_depth(cursor, offset, -operand)
        }
        _ => Err(cursor.expected("an affine expression")),
    }
}

fn check_depth(cursor: &Cursor<'_>, offset: u32, expr: AffineExpr) -> Result<AffineExpr> {
    if expr.depth() > MAX_NESTING {
        let message = format!("this affine expression has more than {MAX_NESTING} levels of operators");
        return Err(cursor.error_at(offset, message));
    }
    Ok(expr)
}

fn parse_constraint<'a>(cursor: &mut Cursor<'a>, names: &mut DeclaredNames<'a>) -> Result<Constraint> {
    let lhs = parse_affine_expr(cursor, names)?;
    let (offset, comparison) = (cursor.offset(), cursor.peek());
    // The two characters are separate tokens, so blanks may come between them.
    if !((cursor.eat(">") || cursor.eat("<") || cursor.eat("=")) && cursor.eat("=")) {
        return Err(cursor.error_at(offset, "expected '>=', '<=' or '==' in a constraint"));
    }
    let rhs = parse_affine_expr(cursor, names)?;
    let difference = if comparison == b'<' { rhs - lhs } else { lhs - rhs };
    Ok(Constraint { expr: check_depth(cursor, offset, difference)?, is_equality: comparison == b'=' })
}

impl AffineMap {
    /// Reads `(i)[n] -> (..)`.
    pub fn parse(cursor: &mut Cursor<'_>) -> Result<Self> {
        let mut names = DeclaredNames::parse(cursor)?;
        cursor.expect("->")?;
        let mut results = AffineExprs::new();
        cursor.delimited("(", ")", |cursor| {
            parse_affine_expr(cursor, &mut names).map(|expr| results.push(expr))
        })?;
        Ok(Self::new(names.dims, names.symbols, &results))
    }
}

impl IntegerSet {
    /// Reads `(i)[n] : (..)`.
    pub fn parse(cursor: &mut Cursor<'_>) -> Result<Self> {
        let mut names = DeclaredNames::parse(cursor)?;
        cursor.expect(":")?;
        let constraints = cursor.list("(", ")", |cursor| parse_constraint(cursor, &mut names))?;
        Ok(Self::new(names.dims, names.symbols, &constraints))
    }
}
