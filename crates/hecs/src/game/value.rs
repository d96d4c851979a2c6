//! Components and resources in CBOR, which names fields and variants, so that they can be read after a patch.

use cbor4ii::core::dec::{self, Reference};
use cbor4ii::core::enc;
use cbor4ii::serde::{DecodeError, Deserializer, EncodeError, Serializer};
use skipbeat_save::Data;
use std::convert::Infallible;

/// How deep a value may nest. It bounds the stack that a damaged one can take.
const LEVELS: usize = 256;

/// The error is the end of a sentence about the value.
pub(super) fn write<T: Data>(value: &T, out: &mut Vec<u8>) -> Result<(), String> {
    value.serialize(&mut Serializer::new(Append(out))).map_err(|error| match error {
        EncodeError::Custom(message) => format!("cannot be written: {message}"),
        EncodeError::Core(error) => format!("cannot be written: {error}"),
    })
}

struct Append<'a>(&'a mut Vec<u8>);

impl enc::Write for Append<'_> {
    type Error = Infallible;

    #[inline]
    fn push(&mut self, bytes: &[u8]) -> Result<(), Infallible> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }
}

/// Values that follow one another.
pub(super) struct Values<'a> {
    rest: &'a [u8],
    depth: usize,
}

impl<'a> Values<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, depth: 0 }
    }

    /// The error says what is wrong with the value.
    pub(super) fn read<T: Data>(&mut self) -> Result<T, String> {
        T::deserialize(&mut Deserializer::new(&mut *self)).map_err(|error| self.explain(error))
    }

    /// Bytes are left over if a type reads less than was written, as a variant that has lost its fields does.
    pub(super) fn finish(self) -> Result<(), String> {
        if self.rest.is_empty() { Ok(()) } else { Err("more was stored than its type reads".to_owned()) }
    }

    #[cold]
    fn explain(&self, error: DecodeError<Infallible>) -> String {
        match error {
            DecodeError::Custom(message) => message.into(),
            DecodeError::Core(dec::Error::DepthOverflow { .. }) if self.claims_too_much() => {
                "a list claims more items than there are bytes".to_owned()
            }
            DecodeError::Core(dec::Error::DepthOverflow { .. }) => format!("it nests deeper than {LEVELS} levels"),
            DecodeError::Core(dec::Error::Mismatch { name, .. }) => {
                format!("its type has `{name}` where another kind of value is stored")
            }
            DecodeError::Core(dec::Error::RequireLength { name, .. }) => format!("a stored {name} has another length"),
            DecodeError::Core(dec::Error::Eof { .. }) => "less was stored than its type reads".to_owned(),
            DecodeError::Core(error) => error.to_string(),
        }
    }

    /// Whether a list or a map is next whose length cannot be true. Serde would reserve memory for it, at each level.
    #[inline]
    fn claims_too_much(&self) -> bool {
        let Some((&head @ (0x99..=0x9b | 0xb9..=0xbb), rest)) = self.rest.split_first() else { return false };
        let length = rest.iter().take(1 << (head & 3)).fold(0, |length, &byte| length << 8 | u64::from(byte));
        length > rest.len() as u64
    }
}

impl<'a> dec::Read<'a> for Values<'a> {
    type Error = Infallible;

    #[inline]
    fn fill<'b>(&'b mut self, wanted: usize) -> Result<Reference<'a, 'b>, Infallible> {
        Ok(Reference::Long(&self.rest[..wanted.min(self.rest.len())]))
    }

    #[inline]
    fn advance(&mut self, count: usize) {
        self.rest = &self.rest[count.min(self.rest.len())..];
    }

    #[inline]
    fn step_in(&mut self) -> bool {
        let is_allowed = self.depth < LEVELS && !self.claims_too_much();
        self.depth += usize::from(is_allowed);
        is_allowed
    }

    #[inline]
    fn step_out(&mut self) {
        self.depth -= 1;
    }
}
