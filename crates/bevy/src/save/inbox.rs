//! Reading messages in a saved body.
//!
//! A place in Bevy's list of messages means nothing in another process, so a load begins at the list's end. Just before
//! a save, the messages that an inbox has yet to read are moved into a signal's queue, which the save holds.

use crate::context::{Context, access};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use skipbeat::{Error, Signal, Winner};
use skipbeat_ecs::SavedCo;
use skipbeat_save::{Data, SavedReceiver};
use std::any::type_name;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// An [`Inbox`](crate::Inbox) in a saved body, from [`messages`](crate::SavedBevyWaits::messages). A save holds the
/// messages that it has yet to read.
pub struct SavedInbox<M: Message> {
    co: SavedCo<Context>,
    reader: Arc<Reader<M>>,
    set_aside: SavedReceiver<M>,
}

struct Reader<M: Message> {
    cursor: Mutex<MessageCursor<M>>,
    set_aside: Signal<M>,
}

impl<M: Message + Clone + Data> SavedInbox<M> {
    #[track_caller]
    pub(super) fn new(co: SavedCo<Context>) -> Self {
        let reader = Arc::new(Reader { cursor: Mutex::default(), set_aside: Signal::new() });
        let opened = Arc::clone(&reader);
        // A load calls this again.
        let set_aside = co.subscribe(move |world| {
            *opened.cursor() = access::messages(world).map(Messages::get_cursor_current).unwrap_or_default();
            world.get_resource_or_init::<Readers>().add(Arc::downgrade(&opened) as Weak<_>);
            opened.set_aside.clone()
        });
        Self { co, reader, set_aside }
    }

    /// Waits for the next message. It ends with an error if the app no longer has such messages.
    #[track_caller]
    pub fn recv(&self) -> impl Future<Output = Result<M, Error>> {
        self.find(|_| true)
    }

    /// Like [`recv`](Self::recv), passing over the messages that are not `wanted`. A load calls that again for some of
    /// them, so it must look at nothing but the message and the body's own values.
    #[track_caller]
    pub fn find(&self, wanted: impl Fn(&M) -> bool + Clone) -> impl Future<Output = Result<M, Error>> {
        // The first is made here, so that the inspector shows the caller's line.
        let mut next = self.next(wanted.clone());
        async move {
            loop {
                match next.await {
                    Winner::First(message) if wanted(&message) => return Ok(message),
                    Winner::First(_) => next = self.next(wanted.clone()),
                    Winner::Second(found) => return found,
                }
            }
        }
    }

    /// What was set aside is older, so it comes first.
    #[track_caller]
    fn next(&self, wanted: impl Fn(&M) -> bool) -> impl Future<Output = Winner<M, Result<M, Error>>> {
        let find = move |world: &mut Context| access::find_message(world, &mut self.reader.cursor(), &wanted);
        self.co.race((self.set_aside.recv(), self.co.try_until_some(find)))
    }
}

impl<M: Message> Reader<M> {
    fn cursor(&self) -> MutexGuard<'_, MessageCursor<M>> {
        self.cursor.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

trait AnyReader: Send + Sync {
    fn set_aside_unread(&self, world: &World);
}

impl<M: Message + Clone> AnyReader for Reader<M> {
    fn set_aside_unread(&self, world: &World) {
        if let Some(messages) = world.get_resource::<Messages<M>>() {
            self.cursor().read(messages).for_each(|message| self.set_aside.send(message.clone()));
        }
    }
}

/// The readers of all saved inboxes.
#[derive(Resource, Default)]
struct Readers(Vec<Weak<dyn AnyReader>>);

impl Readers {
    fn add(&mut self, reader: Weak<dyn AnyReader>) {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|reader| reader.strong_count() > 0);
            self.0.reserve(self.0.len());
        }
        self.0.push(reader);
    }
}

/// Call it just before a save.
pub(super) fn set_aside_unread(world: &World) {
    let readers = world.get_resource::<Readers>().into_iter().flat_map(|readers| &readers.0);
    readers.filter_map(Weak::upgrade).for_each(|reader| reader.set_aside_unread(world));
}

impl<M: Message> fmt::Debug for SavedInbox<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SavedInbox<{}>", type_name::<M>())
    }
}
