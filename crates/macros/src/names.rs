//! Rust names for MLIR's spellings.

use proc_macro2::Span;
use syn::Ident;

/// `addressSpace` gives `address_space`, and `DIFile` gives `di_file`.
pub fn snake_case(spelling: &str) -> String {
    let letters: Vec<char> = spelling.chars().collect();
    let mut name = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        if letter.is_ascii_uppercase() && index > 0 {
            let ends_acronym = letters.get(index + 1).is_some_and(char::is_ascii_lowercase);
            let previous = letters[index - 1];
            if previous.is_ascii_lowercase() || previous.is_ascii_alphanumeric() && ends_acronym {
                name.push('_');
            }
        }
        name.push(if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '_' });
    }
    name
}

/// `to_nearest_even` gives `ToNearestEven`. Capitals stay as they are.
pub fn pascal_case(spelling: &str) -> String {
    let words =
        spelling.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect()
}

/// The identifier `name`, raw if it is a keyword, or `None` if Rust has no such identifier.
pub fn identifier(name: &str, span: Span) -> Option<Ident> {
    let mut ident = syn::parse_str::<Ident>(name).or_else(|_| syn::parse_str(&format!("r#{name}"))).ok()?;
    ident.set_span(span);
    Some(ident)
}
