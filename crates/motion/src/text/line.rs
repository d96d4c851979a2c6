//! A line's pieces, laid out in time.

use super::cues;
use super::piece::{Piece, Typed};
use super::punctuation::{Break, Reader};
use unicode_segmentation::UnicodeSegmentation;

/// A place in a line, in the two measures that add up to its time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Along {
    /// Graphemes, each weighed by its speed.
    pub(super) typing: f64,
    /// Seconds.
    pub(super) pausing: f64,
}

impl Along {
    /// The seconds that it takes to get here from `start`, at `rate` graphemes a second.
    pub(super) fn seconds_from(self, start: Self, rate: f32) -> f64 {
        let typing = self.typing - start.typing;
        (self.pausing - start.pausing).max(0.0) + if typing > 0.0 { typing / f64::from(rate) } else { 0.0 }
    }
}

/// The state of the line after one grapheme, pause or piece of markup, or at a cue.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Step {
    pub(super) at: Along,
    pub(super) bytes: usize,
    graphemes: usize,
    /// How many cues have been reached.
    pub(super) cues: usize,
}

#[derive(Debug)]
pub(super) struct Cue {
    pub(super) name: String,
    /// It was reported before the save that this line was loaded from, maybe at another place.
    pub(super) came_before_load: bool,
}

#[derive(Debug)]
pub(super) struct Line {
    whole: String,
    /// The first is the empty line. Each adds to typing or to pausing, never to both.
    pub(super) steps: Vec<Step>,
    pub(super) cues: Vec<Cue>,
}

impl Line {
    #[track_caller]
    pub(super) fn new(pieces: &[Piece<'_>]) -> Self {
        // Graphemes and punctuation are found in the text alone, since either can span pieces.
        let text: String = pieces.iter().map(|piece| if let Piece::Text(text) = piece { text } else { "" }).collect();
        let mut reader = Reader::default();
        let read = text.grapheme_indices(true).map(|(start, grapheme)| (start, grapheme.len(), reader.read(grapheme)));
        let mut graphemes: Vec<(usize, usize, Option<Break>)> = Vec::with_capacity(text.chars().count());
        graphemes.extend(read);
        let last_word_end = text.trim_end().len();

        let steps = Vec::with_capacity(graphemes.len() + pieces.len() + 1);
        let mut line = Self { whole: String::with_capacity(text.len()), steps, cues: Vec::new() };
        line.steps.push(Step::default());
        let (mut typed, mut text_end, mut speed, mut pauses) = (0, 0, 1.0, [0.0; 2]);
        for piece in pieces {
            match *piece {
                Piece::Text(part) => {
                    let markup = line.whole.len() - text_end;
                    line.whole.push_str(part);
                    text_end += part.len();
                    while let Some((start, length, _)) = graphemes.get(typed).filter(|it| it.0 + it.1 <= text_end) {
                        typed += 1;
                        line.add(|step| {
                            step.at.typing += f64::from(speed).recip();
                            (step.bytes, step.graphemes) = (markup + start + length, typed);
                        });
                        if let Some((_, _, Some(found))) = graphemes.get(typed).filter(|it| it.0 < last_word_end) {
                            line.pause(pauses[*found as usize]);
                        }
                    }
                }
                Piece::Markup(markup) => {
                    line.whole.push_str(markup);
                    // Markup inside a grapheme is shown with that.
                    if graphemes.get(typed).is_none_or(|next| next.0 == text_end) {
                        let bytes = line.whole.len();
                        line.add(|step| step.bytes = bytes);
                    }
                }
                Piece::Pause(seconds) => line.pause(checked_pause(seconds)),
                Piece::Speed(factor) => {
                    assert!(factor > 0.0, "a line has `Piece::Speed({factor})`: a speed must be above zero");
                    speed = factor;
                }
                Piece::Cue(cue) => {
                    line.cues.push(Cue { name: cue.to_owned(), came_before_load: false });
                    line.add(|step| step.cues += 1);
                }
                Piece::Punctuation { clause, sentence } => pauses = [checked_pause(clause), checked_pause(sentence)],
            }
        }
        line
    }

    pub(super) fn end(&self) -> Step {
        self.steps[self.steps.len() - 1]
    }

    pub(super) fn typed(&self, step: Step, at_a_cue: bool) -> Typed<'_> {
        let cue = at_a_cue.then(|| self.cues[step.cues - 1].name.as_str());
        Typed { shown: &self.whole[..step.bytes], whole: &self.whole, graphemes: step.graphemes, cue }
    }

    /// Differs between two lines whose steps show different things. The pace is no part of it.
    pub(super) fn fingerprint(&self) -> u32 {
        let steps = self.steps.iter().flat_map(|step| [step.bytes as u8, step.cues as u8]);
        let names = self.cues.iter().flat_map(|cue| cue.name.bytes().chain([0xff]));
        cues::hash(self.whole.bytes().chain(steps).chain(names))
    }

    fn add(&mut self, change: impl FnOnce(&mut Step)) {
        let mut step = self.end();
        change(&mut step);
        self.steps.push(step);
    }

    fn pause(&mut self, seconds: f32) {
        if seconds > 0.0 {
            self.add(|step| step.at.pausing += f64::from(seconds));
        }
    }
}

#[track_caller]
fn checked_pause(seconds: f32) -> f32 {
    assert!(!seconds.is_nan(), "a pause in a line is NaN: look for 0 / 0 in the code that computed it");
    seconds
}
