//! Which commands need a barrier before them.
//!
//! A barrier between two launches costs less if it leaves out the stage of copies. So each stage
//! keeps its own account of what it hasn't waited for.

use std::collections::HashMap;

use ash::vk::{AccessFlags as Access, PipelineStageFlags as Stage};

use super::command::{Command, Use};
use crate::serial::Serial;

/// One side of a barrier.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    pub stages: Stage,
    pub accesses: Access,
}

impl Scope {
    pub const HOST: Self = Self { stages: Stage::HOST, accesses: Access::HOST_READ };

    pub fn all_writes() -> Self {
        let stages = Stage::TRANSFER | Stage::COMPUTE_SHADER;
        Self { stages, accesses: Access::TRANSFER_WRITE | Access::SHADER_WRITE }
    }

    pub fn all_accesses() -> Self {
        let reads = Access::TRANSFER_READ | Access::SHADER_READ | Access::UNIFORM_READ;
        let writes = Self::all_writes();
        Self { accesses: writes.accesses | reads, ..writes }
    }

    fn writes_of(command: &Command) -> Self {
        match command {
            Command::Launch(_) => {
                Self { stages: Stage::COMPUTE_SHADER, accesses: Access::SHADER_WRITE }
            }
            _ => Self { stages: Stage::TRANSFER, accesses: Access::TRANSFER_WRITE },
        }
    }

    fn accesses_of(command: &Command) -> Self {
        let reads = match command {
            Command::Launch(_) => Access::SHADER_READ | Access::UNIFORM_READ,
            _ => Access::TRANSFER_READ,
        };
        let writes = Self::writes_of(command);
        Self { accesses: writes.accesses | reads, ..writes }
    }
}

/// A command buffer starts without any: all before it has been awaited, or a barrier comes first.
#[derive(Default)]
pub(super) struct Hazards {
    for_launches: Unawaited,
    for_copies: Unawaited,
}

/// The commands since a stage's last barrier.
#[derive(Default)]
struct Unawaited {
    uses: HashMap<Serial, Use>,
    writes: Scope,
}

impl Hazards {
    /// Notes the next command, and gives the two sides of the barrier that it needs.
    pub fn add(&mut self, command: &Command) -> Option<[Scope; 2]> {
        let uses = command.uses();
        let own = match command {
            Command::Launch(_) => &mut self.for_launches,
            _ => &mut self.for_copies,
        };
        let is_dependent = uses.iter().any(|(memory, now)| {
            own.uses.get(&memory.serial()).is_some_and(|was| *was.max(now) == Use::Write)
        });
        let barrier =
            is_dependent.then(|| [std::mem::take(own).writes, Scope::accesses_of(command)]);
        let writes = Scope::writes_of(command);
        for unawaited in [&mut self.for_launches, &mut self.for_copies] {
            unawaited.writes.stages |= writes.stages;
            unawaited.writes.accesses |= writes.accesses;
            for &(memory, now) in &uses {
                let strongest = unawaited.uses.entry(memory.serial()).or_insert(now);
                *strongest = now.max(*strongest);
            }
        }
        barrier
    }
}
