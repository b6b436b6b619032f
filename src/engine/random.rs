//! Named random streams.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// The generator behind a stream. It is named, so that a seed means the same in every release.
pub type Stream = Xoshiro256PlusPlus;

/// A one-word generator that an item, such as a customer, can carry along.
pub type ItemStream = SplitMix64;

/// A point in a tree of independent random streams.
///
/// A stream depends only on the root seed and the names and numbers on the way to it, never on what
/// was drawn elsewhere. That is how two policies come to meet the same customers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seed(u64);

impl Seed {
    /// The root of a tree.
    pub fn new(seed: u64) -> Self {
        Self(scramble(seed))
    }

    /// The branch with this name.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        name.bytes().fold(self.numbered(u64::MAX), |seed, byte| seed.numbered(byte.into()))
    }

    /// The branch with this number.
    #[must_use]
    #[inline]
    pub fn numbered(self, number: u64) -> Self {
        Self(scramble(self.0 ^ scramble(number).rotate_left(32)))
    }

    /// A hash of the way to this point.
    #[inline]
    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    /// The stream at this point.
    pub fn stream(self) -> Stream {
        Stream::seed_from_u64(self.0)
    }

    /// A short stream at this point that is cheap to make and to hold.
    #[inline]
    pub fn item_stream(self) -> ItemStream {
        ItemStream::seed_from_u64(self.0)
    }
}

#[inline]
fn scramble(word: u64) -> u64 {
    SplitMix64::seed_from_u64(word).next_u64()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_branches_share_a_stream() {
        let mut firsts = std::collections::HashSet::new();
        for root in (0..30).map(Seed::new) {
            for replication in (0..30).map(|number| root.numbered(number)) {
                for name in ["", "a", "ab", "ba"] {
                    assert!(firsts.insert(replication.named(name).stream().next_u64()));
                }
            }
        }
    }
}
