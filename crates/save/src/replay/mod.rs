//! Matches what a body does with what its saved journal says that it did.
//!
//! The journal of a save is the *past*. A load runs the body from its start, and asks the past for the result of each
//! loan and wait. All that it takes is written to a fresh journal, just as a live run would write it, so a patched
//! game saves as if it had always had today's code.
//!
//! The entries of all tracks have one order, and a wait ends only when its end is at the *front* of that order. That
//! alone replays an unpatched body, and rebuilds its variables and the shape of its future. For a patched one:
//!
//! - A beat is found in its track by name, wherever it lies. All else is found by position, between the beats.
//! - When a whole poll takes nothing, the replay has *stalled*, and gives way once (`stall.rs`): it passes a beat that
//!   the past lacks, sets aside one that the code lacks, or lets one that has been moved end early.
//! - A pass is *confirmed* when the same branch goes on to take something (`passes.rs`).
//! - A track whose code does something else has *failed*. Its code gets no further, and the other tracks go on.
//!
//! One run of the body is an *attempt*. If a track failed or a pass was not confirmed, the [`Plan`](plan::Plan) is
//! changed and the load makes another (`revise.rs`). The plan may have a new beat run, leave the code at a *bookmark*
//! after the last thing that matches, take new beats for wrappers around old code, or restart a part.

pub(crate) mod attempt;
pub(crate) mod beats;
pub(crate) mod bookmarks;
mod cursor;
pub(crate) mod outcome;
mod passes;
pub(crate) mod past;
pub(crate) mod plan;
pub(crate) mod remembered;
mod revise;
mod stall;
