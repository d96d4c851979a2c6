//! Frames are 100 ms, in which two graphemes are typed.

use crate::player::Player;
use crate::story::Story;
use std::fs;
use std::time::Duration;
use tempfile::NamedTempFile;

/// A story in which the line `a` says "aaaaaaaa", or in German "ääääääääää".
fn source(ids: &str) -> String {
    let line = |id: char| format!("[{id}]\nen: {}\nde: {}\n", id.to_string().repeat(8), "ä".repeat(10));
    ids.chars().map(line).collect()
}

struct Game {
    player: Player,
    file: NamedTempFile,
}

impl Game {
    /// Halfway through the line `b` of the story `abcd`.
    fn in_b() -> Self {
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, source("abcd")).unwrap();
        let mut game = Self { player: Player::open(file.path()).unwrap(), file };
        game.run(5);
        game.player.press_enter();
        assert_eq!(game.run(3), Some(("b", "bbbb")));
        game
    }

    fn run(&mut self, frames: u32) -> Option<(&str, &str)> {
        (0..frames).for_each(|_| self.player.step(Duration::from_millis(100)));
        self.player.screen()
    }

    fn edit(&mut self, source: &str) -> Result<(), String> {
        fs::write(&self.file, source).unwrap();
        self.player.follow_the_file().map_err(|error| error.to_string())
    }

    /// The ids of the lines from here to the end.
    fn rest(&mut self) -> String {
        let mut ids = String::new();
        while let Some((id, _)) = self.run(9) {
            ids += id;
            self.player.press_enter();
        }
        ids
    }
}

#[test]
fn another_language_takes_over_in_mid_word_and_at_the_prompt() {
    let mut game = Game::in_b();
    game.player.set_language("de").unwrap();
    assert_eq!(game.run(1), Some(("b", "ääääää")));
    game.run(9);
    game.player.set_language("en").unwrap();
    assert_eq!(game.run(1), Some(("b", "bbbbbbbb")));
    assert!(game.player.set_language("fr").unwrap_err().to_string().ends_with("only in: en, de"));
    assert_eq!(game.rest(), "bcd");
}

#[test]
fn an_edited_file_goes_on_at_the_same_line() {
    for (ids, rest) in [("bcd", "bcd"), ("xaybzcd", "bzcd"), ("abdc", "bdc"), ("bacd", "bcd")] {
        let mut game = Game::in_b();
        game.edit(&source(ids).replace("bbbbbbbb", "Reworded.")).unwrap();
        assert_eq!(game.run(1), Some(("b", "Reword")), "{ids}");
        assert_eq!(game.rest(), rest, "{ids}");
    }
}

#[test]
fn if_that_line_is_cut_it_goes_on_at_the_next() {
    let mut game = Game::in_b();
    game.edit(&source("acd")).unwrap();
    assert_eq!(game.rest(), "cd");
}

#[test]
fn a_file_that_does_not_parse_is_reported_once_and_the_story_goes_on() {
    let mut game = Game::in_b();
    assert_eq!(
        game.edit(&source("abcd").replace("[c]", "[c")).unwrap_err(),
        "line 7: expected `[id]` or `language: text`"
    );
    assert!(game.player.follow_the_file().is_ok());
    assert_eq!(game.run(1), Some(("b", "bbbbbb")));
    game.edit(&source("abd")).unwrap();
    assert_eq!(game.rest(), "bd");
}

#[test]
fn each_fault_has_its_line() {
    for (source, fault) in [
        ("# nothing\n", "line 1: the story has no lines"),
        ("\nen: Hello\n", "line 2: expected `[id]`"),
        ("[a]\n[b]\nen: Hello\n", "line 1: `a` has no text"),
        ("[a]\nen: Hello\nde: Hallo\n[b]\nen: Bye\n", "line 4: `b` needs one text in each of: en, de"),
        ("[a]\nen: Hello\nen: Bye\n", "line 3: `a` has a text in `en` already"),
        ("[a]\nen: Hello\n[a]\nen: Bye\n", "line 3: an earlier line has the id `a` too"),
        ("[a]\nen: Hello,\nand then he said: bye\n", "line 3: expected `[id]` or `language: text`"),
    ] {
        assert_eq!(Story::parse(source).unwrap_err().to_string(), fault);
    }
}

#[test]
fn the_sample_reads_the_same_as_windows_saves_it() {
    let sample = include_str!("story.txt");
    for source in [sample.to_owned(), format!("\u{feff}{}", sample.replace('\n', " \r\n"))] {
        let story = Story::parse(&source).unwrap();
        assert_eq!((story.ids.len(), story.text("bridge.noon", "de")), (4, "Es ist Mittag, gibst du zu bedenken."));
    }
}
