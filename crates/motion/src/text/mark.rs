//! What a saved game keeps of a typewriter, and its stored form.

use super::cues::Reported;
use super::line::Along;

/// What a saved game keeps of a [`Typewriter`](crate::Typewriter).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TypewriterMark(pub(super) Option<Begun>);

/// The mark of a typewriter that has been polled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Begun {
    pub(super) cursor: Cursor,
    /// Marks from saves of format 1 have none.
    pub(super) wording: Option<Wording>,
}

/// All that changes as a line is typed, but for the timer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cursor {
    /// The index of the last step that was reached.
    pub(super) step: usize,
    /// Where the line was when the timer began.
    pub(super) start: Along,
    pub(super) rate: f32,
    /// How many bytes the last write showed.
    pub(super) written: Option<usize>,
}

/// What it takes to go on in a line that has been edited or translated.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Wording {
    /// Of the line whose steps the cursor counts.
    pub(super) fingerprint: u32,
    pub(super) cues: Reported,
}

/// The first form had four fields. Postcard does not store how many a struct has, so a mark that has the fifth says so
/// with a `step` that no line reaches, and keeps the real step in the fifth.
#[cfg(feature = "serde")]
mod stored {
    use super::{Along, Begun, Cursor, Wording};
    use serde::de::{self, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use std::fmt;

    const HAS_MORE: usize = u32::MAX as usize;
    const FIELDS: &[&str] = &["step", "start", "rate", "written", "more"];

    #[derive(Serialize)]
    #[serde(rename = "Cursor")]
    struct FirstForm {
        step: usize,
        start: Along,
        rate: f32,
        written: Option<usize>,
    }

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Cursor")]
    struct Fields {
        step: usize,
        start: Along,
        rate: f32,
        written: Option<usize>,
        more: Option<(usize, Wording)>,
    }

    impl Fields {
        fn into_mark(self) -> Begun {
            let Self { step, start, rate, written, more } = self;
            let (step, wording) = more.map_or((step, None), |(step, wording)| (step, Some(wording)));
            Begun { cursor: Cursor { step, start, rate, written }, wording }
        }
    }

    impl Serialize for Begun {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let Cursor { step, start, rate, written } = self.cursor;
            match self.wording.map(|wording| (step, wording)) {
                None => FirstForm { step, start, rate, written }.serialize(serializer),
                more => Fields { step: HAS_MORE, start, rate, written, more }.serialize(serializer),
            }
        }
    }

    impl<'de> Deserialize<'de> for Begun {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_struct("Cursor", FIELDS, EitherForm).map(Fields::into_mark)
        }
    }

    struct EitherForm;

    impl<'de> Visitor<'de> for EitherForm {
        type Value = Fields;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a typewriter's mark")
        }

        fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Fields, A::Error> {
            Fields::deserialize(MapAccessDeserializer::new(fields))
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Fields, A::Error> {
            fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(fields: &mut A, index: usize) -> Result<T, A::Error> {
                fields.next_element()?.ok_or_else(|| de::Error::missing_field(FIELDS[index]))
            }
            let step = next(&mut fields, 0)?;
            let (start, rate, written) = (next(&mut fields, 1)?, next(&mut fields, 2)?, next(&mut fields, 3)?);
            let more = if step == HAS_MORE { next(&mut fields, 4)? } else { None };
            Ok(Fields { step, start, rate, written, more })
        }
    }
}
