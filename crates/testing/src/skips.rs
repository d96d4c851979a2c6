//! Compares a skip from every frame with watching.

use crate::harness::Harness;
use crate::host::Host;
use skipbeat::Handle;
use std::fmt::Debug;

/// # Checks
impl<H: Host> Harness<H> {
    /// Checks that a scene ends in the same state whether it is watched or skipped, from any frame.
    ///
    /// - `set_up` makes the game afresh and gives it with the scene's handle. It is called once for each frame of the
    ///   scene, so the check takes the square of the scene's length in frames.
    /// - `skip` is [`Handle::skip_world`] or [`Handle::skip`].
    /// - `state` gives what is to be compared, after the frame in which the scene ends. To compare floats bit for bit,
    ///   give their bits.
    ///
    /// If the scene waits for the player, add a system that presses keys. A skip passes prompts sooner than a player
    /// can, so then leave out of `state` whatever goes on moving meanwhile.
    ///
    /// # Panics
    /// At the first frame from which a skip differs, with that frame, the frame in which the two runs part, and both
    /// states. Also if there is no frame to skip from, or no skip makes a scene of several frames any shorter; and as
    /// [`run_until_ended`](Self::run_until_ended) does.
    #[track_caller]
    pub fn check_skips<T, S: PartialEq + Debug>(
        mut set_up: impl FnMut() -> (Self, Handle<T>),
        skip: impl Fn(&Handle<T>),
        mut state: impl FnMut(&mut H) -> S,
    ) {
        let watched = Self::play(set_up(), None, &skip, &mut state, false);
        assert!(watched.frames > 0, "the scene ends before its first frame, so there is nothing to skip");
        let mut has_hurried = false;
        for frames in 0..watched.frames {
            let skipped = Self::play(set_up(), Some(frames), &skip, &mut state, false);
            has_hurried |= frames + skipped.frames < watched.frames;
            if (skipped.status, &skipped.end) == (watched.status, &watched.end) {
                continue;
            }
            let again = Self::play(set_up(), None, &skip, &mut state, true);
            assert!(
                again.end == watched.end,
                "two watched runs end differently, so skips cannot be checked: look for a clock, an unseeded random \
                 number, a NaN or the order of a hash map\n first: {:?}\nsecond: {:?}",
                watched.end,
                again.end,
            );
            let history = Self::play(set_up(), Some(frames), &skip, &mut state, true).history;
            let alike = again.history.iter().zip(&history).take_while(|(watched, skipped)| watched == skipped).count();
            panic!(
                "a skip after frame {} ends differently from watching; the runs part in frame {}\n\
                 watched: {:?}, {:?}\nskipped: {:?}, {:?}",
                watched.first + frames,
                watched.first + alike as u64 + 1,
                watched.status,
                watched.end,
                skipped.status,
                skipped.end,
            );
        }
        assert!(
            has_hurried || watched.frames == 1,
            "no skip made the scene shorter than its {} frames, so there is nothing to check: see that `skip` skips, \
             and that the scene waits on something that it can hurry. A wait for a system needs `Handle::skip_world`",
            watched.frames,
        );
    }

    #[track_caller]
    fn play<T, S>(
        (mut game, scene): (Self, Handle<T>),
        skip_after: Option<u64>,
        skip: &impl Fn(&Handle<T>),
        state: &mut impl FnMut(&mut H) -> S,
        keeps_history: bool,
    ) -> Played<S> {
        let (first, mut history) = (game.scheduler().frame(), Vec::new());
        let mut watch = |host: &mut H| history.extend(keeps_history.then(|| state(host)));
        game.run = Some("the watched run".to_owned());
        if let Some(frames) = skip_after {
            game.run = Some(format!("the run that skips after frame {}", first + frames));
            for _ in 0..frames {
                game.real_frame(&mut watch);
            }
            skip(&scene);
        }
        let frames = game.watch_until_ended(&scene, &mut watch);
        Played { first, frames, status: scene.status(), end: state(&mut game), history }
    }
}

struct Played<S> {
    /// The frames that the set-up ran.
    first: u64,
    /// The real frames from the set-up, or from the skip, to the end.
    frames: u64,
    status: skipbeat::Status,
    end: S,
    /// The state after each frame.
    history: Vec<S>,
}
