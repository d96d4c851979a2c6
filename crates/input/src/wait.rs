//! The one future behind every wait for a press.

use crate::binding::Binding;
use crate::button::Button;
use crate::input::Input;
use crate::listener::{Hooks, Listener, ListenerState, Subscriber};
use crate::names::ActionNames;
use skipbeat::Co;
use skipbeat::adapter::{Activity, InputWait};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;
use std::{fmt, mem};

/// The wait behind `co.pressed` and `co.prompt`, for adapters that save it. It gives the button, or `None` for a
/// prompt that a skip passed.
#[must_use = "a wait does nothing until you `.await` it"]
pub struct PressWait<C> {
    co: Co<C>,
    is_prompt: bool,
    /// Tells the scheduler what this waits for.
    core: InputWait,
    progress: Progress,
}

enum Progress {
    Before(Binding),
    Listening {
        listener: Listener,
        /// The scope's game time when the hold under way was last read.
        read_at: Duration,
    },
    /// It no longer takes presses from others, even if the future is kept.
    Over,
}

struct WaitHooks {
    activity: Activity,
    action_names: ActionNames,
}

impl Hooks for WaitHooks {
    fn is_active(&self) -> bool {
        self.activity.is_active()
    }

    fn on_news(&self) {
        self.activity.wake();
    }
}

/// For the inspector.
impl fmt::Display for Subscriber<WaitHooks> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.hooks.action_names.write(&self.binding, f)
    }
}

impl<C: AsMut<Input> + 'static> PressWait<C> {
    /// As [`InputWaits::pressed`](crate::InputWaits::pressed).
    #[inline]
    #[track_caller]
    pub fn pressed(co: Co<C>, binding: impl Into<Binding>) -> Self {
        Self { co, is_prompt: false, core: InputWait::choice(), progress: Progress::Before(binding.into()) }
    }

    /// As [`InputWaits::prompt`](crate::InputWaits::prompt).
    #[inline]
    #[track_caller]
    pub fn prompt(co: Co<C>, binding: impl Into<Binding>) -> Self {
        Self { co, is_prompt: true, core: InputWait::prompt(), progress: Progress::Before(binding.into()) }
    }

    /// Its unread press and the hold under way. This works outside a step too.
    pub fn state(&self) -> ListenerState {
        match &self.progress {
            Progress::Listening { listener, .. } => listener.state(),
            Progress::Before(_) | Progress::Over => ListenerState::default(),
        }
    }

    /// Begins the wait where one with this `state` stood. Call it where the wait is polled, on the clock of the save.
    pub fn restore(&mut self, state: &ListenerState) {
        self.listen(false);
        if let Progress::Listening { listener, read_at } = &mut self.progress {
            self.co.with(|context| context.as_mut().restore_listener(listener, state));
            *read_at = self.co.time();
        }
    }

    #[inline(never)]
    fn begin(&mut self) {
        let is_skipping = self.co.is_skipping();
        if !(self.is_prompt && is_skipping) {
            self.listen(!is_skipping);
        }
    }

    fn listen(&mut self, takes_buffered: bool) {
        let Progress::Before(binding) = &mut self.progress else { return };
        let (binding, activity) = (mem::take(binding), self.co.activity());
        let subscriber = self.co.with(|context| {
            let input = context.as_mut();
            let hooks = WaitHooks { activity, action_names: input.0.action_names.clone() };
            input.subscribe(binding, true, takes_buffered, hooks)
        });
        self.core.describe(&subscriber);
        self.progress = Progress::Listening { listener: Listener::new(subscriber), read_at: Duration::ZERO };
    }
}

/// Counts the time of the hold under way, and takes the press.
#[inline(never)]
fn read<C: 'static>(co: Co<C>, listener: &mut Listener, read_at: &mut Duration) -> Option<Button> {
    // The player's finger is not hurried by a skip.
    let counts = listener.subscriber.binding.hold.get().is_some() && !co.is_skipping() && !co.is_unseen();
    let now = co.time();
    let passed = now.saturating_sub(mem::replace(read_at, now));
    listener.read(None, |state, binding| {
        let has_begun = state.hold.as_ref().is_some_and(|hold| hold.elapsed.is_some());
        state.advance_hold(binding, if counts && has_begun { passed } else { Duration::ZERO });
    })
}

impl<C: AsMut<Input> + 'static> Future for PressWait<C> {
    type Output = Option<Button>;

    #[inline]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Button>> {
        if let Progress::Before(_) = self.progress {
            self.begin();
        }
        let Self { co, core, progress, .. } = &mut *self;
        let polled = core.poll(cx, |is_passed| match progress {
            _ if is_passed => Some(None),
            Progress::Listening { listener, read_at } => {
                listener.has_news().then(|| read(*co, listener, read_at))?.map(Some)
            }
            _ => None,
        });
        if polled.is_ready() {
            *progress = Progress::Over;
        }
        polled
    }
}

impl<C> fmt::Debug for PressWait<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PressWait").field("core", &self.core).finish_non_exhaustive()
    }
}
