//! Guesses at what a mistyped word was meant to be.

/// Gives `"; did you mean 'x'?"` for the candidate nearest to `word`, or `""` if none is near.
///
/// Ties go to the candidate that sorts first, so the order of `candidates` does not matter.
pub fn did_you_mean(word: &str, candidates: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let lowercase = word.to_ascii_lowercase();
    let allowed_edits = (word.len() / 3).clamp(1, 3);
    let nearest = candidates
        .into_iter()
        .filter_map(|candidate| {
            let candidate = candidate.as_ref();
            if candidate == word || candidate.len().abs_diff(word.len()) > allowed_edits {
                return None;
            }
            let edits = strsim::osa_distance(&lowercase, &candidate.to_ascii_lowercase());
            (edits <= allowed_edits && edits < word.len()).then(|| (edits, candidate.to_owned()))
        })
        .min();
    nearest.map(|(_, candidate)| format!("; did you mean '{candidate}'?")).unwrap_or_default()
}
