//! Working while other threads of Python run.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use pyo3::prelude::*;

use crate::error::{Class, Error, Result};

/// The process that has the compiler's and the driver's threads. A fork doesn't copy them.
static OWNER: LazyLock<u32> = LazyLock::new(std::process::id);

/// Does some work without the GIL. A panic in it becomes an error.
pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if *OWNER != std::process::id() {
        let text = "gyre can't work in a process that was forked after gyre had been used";
        return Err(Error::new(Class::General, text).note("start it with the method 'spawn'"));
    }
    // The libraries' locks guard nothing that a panic leaves half done.
    let outcome = py.detach(|| catch_unwind(AssertUnwindSafe(work)));
    outcome.unwrap_or_else(|payload| {
        let text = format_args!("gyre has a bug: {}", panic_message(&*payload));
        Err(Error::new(Class::Internal, text))
    })
}

fn panic_message(payload: &dyn Any) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    owned.or_else(|| payload.downcast_ref().copied()).unwrap_or("it has panicked")
}

/// Panics, so that a test can show that this build unwinds.
#[pyfunction]
pub fn provoke_panic(py: Python, message: &str) -> Result {
    detached(py, || panic!("{message}"))
}
