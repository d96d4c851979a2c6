//! What a future tells the scheduler in place of code that it does not run.

use crate::journal::current;
use crate::journal::ticket::Ticket;
use skipbeat::adapter::saving;
use std::pin::pin;
use std::task::Context;

/// Has the coroutine resumed in the next update pass.
pub(crate) fn resume_soon(cx: &mut Context<'_>) {
    _ = pin!(saving::co::<()>().next_frame()).poll(cx);
}

/// Keeps interrupts from landing, for code that may have been in an uninterruptible section.
pub(crate) fn hold_interrupts(cx: &mut Context<'_>) {
    let section = pin!(saving::co::<()>().uninterruptible(std::future::pending::<()>()));
    _ = saving::with_cutting(false, || section.poll(cx));
}

/// [`hold_interrupts`] for a part that a replay does not enter, up to the place where the saved run abandoned it.
pub(super) fn hold_interrupts_until_abandoned(part: &Ticket, cx: &mut Context<'_>) {
    if !current::journal(|journal| journal.attempt().is_abandoned_here(part.past)) {
        hold_interrupts(cx);
    }
}
