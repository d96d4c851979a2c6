//! The saved body that plays a scene, and the game around it.

use crate::scene::{Act, Form, Name, Node, Scene};
use skipbeat::Scheduler;
use skipbeat_input::{Input, InputState, Key};
use skipbeat_save::{Loaded, Save, SaveError, SavedCo, Saving};
use std::fmt;
use std::ops::ControlFlow::{Break, Continue};
use std::pin::Pin;
use std::rc::Rc;
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(10);

/// One playing of a part: its name, and the round of each loop around it.
pub(crate) type Playing = (Name, Vec<u8>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum What {
    Begin,
    /// Of the act with this number.
    Effect(u8),
    GuardUp,
    GuardDown,
    ChildStart(u8),
    ChildEnd(u8),
    Answer(bool),
    End,
    /// A race or an interrupt has cut it short.
    Abandon,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Event {
    pub(crate) part: Playing,
    pub(crate) what: What,
    frame: u64,
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {}{:?}@{}", self.what, self.part.0, self.part.1, self.frame)
    }
}

struct Game {
    scene: Rc<Scene>,
    input: Input,
    frame: u64,
    log: Vec<Event>,
}

impl Game {
    fn note(&mut self, part: &Playing, what: What) {
        self.log.push(Event { part: part.clone(), what, frame: self.frame });
    }
}

impl AsMut<Input> for Game {
    fn as_mut(&mut self) -> &mut Input {
        &mut self.input
    }
}

type Co = SavedCo<Game>;

async fn main(co: Co, (): ()) {
    let scene = co.content(|game| Rc::clone(&game.scene));
    list(co, &scene.nodes, &[]).await;
}

async fn child(co: Co, (part, act, frames): (Playing, u8, u32)) {
    co.frames(frames).await;
    co.with(|game| game.note(&part, What::ChildEnd(act)));
}

fn list<'a>(co: Co, nodes: &'a [Node], rounds: &'a [u8]) -> Pin<Box<dyn Future<Output = ()> + 'a>> {
    Box::pin(async move {
        for one in nodes {
            node(co, one, rounds).await;
        }
    })
}

/// Notes that a part has been dropped before its end. A load runs no such loan.
struct Unfinished<'a>(Co, &'a Playing);

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        self.0.with(|game| game.note(self.1, What::Abandon));
    }
}

async fn part(co: Co, form: Form, playing: &Playing, inside: impl AsyncFn() -> bool) -> bool {
    let body = async || {
        co.with(|game| game.note(playing, What::Begin));
        let unfinished = Unfinished(co, playing);
        let result = inside().await;
        std::mem::forget(unfinished);
        co.with(|game| game.note(playing, What::End));
        result
    };
    match form {
        Form::Beat => co.beat(&playing.0.to_string(), body).await,
        Form::Step => co.step(&playing.0.to_string(), body).await,
        Form::Bare => body().await,
    }
}

async fn node(co: Co, node: &Node, rounds: &[u8]) {
    let playing = &(node.name().unwrap_or_default(), rounds.to_vec());
    match node {
        Node::Line(form, _, acts) => _ = part(co, *form, playing, async || line(co, playing, acts).await).await,
        Node::Chapter(form, _, nodes) => {
            let chapter = async || {
                list(co, nodes, rounds).await;
                true
            };
            part(co, *form, playing, chapter).await;
        }
        Node::Ask(form, _, branches) => {
            let ask = async || {
                co.next_frame().await;
                let answer = co.with(|game| game.frame % 2 == 0);
                co.with(|game| game.note(playing, What::Answer(answer)));
                answer
            };
            list(co, &branches[usize::from(part(co, *form, playing, ask).await)], rounds).await;
        }
        Node::Rounds(count, nodes) => {
            let round = async |round: u8| {
                list(co, nodes, &[rounds, &[round]].concat()).await;
                if round + 1 < *count { Continue(round + 1) } else { Break(()) }
            };
            co.rounds(0, round).await;
        }
        Node::Join([one, other]) => _ = co.join((list(co, one, rounds), list(co, other, rounds))).await,
        Node::Race([one, other]) => _ = co.race((list(co, one, rounds), list(co, other, rounds))).await,
        Node::Timeout(frames, nodes) => _ = co.timeout(FRAME * *frames, list(co, nodes, rounds)).await,
        Node::Interruptible(nodes) => _ = co.interruptible(co.pressed(Key::Space), list(co, nodes, rounds)).await,
        Node::Uninterruptible(nodes) => co.uninterruptible(list(co, nodes, rounds)).await,
        Node::Skippable(nodes) => co.skippable(|| co.pressed(Key::Escape), list(co, nodes, rounds)).await,
    }
}

async fn line(co: Co, playing: &Playing, acts: &[Act]) -> bool {
    let (note, mut guards, mut number) = (|what| co.with(|game| game.note(playing, what)), Vec::new(), 0);
    for act in acts {
        match *act {
            Act::Effect => note(What::Effect(number)),
            Act::Wait(frames) => co.seconds(FRAME * frames).await,
            Act::Guard => {
                let playing = playing.clone();
                note(What::GuardUp);
                guards.push(co.defer(move |game| game.note(&playing, What::GuardDown)));
            }
            Act::Child(frames) => {
                note(What::ChildStart(number));
                co.start(child, (playing.clone(), number, frames));
            }
            Act::Added => co.frames(1).await,
        }
        number += u8::from(*act != Act::Added);
    }
    true
}

pub(crate) struct Run {
    scheduler: Scheduler<Game>,
    game: Game,
}

pub(crate) struct Snapshot {
    pub(crate) save: Save,
    pub(crate) frame: u64,
    pub(crate) log: Vec<Event>,
    input: InputState,
}

impl Run {
    pub(crate) fn new(scene: &Rc<Scene>) -> Self {
        let (mut scheduler, mut input) = (Scheduler::new(), Input::new());
        _ = (scheduler.register("main", main), scheduler.register("child", child));
        scheduler.on_problem(|problem| panic!("{problem}"));
        scheduler.set_skip_frame(FRAME);
        input.follow(&scheduler);
        Self { scheduler, game: Game { scene: Rc::clone(scene), input, frame: 0, log: Vec::new() } }
    }

    pub(crate) fn start(scene: &Rc<Scene>) -> Self {
        let mut run = Self::new(scene);
        run.scheduler.launch_saved(&mut run.game).named("scene").start(main, ());
        run
    }

    pub(crate) fn step(&mut self) -> &mut Self {
        let Game { scene, input, frame, .. } = &mut self.game;
        *frame += 1;
        for (_, key) in scene.presses.iter().zip([Key::Escape, Key::Space]).filter(|(frames, _)| frames.contains(frame))
        {
            input.press(key);
            input.release(key);
        }
        self.scheduler.step(&mut self.game, FRAME);
        self.game.input.end_frame();
        self
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.scheduler.inspect().any(|info| info.name.is_some())
    }

    /// Whether the scene's children have ended too.
    fn is_over(&self) -> bool {
        self.scheduler.is_empty()
    }

    /// Gives the whole log.
    pub(crate) fn finish(&mut self) -> Result<Vec<Event>, String> {
        let ends = self.is_over() || (0..10_000).any(|_| self.step().is_over());
        ends.then(|| self.game.log.clone()).ok_or_else(|| "the scene never ends".to_owned())
    }

    pub(crate) fn snapshot(&mut self) -> Snapshot {
        let save = self.scheduler.save(&mut self.game).unwrap();
        assert_eq!(save.left_out(), []);
        Snapshot { save, frame: self.game.frame, log: self.game.log.clone(), input: self.game.input.state() }
    }

    pub(crate) fn load(&mut self, saved: &Snapshot, may_restart: bool) -> Result<Loaded, SaveError> {
        (self.game.frame, self.game.log) = (saved.frame, saved.log.clone());
        self.game.input.restore(&saved.input);
        let load = if may_restart { Scheduler::load_or_restart } else { Scheduler::load };
        let loaded = load(&mut self.scheduler, &mut self.game, &saved.save);
        assert_eq!(self.game.log, saved.log, "a load had an effect");
        loaded
    }
}

/// A part that is dropped makes a loan, for which it needs the game.
impl Drop for Run {
    fn drop(&mut self) {
        self.scheduler.shutdown(&mut self.game);
    }
}
