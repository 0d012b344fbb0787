//! Copies the part of an operand that a tile reads into a small buffer, in the order in which it is read.

use terrace_integer_sets::Linear;

use super::band::Domain;
use crate::order::Facts;
use crate::tables::{Tables, Var};
use crate::tree::{self, Access, Branch, Loop, Node, Statement, Step};

/// A loop of a band that stays within one tile.
pub struct Side {
    pub var: Var,
    pub start: Linear,
    pub size: i64,
}

/// Makes the band that ends the body of `tile` read a copy of `operand`, with a row for each value of
/// `sides[0]`, and gives the loops that make the copy.
///
/// The band must hold only statements and not write the operand, which depends on no counter of the band but
/// the two `sides`.
pub fn pack(
    tables: &mut Tables,
    facts: &Facts,
    tile: &mut Loop,
    operand: &Access,
    sides: &[Side; 2],
) -> Option<Vec<Node>> {
    let (facts, band) = (facts.with(tile.facts()), tile.body.last()?.as_loop()?.band());
    // The copy reads exactly the elements that the band reads, since others may not exist.
    let mut domain = Domain::of(&band);
    for other in band.iter().rev().filter(|each| sides.iter().all(|side| side.var != each.var)) {
        domain.eliminate(other.var)?;
    }
    let buffer = tables.add_local(&[sides[0].size, sides[1].size], tables.buffer(operand.buffer).element());
    let subscripts = sides.iter().map(|side| Linear::variable(side.var) - &side.start).collect();
    let packed = Access { buffer, subscripts };
    let copy = Statement::new(packed.clone(), vec![Step::Load(operand.clone())]);
    let order = sides.iter().map(|side| band.iter().copied().find(|each| each.var == side.var));
    let loops = domain.scan(&facts, &order.collect::<Option<Vec<_>>>()?, vec![copy.into()])?;
    domain.0.retain(|condition| !facts.imply(condition));

    tile.locals.push(buffer);
    tree::change_accesses(&mut tile.body, |access| {
        if access == operand {
            *access = packed.clone();
        }
    });
    Some(Branch::guard(domain.0, vec![loops.into()]))
}
