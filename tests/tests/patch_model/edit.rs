//! What a patch does to a scene.

use crate::scene::{Act, Form, Name, Node, Scene, Style};
use fastrand::Rng;

/// Each has the name of the beat, which is for the message of a failure.
#[derive(Debug)]
#[expect(dead_code)]
pub(crate) enum Edit {
    Add(Name),
    Cut(Name),
    Move(Name),
    Rename(Name),
    ChangeInside(Name),
}

impl Edit {
    /// `None` if the place that it chose has nothing to edit.
    pub(crate) fn apply(random: &mut Rng, scene: &mut Scene) -> Option<Self> {
        let inside = vec![scene.node(random, 1)];
        let (name, line) = (scene.new_name(), scene.line(random));
        // A move past code that is in no beat may be a mismatch.
        let stays_near = scene.style == Style::Straight || random.bool();
        let mut list = &mut scene.nodes;
        while let Some(inner) =
            random.choice((0..list.len()).filter(|&at| !list[at].lists().is_empty()).collect::<Vec<_>>())
        {
            if random.u8(..5) < 2 {
                break;
            }
            let lists = list[inner].lists_mut();
            list = &mut lists[random.usize(..lists.len())];
        }
        let kind = random.u8(..5);
        if kind == 0 {
            let new = if random.u8(..4) == 0 { Node::Chapter(Form::Beat, name, inside) } else { line };
            let edit = new.name().map(Self::Add);
            list.insert(random.usize(..=list.len()), new);
            return edit;
        }
        // What follows a choice is outside its beat, so cutting or moving one would edit the code between beats.
        let beats = (0..list.len()).filter(|&at| matches!(list[at], Node::Line(..) | Node::Chapter(..)));
        let at = random.choice(beats.collect::<Vec<_>>())?;
        let old = list[at].name()?;
        Some(match (kind, &mut list[at]) {
            (1, _) => Self::Cut(list.remove(at).name()?),
            (2, _) => {
                let moved = list.remove(at);
                let is_far = |node: &Node| stays_near && !matches!(node, Node::Line(..) | Node::Chapter(..));
                let first = list[..at].iter().rposition(is_far).map_or(0, |far| far + 1);
                let last = list[at..].iter().position(is_far).map_or(list.len(), |far| at + far);
                list.insert(random.usize(first..=last), moved);
                Self::Move(old)
            }
            (3, Node::Line(_, own, _) | Node::Chapter(_, own, _)) => {
                *own = name;
                Self::Rename(old)
            }
            (_, Node::Line(.., acts)) if !acts.contains(&Act::Added) => {
                acts.insert(random.usize(..=acts.len()), Act::Added);
                Self::ChangeInside(old)
            }
            _ => return None,
        })
    }
}

/// Turns some of the steps and the bare parts into beats.
pub(crate) fn wrap(random: &mut Rng, scene: &Scene) -> Scene {
    fn wrap_some(random: &mut Rng, list: &mut [Node]) {
        for node in list {
            if let Node::Line(form, ..) | Node::Chapter(form, ..) | Node::Ask(form, ..) = node {
                *form = if random.u8(..4) > 0 { Form::Beat } else { *form };
            }
            node.lists_mut().iter_mut().for_each(|list| wrap_some(random, list));
        }
    }
    let mut scene = scene.clone();
    wrap_some(random, &mut scene.nodes);
    scene
}
