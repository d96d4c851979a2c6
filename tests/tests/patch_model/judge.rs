//! Reads the log of a game that went through patches, and says whether the promise was kept.

use crate::play::{Event, Playing, What};
use crate::scene::{Act, Name, Node, Scene};
use skipbeat_save::{BeatChange, Loaded, LostKind};
use std::collections::{HashMap, HashSet};

/// What lies around a part, outermost first.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Around {
    Beat(Name),
    Rounds,
}

fn places(nodes: &[Node], around: &mut Vec<Around>, found: &mut HashMap<Name, Vec<Around>>) {
    for node in nodes {
        found.extend(node.name().map(|name| (name, around.clone())));
        let depth = around.len();
        match node {
            Node::Chapter(_, name, _) => around.push(Around::Beat(*name)),
            Node::Rounds(..) => around.push(Around::Rounds),
            _ => {}
        }
        node.lists().iter().for_each(|list| places(list, around, found));
        around.truncate(depth);
    }
}

/// One patched load.
struct Load {
    /// How long the log was.
    at: usize,
    passed: HashSet<Name>,
    /// The beats that were said to begin again, or not to have been reached.
    again: HashSet<Name>,
    missing: HashSet<Name>,
    has_restarted: bool,
    /// What lay around each part before the patch, and after it.
    places: [HashMap<Name, Vec<Around>>; 2],
}

impl Load {
    /// Whether it allows a part that had begun or finished to begin again.
    fn excuses(&self, name: Name, had_finished: bool) -> bool {
        let [Some(old), Some(new)] = self.places.each_ref().map(|places| places.get(&name)) else { return true };
        // A loop begins again with what is around it, and forgets its finished beats.
        let up_to_loop = &new[..new.iter().rposition(|around| *around == Around::Rounds).unwrap_or(0)];
        let is_again = |around: &Around| matches!(around, Around::Beat(outer) if self.again.contains(outer));
        let loop_is_again = new.contains(&Around::Rounds) && (self.has_restarted || up_to_loop.iter().any(is_again));
        // In a renamed beat it is a new one.
        old != new || loop_is_again || !had_finished && self.again.contains(&name)
    }

    /// Whether it has said that the scene may come again to this part, or to a beat around it, which `was_abandoned`.
    /// Such a beat is not finished, and has forgotten the beats that it had finished.
    fn revives(&self, name: Name, was_abandoned: impl Fn(Name) -> bool) -> bool {
        let around = self.places[0].get(&name).into_iter().flatten();
        let beats = around.filter_map(|around| if let Around::Beat(outer) = around { Some(*outer) } else { None });
        let mut is_listed = self.has_restarted;
        beats.chain([name]).any(|beat| {
            is_listed |= self.missing.contains(&beat) || self.again.contains(&beat);
            is_listed && was_abandoned(beat)
        })
    }
}

#[derive(Default)]
pub(crate) struct Judge {
    loads: Vec<Load>,
    lost_cleanups: usize,
}

impl Judge {
    pub(crate) fn load(&mut self, old: &Scene, new: &Scene, log: &[Event], loaded: &Loaded) {
        let names = |is_wanted: fn(&BeatChange) -> bool| {
            loaded.beats.iter().filter(|beat| is_wanted(&beat.change)).map(|beat| beat.name.parse().unwrap()).collect()
        };
        let passed = names(|change| *change == BeatChange::Passed);
        let again = names(|change| matches!(change, BeatChange::NotReached | BeatChange::Restarted(_)));
        let missing = names(|change| *change == BeatChange::Missing);
        let places = [old, new].map(|scene| {
            let mut found = HashMap::new();
            places(&scene.nodes, &mut Vec::new(), &mut found);
            found
        });
        let has_restarted = !loaded.restarted.is_empty();
        self.loads.push(Load { at: log.len(), passed, again, missing, has_restarted, places });
        self.lost_cleanups += loaded.lost.iter().filter(|lost| lost.kind == LostKind::Cleanup).count();
        self.lost_cleanups += loaded.restarted.iter().map(|restarted| restarted.lost_cleanups.len()).sum::<usize>();
    }

    pub(crate) fn verdict(&self, scene: &Scene, log: &[Event]) -> Result<(), String> {
        let count = |what| log.iter().filter(|event| event.what == what).count();
        let (up, down) = (count(What::GuardUp), count(What::GuardDown));
        if up != down + self.lost_cleanups {
            return Err(format!("of {up} cleanups {down} ran, and {} were listed", self.lost_cleanups));
        }
        self.nothing_is_repeated(log)?;
        Losses { judge: self, log }.list(&scene.nodes, &[], true)
    }

    fn loads_between(&self, from: usize, to: usize) -> impl Iterator<Item = &Load> {
        self.loads.iter().filter(move |load| from < load.at && load.at <= to)
    }

    fn nothing_is_repeated(&self, log: &[Event]) -> Result<(), String> {
        // For each part: where it last began, and what it has done since.
        let mut parts = HashMap::<&Playing, (usize, Vec<What>)>::new();
        for (at, event @ Event { part, what, .. }) in log.iter().enumerate() {
            let Some((began, done)) = parts.get_mut(part) else {
                parts.insert(part, (at, vec![*what]));
                continue;
            };
            let has_finished = done.contains(&What::End);
            let was_abandoned =
                |name| log[*began..at].iter().any(|event| event.part.0 == name && event.what == What::Abandon);
            let is_excused = |load: &Load| load.excuses(part.0, has_finished) || load.revives(part.0, was_abandoned);
            match what {
                What::Begin if self.loads_between(*began, at).any(is_excused) => {
                    (*began, *done) = (at, Vec::new());
                }
                What::GuardUp | What::GuardDown => {}
                // A child of a finished beat outlives it, and so may meet the next playing of that beat.
                What::ChildEnd(_) if self.has_finished_before(part, *began, log) => continue,
                _ if done.contains(what) => return Err(format!("{event:?} is repeated")),
                What::ChildEnd(act) if !done.contains(&What::ChildStart(*act)) => {
                    return Err(format!("{event:?} is left over from a beat that began again"));
                }
                _ => {}
            }
            done.push(*what);
        }
        Ok(())
    }

    fn has_finished_before(&self, part: &Playing, at: usize, log: &[Event]) -> bool {
        log[..at].iter().any(|event| event.part == *part && event.what == What::End)
    }
}

/// Finds what the last scene has that never ran.
struct Losses<'a> {
    judge: &'a Judge,
    log: &'a [Event],
}

impl Losses<'_> {
    fn find(&self, part: &Playing, what: What) -> Option<usize> {
        self.log.iter().rposition(|event| event.part == *part && event.what == what)
    }

    fn last_load(&self) -> usize {
        self.judge.loads.last().map_or(0, |load| load.at)
    }

    /// Whether anything in `node` has happened since the last load.
    fn goes_on(&self, node: &Node, rounds: &[u8]) -> bool {
        let is_own = |event: &Event| {
            Some(event.part.0) == node.name()
                && event.part.1.starts_with(rounds)
                && matches!(event.what, What::Begin | What::End)
        };
        self.log[self.last_load()..].iter().any(is_own)
            || node.lists().iter().flatten().any(|inner| self.goes_on(inner, rounds))
    }

    /// All of a list must have run if it `is_certain` to reach its end, and otherwise all before the last thing that ran.
    fn list(&self, nodes: &[Node], rounds: &[u8], is_certain: bool) -> Result<(), String> {
        let last = nodes.iter().rposition(|node| self.goes_on(node, rounds));
        (0..).zip(nodes).try_for_each(|(at, node)| self.node(node, rounds, is_certain || Some(at) < last))
    }

    fn node(&self, node: &Node, rounds: &[u8], is_certain: bool) -> Result<(), String> {
        let part = &(node.name().unwrap_or_default(), rounds.to_vec());
        let (end, is_passed) =
            (self.find(part, What::End), self.judge.loads.iter().any(|load| load.passed.contains(&part.0)));
        if node.name().is_some() && is_certain && end.is_none() && !is_passed {
            return Err(format!("{part:?} is lost"));
        }
        let ends_after_load = end >= Some(self.last_load());
        match node {
            Node::Line(.., acts) if ends_after_load => {
                let acts = (0..).zip(acts.iter().filter(|act| **act != Act::Added));
                let mut effects = acts.filter(|(_, act)| **act == Act::Effect);
                match effects.find(|(act, _)| self.find(part, What::Effect(*act)) < self.find(part, What::Begin)) {
                    Some((act, _)) => Err(format!("effect {act} of {part:?} is lost")),
                    None => Ok(()),
                }
            }
            // A load does not enter a finished beat, so what a patch adds there is not for this game.
            Node::Line(..) => Ok(()),
            Node::Chapter(.., nodes) => self.list(nodes, rounds, ends_after_load),
            Node::Ask(.., branches) => {
                let answer = self.find(part, What::Answer(true)) > self.find(part, What::Answer(false));
                self.list(&branches[usize::from(answer)], rounds, is_certain && !is_passed)
            }
            // Nor does it enter a past round.
            Node::Rounds(count, nodes) => (0..*count).try_for_each(|round| {
                let rounds = [rounds, &[round]].concat();
                self.list(nodes, &rounds, is_certain && nodes.iter().any(|node| self.goes_on(node, &rounds)))
            }),
            Node::Join(_) | Node::Uninterruptible(_) | Node::Skippable(_) => {
                node.lists().iter().try_for_each(|nodes| self.list(nodes, rounds, is_certain))
            }
            _ => node.lists().iter().try_for_each(|nodes| self.list(nodes, rounds, false)),
        }
    }
}
