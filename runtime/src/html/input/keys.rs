//! The keys of a US keyboard.

use crate::outside::remote::Key;

/// Codes whose `key` is the same word, with their legacy `keyCode`.
const NAMED: [(&str, u32); 16] = [
    ("Backspace", 8),
    ("Tab", 9),
    ("Enter", 13),
    ("CapsLock", 20),
    ("Escape", 27),
    ("PageUp", 33),
    ("PageDown", 34),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
    ("Insert", 45),
    ("Delete", 46),
    ("ContextMenu", 93),
];
const MODIFIERS: [(&str, u32); 4] = [("Shift", 16), ("Control", 17), ("Alt", 18), ("Meta", 91)];
/// Each with its characters, plain and shifted.
const PUNCTUATION: [(&str, u32, &str); 12] = [
    ("Space", 32, "  "),
    ("Semicolon", 186, ";:"),
    ("Equal", 187, "=+"),
    ("Comma", 188, ",<"),
    ("Minus", 189, "-_"),
    ("Period", 190, ".>"),
    ("Slash", 191, "/?"),
    ("Backquote", 192, "`~"),
    ("BracketLeft", 219, "[{"),
    ("Backslash", 220, "\\|"),
    ("BracketRight", 221, "]}"),
    ("Quote", 222, "'\""),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

impl Key {
    /// `None` if no key types it.
    pub(crate) fn of_character(character: char) -> Option<Self> {
        let code = match character {
            'a'..='z' | 'A'..='Z' => format!("Key{}", character.to_ascii_uppercase()),
            '0'..='9' => format!("Digit{character}"),
            _ => SHIFTED_DIGITS.find(character).map(|digit| format!("Digit{digit}")).or_else(
                || PUNCTUATION.iter().find(|it| it.2.contains(character)).map(|it| it.0.into()),
            )?,
        };
        Some(Self { key: character.into(), code })
    }

    /// Takes a character, a `key` or a `code`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let typed = name
            .strip_prefix("Key")
            .map(str::to_ascii_lowercase)
            .or(name.strip_prefix("Digit").map(Into::into));
        let typed =
            typed.or_else(|| PUNCTUATION.iter().find(|it| it.0 == name).map(|it| it.2[..1].into()));
        if let Ok(character) = typed.as_deref().unwrap_or(name).parse() {
            return Self::of_character(character);
        }
        let side = if MODIFIERS.iter().any(|it| it.0 == name) { "Left" } else { "" };
        Some(Self { key: name.into(), code: format!("{name}{side}") })
            .filter(|it| it.key_code() != 0)
    }

    pub(crate) fn key_code(&self) -> u32 {
        let code = self.code.as_str();
        let numbered = |prefix, first: u32, count| {
            code.strip_prefix(prefix)?
                .parse()
                .ok()
                .filter(|it: &u32| *it < count)
                .map(|it| first + it)
        };
        let letter = code.strip_prefix("Key").and_then(|it| it.parse::<char>().ok()).map(u32::from);
        let named = NAMED.iter().chain(&MODIFIERS).find(|it| it.0 == self.key).map(|it| it.1);
        let punctuation = PUNCTUATION.iter().find(|it| it.0 == code).map(|it| it.1);
        named
            .or(letter)
            .or(punctuation)
            .or(numbered("Digit", 48, 10))
            .or(numbered("Numpad", 96, 10))
            .or(numbered("F", 111, 25))
            .unwrap_or(0)
    }

    /// `KeyboardEvent.location`.
    pub(crate) fn location(&self) -> u32 {
        match MODIFIERS.iter().any(|it| it.0 == self.key) {
            true => 1 + u32::from(self.code.ends_with("Right")),
            false => 3 * u32::from(self.code.starts_with("Numpad")),
        }
    }
}
