//! The story's file: lines with ids, each in every language.

use skipbeat_hecs::Error;
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub(crate) struct Story {
    /// In the order in which they play. There is at least one.
    pub(crate) ids: Vec<String>,
    /// Those of the first line, in its order.
    pub(crate) languages: Vec<String>,
    /// By id, and then in the order of `languages`.
    texts: BTreeMap<String, Vec<String>>,
}

/// An id, the number of its line in the file, and its languages and texts.
type Entry<'a> = (&'a str, usize, Vec<(&'a str, &'a str)>);

impl Story {
    /// An error begins with the number of the line.
    pub(crate) fn parse(source: &str) -> Result<Self, Error> {
        let entries = entries(source)?;
        let (_, _, first) = entries.first().ok_or_else(|| fault(1, "the story has no lines".to_owned()))?;
        let languages = first.iter().map(|(language, _)| (*language).to_owned()).collect();
        let mut story = Self { ids: Vec::new(), languages, texts: BTreeMap::new() };
        for (id, number, texts) in &entries {
            let text = |language: &String| Some(texts.iter().find(|text| text.0 == language)?.1.to_owned());
            let found: Vec<_> = story.languages.iter().filter_map(text).collect();
            if texts.is_empty() {
                return Err(fault(*number, format!("`{id}` has no text")));
            } else if found.len() != story.languages.len() || found.len() != texts.len() {
                return Err(fault(
                    *number,
                    format!("`{id}` needs one text in each of: {}", story.languages.join(", ")),
                ));
            } else if story.texts.insert((*id).to_owned(), found).is_some() {
                return Err(fault(*number, format!("an earlier line has the id `{id}` too")));
            }
            story.ids.push((*id).to_owned());
        }
        Ok(story)
    }

    /// In the first language, if it lacks that one.
    pub(crate) fn text(&self, id: &str, language: &str) -> &str {
        let place = self.languages.iter().position(|known| known == language).unwrap_or(0);
        self.texts.get(id).map_or("", |texts| &texts[place])
    }
}

fn entries(source: &str) -> Result<Vec<Entry<'_>>, Error> {
    let mut entries = Vec::<Entry<'_>>::new();
    for (number, line) in (1..).zip(source.trim_start_matches('\u{feff}').lines().map(str::trim)) {
        if line.contains(|letter: char| letter.is_control() && letter != '\t') {
            return Err(fault(
                number,
                "it has a control character: save it as plain UTF-8, with Unix or Windows line ends".to_owned(),
            ));
        }
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let id = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).map(str::trim);
        let text = line.split_once(':').map(|(language, text)| (language.trim(), text.trim()));
        let is_a_word = |word: &str| !word.is_empty() && !word.contains(['[', ' ']);
        match (id.filter(|id| !id.is_empty()), text, entries.last_mut()) {
            (Some(id), ..) => entries.push((id, number, Vec::new())),
            (_, Some((language, _)), Some((id, _, texts))) if texts.iter().any(|text| text.0 == language) => {
                return Err(fault(number, format!("`{id}` has a text in `{language}` already")));
            }
            (_, Some(text), Some((_, _, texts))) if is_a_word(text.0) => texts.push(text),
            (_, _, Some(_)) => return Err(fault(number, "expected `[id]` or `language: text`".to_owned())),
            (_, _, None) => return Err(fault(number, "expected `[id]`".to_owned())),
        }
    }
    Ok(entries)
}

fn fault(line: usize, message: String) -> Error {
    Error::new(format!("line {line}: {message}"))
}
