//! Device memory that is used again from call to call.
//!
//! The oldest free memory of a size is always taken first. So a repeated call gets the same memory
//! in the same order, and its stream can replay what it has recorded.
//!
//! Arrays may outlive their call in any number. Of those, the pool takes back only as many as one
//! call can use.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, Mutex, Weak};

use gyre_runner::{Device, Error, Memory};

use crate::lock;

/// Free memory goes back to the device after so many calls that haven't needed it.
const IDLE_CALLS: u64 = 16;

/// A pool may keep one in so many of the device's bytes free, and twice the most that has been in
/// use. A network whose layers all differ in size needs much more in a call than at any moment.
const SPARE_SHARE: u64 = 8;

const LEAST_BYTES: u64 = 256;

/// How many sizes there are from one power of two to the next.
const SIZES_PER_DOUBLING: u64 = 16;

/// It serves one stream, which orders the commands on memory that has changed hands.
#[derive(Default)]
pub(crate) struct Pool(Arc<Mutex<Shelf>>);

#[derive(Default)]
struct Shelf {
    /// By size and age, each with the call in which it came back.
    free: BTreeMap<(u64, u64), (Memory, u64)>,
    free_bytes: u64,
    leased_bytes: u64,
    most_leased_bytes: u64,
    allocations: u64,
    calls: u64,
    demands: BTreeMap<u64, Demand>,
}

/// How many leases of one size a call needs at once.
#[derive(Default)]
struct Demand {
    now: usize,
    most: usize,
}

/// Memory that returns to its pool when it is dropped.
pub(crate) struct Lease {
    memory: Memory,
    age: u64,
    /// The call that has taken it.
    call: u64,
    home: Weak<Mutex<Shelf>>,
}

impl Pool {
    pub fn take(&self, device: &Device, bytes: u64) -> Result<Lease, Error> {
        let step = (bytes.next_power_of_two() / 2 / SIZES_PER_DOUBLING).max(LEAST_BYTES);
        let size = bytes.max(1).next_multiple_of(step);
        let (mut shelf, home) = (lock(&self.0), Arc::downgrade(&self.0));
        let oldest = shelf.free.range((size, 0)..(size + 1, 0)).next().map(|(key, _)| *key);
        let (memory, age) = match oldest.and_then(|key| shelf.free.remove_entry(&key)) {
            Some(((_, age), (memory, _))) => {
                shelf.free_bytes -= size;
                (memory, age)
            }
            None => {
                shelf.allocations += 1;
                (Memory::new(device, size)?, shelf.allocations)
            }
        };
        shelf.leased_bytes += size;
        shelf.most_leased_bytes = shelf.most_leased_bytes.max(shelf.leased_bytes);
        let demand = shelf.demands.entry(size).or_default();
        demand.now += 1;
        demand.most = demand.most.max(demand.now);
        Ok(Lease { memory, age, call: shelf.calls, home })
    }

    /// Whether memory of sizes that nothing asks for has piled up.
    pub fn is_bloated(&self, device: &Device) -> bool {
        let shelf = lock(&self.0);
        shelf.free_bytes > device.info().memory_bytes / SPARE_SHARE + 2 * shelf.most_leased_bytes
    }

    pub fn end_call(&self) {
        let mut shelf = lock(&self.0);
        shelf.calls += 1;
        shelf.demands.values_mut().for_each(|demand| demand.now = 0);
        let now = shelf.calls;
        shelf.free.retain(|_, (_, returned)| now - *returned <= IDLE_CALLS);
        shelf.free_bytes = shelf.free.keys().map(|(size, _)| size).sum();
    }

    pub fn release_all(&self) {
        let mut shelf = lock(&self.0);
        shelf.free.clear();
        shelf.free_bytes = 0;
    }
}

impl Deref for Lease {
    type Target = Memory;

    fn deref(&self) -> &Memory {
        &self.memory
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(shelf) = self.home.upgrade() {
            let mut shelf = lock(&shelf);
            let (now, size) = (shelf.calls, self.memory.size());
            shelf.leased_bytes -= size;
            let demand = shelf.demands.entry(size).or_default();
            let most = demand.most;
            if self.call == now {
                demand.now -= 1;
            } else if shelf.free.range((size, 0)..(size + 1, 0)).count() >= most {
                return;
            }
            shelf.free_bytes += size;
            shelf.free.insert((size, self.age), (self.memory.clone(), now));
        }
    }
}
