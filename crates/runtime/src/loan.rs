//! The buffers of arrays, while a call has them.

use std::sync::{Arc, Mutex, MutexGuard};

use gyre_interpreter::{Datum, Residence, View};
use gyre_runner::Stream;

use crate::array::{Storage, require_intact};
use crate::device::{Workspaces, device_of};
use crate::{Array, Error, Value, lock};

/// Gives the buffers back when it is dropped.
pub(crate) struct Loan<'a> {
    /// In the order of their owners' addresses.
    buffers: Vec<Lent<'a>>,
    workspaces: Option<&'a Arc<Workspaces>>,
}

struct Lent<'a> {
    owner: &'a Arc<Mutex<Storage>>,
    storage: MutexGuard<'a, Storage>,
    buffer: View,
}

impl<'a> Loan<'a> {
    /// Buffers that are on another device than that of `workspaces` come to the host.
    pub fn new(args: &'a [Value], workspaces: Option<&'a Arc<Workspaces>>) -> Result<Self, Error> {
        let mut arrays = Vec::from_iter(args.iter().filter_map(Value::as_array));
        // All calls lock in one order, so that none waits for one that waits for it.
        arrays.sort_by_key(|array| Arc::as_ptr(&array.storage));
        arrays.dedup_by_key(|array| Arc::as_ptr(&array.storage));
        let mut loan = Self { buffers: Vec::new(), workspaces };
        for array in arrays {
            let mut storage = lock(&array.storage);
            let buffer = storage.lend(array.element());
            loan.buffers.push(Lent { owner: &array.storage, storage, buffer });
        }
        for Lent { storage, buffer, .. } in &loan.buffers {
            require_intact(buffer)?;
            if device_of(buffer).is_some_and(|at| workspaces.is_none_or(|own| own.device != at)) {
                storage.fetch(buffer)?;
                buffer.set_residence(Residence::Host);
                *buffer.replica() = None;
            }
        }
        Ok(loan)
    }

    /// The buffer of one of the arguments.
    pub fn buffer_of(&self, array: &Array) -> &View {
        let address = Arc::as_ptr(&array.storage);
        let position = self.buffers.binary_search_by_key(&address, |lent| Arc::as_ptr(lent.owner));
        &self.buffers[position.expect("the array is an argument")].buffer
    }

    /// An array for each result. Those that are views of one buffer share it, with arguments too.
    pub fn arrays(&self, results: &[&View]) -> Vec<Array> {
        let lent = self.buffers.iter().map(|lent| (&lent.buffer, Arc::clone(lent.owner)));
        let mut known = Vec::from_iter(lent);
        let mut arrays = Vec::new();
        for &view in results {
            let array = match known.iter().find(|(buffer, _)| buffer.shares_buffer(view)) {
                Some((_, storage)) => Array::like(view, Arc::clone(storage)),
                None => {
                    let array = Array::from(view.clone());
                    lock(&array.storage).set_workspaces(self.workspaces);
                    known.push((view, Arc::clone(&array.storage)));
                    array
                }
            };
            arrays.push(array);
        }
        arrays
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        for Lent { storage, buffer, .. } in &mut self.buffers {
            storage.take_back(buffer);
            storage.set_workspaces(self.workspaces);
        }
    }
}

/// Arguments whose replicas are forgotten when this is dropped, since commands that were to write
/// them may not have run.
pub(crate) struct AtRisk<'a>(pub &'a [Datum]);

impl AtRisk<'_> {
    /// Ends the risk, if a stream in which nothing waits has run all its commands.
    pub fn settle(&mut self, stream: &Stream) {
        if !stream.has_dropped_commands() {
            self.0 = &[];
        }
    }
}

impl Drop for AtRisk<'_> {
    fn drop(&mut self) {
        for view in self.0.iter().filter_map(Datum::as_view) {
            if view.residence() == Residence::Both {
                view.set_residence(Residence::Host);
            }
            *view.replica() = None;
        }
    }
}
