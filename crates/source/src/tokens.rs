//! Lists and nesting, for every parser that is built on a [`Cursor`].

use crate::{Cursor, Diagnostic, Result};

/// Combinators that hand the whole parser, and not just its cursor, to a closure.
pub trait Tokens<'a> {
    /// The cursor that this parser reads from.
    fn cursor(&mut self) -> &mut Cursor<'a>;

    /// Reads one or more items with commas between them.
    #[inline]
    fn separated(&mut self, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        loop {
            item(self)?;
            if !self.cursor().eat(",") {
                return Ok(());
            }
        }
    }

    /// Reads `open`, any number of items with commas between them, and `close`.
    #[inline(always)]
    fn delimited(&mut self, open: &str, close: &str, item: impl FnMut(&mut Self) -> Result) -> Result {
        self.cursor().expect(open)?;
        if self.cursor().eat(close) {
            return Ok(());
        }
        self.separated(item)?;
        if self.cursor().eat(close) { Ok(()) } else { Err(unclosed_list(self.cursor(), close)) }
    }

    /// Like [`delimited`](Self::delimited), and collects the items.
    #[inline]
    fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.delimited(open, close, |parser| item(parser).map(|value| items.push(value)))?;
        Ok(items)
    }

    /// Runs `inner` one level deeper. Every parser that recurses goes through this, to bound its stack.
    #[inline]
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.cursor().enter()?;
        let result = inner(self);
        self.cursor().leave();
        result
    }
}

impl<'a> Tokens<'a> for Cursor<'a> {
    #[inline]
    fn cursor(&mut self) -> &mut Cursor<'a> {
        self
    }
}

#[cold]
#[inline(never)]
fn unclosed_list(cursor: &Cursor, close: &str) -> Diagnostic {
    cursor.expected(format_args!("',' or '{close}'"))
}
