//! A map whose changes end with the scope that made them.

use std::ops::Index;

use gyre_ir_core::{Handle, PagedMap};

pub(crate) struct ScopedMap<K, V> {
    current: PagedMap<K, V>,
    replaced: Vec<(K, V)>,
    /// The length of `replaced` at the start of each open scope.
    scopes: Vec<usize>,
}

impl<K, V: Clone + Default> Default for ScopedMap<K, V> {
    fn default() -> Self {
        Self { current: PagedMap::default(), replaced: Vec::new(), scopes: Vec::new() }
    }
}

impl<K: Handle, V: Clone + Default> ScopedMap<K, V> {
    pub(crate) fn open(&mut self) {
        self.scopes.push(self.replaced.len());
    }

    pub(crate) fn close(&mut self) {
        let start = self.scopes.pop().expect("a scope is open");
        self.replaced.drain(start..).rev().for_each(|(key, old)| self.current[key] = old);
    }

    pub(crate) fn set(&mut self, key: K, value: V) {
        self.replaced.push((key, std::mem::replace(&mut self.current[key], value)));
    }

    /// Sets a key that no open scope has set, for good.
    pub(crate) fn define(&mut self, key: K, value: V) {
        self.current[key] = value;
    }
}

impl<K: Handle, V> Index<K> for ScopedMap<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        &self.current[key]
    }
}
