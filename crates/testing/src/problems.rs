//! Collects what goes wrong in coroutines, with the line of each panic.

use skipbeat::{Problem, ProblemKind, Scheduler};
use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::panic;
use std::rc::Rc;
use std::sync::Once;

/// How many of a thread's latest panics are remembered, and how many problems or coroutines a failure lists.
pub(crate) const LISTED: usize = 50;

thread_local! {
    /// Each panic's message and place, oldest first.
    static PANICS: RefCell<VecDeque<(String, String)>> = const { RefCell::new(VecDeque::new()) };
}

/// The problems that have not yet failed the test, in words.
#[derive(Debug)]
pub(crate) struct Problems(Vec<Rc<RefCell<Vec<String>>>>);

impl Problems {
    pub(crate) fn of<C>(scheduler: &mut Scheduler<C>) -> Self {
        remember_panics();
        let problems = Rc::new(RefCell::new(Vec::new()));
        let collected = Rc::clone(&problems);
        scheduler.on_problem(move |problem| collected.borrow_mut().push(describe(&problem)));
        Self(vec![problems])
    }

    /// Has this take the problems of another game too.
    #[cfg(feature = "save")]
    pub(crate) fn include(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    pub(crate) fn take(&self) -> Option<String> {
        let problems: Vec<_> = self.0.iter().flat_map(|problems| problems.take()).collect();
        (!problems.is_empty()).then(|| list(problems.len(), problems))
    }
}

/// Runs `part` of a check, and gives the message of its panic, for the check to add to.
#[cfg(feature = "save")]
pub(crate) fn failure_of(part: impl FnOnce()) -> Result<(), String> {
    let failed = panic::catch_unwind(panic::AssertUnwindSafe(part));
    failed.map_err(|payload| message_of(&*payload).unwrap_or("(the panic carried no message)").to_owned())
}

fn message_of(payload: &(dyn Any + Send)) -> Option<&str> {
    payload.downcast_ref::<&str>().copied().or(payload.downcast_ref().map(String::as_str))
}

/// The first of `count` items, each on its own line.
pub(crate) fn list(count: usize, items: impl IntoIterator<Item: ToString>) -> String {
    let more = (count > LISTED).then(|| format!("and {} more", count - LISTED));
    let lines: Vec<String> = items.into_iter().take(LISTED).map(|item| item.to_string()).chain(more).collect();
    lines.join("\n")
}

/// Only a panic hook is told where a panic was. This one hands on to the hook that was there.
fn remember_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if let (Some(message), Some(place)) = (message_of(info.payload()), info.location()) {
                _ = PANICS.try_with(|panics| {
                    let mut panics = panics.borrow_mut();
                    if panics.len() == LISTED {
                        panics.pop_front();
                    }
                    panics.push_back((message.to_owned(), place.to_string()));
                });
            }
            earlier(info);
        }));
    });
    PANICS.take();
}

fn describe(problem: &Problem) -> String {
    let place = PANICS.with_borrow_mut(|panics| {
        let is_panic = matches!(problem.kind, ProblemKind::Panic | ProblemKind::CleanupPanic);
        let index = panics.iter().position(|(message, _)| is_panic && *message == problem.message)?;
        panics.remove(index)
    });
    match place {
        Some((_, place)) => format!("{problem}\n  at {place}"),
        None => problem.to_string(),
    }
}
