//! Making listeners.

use super::state::Input;
use crate::binding::Binding;
use crate::group::{GroupListener, GroupMember, Groups, Members};
use crate::listener::{Hooks, Listener, ListenerState, Subscriber};
use std::any::Any;
use std::sync::{Arc, Weak};

/// # Listening
impl Input {
    /// Claims later presses of `binding`. Unless that has a buffer, it never sees a press that has already come.
    ///
    /// ```
    /// use skipbeat_input::{Input, Key};
    ///
    /// let mut input = Input::new();
    /// let mut dialogue = input.listen(Key::Space);
    /// input.press(Key::Space);
    /// assert_eq!(dialogue.take_press(), Some(Key::Space.into()));
    /// assert!(!input.just_pressed(Key::Space), "the hero does not jump");
    /// ```
    ///
    /// # Panics
    /// If `binding` has a hold or a buffer, and this input follows no scheduler to tell it the time.
    #[track_caller]
    pub fn listen(&mut self, binding: impl Into<Binding>) -> Listener {
        self.listen_while(binding, || true)
    }

    /// Like [`listen`](Self::listen), but presses pass the listener by whenever `is_active` returns false.
    #[track_caller]
    pub fn listen_while(
        &mut self,
        binding: impl Into<Binding>,
        is_active: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Listener {
        self.listen_with(binding, is_active, || {})
    }

    /// Like [`listen_while`](Self::listen_while), and calls `on_press` when there is a press to take, so that the
    /// keeper of many listeners reads only those. It may be called again while the press is unread.
    #[track_caller]
    pub fn listen_with(
        &mut self,
        binding: impl Into<Binding>,
        is_active: impl Fn() -> bool + Send + Sync + 'static,
        on_press: impl Fn() + Send + Sync + 'static,
    ) -> Listener {
        Listener::new(self.subscribe(binding.into(), false, true, (is_active, on_press)))
    }

    /// Gives a new listener the [`state`](Listener::state) of the one that it replaces, as when loading a save. A hold
    /// goes on only if its buttons are held now.
    pub fn restore_listener(&mut self, listener: &mut Listener, state: &ListenerState) {
        let (this, mut state) = (&mut *self.0, state.clone());
        state.since = state.since.min(this.state.presses_kept);
        state.hold.take_if(|hold| !hold.buttons().all(|button| this.state.held.has(button)));
        // Taking it off the list first keeps it from being there twice.
        if listener.subscriber.mailbox().state.hold.take().is_some() {
            this.listeners.cancel_holds(|_| false);
        }
        this.listeners.change(&listener.subscriber, |own| *own = state);
    }

    /// Like [`listen_with`](Self::listen_with), for adapters that keep thousands of listeners. Those in `groups` that have
    /// one `binding`, with no hold or buffer, form a group, which a press finds and matches once.
    #[track_caller]
    pub fn listen_in_group<M: GroupMember>(
        &mut self,
        binding: &Binding,
        groups: &Groups<M>,
        member: M,
    ) -> GroupListener<M> {
        let since = self.0.state.presses_kept;
        let open = |group: &Weak<dyn Any + Send + Sync>| group.upgrade()?.downcast::<Subscriber<Members<M>>>().ok();
        let last = self.0.last_group.as_ref().and_then(open);
        if let Some(last) = last.filter(|last| last.binding == *binding && last.hooks.is_among(groups)) {
            return GroupListener::join(last, member, since);
        }
        let key = (binding.clone(), groups.id());
        if let Some(known) = self.0.groups.get(&key).and_then(open) {
            self.0.last_group = Some(Arc::downgrade(&known) as _);
            return GroupListener::join(known, member, since);
        }
        let is_alone = binding.hold.get().is_some() || binding.buffer.get().is_some();
        let new = self.subscribe(binding.clone(), false, true, Members::new(groups, member, since, is_alone));
        let known = &mut self.0.groups;
        if !is_alone {
            if known.len() == known.capacity() {
                known.retain(|_, group| group.strong_count() > 0);
                known.reserve(known.len());
            }
            known.insert(key, Arc::downgrade(&new) as _);
        }
        GroupListener::first(new)
    }

    /// As [`restore_listener`](Self::restore_listener).
    pub fn restore_group_listener<M: GroupMember>(&mut self, listener: &mut GroupListener<M>, state: &ListenerState) {
        if let Some(mut alone) = listener.alone() {
            return self.restore_listener(&mut alone, state);
        }
        let this = &mut *self.0;
        let state = ListenerState { since: state.since.min(this.state.presses_kept), ..state.clone() };
        listener.set_state(&state, this.listeners.frames.clone());
        let group = Arc::clone(&listener.subscriber) as Arc<Subscriber>;
        this.listeners.change(&group, |group| group.is_served |= state.is_served);
    }

    #[track_caller]
    pub(crate) fn subscribe<H: Hooks + 'static>(
        &mut self,
        binding: Binding,
        is_wait: bool,
        takes_buffered: bool,
        hooks: H,
    ) -> Arc<Subscriber<H>> {
        let needs_time = binding.buffer.get().is_some() || binding.hold.get().is_some() && !is_wait;
        assert!(
            !needs_time || self.0.listeners.frames.is_some(),
            "the binding \"{binding}\" needs to know the time: call `input.follow(&scheduler)` once, before listening"
        );
        let takes_buffered = takes_buffered && binding.buffer.get().is_some();
        let subscriber = Arc::new(Subscriber::new(binding, is_wait, self.0.state.presses_kept, hooks));
        self.0.listeners.directory.add(&subscriber);
        if takes_buffered {
            self.offer_buffered(&(Arc::clone(&subscriber) as Arc<Subscriber>));
        }
        subscriber
    }

    /// Gives a new listener the press that its buffer reaches back to, if there is one.
    fn offer_buffered(&mut self, subscriber: &Arc<Subscriber>) {
        let (time, this) = (self.0.time(), &mut *self.0);
        if this.is_hidden() || !subscriber.hooks.is_active() {
            return;
        }
        let Some(press) = this.state.recent.take(&subscriber.binding, time) else { return };
        for button in press.event.buttons() {
            let is_down = this.state.held.has(button) || this.state.kept.has(button);
            this.state.edges.own(button, is_down);
        }
        // A tap that is over cannot become a hold.
        if press.is_still_down || subscriber.binding.hold.get().is_none() {
            this.listeners.serve(subscriber, &press.event, &this.state.held);
        }
    }
}
