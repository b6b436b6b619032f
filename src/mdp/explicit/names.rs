//! Numbers for names, in the order in which a file first mentions them.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::Deserializer;
use serde::de::{DeserializeSeed, Visitor};

/// As a seed, it reads a key and gives its number, with no allocation for a name that is known.
#[derive(Debug, Default)]
pub(super) struct Names {
    numbers: FxHashMap<Box<str>, u32>,
    pub names: Vec<Box<str>>,
    /// For each name, the latest object in which it was a key.
    objects: Vec<usize>,
}

impl Names {
    /// Notes that the name is a key of `object`, and says whether it already was.
    pub fn is_repeated(&mut self, name: usize, object: usize) -> bool {
        std::mem::replace(&mut self.objects[name], object) == object
    }
}

impl<'de> DeserializeSeed<'de> for &mut Names {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<usize, D::Error> {
        input.deserialize_str(self)
    }
}

impl Visitor<'_> for &mut Names {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E>(self, name: &str) -> Result<usize, E> {
        if let Some(&number) = self.numbers.get(name) {
            return Ok(number as usize);
        }
        let number = self.names.len();
        self.numbers.insert(name.into(), number as u32);
        self.names.push(name.into());
        self.objects.push(usize::MAX);
        Ok(number)
    }
}
