//! What an input holds, and how an event gets into a frame.

use crate::binding::Binding;
use crate::button::Button;
use crate::edges::Edges;
use crate::event::Event;
use crate::held::{Actions, Held};
use crate::kept::{Kept, KeptEvents};
use crate::names::ActionNames;
use crate::owners::{Listeners, Owners};
use crate::recent::Recent;
use std::any::Any;
use std::collections::HashMap;
use std::fmt;
use std::sync::Weak;
use std::time::Duration;

/// Which buttons are held, and which went down or up in this frame.
///
/// Feed it events, read it, then call [`end_frame`](Self::end_frame). A press is a change from up to down, so key
/// repeats make none, and a tap within one frame is not lost. A second tap in one frame is kept for the next.
///
/// ```
/// use skipbeat_input::{Input, Key};
///
/// let mut input = Input::new();
/// input.press(Key::Space);
/// assert!(input.just_pressed(Key::Space));
/// input.end_frame();
/// input.press(Key::Space); // a repeat
/// assert!(input.is_held(Key::Space) && !input.just_pressed(Key::Space));
/// ```
// Boxed, since a runner swaps its input with the host's in every call.
#[derive(Default)]
pub struct Input(pub(crate) Box<Inner>);

#[derive(Default)]
pub(crate) struct Inner {
    pub(super) state: InputState,
    pub(super) actions: Actions,
    pub(super) listeners: Listeners,
    #[cfg(feature = "scheduler")]
    pub(super) followed: Option<skipbeat::adapter::FrameView>,
    /// The subscriber of each group, by its binding and its keeper.
    pub(super) groups: HashMap<(Binding, usize), Weak<dyn Any + Send + Sync>>,
    /// The one that was last joined. Listeners come in runs, and hashing a binding costs more than joining a group.
    pub(super) last_group: Option<Weak<dyn Any + Send + Sync>>,
    pub(crate) action_names: ActionNames,
    /// X11 has announced the release of a wheel's button, which winit will report as a second notch.
    #[cfg(feature = "winit")]
    pub(crate) wheel_release_is_next: bool,
}

/// What the player has done so far: held buttons, this frame's edges, and kept and buffered presses. From
/// [`Input::state`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct InputState {
    pub(super) held: Held,
    pub(super) edges: Edges,
    /// Events that this frame had no room for, oldest first.
    pub(super) kept: KeptEvents,
    /// How many presses have ever been kept.
    pub(super) presses_kept: u64,
    pub(super) recent: Recent,
    /// Buttons that were found held, whose next down may only confirm that.
    pub(super) found: Vec<Button>,
    pub(super) fingers: Vec<u64>,
    /// How far the wheel is past its last notch, across and along, in thousandths.
    pub(super) scrolled: [i32; 2],
}

/// # Frames
impl Input {
    /// Nothing held, and nobody listening.
    pub fn new() -> Self {
        Self::default()
    }

    /// Closes the frame: its edges expire, and any that were kept back begin the next.
    pub fn end_frame(&mut self) {
        let this = &mut *self.0;
        let (mut elapsed, mut time) = (Duration::ZERO, None);
        if let Some(frames) = &this.listeners.frames {
            let now = (frames.read)();
            (elapsed, time) = (now.real_delta, (!now.is_paused).then_some(now.time));
            if frames.end_frame() {
                return this.listeners.end_unseen_frame();
            }
        }
        this.state.recent.end_frame(time);
        this.state.edges.frame.clear();
        this.listeners.end_frame(elapsed);
        this.show_kept();
    }

    /// Opens a fixed step, which sees the releases and unowned presses since the one before.
    pub fn begin_fixed_step(&mut self) {
        if !self.0.is_hidden() {
            self.0.state.edges.begin_fixed_step();
        }
    }

    /// A copy of what the player has done so far, for a rollback or a replay. It leaves out the actions, which are
    /// settings, and the listeners, which are saved with their coroutines.
    pub fn state(&self) -> InputState {
        let mut state = self.0.state.clone();
        state.recent.move_clock(self.0.time(), Duration::ZERO);
        state
    }

    /// Goes back to `state`. Call it before loading the coroutines that were saved with it.
    ///
    /// A game that loads a player's save leaves the input alone: the keys held then are not held now.
    pub fn restore(&mut self, state: &InputState) {
        let time = self.0.time();
        self.0.state.clone_from(state);
        self.0.state.recent.move_clock(Duration::ZERO, time);
        self.0.listeners.cancel_holds(|button| !state.held.has(button));
    }
}

impl Inner {
    pub(super) fn time(&self) -> Duration {
        self.listeners.frames.as_ref().map_or(Duration::ZERO, |frames| (frames.read)().time)
    }

    pub(super) fn is_hidden(&self) -> bool {
        self.listeners.frames.as_ref().is_some_and(|frames| frames.is_hidden())
    }

    /// Shows an event that has just come in this frame, or keeps it for a later one.
    pub(super) fn add(&mut self, event: Option<Event>) {
        let Some(event) = event else { return };
        self.listeners.frames.iter().for_each(|frames| frames.note_event());
        let owners = if event.is_press { self.listeners.owners(&event) } else { Owners::default() };
        if !self.state.edges.clashes(&event) && !self.state.kept.holds_back(&event) && owners.have_room() {
            return self.show(event, &owners);
        }
        if !event.is_press {
            self.listeners.cancel_holds(|button| event.has(button));
        }
        let claim = owners.claim(self.state.presses_kept);
        self.state.presses_kept = self.state.presses_kept.saturating_add(event.is_press.into());
        self.state.kept.push(Kept { event, claim });
    }

    /// Shows the kept events that the new frame has room for.
    fn show_kept(&mut self) {
        let mut from = 0;
        while let Some((number, Kept { event, claim })) = self.state.kept.next_free(from) {
            from = number + 1;
            let owners = || claim.map(|claim| self.listeners.owners_of_kept(event, claim)).unwrap_or_default();
            if let Some(owners) = (!self.state.edges.clashes(event)).then(owners).filter(Owners::have_room) {
                let event = self.state.kept.take(number);
                self.show(event, &owners);
            }
        }
    }

    fn show(&mut self, event: Event, owners: &Owners) {
        self.state.edges.add(&event, !owners.is_empty());
        owners.subscribers().for_each(|subscriber| self.listeners.serve(subscriber, &event, &self.state.held));
        if !event.is_press {
            self.listeners.cancel_holds(|button| event.has(button));
            self.state.recent.release(&event);
        } else if owners.is_empty() {
            self.state.recent.add(event);
        }
    }
}

/// Lets an `Input` be a scheduler's whole context.
impl AsMut<Self> for Input {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let InputState { held, edges, .. } = &self.0.state;
        let held: Vec<Button> = held.buttons().collect();
        f.debug_struct("Input").field("held", &held).field("edges", &edges.frame).finish_non_exhaustive()
    }
}
