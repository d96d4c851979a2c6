//! What one saved coroutine has seen.
//!
//! A journal is a tree of *tracks*: one for the body, and one for each *part* that is under way, so that each can be
//! forgotten alone. A part is a beat, a step or a loop of rounds. Every loan, and every beginning and end of a wait, is
//! an entry in the track of the code that made it. *Turns* put the entries of all tracks in one order.
//!
//! A journal does not hold the state of the waits that are pending. A save polls the body once to put that on a *tape*.

pub(crate) mod current;
pub(crate) mod label;
pub(crate) mod log;
mod replaying;
pub(crate) mod tape;
pub(crate) mod ticket;
pub(crate) mod track;
