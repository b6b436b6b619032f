//! What can go wrong, sorted by whose fault it is.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with a message that is ready to show.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file, option or setting that cannot be used. The message names the place and the cause.
    #[error("{0}")]
    Input(String),
    /// A result that could not be written.
    #[error("cannot write {}: {cause}", path.display())]
    Output {
        /// The file or folder.
        path: PathBuf,
        /// What the operating system said.
        cause: std::io::Error,
    },
    /// A policy broke the model's rules.
    #[error("policy `{policy}` made an illegal move at time {time}: {reason}")]
    IllegalAction {
        /// The policy's name.
        policy: String,
        /// When, in the scenario's unit.
        time: f64,
        /// What it asked for, and the rule that forbids it.
        reason: String,
    },
    /// Work that reached a limit before it had an answer. The message gives what is known so far.
    #[error("{0}")]
    Limit(String),
    /// [`Progress::cancelled`](crate::progress::Progress::cancelled) asked for a stop.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// Bad input at `place`, such as `sections[3].to` or `--horizon`.
    pub fn at(place: impl Display, cause: impl Display) -> Self {
        Self::Input(format!("{place}: {cause}"))
    }

    /// Names the file or key that holds the bad input. Other errors pass unchanged.
    #[must_use]
    pub fn within(self, outer: impl Display) -> Self {
        match self {
            Self::Input(message) => Self::at(outer, message),
            other => other,
        }
    }

    pub(crate) fn reading(path: &Path, cause: std::io::Error) -> Self {
        Self::at(path.display(), format_args!("cannot be read: {cause}"))
    }

    pub(crate) fn writing(path: &Path, cause: impl Into<std::io::Error>) -> Self {
        Self::Output { path: path.to_owned(), cause: cause.into() }
    }
}

/// Fails with bad input at `$place` unless `$condition` holds. The rest formats the cause.
macro_rules! require {
    ($condition:expr, $place:expr, $($cause:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::Error::at($place, format_args!($($cause)+)));
        }
    };
}
pub(crate) use require;
