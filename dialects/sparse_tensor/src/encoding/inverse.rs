//! Finding the dimensions from the levels.

use terrace_api::prelude::*;

/// What the levels so far say about a dimension.
#[derive(Clone, Copy)]
enum Known {
    Nothing,
    /// Which block it lies in, but not yet where in the block.
    Block {
        level: AffineExpr,
        size: i64,
    },
    Fully(AffineExpr),
}

/// The inverse of a map that keeps each dimension `i` whole, or splits it into `i floordiv n` and a later `i mod n`.
pub fn infer(dim_to_level: AffineMap) -> Option<AffineMap> {
    if dim_to_level.symbols() > 0 {
        return None;
    }
    let mut dims: SmallVec<[Known; 8]> = smallvec![Known::Nothing; dim_to_level.dims() as usize];
    for (index, &expr) in (0..).zip(dim_to_level.results()) {
        let level = AffineExpr::dim(index);
        let (dim, split) = match expr.kind() {
            AffineExprKind::Binary(op, dim, size) => (dim, Some((op, size.as_constant()?))),
            _ => (expr, None),
        };
        let known = dims.get_mut(dim.as_dim()? as usize)?;
        *known = match (*known, split) {
            (Known::Nothing, None) => Known::Fully(level),
            (Known::Nothing, Some((AffineOp::FloorDiv, size @ 1..))) => Known::Block { level, size },
            (Known::Block { level: block, size }, Some((AffineOp::Mod, modulus))) if modulus == size => {
                Known::Fully(block * AffineExpr::constant(size) + level)
            }
            _ => return None,
        };
    }
    let results = dims.iter().map(|&known| if let Known::Fully(expr) = known { Some(expr) } else { None });
    Some(AffineMap::new(dim_to_level.results().len() as u32, 0, &results.collect::<Option<AffineExprs>>()?))
}

/// The inverse of `dim_to_level`, given what is `written` for each dimension.
///
/// Without symbols it is inferred, and what is written must agree. With them, it is taken on trust.
/// An error gives the position of the dimension at fault, and what is wrong with it.
pub fn resolve(
    dim_to_level: AffineMap,
    written: &[Option<AffineExpr>],
) -> Result<Option<AffineMap>, (usize, &'static str)> {
    if dim_to_level.symbols() > 0 && written.iter().any(Option::is_some) {
        let lacking =
            "needs an expression: a map with symbols gives its inverse for all dimensions or for none";
        let results = written.iter().enumerate().map(|(dim, expr)| expr.ok_or((dim, lacking)));
        let results: AffineExprs = results.collect::<Result<_, _>>()?;
        return Ok(Some(AffineMap::new(
            dim_to_level.results().len() as u32,
            dim_to_level.symbols(),
            &results,
        )));
    }
    let inferred = infer(dim_to_level);
    let wrong = written
        .iter()
        .zip(inferred.map_or(&[][..], AffineMap::results))
        .position(|(written, right)| written.is_some_and(|written| written.simplify() != right.simplify()));
    wrong.map_or(Ok(inferred), |dim| {
        Err((dim, "has an expression that is not the inverse of those for the levels"))
    })
}
