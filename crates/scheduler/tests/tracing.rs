//! With the feature `tracing`, each resume is a span.
#![cfg(feature = "tracing")]

use skipbeat::Scheduler;
use std::fmt::{Debug, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

/// Writes each span with its fields, and what happens inside it in brackets.
#[derive(Clone, Default)]
struct Recorder(Arc<Mutex<String>>);

impl Recorder {
    fn write(&self, text: &str) {
        self.0.lock().unwrap().push_str(text);
    }
}

impl Subscriber for Recorder {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let mut text = span.metadata().name().to_owned();
        span.record(&mut |field: &Field, value: &dyn Debug| write!(text, " {field}={value:?}").unwrap());
        self.write(&text);
        Id::from_u64(1)
    }

    fn enter(&self, _: &Id) {
        self.write(" [");
    }

    fn exit(&self, _: &Id) {
        self.write("]\n");
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, _: &Event<'_>) {}
}

#[test]
fn each_resume_is_a_span_with_the_name_of_the_coroutine_and_of_its_beat() {
    let (mut scheduler, mut recorder) = (Scheduler::<Recorder>::new(), Recorder::default());
    let _default = tracing::subscriber::set_default(recorder.clone());
    scheduler.launch(&mut recorder).named("toll").start(async |co| {
        co.beat("gate", async || co.beat("halt", async || co.next_frame().await).await).await;
        co.with(|recorder| recorder.write("paid"));
    });
    scheduler.step(&mut recorder, Duration::ZERO);
    let spans = std::mem::take(&mut *recorder.0.lock().unwrap());
    assert_eq!(spans, "coroutine name=\"toll\" []\ncoroutine name=\"toll\" beat=\"halt\" [paid]\n");

    scheduler.start(&mut recorder, async |_| ());
    assert!(recorder.0.lock().unwrap().contains("tracing.rs:"), "one with no name goes by its line");
}
