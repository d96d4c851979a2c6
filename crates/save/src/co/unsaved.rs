//! The way out of the journal.

use super::base::SavedCo;
use crate::book::members::{CodeEnded, Members, PlainChild};
use crate::format::entry::Tag;
use crate::format::line::Site;
use crate::format::value::Data;
use crate::journal::current::{self, Mode, Purpose};
use crate::journal::tape::TapeBuffer;
use crate::run::codec::{AsIs, AsText, Codec};
use crate::run::leaf::{Leaf, Resume};
use crate::run::rounds::rounds;
use crate::run::wake;
use pin_project_lite::pin_project;
use skipbeat::adapter::saving;
use skipbeat::{Co, Error, Handle};
use std::ops::ControlFlow::Break;
use std::panic::Location;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

/// # Unsaved code
impl<C: 'static> SavedCo<C> {
    /// Runs `body` with a plain [`Co`], so that it can await anything, and keeps only its result.
    ///
    /// A save lists one that is under way, and a load begins it again, effects and all. The plain coroutines that it had
    /// started are forgotten then, unless they are detached.
    #[track_caller]
    pub fn unsaved<T: Data>(self, body: impl AsyncFn(Co<C>) -> T) -> impl Future<Output = T> {
        unsaved::<AsIs, _, _>(self.co, body)
    }

    /// Like [`unsaved`](Self::unsaved), for a body that uses `?`. It keeps the error as text.
    #[track_caller]
    pub fn try_unsaved<T: Data>(
        self,
        body: impl AsyncFn(Co<C>) -> Result<T, Error>,
    ) -> impl Future<Output = Result<T, Error>> {
        unsaved::<AsText, _, _>(self.co, body)
    }
}

/// It is a step of its own, so that the journal says when it is abandoned.
#[track_caller]
fn unsaved<K: Codec<T>, C, T>(co: Co<C>, body: impl AsyncFn(Co<C>) -> T) -> impl Future<Output = K::Output> {
    let site = Location::caller();
    let inside = async move |()| {
        let code = Unsaved { code: Some(async { K::keep(body(co).await) }), site, ended: None };
        Leaf::<_, Again, AsIs>::at(Tag::Unsaved, code, site).await
    };
    async move { K::give(rounds::<AsIs, _, _, _>((Tag::Unsaved, "", site), (), inside, Break).await) }
}

pin_project! {
    struct Unsaved<F> {
        #[pin]
        code: Option<F>,
        site: Site,
        // Shared with the plain coroutines that it has started, if any.
        ended: Option<Arc<CodeEnded>>,
    }

    impl<F> PinnedDrop for Unsaved<F> {
        fn drop(this: Pin<&mut Self>) {
            let mut this = this.project();
            if let (Some(ended), Mode::Live) = (this.ended, current::mode()) {
                if let Some(members) = saving::extension::<Members>() {
                    _ = ended.set((members.next_serial(), saving::co::<()>().frame()));
                }
            }
            current::drop_apart(|| this.code.set(None));
        }
    }
}

impl<F: Future> Future for Unsaved<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let this = self.project();
        let (polled, started) =
            saving::noting_starts(|| this.code.as_pin_mut().map_or(Poll::Pending, |code| code.poll(cx)));
        started.into_iter().for_each(|child| note_child(child, this.ended));
        polled
    }
}

fn note_child(handle: Handle, ended: &mut Option<Arc<CodeEnded>>) {
    let Some(members) = saving::extension::<Members>().filter(|members| members.find(&handle, |_| ()).is_none()) else {
        return;
    };
    if let Some(starter) = members.find(&saving::co::<()>().handle(), Arc::clone) {
        let ended = Arc::clone(ended.get_or_insert_default());
        members.add_plain_child(PlainChild {
            handle,
            starter: Arc::downgrade(&starter),
            starter_id: starter.id(),
            ended,
        });
    }
}

struct Again;

impl<F> Resume<Unsaved<F>> for Again {
    fn pass_tape(code: Pin<&mut Unsaved<F>>, _: Purpose, _: &TapeBuffer, cx: &mut Context<'_>) {
        current::journal(|journal| journal.tape_poll.iter_mut().for_each(|poll| poll.unsaved.push(code.site)));
        wake::resume_soon(cx);
    }

    fn replaying(cx: &mut Context<'_>) {
        wake::hold_interrupts(cx);
    }
}
