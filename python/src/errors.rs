//! The library's errors as Python's exceptions.

use pyo3::PyErr;
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyRuntimeError, PyValueError};
use ttt_lab::{Error, ErrorKind};

pub fn exception(error: Error) -> PyErr {
    // `lambda` is a word of Python's own.
    let words = error.to_string().replace("`lambda`", "`lambda_`");
    match error.kind() {
        ErrorKind::BadInput => PyValueError::new_err(words),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(words),
        ErrorKind::OutOfMemory => PyMemoryError::new_err(words),
        _ => PyRuntimeError::new_err(words),
    }
}
