//! Finding a type or a constant that has been written, by its words.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use rspirv::spirv::Op as Code;

use super::Id;
use super::section::Section;

/// An index of a section. An instruction there is its code, a `head`, its id and its `operands`.
#[derive(Default)]
pub(super) struct Declared {
    hasher: DefaultHashBuilder,
    /// Half of each instruction's hash, and where it starts.
    table: HashTable<(u32, u32)>,
}

/// The table takes both the lowest and the highest bits of a hash.
fn whole(half: u32) -> u64 {
    u64::from(half) << 32 | u64::from(half)
}

impl Declared {
    pub(super) fn find(
        &self,
        section: &Section,
        code: Code,
        head: &[Id],
        operands: &[u32],
    ) -> Option<Id> {
        let hash = self.hasher.hash_one((code, head, operands)) as u32;
        let first_word = ((2 + head.len() + operands.len()) as u32) << 16 | code as u32;
        let id_if_equal = |start: u32| {
            let rest = section.0[start as usize..].strip_prefix(&[first_word])?;
            let (&id, rest) = rest.strip_prefix(head)?.split_first()?;
            rest.starts_with(operands).then_some(id)
        };
        let mut candidates = self.table.iter_hash(whole(hash)).filter(|entry| entry.0 == hash);
        candidates.find_map(|entry| id_if_equal(entry.1))
    }

    pub(super) fn insert(&mut self, start: usize, code: Code, head: &[Id], operands: &[u32]) {
        let hash = self.hasher.hash_one((code, head, operands)) as u32;
        self.table.insert_unique(whole(hash), (hash, start as u32), |entry| whole(entry.0));
    }
}
