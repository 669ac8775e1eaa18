//! What would cure an error, as data, so that each front can put it in its own words.

use std::fmt;
use std::sync::OnceLock;

/// A setting or an action that a message recommends. Its id is the name that the command uses,
/// such as `lossy` or `convert`.
///
/// Errors, notices and findings speak of one through `Display`, which is neutral until the program
/// calls [`word_with`](Self::word_with).
///
/// ```
/// use pakkit::Remedy;
///
/// let error = pakkit::Format::for_path("mod.unknown").unwrap_err();
/// assert_eq!(error.remedy(), Some(Remedy::Setting("format")));
/// assert_eq!(Remedy::Use("lossy").to_string(), "use the lossy setting");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Turning a setting on or giving it a value. It reads as an order: "use the lossy setting".
    Use(&'static str),
    /// A setting, as the thing itself: "the format setting".
    Setting(&'static str),
    /// Something else that pakkit can do: "the convert action".
    Action(&'static str),
}

static WORDING: OnceLock<fn(Remedy) -> String> = OnceLock::new();

impl Remedy {
    /// The id of the setting or the action.
    pub fn id(self) -> &'static str {
        let (Self::Use(id) | Self::Setting(id) | Self::Action(id)) = self;
        id
    }

    /// Makes every message of this process name the program's own flags, buttons or arguments.
    /// As with a locale, a program chooses once, at its start; later calls change nothing.
    pub fn word_with(wording: fn(Self) -> String) {
        WORDING.get_or_init(|| wording);
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (WORDING.get(), self) {
            (Some(wording), _) => f.write_str(&wording(*self)),
            (None, Self::Use(id)) => write!(f, "use the {id} setting"),
            (None, Self::Setting(id)) => write!(f, "the {id} setting"),
            (None, Self::Action(id)) => write!(f, "the {id} action"),
        }
    }
}
