//! Which cues a line has reported, in a form that still means something in another wording of that line.

/// How many different names are counted apart. A mark is `Copy`, so it has a fixed size.
const NAMES: usize = 16;

/// FNV-1a. Marks store it, so it must be the same on every platform and in every release.
pub(super) fn hash(bytes: impl IntoIterator<Item = u8>) -> u32 {
    bytes.into_iter().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// How often each name has been reported.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Reported {
    /// The hash of a name, and its count. The unused entries are last, with a count of zero.
    names: [(u32, u32); NAMES],
    /// The count of all the names for which there was no room.
    others: u32,
}

impl Reported {
    pub(super) fn add(&mut self, name: &str) {
        let hash = hash(name.bytes());
        let entry = self.names.iter_mut().find(|(known, count)| *known == hash || *count == 0);
        let count = entry.map_or(&mut self.others, |(known, count)| {
            *known = hash;
            count
        });
        *count = count.saturating_add(1);
    }

    /// Gives a function to call with each cue of a line, in order, which tells whether that one has been reported.
    pub(super) fn matcher(mut self) -> impl FnMut(&str) -> bool {
        let used = self.used().len();
        move |name| {
            let hash = hash(name.bytes());
            let entry = self.names[..used].iter_mut().find(|(known, _)| *known == hash);
            let left = entry.map_or(&mut self.others, |(_, count)| count);
            std::mem::replace(left, left.saturating_sub(1)) > 0
        }
    }

    fn used(&self) -> &[(u32, u32)] {
        &self.names[..self.names.iter().take_while(|(_, count)| *count > 0).count()]
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Reported {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.used(), self.others).serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Reported {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (used, others) = <(Vec<(u32, u32)>, u32)>::deserialize(deserializer)?;
        let mut names = [(0, 0); NAMES];
        let too_many = || serde::de::Error::invalid_length(used.len(), &"at most 16 names of cues");
        names.get_mut(..used.len()).ok_or_else(too_many)?.copy_from_slice(&used);
        Ok(Self { names, others })
    }
}
