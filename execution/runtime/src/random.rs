//! Random numbers. A seed gives the sequence that it gives under MLIR's runner on GNU/Linux, whose programs
//! print what they draw: a Mersenne Twister, narrowed to a range by Lemire's method.

use rand_mt::Mt;

pub struct Generator(Mt);

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self(Mt::new(seed as u32))
    }

    /// A uniform number from zero up to and including `last`.
    pub fn up_to(&mut self, last: u64) -> u64 {
        loop {
            let drawn = if last > u32::MAX.into() {
                Some(self.up_to(last >> 32) << 32 | u64::from(self.0.next_u32())).filter(|&wide| wide <= last)
            } else {
                let product = u64::from(self.0.next_u32()) * (last + 1);
                (u64::from(product as u32) >= (1 << 32) % (last + 1)).then_some(product >> 32)
            };
            if let Some(number) = drawn {
                return number;
            }
        }
    }

    /// The numbers below `count` in a random order.
    pub fn permutation(&mut self, count: u64) -> Vec<u64> {
        let mut numbers: Vec<_> = (0..count).collect();
        // While it fits in 32 bits, one draw places two numbers.
        let in_pairs = count < 1 << 16;
        let mut next = 1;
        while next < count {
            if in_pairs && (count - next).is_multiple_of(2) {
                let both = self.up_to((next + 1) * (next + 2) - 1);
                numbers.swap(next as usize, (both / (next + 2)) as usize);
                numbers.swap(next as usize + 1, (both % (next + 2)) as usize);
                next += 2;
            } else {
                numbers.swap(next as usize, self.up_to(next) as usize);
                next += 1;
            }
        }
        numbers
    }
}
