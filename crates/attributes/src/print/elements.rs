//! The text of dense and sparse constants and of dense arrays.

use terrace_numbers::{ApInt, Float};

use super::AttrPrinter;
use crate::attrs::ScalarCodec;
use crate::{Attr, AttrKind, Elements, Type};

const ELIDED: &str = "dense_resource<__elided__>";

/// The buffer grows by this many bytes' digits at a time, which are then written while still in cache.
const HEX_CHUNK_BYTES: usize = 8 << 10;

/// Elements of `i0` are stored as a splat, but the text format lists them.
fn prints_as_splat(elements: Elements) -> bool {
    elements.is_splat() && !matches!(elements.data(), Some([]))
}

fn is_above(elements: Elements, limit: Option<u64>) -> bool {
    !prints_as_splat(elements) && limit.is_some_and(|limit| elements.len() as u64 > limit)
}

impl AttrPrinter<'_> {
    /// Writes two upper-case hexadecimal digits for each byte, with no quotes or `0x`.
    pub fn hex(&mut self, bytes: &[u8]) -> &mut Self {
        if self.is_collecting() {
            return self;
        }
        self.out.reserve(2 * bytes.len());
        for chunk in bytes.chunks(HEX_CHUNK_BYTES) {
            let start = self.out.len();
            self.out.resize(start + 2 * chunk.len(), 0);
            faster_hex::hex_encode_upper(chunk, &mut self.out[start..]).expect("there are two digits a byte");
        }
        self
    }

    pub(super) fn dense(&mut self, attr: Attr) -> &mut Self {
        match attr.as_elements() {
            Some(elements) if !self.elides(elements) => {
                self.text("dense<").literal_or_hex(elements).text(">")
            }
            _ => self.text(ELIDED),
        }
    }

    pub(super) fn sparse(&mut self, indices: Attr, values: Attr) -> &mut Self {
        match indices.as_elements().zip(values.as_elements()) {
            Some((indices, values)) if !self.elides(indices) && !self.elides(values) => {
                self.text("sparse<");
                if !indices.is_empty() {
                    self.literal(indices).text(", ").literal_or_hex(values);
                }
                self.text(">")
            }
            _ => self.text(ELIDED),
        }
    }

    fn elides(&self, elements: Elements) -> bool {
        is_above(elements, self.options().elide_elements_above)
    }

    fn literal_or_hex(&mut self, elements: Elements) -> &mut Self {
        match is_above(elements, self.options().hex_elements_above).then(|| elements.packed()).flatten() {
            Some(data) => self.text("\"0x").hex(&data).text("\""),
            None => self.literal(elements),
        }
    }

    fn literal(&mut self, elements: Elements) -> &mut Self {
        let element = elements.element_type();
        match (elements.attr().kind(), ScalarCodec::new(element)) {
            (AttrKind::DenseStrings { strings, .. }, _) => {
                self.nested_lists(elements, |printer, at| printer.string(strings[at].bytes()))
            }
            (AttrKind::Dense { data, .. }, Some(codec)) => {
                let part = |at: usize| &data[at * codec.size()..][..codec.size()];
                if element.is_complex() {
                    self.nested_lists(elements, |printer, at| {
                        printer
                            .text("(")
                            .scalar(codec, part(2 * at))
                            .text(",")
                            .scalar(codec, part(2 * at + 1))
                            .text(")")
                    })
                } else {
                    self.nested_lists(elements, |printer, at| printer.scalar(codec, part(at)))
                }
            }
            _ => self,
        }
    }

    /// Writes a splat's one element, or all elements with a level of brackets for each dimension.
    fn nested_lists(
        &mut self,
        elements: Elements,
        print: impl Fn(&mut Self, usize) -> &mut Self,
    ) -> &mut Self {
        if prints_as_splat(elements) {
            return print(self, 0);
        }
        let shape = elements.ty().shape().unwrap_or_default();
        let mut subscripts = vec![0; shape.len()];
        let mut closed = shape.len();
        self.join(", ", 0..elements.len(), |printer, at| {
            printer.out.extend(std::iter::repeat_n(b'[', closed));
            print(printer, at);
            closed = 0;
            for (subscript, &size) in subscripts.iter_mut().zip(shape).rev() {
                *subscript += 1;
                if *subscript < size {
                    break;
                }
                *subscript = 0;
                closed += 1;
            }
            printer.out.extend(std::iter::repeat_n(b']', closed));
            printer
        })
    }

    #[inline]
    fn scalar(&mut self, codec: ScalarCodec, bytes: &[u8]) -> &mut Self {
        match codec.read_float(bytes) {
            Some(value) => self.float(value),
            None if codec.width <= 64 => self.narrow_element(codec, codec.read_i64(bytes)),
            None => self.apint(&codec.read_apint(bytes), !codec.unsigned),
        }
    }

    /// Writes a float without its type.
    pub fn float(&mut self, value: Float) -> &mut Self {
        value.write(&mut self.out);
        self
    }

    #[inline]
    fn narrow_element(&mut self, codec: ScalarCodec, value: i64) -> &mut Self {
        match codec.width {
            1 => self.bool(value != 0),
            width @ 2..=64 if codec.unsigned => self.int(value as u64 & u64::MAX >> (64 - width)),
            _ => self.int(value),
        }
    }

    /// Writes the elements of a dense array with commas between them.
    pub(super) fn array_elements(&mut self, element: Type, words: &[i64]) -> &mut Self {
        let Some(codec) = ScalarCodec::new(element) else { return self };
        if codec.format.is_none() && codec.width <= 64 {
            return self.join(", ", words, |printer, &value| printer.narrow_element(codec, value));
        }
        self.join(", ", words.chunks(codec.width.div_ceil(64) as usize), |printer, words| {
            match codec.format {
                Some(format) => {
                    let bits = words.iter().rev().fold(0, |bits, &word| bits << 64 | u128::from(word as u64));
                    printer.float(Float::from_bits(format, bits))
                }
                None => {
                    let words: Vec<u64> = words.iter().map(|&word| word as u64).collect();
                    printer.apint(&ApInt::from_words(codec.width, &words), !codec.unsigned)
                }
            }
        })
    }
}
