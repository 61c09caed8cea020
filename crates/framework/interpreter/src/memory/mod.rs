//! Buffers, the views of them, and the checks of each access.

mod access;
mod buffer;
mod bulk;
mod bytes;
mod element;
mod heap;
mod layout;
mod overlap;
mod races;
mod remedy;
mod trail;
mod view;

pub use self::access::Place;
pub use self::buffer::{Lifetime, Sharing};
pub use self::bytes::{Constant, ConstantKey, HostBytes};
pub use self::element::Element;
pub(crate) use self::heap::Heap;
pub use self::heap::MemoryKey;
pub use self::layout::{Indices, Layout, Points};
pub use self::races::Access;
pub(crate) use self::trail::Trails;
pub use self::view::View;
