//! What a saved game keeps of a tween or a typewriter.

use skipbeat::Timer;

/// A wait whose whole state is one [`Timer`] and a mark. To bring it back, make it again as it was made, give it the
/// mark, and then put its timer where that stood. That costs the same however long it had run.
pub trait Resumable<C>: Future + Unpin {
    /// Plain data. Under the feature `serde` it can be stored, if the tweened value can.
    type Mark;

    /// Its state, but for the timer.
    fn mark(&self, context: &mut C) -> Self::Mark;

    /// Takes a mark, and makes the timer a fresh one of the right length. It writes nothing. A mark from another
    /// text or route is made to fit.
    fn restore(&mut self, mark: Self::Mark, context: &mut C);

    /// The timer that it runs on.
    fn timer(&mut self) -> &mut Timer;

    /// For a typewriter, a hash of its text, by which a load finds that a patch has changed that.
    fn text_hash(&self) -> Option<u32> {
        None
    }

    /// Has a typewriter write all of its text, with no cue. It is for one that had finished in another wording.
    fn show_whole_text(&mut self) {}
}
