//! One value, in postcard's encoding.

use super::depth::Limited;
use postcard::ser_flavors;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// What a journal can hold: any type with serde's `Serialize` and `Deserialize`.
///
/// It must not need a format that describes itself, as serde's `untagged`, `tag`, `flatten` and `skip_serializing_if` do.
/// Such a value is reported as it is written.
#[diagnostic::on_unimplemented(
    note = "a saved coroutine keeps this value: derive `Serialize` and `Deserialize` for it, or return `()`",
    note = "for a `Result` with an error, use the method whose name begins with `try_`"
)]
pub trait Data: Serialize + DeserializeOwned {}

impl<T: Serialize + DeserializeOwned> Data for T {}

struct Append<'a>(&'a mut Vec<u8>);

impl ser_flavors::Flavor for Append<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match *bytes {
            // Most numbers, for which a call to `memcpy` would cost more than all the rest.
            [byte] => self.0.push(byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// Why a value cannot be kept.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Unfit {
    Unwritable,
    Unreadable,
}

impl Unfit {
    /// What follows the name of the value's type in a message.
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Unwritable => {
                "cannot be written (its `Serialize` failed, it uses `flatten` or `skip_serializing_if`, or it nests \
                 deeper than 256 levels)"
            }
            Self::Unreadable => {
                "cannot be read back (it uses `tag` or `untagged`, or its `Deserialize` does not take what it writes)"
            }
        }
    }
}

/// Appends a user's value. Only [`write`] finds out whether that can be read.
pub(crate) fn write_unchecked<T: Serialize>(value: &T, out: &mut Vec<u8>) -> Result<(), Unfit> {
    postcard::serialize_with_flavor(&Limited::new(value), Append(out)).map_err(|_| Unfit::Unwritable)
}

/// Appends a user's value and reads it back, so that what would not load is found now and not by a player.
#[inline]
pub(crate) fn write<T: Data>(value: &T, out: &mut Vec<u8>) -> Result<(), Unfit> {
    let start = out.len();
    write_unchecked(value, out)?;
    read::<T>(&out[start..]).map(drop).ok_or(Unfit::Unreadable)
}

/// [`write`] for the crate's own types.
pub(crate) fn put<T: Serialize + ?Sized>(value: &T, out: &mut Vec<u8>) {
    postcard::serialize_with_flavor(value, Append(out)).expect("numbers, text and bytes can always be written");
}

/// Fills in the length of the bytes from `start` on. One byte before them was left for it.
#[inline]
pub(crate) fn close(out: &mut Vec<u8>, start: usize) {
    #[cold]
    fn widen(out: &mut Vec<u8>, start: usize) {
        let mut length = Vec::new();
        put(&(out.len() - start), &mut length);
        out.splice(start - 1..start, length);
    }
    match out.len() - start {
        length @ 0..0x80 => out[start - 1] = length as u8,
        _ => widen(out, start),
    }
}

/// Takes one of the crate's own types from the front of `bytes`.
pub(crate) fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}

/// Reads a user's value, which must use all of `bytes`.
pub(crate) fn read<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let mut reader = postcard::Deserializer::from_bytes(bytes);
    let value = T::deserialize(Limited::new(&mut reader)).ok()?;
    reader.finalize().ok()?.is_empty().then_some(value)
}

/// Some `T`, for code that must be given one though nothing that it does will count. Most types can be read from one
/// of these patterns: the third is an `Id`, and the fourth a number with high bits, as an entity is.
pub(crate) fn made_up<T: DeserializeOwned>() -> Option<T> {
    let patterns: [&[u8]; 4] = [&[0], &[1], &[8], &[0x81, 0x81, 0x81, 0x81, 0x81, 1]];
    patterns.iter().find_map(|pattern| {
        T::deserialize(Limited::new(&mut postcard::Deserializer::from_bytes(&pattern.repeat(1024)))).ok()
    })
}
