//! The `"0x..."` strings that hold large constants and resources.

/// Checked and then decoded while it is still in the nearest cache.
const CHUNK_BYTES: usize = 8 << 10;

/// The bytes that `text`, the contents of a string such as `"0x01FF"`, spells in hexadecimal.
///
/// Returns `None` unless it is `0x` and then pairs of hexadecimal digits.
pub fn decode_hex(text: &[u8]) -> Option<Vec<u8>> {
    let digits = text.strip_prefix(b"0x").filter(|digits| digits.len().is_multiple_of(2))?;
    let mut bytes = vec![0; digits.len() / 2];
    for (digits, bytes) in digits.chunks(2 * CHUNK_BYTES).zip(bytes.chunks_mut(CHUNK_BYTES)) {
        faster_hex::hex_decode(digits, bytes).ok()?;
    }
    Some(bytes)
}
