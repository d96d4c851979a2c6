//! Small waits and helpers that several scenes use.

use std::ops::ControlFlow::Continue;

use serde::{Deserialize, Serialize};
use skipbeat_hecs::{Binding, Error, Key, MouseButton, Piece, SavedCo, ease};

use crate::output::{Event, Output};
use crate::stage::{DialogueBox, Fade, Prompt, Speech};

const PAUSES: Piece<'static> = Piece::Punctuation { clause: 0.15, sentence: 0.4 };

/// The resource that says how lines are typed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Typing {
    /// Graphemes a second.
    pub(crate) speed: f32,
    /// At punctuation.
    pub(crate) has_pauses: bool,
}

pub(super) fn advance() -> Binding {
    Binding::new([Key::Space, Key::Enter]).or(MouseButton::Left)
}

pub(super) fn print(co: SavedCo, event: Event<'_>) -> Result<(), Error> {
    co.resource(|output: &mut Output| {
        if !(output.is_holding() && co.is_muted()) {
            output.print(event.clone());
        }
    })
}

/// A loop whose past rounds take no room in a save.
pub(super) async fn forever(co: SavedCo, round: impl AsyncFn() -> Result<(), Error>) -> Result<(), Error> {
    co.try_rounds((), async |()| round().await.map(Continue)).await
}

pub(super) async fn fade_in(co: SavedCo, seconds: f32) -> Result<(), Error> {
    let black = co.spawn_scoped((Fade { opacity: 1.0 },));
    co.animate(black.entity(), |fade: &mut Fade| &mut fade.opacity, 0.0, seconds).await
}

/// Fades this entity's dialogue box.
pub(super) async fn fade_box(co: SavedCo, opacity: f32) -> Result<(), Error> {
    co.animate(co.entity(), |panel: &mut DialogueBox| &mut panel.opacity, opacity, 0.2).await
}

/// Types `page` into this entity's speech.
pub(super) async fn type_out(co: SavedCo, page: &str) -> Result<(), Error> {
    let Typing { speed, has_pauses } = co.resource(|typing: &mut Typing| *typing)?;
    let pieces = has_pauses.then_some(PAUSES).into_iter().chain([Piece::Text(page)]);
    co.typewrite_pieces(
        pieces,
        move |_| speed,
        move |world, typed| world.component::<Speech>(co.entity()).map(|speech| speech.revealed = typed.shown.len()),
    )
    .await
}

/// Blinks the arrow until a press.
pub(super) async fn prompt(co: SavedCo) -> Result<(), Error> {
    let arrow = co.spawn_scoped((Prompt { opacity: 1.0 },));
    let dim = co.animate(arrow.entity(), |arrow: &mut Prompt| &mut arrow.opacity, 0.1, 0.45);
    let press = async {
        co.prompt(advance()).await;
        Ok(())
    };
    co.try_scope(dim.ease(ease::sine_in_out).yoyo().forever(), press).await
}
