//! Affine expressions over SSA values: `%i + symbol(%n) floordiv 3`.

use std::mem::{swap, take};
use std::sync::LazyLock;

use terrace_api::prelude::*;

use crate::numbering::Inputs;
use crate::verify;

/// The values that some expressions mention, each numbered at its first appearance.
#[derive(Default)]
pub struct Mentions {
    pub inputs: Inputs<ValueRef>,
    /// Whether a value that is mentioned both bare and in `symbol()` is two operands rather than one.
    keeps_kinds_apart: bool,
    has_merged_kinds: bool,
}

impl Mentions {
    /// Reads expressions with `read`.
    ///
    /// As in MLIR, a value keeps the kind of its first mention, unless only the kinds as written make
    /// the expressions affine, as in `%n * symbol(%n)`.
    #[inline]
    pub fn read<'a>(
        &mut self,
        p: &mut OpParser<'a>,
        mut read: impl FnMut(&mut Self, &mut OpParser<'a>) -> Result<AffineExprs>,
    ) -> Result<AffineExprs> {
        let start = p.offset();
        read(self, p).or_else(|error| {
            if !self.has_merged_kinds {
                return Err(error);
            }
            *self = Self { keeps_kinds_apart: true, ..Self::default() };
            p.seek(start);
            read(self, p)
        })
    }

    /// Reads any number of expressions between two brackets.
    #[inline]
    pub fn list(&mut self, p: &mut OpParser<'_>, open: &str, close: &str) -> Result<AffineExprs> {
        self.read(p, |mentions, p| {
            let mut results = AffineExprs::new();
            p.delimited(open, close, |p| mentions.expr(p).map(|expr| results.push(expr)))?;
            Ok(results)
        })
    }

    #[inline]
    pub fn expr<'a>(&mut self, p: &mut OpParser<'a>) -> Result<AffineExpr> {
        // The expression parser wants the cursor for itself, and lends it back for each name.
        let mut cursor = p.cursor().clone();
        let expr = parse_affine_expr(&mut cursor, &mut |cursor: &mut Cursor<'a>| {
            swap(cursor, p.cursor());
            let name = self.name(p);
            swap(cursor, p.cursor());
            name
        })?;
        *p.cursor() = cursor;
        Ok(expr)
    }

    #[inline]
    fn name(&mut self, p: &mut OpParser<'_>) -> Result<AffineExpr> {
        if p.peek() == b'%' {
            let value = p.operand()?;
            let symbol = self.inputs.symbols.get(value).filter(|_| !self.keeps_kinds_apart);
            return Ok(symbol.map_or_else(|| self.inputs.dim(value), AffineExpr::symbol));
        }
        if !p.eat("symbol") {
            return Err(p.expected("a value such as '%i', or 'symbol(%n)'"));
        }
        p.expect("(")?;
        let value = p.operand()?;
        p.expect(")")?;
        let Some(dim) = self.inputs.dims.get(value).filter(|_| !self.keeps_kinds_apart) else {
            return Ok(self.inputs.symbol(value));
        };
        self.has_merged_kinds = true;
        p.check_operand_later(value, verify::symbol);
        Ok(AffineExpr::dim(dim))
    }
}

/// Reads `[expr, ...]`, appends its operands to `operands`, and returns its map.
#[inline]
pub fn parse_subscripts(p: &mut OpParser<'_>, operands: &mut ValueRefs) -> Result<Attr> {
    /// Most subscripts are the identity, and this saves them two look-ups in shared tables.
    static IDENTITIES: LazyLock<[Attr; 6]> =
        LazyLock::new(|| std::array::from_fn(|rank| Attr::affine_map(AffineMap::identity(rank as u32))));

    let mut mentions = Mentions::default();
    let results = mentions.list(p, "[", "]")?;
    let inputs = &mentions.inputs;
    operands.extend(inputs.iter());
    let is_identity = inputs.symbols.count() == 0
        && results.iter().copied().eq((0..inputs.dims.count()).map(AffineExpr::dim));
    let identity = is_identity.then(|| IDENTITIES.get(results.len()).copied()).flatten();
    Ok(identity.unwrap_or_else(|| Attr::affine_map(inputs.map(&results))))
}

/// Writes `exprs` with commas between them. They are over `dims` dimensions and then symbols, which `operand` gives.
#[inline]
pub fn print_exprs(p: &mut OpPrinter<'_>, exprs: &[AffineExpr], dims: u32, operand: impl Fn(usize) -> Value) {
    let print_name = |p: &mut OpPrinter<'_>, name| match name {
        AffineExprKind::Dim(position) => _ = p.operand(operand(position as usize)),
        AffineExprKind::Symbol(position) => {
            p.text("symbol(").operand(operand(dims as usize + position as usize)).text(")");
        }
        AffineExprKind::Constant(_) | AffineExprKind::Binary(..) => {}
    };
    if p.is_collecting() {
        return;
    }
    p.join(", ", exprs, |p, expr| {
        if let name @ AffineExprKind::Dim(_) = expr.kind() {
            print_name(p, name);
            return p;
        }
        // The expression printer wants the buffer for itself, and lends it back for each name.
        let mut out = take(&mut p.out);
        expr.write_with(&mut out, &mut |out, name| {
            swap(out, &mut p.out);
            print_name(p, name);
            swap(out, &mut p.out);
        });
        p.out = out;
        p
    });
}
