//! A set of the ops, values or blocks of one body, by their numbers.

#[derive(Default)]
pub(crate) struct Marks(Vec<bool>);

impl Marks {
    pub fn with_capacity(capacity: usize) -> Self {
        Self(vec![false; capacity])
    }

    #[inline]
    pub fn contains(&self, number: usize) -> bool {
        self.0.get(number) == Some(&true)
    }

    /// Returns whether `number` is new.
    #[inline]
    pub fn insert(&mut self, number: usize) -> bool {
        if number >= self.0.len() {
            self.0.resize(2 * number + 1, false);
        }
        !std::mem::replace(&mut self.0[number], true)
    }

    #[inline]
    pub fn remove(&mut self, number: usize) {
        if let Some(mark) = self.0.get_mut(number) {
            *mark = false;
        }
    }
}
