//! An append-only set that names its items by index, shared between threads.
//!
//! Reading an item takes no lock. Neither does finding a recently interned one: a direct-mapped
//! table of indices sits in front of the locked hash table.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;

/// Enough for a small kernel, which then never pays for growing the table.
const FIRST_CAPACITY: usize = 112;

pub(crate) struct Interner<T> {
    items: boxcar::Vec<T>,
    /// The hash and index of every item.
    table: Mutex<HashTable<(u64, u32)>>,
    /// Hints only: each is checked against the item that it names.
    recent: Box<[AtomicU32]>,
}

impl<T> Interner<T> {
    /// `hints` must be a power of two.
    pub(crate) fn new(hints: usize) -> Self {
        Self {
            items: boxcar::Vec::new(),
            table: Mutex::new(HashTable::with_capacity(FIRST_CAPACITY)),
            recent: std::iter::repeat_with(AtomicU32::default).take(hints).collect(),
        }
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &T {
        &self.items[index]
    }

    /// The index of the item that `matches` the key. If there is none, one is made from the key.
    #[inline]
    pub(crate) fn intern<K>(
        &self,
        hash: u64,
        key: K,
        matches: impl Fn(&T, &K) -> bool,
        make: impl FnOnce(K) -> T,
    ) -> usize {
        let is_at = |index: u32| self.items.get(index as usize).is_some_and(|x| matches(x, &key));
        let hint = &self.recent[hash as usize & (self.recent.len() - 1)];
        let guess = hint.load(Ordering::Relaxed);
        if is_at(guess) {
            return guess as usize;
        }
        let mut table = self.table.lock().unwrap_or_else(PoisonError::into_inner);
        let index = match table.find(hash, |&(other, index)| other == hash && is_at(index)) {
            Some(&(_, index)) => index,
            None => {
                let index = self.items.push(make(key)) as u32;
                table.insert_unique(hash, (hash, index), |entry| entry.0);
                index
            }
        };
        hint.store(index, Ordering::Relaxed);
        index as usize
    }
}
