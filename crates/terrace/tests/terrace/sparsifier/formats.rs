//! Random tensors and encodings.

use fastrand::Rng;

/// One of `choices`.
pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

pub fn join<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// An encoding for this rank. One that `stores_no_zeros` ends in a sparse level, whatever the order of its levels.
pub fn encoding(rng: &mut Rng, rank: usize, stores_no_zeros: bool) -> String {
    let mut levels: Vec<String> = (0..rank).map(|dimension| format!("d{dimension}")).collect();
    if rng.bool() {
        rng.shuffle(&mut levels);
    }
    if rng.u8(..6) == 0 {
        for level in 0..rank.min(2) {
            let block = rng.u8(2..4);
            levels.push(format!("{} mod {block}", levels[level]));
            levels[level] += &format!(" floordiv {block}");
        }
    }
    let (last, order) = (levels.len() - 1, if rng.u8(..8) == 0 { "nonordered" } else { "" });
    let list_start = if last > 0 && rng.u8(..4) == 0 { rng.usize(..last) } else { usize::MAX };
    let layout = pick(rng, &["", "soa"]);
    let levels = levels.iter().enumerate().map(|(index, level)| {
        let repeats = if index >= list_start && index < last { "nonunique" } else { "" };
        let (format, properties) = match rng.u8(..12) {
            _ if index > list_start => ("singleton", [repeats, order, layout]),
            0 => ("loose_compressed", [repeats, order, ""]),
            1 if index == last => ("compressed", ["nonunique", order, ""]),
            2..7 if index < list_start && !(stores_no_zeros && index == last) => ("dense", [""; 3]),
            _ => ("compressed", [repeats, order, ""]),
        };
        match join(properties.iter().filter(|property| !property.is_empty())) {
            properties if properties.is_empty() => format!("{level} : {format}"),
            properties => format!("{level} : {format}({properties})"),
        }
    });
    let (levels, width) = (join(levels), pick(rng, &[0, 16, 32, 64]));
    let dimensions = join((0..rank).map(|dimension| format!("d{dimension}")));
    format!(
        ", #sparse_tensor.encoding<{{map = ({dimensions}) -> ({levels}), posWidth = {width}, crdWidth = {width}}}>"
    )
}

/// The literal of a tensor of small whole numbers, with this many in a hundred drawn, and some empty rows.
pub fn literal(rng: &mut Rng, shape: &[usize], percent: u8, suffix: &str) -> String {
    match shape.split_first() {
        _ if shape.contains(&0) => String::new(),
        None => format!("{}{suffix}", if rng.u8(..100) < percent { rng.i8(-3..4) } else { 0 }),
        Some((&size, inner)) => {
            let row = |_| {
                let percent = if !inner.is_empty() && rng.u8(..5) == 0 { 0 } else { percent };
                literal(rng, inner, percent, suffix)
            };
            format!("[{}]", join((0..size).map(row)))
        }
    }
}
