//! Scenes as data. All effects and waits are inside lines, and each part has its own name.

use fastrand::Rng;

pub(crate) type Name = u32;

#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub(crate) nodes: Vec<Node>,
    /// The frames in which the player presses Escape, which skips, and Space, which interrupts.
    pub(crate) presses: [Vec<u64>; 2],
    last_name: Name,
    pub(crate) style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Style {
    Straight,
    Branching,
    WithoutBeats,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Beat,
    Step,
    Bare,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Node {
    Line(Form, Name, Vec<Act>),
    Chapter(Form, Name, Vec<Node>),
    /// A line that gives a choice, and what follows each answer.
    Ask(Form, Name, [Vec<Node>; 2]),
    Rounds(u8, Vec<Node>),
    Join([Vec<Node>; 2]),
    Race([Vec<Node>; 2]),
    Timeout(u32, Vec<Node>),
    Interruptible(Vec<Node>),
    Uninterruptible(Vec<Node>),
    Skippable(Vec<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Act {
    Effect,
    Wait(u32),
    Guard,
    /// It lasts this many frames.
    Child(u32),
    /// Only an edit adds one, so a replay can always see it.
    Added,
}

impl Node {
    pub(crate) fn name(&self) -> Option<Name> {
        match self {
            Self::Line(_, name, _) | Self::Chapter(_, name, _) | Self::Ask(_, name, _) => Some(*name),
            _ => None,
        }
    }

    pub(crate) fn lists(&self) -> &[Vec<Node>] {
        match self {
            Self::Line(..) => &[],
            Self::Ask(.., both) | Self::Join(both) | Self::Race(both) => both,
            Self::Chapter(.., one) | Self::Rounds(_, one) | Self::Timeout(_, one) => std::slice::from_ref(one),
            Self::Interruptible(one) | Self::Uninterruptible(one) | Self::Skippable(one) => std::slice::from_ref(one),
        }
    }

    pub(crate) fn lists_mut(&mut self) -> &mut [Vec<Node>] {
        match self {
            Self::Line(..) => &mut [],
            Self::Ask(.., both) | Self::Join(both) | Self::Race(both) => both,
            Self::Chapter(.., one) | Self::Rounds(_, one) | Self::Timeout(_, one) => std::slice::from_mut(one),
            Self::Interruptible(one) | Self::Uninterruptible(one) | Self::Skippable(one) => std::slice::from_mut(one),
        }
    }
}

impl Scene {
    pub(crate) fn random(random: &mut Rng, style: Style) -> Self {
        let presses = [(); 2].map(|()| (0..random.u8(..3)).map(|_| random.u64(1..30)).collect());
        let mut scene = Self { nodes: Vec::new(), presses, last_name: 0, style };
        scene.nodes = (0..random.u8(2..6)).map(|_| scene.node(random, 3)).collect();
        scene
    }

    pub(crate) fn new_name(&mut self) -> Name {
        self.last_name += 1;
        self.last_name
    }

    fn form(&self, random: &mut Rng) -> Form {
        match self.style {
            Style::WithoutBeats => random.choice([Form::Bare, Form::Bare, Form::Step]).unwrap(),
            _ => Form::Beat,
        }
    }

    pub(crate) fn line(&mut self, random: &mut Rng) -> Node {
        let (form, count) = (self.form(random), random.u8(..4));
        let act = |_| match random.u8(..8) {
            0 | 1 => Act::Effect,
            2 => Act::Guard,
            3 => Act::Child(random.u32(1..6)),
            _ => Act::Wait(random.u32(1..4)),
        };
        Node::Line(form, self.new_name(), (0..count).map(act).collect())
    }

    pub(crate) fn node(&mut self, random: &mut Rng, depth: u8) -> Node {
        let kinds = if self.style == Style::Straight { 3 } else { 9 };
        if depth == 0 || random.u8(..5) < 3 {
            return self.line(random);
        }
        let (kind, form, name, number) = (random.u8(..kinds), self.form(random), self.new_name(), random.u32(1..8));
        let mut list = || (0..random.u8(1..4)).map(|_| self.node(random, depth - 1)).collect();
        match kind {
            0 => Node::Chapter(form, name, list()),
            1 => Node::Ask(form, name, [list(), list()]),
            2 => Node::Rounds(1 + number as u8 % 3, list()),
            3 => Node::Join([list(), list()]),
            4 => Node::Race([list(), list()]),
            5 => Node::Timeout(number, list()),
            6 => Node::Interruptible(list()),
            7 => Node::Uninterruptible(list()),
            _ => Node::Skippable(list()),
        }
    }
}
