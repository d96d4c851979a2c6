//! Places in the game's source.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::panic::Location;

pub(crate) type Site = &'static Location<'static>;

/// A [`Site`] as a save has it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Line<'a> {
    #[serde(borrow)]
    file: Cow<'a, str>,
    line: u32,
}

impl Line<'_> {
    pub(crate) fn of(site: Site) -> Line<'static> {
        Line { file: portable(site.file()), line: site.line() }
    }

    pub(crate) fn into_owned(self) -> Line<'static> {
        Line { file: self.file.into_owned().into(), line: self.line }
    }

    /// The site that was [remembered](remember) for this line. A `Site` cannot be made from text.
    pub(crate) fn site(&self) -> Option<Site> {
        SITES.with_borrow(|sites| sites.get(&self.clone().into_owned()).copied())
    }

    pub(crate) fn to_text(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }
}

thread_local! {
    static SITES: RefCell<HashMap<Line<'static>, Site>> = RefCell::default();
}

/// The line of `site`, from which a load on this thread will get the site back.
pub(crate) fn remember(site: Site) -> Line<'static> {
    let line = Line::of(site);
    SITES.with_borrow_mut(|sites| sites.insert(line.clone(), site));
    line
}

/// Writes a path with `/`, and an absolute one from its package's folder on, so that it is the same on every machine.
fn portable(path: &str) -> Cow<'_, str> {
    let path: Cow<'_, str> = if path.contains('\\') { path.replace('\\', "/").into() } else { path.into() };
    if !path.starts_with('/') && path.get(1..3) != Some(":/") {
        return path;
    }
    let up_to_kept = path.rfind("/src/").map_or(&*path, |src| &path[..src]);
    path[up_to_kept.rfind('/').map_or(0, |slash| slash + 1)..].to_owned().into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_path_of_the_build_machine_is_written() {
        let paths = [
            ("game/src/main.rs", "game/src/main.rs"),
            ("game\\src\\main.rs", "game/src/main.rs"),
            ("/home/ada/src/registry/story-1.2.0/src/act/one.rs", "story-1.2.0/src/act/one.rs"),
            ("C:\\Users\\ada\\story\\src\\lib.rs", "story/src/lib.rs"),
            ("/home/ada/game/out/generated.rs", "generated.rs"),
        ];
        paths.iter().for_each(|(path, written)| assert_eq!(super::portable(path), *written));
    }
}
