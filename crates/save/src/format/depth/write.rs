//! Counts levels as a value is written, just as reading will.

use super::limit::Limited;
use serde::ser::{self, Error, Serialize, Serializer};
use std::fmt::Display;

impl<T: Serialize + ?Sized> Serialize for Limited<&T> {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(Limited(writer, self.1))
    }
}

fn enter<E: Error>(left: u16) -> Result<u16, E> {
    left.checked_sub(1).ok_or_else(|| E::custom("the value nests too deep"))
}

/// The forms are: no level; a level with nothing in it; with one value; and with parts that follow.
macro_rules! forward {
    (flat $($method:ident($($name:ident: $type:ty),*))*) => {$(
        fn $method(self, $($name: $type),*) -> Result<S::Ok, S::Error> {
            self.0.$method($($name),*)
        }
    )*};
    (empty $($method:ident($($name:ident: $type:ty),*))*) => {$(
        fn $method(self, $($name: $type),*) -> Result<S::Ok, S::Error> {
            enter(self.1).and_then(|_| self.0.$method($($name),*))
        }
    )*};
    (one $($method:ident($($name:ident: $type:ty),*))*) => {$(
        fn $method<T: Serialize + ?Sized>(self, $($name: $type,)* value: &T) -> Result<S::Ok, S::Error> {
            self.0.$method($($name,)* &Limited(value, enter(self.1)?))
        }
    )*};
    (parts $($method:ident($($name:ident: $type:ty),*) -> $parts:ident)*) => {$(
        type $parts = Limited<S::$parts>;

        fn $method(self, $($name: $type),*) -> Result<Self::$parts, S::Error> {
            let left = enter(self.1)?;
            Ok(Limited(self.0.$method($($name),*)?, left))
        }
    )*};
}

type Name = &'static str;

impl<S: Serializer> Serializer for Limited<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    forward! { flat
        serialize_i8(n: i8) serialize_i16(n: i16) serialize_i32(n: i32) serialize_i64(n: i64) serialize_i128(n: i128)
        serialize_u8(n: u8) serialize_u16(n: u16) serialize_u32(n: u32) serialize_u64(n: u64) serialize_u128(n: u128)
        serialize_f32(n: f32) serialize_f64(n: f64) serialize_bool(flag: bool) serialize_char(letter: char)
        serialize_str(text: &str) serialize_bytes(bytes: &[u8]) serialize_unit() serialize_unit_struct(name: Name)
    }

    forward! { empty serialize_none() serialize_unit_variant(name: Name, index: u32, variant: Name) }

    forward! { one
        serialize_some() serialize_newtype_struct(name: Name)
        serialize_newtype_variant(name: Name, index: u32, variant: Name)
    }

    forward! { parts
        serialize_seq(len: Option<usize>) -> SerializeSeq
        serialize_map(len: Option<usize>) -> SerializeMap
        serialize_tuple(len: usize) -> SerializeTuple
        serialize_struct(name: Name, len: usize) -> SerializeStruct
        serialize_tuple_struct(name: Name, len: usize) -> SerializeTupleStruct
        serialize_tuple_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeTupleVariant
        serialize_struct_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeStructVariant
    }

    fn collect_str<T: Display + ?Sized>(self, text: &T) -> Result<S::Ok, S::Error> {
        self.0.collect_str(text)
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }
}

macro_rules! parts {
    ($($parts:ident { $($method:ident($($name:ident: $type:ty)?))+ $(; $skip:ident)? })*) => {$(
        impl<P: ser::$parts> ser::$parts for Limited<P> {
            type Ok = P::Ok;
            type Error = P::Error;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($name: $type,)? value: &T) -> Result<(), P::Error> {
                self.0.$method($($name,)? &Limited(value, self.1))
            })+

            // The bytes do not say which field is missing, so reading them back may not even fail.
            $(fn $skip(&mut self, _: Name) -> Result<(), P::Error> {
                Err(P::Error::custom("a field is left out"))
            })?

            fn end(self) -> Result<P::Ok, P::Error> {
                self.0.end()
            }
        }
    )*};
}

parts! {
    SerializeSeq { serialize_element() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeTuple { serialize_element() }
    SerializeStruct { serialize_field(name: Name); skip_field }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeStructVariant { serialize_field(name: Name); skip_field }
}
