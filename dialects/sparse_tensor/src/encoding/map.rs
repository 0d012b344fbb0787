//! Reads the map language: `[s] {a, b} (i = a, j = b) -> (a = i : dense, b = j : compressed)`.

use terrace_api::prelude::*;

use super::{DimSliceAttr, inverse};
use crate::{DimSlice, Level, LevelFormat, SparseFormat};

/// What a name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Symbol,
    Level,
    Dimension,
}

impl Role {
    fn noun(self) -> &'static str {
        match self {
            Self::Symbol => "symbol",
            Self::Level => "level variable",
            Self::Dimension => "dimension",
        }
    }
}

#[derive(Clone, Copy)]
struct Variable<'a> {
    name: &'a str,
    role: Role,
    /// Its number among those of its role.
    position: usize,
    offset: u32,
}

/// The names of one map. All roles share them.
#[derive(Default)]
struct Scope<'a> {
    by_name: FxHashMap<&'a str, Variable<'a>>,
    by_role: [Vec<Variable<'a>>; 3],
}

impl<'a> Scope<'a> {
    fn declared(&self, role: Role) -> &[Variable<'a>] {
        &self.by_role[role as usize]
    }

    fn declare(&mut self, cursor: &mut Cursor<'a>, role: Role) -> Result {
        let offset = cursor.offset();
        let name = cursor
            .eat_keyword()
            .ok_or_else(|| cursor.expected(format_args!("a name for a {}", role.noun())))?;
        let variable = Variable { name, role, position: self.declared(role).len(), offset };
        if let Some(earlier) = self.by_name.insert(name, variable) {
            let message = format!("'{name}' is redefined: it is already {}", describe(earlier));
            return Err(cursor.error_at(offset, message));
        }
        self.by_role[role as usize].push(variable);
        Ok(())
    }

    /// Reads a name that has one of the `roles`.
    fn look_up(&self, cursor: &mut Cursor<'a>, roles: &[Role]) -> Result<Variable<'a>> {
        let offset = cursor.offset();
        let name = cursor.keyword()?;
        let wanted = || roles.iter().map(|role| role.noun()).collect::<Vec<_>>().join(" or a ");
        let message = match self.by_name.get(name) {
            Some(&found) if roles.contains(&found.role) => return Ok(found),
            Some(&found) => {
                format!("'{name}' is {}, but only a {} can be used here", describe(found), wanted())
            }
            None => {
                let visible =
                    roles.iter().flat_map(|&role| self.declared(role)).map(|variable| variable.name);
                format!("'{name}' is undeclared: expected a {}{}", wanted(), did_you_mean(name, visible))
            }
        };
        Err(cursor.error_at(offset, message))
    }

    /// Reads an expression of the symbols and of the names that have this `role`.
    fn expression(&self, cursor: &mut Cursor<'a>, role: Role) -> Result<AffineExpr> {
        parse_affine_expr(cursor, &mut |cursor: &mut Cursor<'a>| {
            let variable = self.look_up(cursor, &[role, Role::Symbol])?;
            let make = if variable.role == Role::Symbol { AffineExpr::symbol } else { AffineExpr::dim };
            Ok(make(variable.position as u32))
        })
    }

    /// Reads the `name =` that starts the level at `position`, exactly if level variables are declared.
    fn binding(&self, cursor: &mut Cursor<'a>, position: usize) -> Result {
        let (declared, offset) = (self.declared(Role::Level), cursor.offset());
        let mut ahead = cursor.clone();
        let bound = ahead.eat_keyword().filter(|_| ahead.at("="));
        let (level, count) = (ordinal(position), declared.len());
        let message = match (bound, declared.get(position)) {
            (None, None) if count == 0 => return Ok(()),
            (Some(name), None) if count == 0 => {
                format!(
                    "the {level} level binds '{name}', but no level variables are declared, as in {{{name}}}"
                )
            }
            (Some(name), None) => {
                format!("'{name}' starts the {level} level, but the number of level variables is {count}")
            }
            (None, None) => {
                format!("this is the {level} level, but the number of level variables is {count}")
            }
            (None, Some(wanted)) => {
                format!("'{0}' is unbound: the {level} level must start with '{0} ='", wanted.name)
            }
            (Some(name), Some(_)) => {
                let variable = self.look_up(cursor, &[Role::Level])?;
                if variable.position == position {
                    return cursor.expect("=");
                }
                format!(
                    "'{name}' is out of order: it is {}, but the {level} level binds it",
                    describe(variable)
                )
            }
        };
        Err(cursor.error_at(offset, message))
    }

    fn check_all_bound(&self, cursor: &Cursor<'a>, levels: usize) -> Result {
        let declared = self.declared(Role::Level);
        let Some(unbound) = declared.get(levels) else { return Ok(()) };
        let (name, count) = (unbound.name, declared.len());
        let message =
            format!("'{name}' is left over: the map declares {count} level variables, but binds {levels}");
        Err(cursor.error_at(unbound.offset, message))
    }
}

fn describe(variable: Variable<'_>) -> String {
    format!("the {} {}", ordinal(variable.position), variable.role.noun())
}

/// `1st` for position 0.
fn ordinal(position: usize) -> String {
    let number = position + 1;
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

/// Reads a map, and sets the parts of `format` that it gives.
pub fn parse(p: &mut Parser<'_>, format: &mut SparseFormat) -> Result {
    let mut scope = Scope::default();
    for (open, close, role) in [("[", "]", Role::Symbol), ("{", "}", Role::Level)] {
        if p.at(open) {
            p.delimited(open, close, |p| scope.declare(p, role))?;
        }
    }
    let (mut inverses, mut slices) = (Vec::new(), Vec::new());
    p.delimited("(", ")", |p| {
        scope.declare(p, Role::Dimension)?;
        inverses.push(p.eat("=").then(|| scope.expression(p, Role::Level)).transpose()?);
        slices.push(p.eat(":").then(|| parse_slice(p)).transpose()?);
        Ok(())
    })?;
    p.expect("->")?;
    let mut results = AffineExprs::new();
    format.levels.clear();
    p.delimited("(", ")", |p| {
        scope.binding(p, results.len())?;
        results.push(scope.expression(p, Role::Dimension)?);
        p.expect(":")?;
        parse_level(p).map(|level| format.levels.push(level))
    })?;
    scope.check_all_bound(p, results.len())?;

    format.dim_to_level =
        AffineMap::new(inverses.len() as u32, scope.declared(Role::Symbol).len() as u32, &results);
    format.level_to_dim = inverse::resolve(format.dim_to_level, &inverses).map_err(|(dim, fault)| {
        let variable = scope.declared(Role::Dimension)[dim];
        p.error_at(variable.offset, format!("'{}', {}, {fault}", variable.name, describe(variable)))
    })?;
    format.slices.clear();
    if slices.iter().any(Option::is_some) {
        format.slices.extend(slices.iter().map(|slice| slice.unwrap_or(DimSlice::WHOLE)));
    }
    Ok(())
}

fn parse_slice(p: &mut Parser<'_>) -> Result<DimSlice> {
    let offset = p.offset();
    let slice = p.optional_attr()?.and_then(DimSliceAttr::cast).map(DimSliceAttr::slice);
    slice.ok_or_else(|| p.error_at(offset, "expected a slice, such as #sparse_tensor<slice(0, ?, 1)>"))
}

/// `compressed(nonunique)`
fn parse_level(cursor: &mut Cursor<'_>) -> Result<Level> {
    let mut level = Level::new(parse_format(cursor)?);
    if cursor.at("(") {
        cursor.delimited("(", ")", |cursor| {
            if !(level.format.has_positions() || level.format == LevelFormat::Singleton) {
                return Err(cursor.error(format!("a {} level has no properties", level.format.keyword())));
            }
            if cursor.eat("nonunique") {
                level.is_unique = false;
            } else if cursor.eat("nonordered") {
                level.is_ordered = false;
            } else if cursor.eat("soa") {
                level.is_soa = true;
            } else {
                return Err(cursor.expected("'nonunique', 'nonordered' or 'soa'"));
            }
            Ok(())
        })?;
    }
    Ok(level)
}

fn parse_format(cursor: &mut Cursor<'_>) -> Result<LevelFormat> {
    let offset = cursor.offset();
    if cursor.eat("structured") {
        return match cursor.list("[", "]", Cursor::integer::<i64>)?[..] {
            [n @ 1..=255, m @ 1..=255] if n <= m => Ok(LevelFormat::Structured { n: n as u8, m: m as u8 }),
            _ => Err(cursor.error_at(offset, "expected structured[n, m], where 0 < n <= m < 256")),
        };
    }
    let Some(format) = LevelFormat::from_keyword(cursor.peek_keyword_bytes()) else {
        return Err(
            cursor.expected("dense, batch, compressed, loose_compressed, singleton or structured[n, m]")
        );
    };
    cursor.keyword().map(|_| format)
}
