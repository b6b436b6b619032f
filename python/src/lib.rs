//! `skyrelay._core`: what the Python package needs of the library.

mod environments;
mod guest;
mod report;
mod request;
mod session;
mod uav;

use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyKeyboardInterrupt, PyOSError, PyValueError};
use pyo3::prelude::*;
use skyrelay::Error;

create_exception!(
    skyrelay,
    InputError,
    PyValueError,
    "Bad input. The message names the place and the cause."
);
create_exception!(skyrelay, RunError, PyException, "A policy broke the rules, or work reached a limit.");

fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Input(_) => InputError::new_err(message),
        Error::Output { .. } => PyOSError::new_err(message),
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        Error::IllegalAction { .. } | Error::Limit(_) => RunError::new_err(message),
    }
}

#[pymodule]
mod _core {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        InputError, RunError,
        environments::Batch,
        report::{Report, run, solve_pairs, work, write_files},
        uav::{Action, Call, Uav, UavState},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn main(py: Python, words: Vec<OsString>) -> u8 {
        py.detach(|| skyrelay::cli::main(words))
    }

    #[pyfunction]
    fn example(name: &str) -> PyResult<&'static str> {
        skyrelay::commands::example(name, None).map_err(super::raise)
    }
}
