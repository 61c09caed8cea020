//! A hash table for nested scopes.

/// The fewest chains that a table with items has.
const LEAST_CHAINS: usize = 64;

/// Ends a chain.
const NONE: u32 = u32::MAX;

#[derive(Clone, Debug)]
struct Entry<T> {
    item: T,
    hash: u32,
    /// The position of the entry below it in its chain.
    older: u32,
}

/// A stack whose items are found by their hashes.
///
/// A scope remembers the [height](Self::height) at its start, and [truncates](Self::truncate) the
/// table at its end. That needs no search, since the newest item is always first in its chain.
#[derive(Clone, Debug)]
pub struct StackTable<T> {
    entries: Vec<Entry<T>>,
    /// The newest entry of each chain. There are a power of two, at least two for each entry.
    newest: Vec<u32>,
}

impl<T> Default for StackTable<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), newest: Vec::new() }
    }
}

impl<T> StackTable<T> {
    /// How many items there are.
    #[inline]
    pub fn height(&self) -> usize {
        self.entries.len()
    }

    /// The items, oldest first.
    pub fn items(&self) -> impl Iterator<Item = &T> + Clone {
        self.entries.iter().map(|entry| &entry.item)
    }

    /// The newest item with a hash that is `wanted`.
    #[inline]
    pub fn find(&self, hash: u64, wanted: impl Fn(&T) -> bool) -> Option<&T> {
        self.find_above(0, hash, wanted)
    }

    /// As [`StackTable::find`], among the items that were pushed since the table had some height.
    #[inline]
    pub fn find_above(&self, height: usize, hash: u64, wanted: impl Fn(&T) -> bool) -> Option<&T> {
        let mut position = *self.newest.get(self.chain(hash as u32))? as usize;
        loop {
            let entry = self.entries.get(position).filter(|_| position >= height)?;
            if entry.hash == hash as u32 && wanted(&entry.item) {
                return Some(&entry.item);
            }
            position = entry.older as usize;
        }
    }

    /// Lets searches for a hash skip the items that will never be wanted again. They keep their
    /// places in the stack.
    #[cold]
    pub fn hide(&mut self, hash: u64, is_obsolete: impl Fn(&T) -> bool) {
        let chain = self.chain(hash as u32);
        let mut newer: Option<usize> = None;
        let mut position = self.newest.get(chain).copied().unwrap_or(NONE) as usize;
        while let Some(Entry { item, older, .. }) = self.entries.get(position) {
            let older = *older;
            match newer {
                _ if !is_obsolete(item) => newer = Some(position),
                Some(newer) => self.entries[newer].older = older,
                None => self.newest[chain] = older,
            }
            position = older as usize;
        }
    }

    /// Adds an item.
    #[inline]
    pub fn push(&mut self, hash: u64, item: T) {
        if 2 * self.entries.len() >= self.newest.len() {
            self.grow();
        }
        let (chain, position) = (self.chain(hash as u32), self.entries.len() as u32);
        let older = std::mem::replace(&mut self.newest[chain], position);
        self.entries.push(Entry { item, hash: hash as u32, older });
    }

    /// Takes the newest items off, until it has at most some height.
    #[inline]
    pub fn truncate(&mut self, height: usize) {
        for entry in self.entries.iter().skip(height).rev() {
            let chain = self.chain(entry.hash);
            self.newest[chain] = entry.older;
        }
        self.entries.truncate(height);
    }

    #[inline]
    fn chain(&self, hash: u32) -> usize {
        hash as usize & self.newest.len().wrapping_sub(1)
    }

    #[cold]
    fn grow(&mut self) {
        let chains = LEAST_CHAINS.max(2 * self.newest.len());
        self.newest.clear();
        self.newest.resize(chains, NONE);
        for (position, entry) in (0..).zip(&mut self.entries) {
            let newest = &mut self.newest[entry.hash as usize & (chains - 1)];
            entry.older = std::mem::replace(newest, position);
        }
    }
}
