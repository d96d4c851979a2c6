//! Plays a story from a text file. Edit the file or switch language while it plays, and it goes on at the same line.
//!
//! `cargo run -p examples --example story -- examples/story/story.txt [LANGUAGE]`

mod player;
mod story;
#[cfg(test)]
mod tests;

use player::Player;
use skipbeat_hecs::Error;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, TryRecvError};
use std::thread;
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(50);

fn play(path: &Path, language: Option<String>) -> Result<(), Error> {
    let mut player = Player::open(path)?;
    language.map_or(Ok(()), |language| player.set_language(&language))?;
    let (sender, commands) = mpsc::channel();
    thread::spawn(move || io::stdin().lines().map_while(Result::ok).try_for_each(|command| sender.send(command)));

    println!("Enter goes on. To switch language, type one of these first: {}", player.languages());
    let (mut out, mut drawn) = (io::stdout(), (String::new(), String::new()));
    loop {
        let command = commands.try_recv();
        let mut switched = Ok(());
        match command.as_deref().map(str::trim) {
            // With no more input, it plays itself to the end.
            Ok("") | Err(TryRecvError::Disconnected) => player.press_enter(),
            Ok(language) => switched = player.set_language(language),
            Err(TryRecvError::Empty) => thread::sleep(FRAME),
        }
        for error in [switched, player.follow_the_file()].into_iter().filter_map(Result::err) {
            eprintln!("\n{}: {error}", path.display());
            drawn.0.clear();
        }
        player.step(FRAME);

        // The terminal is only ever added to: a line that has changed is begun afresh.
        let Some((id, shown)) = player.screen() else { return Ok(writeln!(out)?) };
        let has_echoed = command.is_ok() && io::stdin().is_terminal();
        match shown.strip_prefix(&drawn.1).filter(|_| id == drawn.0 && !has_echoed) {
            Some(more) => write!(out, "{more}")?,
            None => write!(out, "{}{shown}", if has_echoed { "" } else { "\n" })?,
        }
        out.flush()?;
        drawn = (id.to_owned(), shown.to_owned());
    }
}

fn main() {
    let mut arguments = std::env::args_os().skip(1);
    let path = arguments.next().map_or_else(|| PathBuf::from("examples/story/story.txt"), PathBuf::from);
    if let Err(error) = play(&path, arguments.next().map(|language| language.to_string_lossy().into_owned())) {
        eprintln!("{}: {error}", path.display());
        std::process::exit(1);
    }
}
