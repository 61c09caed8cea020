//! The constants of a program, which go to a device once.

use std::sync::Mutex;

use gyre_interpreter::{Constant, ConstantKey};
use gyre_runner::Memory;
use hashbrown::HashMap;

use super::encoding::Encoding;
use super::workspace::{Result, Workspace};
use crate::lock;

/// Nothing writes this memory once it is listed, so all streams may read it.
#[derive(Default)]
pub(super) struct Weights(Mutex<HashMap<(ConstantKey, Encoding), Memory>>);

impl Weights {
    /// The memory that holds a constant. `None` if the encoding would change it.
    pub fn get(
        &self,
        constant: &Constant,
        encoding: Encoding,
        workspace: &mut Workspace,
    ) -> Result<Option<Memory>> {
        let key = (constant.key(), encoding);
        let mut known = lock(&self.0);
        if let Some(memory) = known.get(&key) {
            return Ok(Some(memory.clone()));
        }
        let Some(bytes) = encoding.encode(constant.bytes()) else { return Ok(None) };
        let len = bytes.len() as u64;
        let memory = workspace.retry_allocation(|it| Memory::new(it.stream.device(), len))?;
        workspace.stream.write(&bytes, &memory.span(0..len))?;
        workspace.stream.submit()?;
        known.insert(key, memory.clone());
        Ok(Some(memory))
    }
}
