//! Buttons and bindings as text, for menus, the inspector and files.

use crate::binding::{Binding, Micros};
use crate::button::{Button, GamepadButton as Pad, Modifier, MouseButton as Mouse};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// Every button that is not a key, a character or a number.
const NAMES: [(&str, Button); 32] = [
    ("Any", Button::Any),
    ("Touch", Button::Touch),
    ("Alt", Button::Modifier(Modifier::Alt)),
    ("Control", Button::Modifier(Modifier::Control)),
    ("Meta", Button::Modifier(Modifier::Meta)),
    ("Shift", Button::Modifier(Modifier::Shift)),
    ("MouseLeft", Button::Mouse(Mouse::Left)),
    ("MouseRight", Button::Mouse(Mouse::Right)),
    ("MouseMiddle", Button::Mouse(Mouse::Middle)),
    ("MouseBack", Button::Mouse(Mouse::Back)),
    ("MouseForward", Button::Mouse(Mouse::Forward)),
    ("WheelUp", Button::Mouse(Mouse::WheelUp)),
    ("WheelDown", Button::Mouse(Mouse::WheelDown)),
    ("WheelLeft", Button::Mouse(Mouse::WheelLeft)),
    ("WheelRight", Button::Mouse(Mouse::WheelRight)),
    ("GamepadSouth", Button::Gamepad(Pad::South)),
    ("GamepadEast", Button::Gamepad(Pad::East)),
    ("GamepadNorth", Button::Gamepad(Pad::North)),
    ("GamepadWest", Button::Gamepad(Pad::West)),
    ("GamepadLeftBumper", Button::Gamepad(Pad::LeftBumper)),
    ("GamepadRightBumper", Button::Gamepad(Pad::RightBumper)),
    ("GamepadLeftTrigger", Button::Gamepad(Pad::LeftTrigger)),
    ("GamepadRightTrigger", Button::Gamepad(Pad::RightTrigger)),
    ("GamepadSelect", Button::Gamepad(Pad::Select)),
    ("GamepadStart", Button::Gamepad(Pad::Start)),
    ("GamepadMode", Button::Gamepad(Pad::Mode)),
    ("GamepadLeftStick", Button::Gamepad(Pad::LeftStick)),
    ("GamepadRightStick", Button::Gamepad(Pad::RightStick)),
    ("GamepadDPadUp", Button::Gamepad(Pad::DPadUp)),
    ("GamepadDPadDown", Button::Gamepad(Pad::DPadDown)),
    ("GamepadDPadLeft", Button::Gamepad(Pad::DPadLeft)),
    ("GamepadDPadRight", Button::Gamepad(Pad::DPadRight)),
];

/// Why some text is not a [`Button`] or a [`Binding`]. Its message quotes the part at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(String);

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ParseError {}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Key(key) => write!(f, "{key}"),
            Self::Char(character) => write!(f, "'{character}'"),
            Self::Custom(number) => write!(f, "Custom{number}"),
            Self::Mouse(Mouse::Other(number)) => write!(f, "Mouse{number}"),
            Self::Gamepad(Pad::Other(number)) => write!(f, "Gamepad{number}"),
            _ => f.write_str(NAMES.iter().find(|(_, button)| button == self).ok_or(fmt::Error)?.0),
        }
    }
}

impl FromStr for Button {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        fn numbered<N: FromStr>(name: &str, prefix: &str) -> Option<N> {
            name.strip_prefix(prefix)?.parse().ok()
        }
        let name = name.trim();
        let button = (NAMES.iter().find(|(known, _)| *known == name).map(|&(_, button)| button))
            .or_else(|| name.parse().ok().map(Self::Key))
            .or_else(|| quoted(name).filter(|(_, length)| *length == name.len()).map(|(character, _)| character.into()))
            .or_else(|| numbered(name, "Custom").map(Self::Custom))
            .or_else(|| numbered(name, "Mouse").map(|number| Self::Mouse(Mouse::Other(number))))
            .or_else(|| numbered(name, "Gamepad").map(|number| Self::Gamepad(Pad::Other(number))));
        button.ok_or_else(|| {
            ParseError(format!(
                "unknown button {name:?}: write a name such as Space, KeyW, Digit1, ArrowUp, Control, MouseLeft, \
                 WheelUp or GamepadSouth, or a character such as 'z'"
            ))
        })
    }
}

/// What the inspector calls actions. Each pending wait has a clone, which shares the names.
#[derive(Clone, Default)]
pub(crate) struct ActionNames(Arc<Mutex<Names>>);

type Names = BTreeMap<Button, Cow<'static, str>>;

impl ActionNames {
    pub(crate) fn insert(&self, action: Button, name: Cow<'static, str>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(action, name);
    }

    #[cfg(feature = "scheduler")]
    pub(crate) fn write(&self, binding: &Binding, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        binding.write(&self.0.lock().unwrap_or_else(PoisonError::into_inner), f)
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(&Names::new(), f)
    }
}

impl Binding {
    fn write(&self, names: &Names, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, chord) in self.chords().enumerate() {
            f.write_str(if index == 0 { "" } else { ", " })?;
            for (button, then) in chord.held().map(|held| (held, "+")).chain([(chord.pressed(), "")]) {
                match names.get(&button) {
                    Some(name) => write!(f, "{name}{then}")?,
                    None => write!(f, "{button}{then}")?,
                }
            }
        }
        if self.priority != 0 {
            write!(f, "; priority {}", self.priority)?;
        }
        for (option, length) in [("hold", self.hold), ("buffer", self.buffer)] {
            if let Some(length) = length.get() {
                write!(f, "; {option} {}s", length.as_micros() as f64 / 1e6)?;
            }
        }
        Ok(())
    }
}

impl FromStr for Binding {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (mut binding, mut sections) = (Self::default(), split(text, ';'));
        let chords = sections.next().into_iter().flat_map(|chords| split(chords, ','));
        for chord in chords.filter(|chord| !chord.is_empty()) {
            let mut buttons = split(chord, '+').map(str::parse).collect::<Result<Vec<Button>, _>>()?;
            if let Some(pressed) = buttons.pop() {
                binding.add(buttons, pressed);
            }
        }
        for option in sections.filter(|option| !option.is_empty()) {
            set_option(&mut binding, option).ok_or_else(|| {
                ParseError(format!(
                    "unknown option {option:?}: after a semicolon, write \"priority 10\", \"hold 1.5s\" or \
                     \"buffer 0.15s\" (at most 71 minutes); between buttons, write a comma"
                ))
            })?;
        }
        Ok(binding)
    }
}

fn set_option(binding: &mut Binding, option: &str) -> Option<()> {
    let (name, value) = option.split_once(' ')?;
    let length = || Micros::new(Duration::try_from_secs_f64(value.strip_suffix('s')?.trim().parse().ok()?).ok()?);
    match name {
        "priority" => binding.priority = value.trim().parse().ok()?,
        "hold" => binding.hold = length()?,
        "buffer" => binding.buffer = length()?,
        _ => return None,
    }
    Some(())
}

/// The quoted character at the start of `text`, and its length with the quotes.
fn quoted(text: &str) -> Option<(char, usize)> {
    let mut characters = text.strip_prefix('\'')?.chars();
    let character = characters.next()?;
    (characters.next()? == '\'').then_some((character, character.len_utf8() + 2))
}

/// The trimmed pieces between the `separator`s that are not in quotes.
fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut cuts, mut quoted_to) = (Vec::new(), 0);
    for (at, character) in text.char_indices() {
        match quoted(&text[at..]) {
            _ if at < quoted_to => {}
            Some((_, length)) => quoted_to = at + length,
            None if character == separator => cuts.push(at),
            None => {}
        }
    }
    let mut start = 0;
    cuts.into_iter().chain([text.len()]).map(move |end| text[std::mem::replace(&mut start, end + 1)..end].trim())
}

/// Both are stored as their text in every format, so a file does not depend on the order of any enum.
#[cfg(feature = "serde")]
mod stored {
    use super::{Binding, Button};
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    macro_rules! as_text {
        ($($kind:ty),*) => {$(
            impl Serialize for $kind {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    serializer.collect_str(self)
                }
            }

            impl<'de> Deserialize<'de> for $kind {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
                }
            }
        )*};
    }

    as_text!(Button, Binding);
}
