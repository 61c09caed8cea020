//! A stack that is deep enough for the most deeply nested input.

use gyre_ir_core::STACK_SIZE;

/// Runs `work` on the main thread if its stack can grow, which is quicker than starting another.
pub fn with_room_for_nesting<T: Send + 'static>(work: fn() -> T) -> T {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let limit = Rlimit { current: Some(STACK_SIZE as u64), ..getrlimit(Resource::Stack) };
        if setrlimit(Resource::Stack, limit).is_ok() {
            return work();
        }
    }
    let worker = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(work);
    worker.expect("a thread can be started").join().expect("the thread doesn't panic")
}
