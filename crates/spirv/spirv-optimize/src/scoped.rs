//! A map whose changes end with the scope that made them.

use gyre_ir_core::{Handle, PagedMap};

/// One more than a position in [`ScopedMap::values`], or zero for no value.
type Place = u32;

/// Most keys have no value, and take only the memory of a [`Place`].
pub(crate) struct ScopedMap<K, V> {
    places: PagedMap<K, Place>,
    values: Vec<V>,
    replaced: Vec<(K, Place)>,
    /// The length of `replaced` at the start of each open scope.
    scopes: Vec<usize>,
}

impl<K, V> Default for ScopedMap<K, V> {
    fn default() -> Self {
        let (places, values, replaced, scopes) = Default::default();
        Self { places, values, replaced, scopes }
    }
}

impl<K: Handle, V: Copy> ScopedMap<K, V> {
    pub(crate) fn open(&mut self) {
        self.scopes.push(self.replaced.len());
    }

    pub(crate) fn close(&mut self) {
        let start = self.scopes.pop().expect("a scope is open");
        self.replaced.drain(start..).rev().for_each(|(key, old)| self.places[key] = old);
    }

    #[inline]
    pub(crate) fn get(&self, key: K) -> Option<V> {
        self.values.get((self.places[key] as usize).wrapping_sub(1)).copied()
    }

    pub(crate) fn set(&mut self, key: K, value: V) {
        self.replaced.push((key, self.places[key]));
        self.define(key, Some(value));
    }

    /// Sets or clears a key that no open scope has set, for good.
    pub(crate) fn define(&mut self, key: K, value: Option<V>) {
        self.values.extend(value);
        self.places[key] = value.map_or(0, |_| self.values.len() as Place);
    }
}
