//! Waits for frames, times and conditions.

use super::base::SavedCo;
use crate::format::entry::Tag;
use crate::format::value::Data;
use crate::journal::current::{self, Mode};
use crate::run::codec::{AsIs, AsText};
use crate::run::leaf::{Afresh, Leaf, Taped};
use skipbeat::{Error, Seconds};

/// # Waits
impl<C: 'static> SavedCo<C> {
    /// As [`Co::next_frame`](skipbeat::Co::next_frame).
    #[track_caller]
    pub fn next_frame(self) -> impl Future<Output = ()> {
        Leaf::<_, Afresh, AsIs>::new(Tag::NextFrame, self.co.next_frame())
    }

    /// As [`Co::frames`](skipbeat::Co::frames).
    #[track_caller]
    pub fn frames(self, count: u32) -> impl Future<Output = ()> {
        Leaf::<_, Taped, AsIs>::new(Tag::Frames, self.co.frames(count))
    }

    /// As [`Co::fixed_update`](skipbeat::Co::fixed_update).
    #[track_caller]
    pub fn fixed_update(self) -> impl Future<Output = ()> {
        Leaf::<_, Afresh, AsIs>::new(Tag::FixedUpdate, self.co.fixed_update())
    }

    /// As [`Co::end_of_frame`](skipbeat::Co::end_of_frame).
    #[track_caller]
    pub fn end_of_frame(self) -> impl Future<Output = ()> {
        Leaf::<_, Afresh, AsIs>::new(Tag::EndOfFrame, self.co.end_of_frame())
    }

    /// As [`Co::seconds`](skipbeat::Co::seconds). A save keeps the time that has passed, and not the length.
    #[track_caller]
    pub fn seconds(self, length: impl Into<Seconds>) -> impl Future<Output = ()> {
        Leaf::<_, Taped, AsIs>::new(Tag::Seconds, self.co.seconds(length))
    }

    /// As [`Co::real_seconds`](skipbeat::Co::real_seconds).
    #[track_caller]
    pub fn real_seconds(self, length: impl Into<Seconds>) -> impl Future<Output = ()> {
        Leaf::<_, Taped, AsIs>::new(Tag::RealSeconds, self.co.real_seconds(length))
    }

    /// As [`Co::until`](skipbeat::Co::until).
    #[track_caller]
    pub fn until(self, condition: impl Fn(&mut C) -> bool) -> impl Future<Output = ()> {
        self.until_some(move |context| condition(context).then_some(()))
    }

    /// As [`Co::wait_while`](skipbeat::Co::wait_while).
    #[track_caller]
    pub fn wait_while(self, condition: impl Fn(&mut C) -> bool) -> impl Future<Output = ()> {
        self.until(move |context| !condition(context))
    }

    /// As [`Co::until_some`](skipbeat::Co::until_some).
    #[track_caller]
    pub fn until_some<T: Data>(self, find: impl Fn(&mut C) -> Option<T>) -> impl Future<Output = T> {
        Leaf::<_, Afresh, AsIs>::new(Tag::Condition, self.search(find))
    }

    /// Like [`until_some`](Self::until_some), for a search that can fail. It keeps the error as text.
    #[track_caller]
    pub fn try_until_some<T: Data>(
        self,
        find: impl Fn(&mut C) -> Result<Option<T>, Error>,
    ) -> impl Future<Output = Result<T, Error>> {
        Leaf::<_, Afresh, AsText>::new(Tag::Condition, self.search(move |context| find(context).transpose()))
    }

    /// A load polls the wait, and must not check the condition.
    #[track_caller]
    fn search<T>(self, find: impl Fn(&mut C) -> Option<T>) -> impl Future<Output = T> {
        self.co.until_some(move |context| if let Mode::Tape(_) = current::mode() { None } else { find(context) })
    }
}
