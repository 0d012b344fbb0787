//! The Omega test (Pugh, 1991).

use crate::tableau::{Budget, Shadow, Step, Stop, Tableau, combine};

/// Past this many rows, shadows grow so fast that a thin slab is better cut into planes.
const MANY_ROWS: usize = 16;

/// The most planes in a slab that counts as thin.
const THIN: i64 = 16;

/// Some parallel planes: those at which the row is 0, 1 and so on, up to below the count.
type Planes<'t> = (&'t [i64], i64);

/// Succeeds if `tableau`, which keeps no variable, has an integer point.
pub fn find_point(mut tableau: Tableau, budget: &mut Budget) -> Step {
    let column = loop {
        tableau.simplify(budget)?;
        match tableau.choose_pivot() {
            None => return Ok(()),
            Some(pivot) if pivot.is_exact => tableau = tableau.shadow(pivot.column, Shadow::Real, budget)?,
            Some(pivot) => break pivot.column,
        }
    };
    let slab = thinnest_slab(&tableau);
    if let Some(slab) = slab.filter(|&(_, count)| count <= THIN && tableau.rows().count() > MANY_ROWS) {
        return search_planes(&tableau, &[slab], budget);
    }
    match find_point(tableau.shadow(column, Shadow::Dark, budget)?, budget) {
        Err(Stop::Contradiction) => {}
        decided => return decided,
    }
    find_point(tableau.shadow(column, Shadow::Real, budget)?, budget)?;
    let choices =
        [1, -1].map(|side| splinters(&tableau, column, side)).into_iter().chain(slab.map(|it| vec![it]));
    let count =
        |all: &Vec<Planes<'_>>| all.iter().fold(0, |total: i64, planes| total.saturating_add(planes.1));
    search_planes(&tableau, &choices.min_by_key(count).unwrap_or_default(), budget)
}

/// The planes between the two opposite inequalities that are closest. Tidying makes those neighbours.
fn thinnest_slab(tableau: &Tableau) -> Option<Planes<'_>> {
    let last = tableau.width - 1;
    let neighbours = tableau.rows().zip(tableau.rows().skip(1));
    let opposites = neighbours.filter(|(one, other)| one[..last].iter().zip(*other).all(|(&a, &b)| a == -b));
    let slabs = opposites.map(|(one, other)| (one, one[last].saturating_add(other[last]).saturating_add(1)));
    slabs.min_by_key(|&(_, count)| count)
}

/// A point that is not over the dark shadow is on one of these planes, near a bound on one side of the variable.
fn splinters(tableau: &Tableau, column: usize, side: i64) -> Vec<Planes<'_>> {
    let steepest = tableau.rows().map(|row| -side * row[column]).max().unwrap_or(1);
    let count = |coefficient: i64| coefficient - (coefficient - 1) / steepest - 1;
    tableau.rows().filter(|row| side * row[column] > 0).map(|row| (row, count(row[column].abs()))).collect()
}

fn search_planes(tableau: &Tableau, planes: &[Planes<'_>], budget: &mut Budget) -> Step {
    let last = tableau.width - 1;
    for &(row, count) in planes {
        for distance in 0..count {
            let mut slice = tableau.clone();
            slice.equalities.extend_from_slice(&row[..last]);
            slice.equalities.push(combine(1, row[last], -1, distance)?);
            match find_point(slice, budget) {
                Err(Stop::Contradiction) => {}
                decided => return decided,
            }
        }
    }
    Err(Stop::Contradiction)
}
